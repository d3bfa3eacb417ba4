struct Particle {
    float x, y, vx, vy, charge;
    int id;
};

__global__ void push(const Particle *in, Particle *out, const float2 *__restrict__ field, int count, int n, float dt)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    Particle p = in[i];
    const int cx = __float2int_rd(p.x), cy = __float2int_rd(p.y);
    const float fx = p.x - cx, fy = p.y - cy;
    const float2 *corner = field + cy * (n + 1) + cx;
    const float2 a = corner[0], b = corner[1], c = corner[n + 1], d = corner[n + 2];

    p.vx += dt * p.charge * ((a.x + fx * (b.x - a.x)) * (1 - fy) + (c.x + fx * (d.x - c.x)) * fy);
    p.vy += dt * p.charge * ((a.y + fx * (b.y - a.y)) * (1 - fy) + (c.y + fx * (d.y - c.y)) * fy);
    p.x += dt * p.vx;
    p.y += dt * p.vy;
    p.x -= n * floorf(p.x / n);
    p.y -= n * floorf(p.y / n);
    out[i] = p;
}
