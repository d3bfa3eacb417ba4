kernel void shrink(global const float *restrict weights, global const float *restrict gradient,
                   global float *restrict next, int count, float rate, float penalty)
{
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        const float stepped = weights[i] - rate * gradient[i];
        next[i] = copysign(fmax(fabs(stepped) - rate * penalty, 0.0f), stepped);
    }
}
