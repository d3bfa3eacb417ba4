typedef struct {
    float x, y, z, vx, vy, vz, mass, heat;
} particle;

kernel void cool(global particle *particles, float rate)
{
    particles[get_global_id(0)].heat *= rate;
}
