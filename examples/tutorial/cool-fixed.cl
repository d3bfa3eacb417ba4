kernel void cool(global float *heat, float rate)
{
    heat[get_global_id(0)] *= rate;
}
