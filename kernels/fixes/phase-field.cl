float five_points(global const float *phase, int x, int y, int n)
{
    const int west = max(x - 1, 0), east = min(x + 1, n - 1), south = max(y - 1, 0),
              north = min(y + 1, n - 1);
    return phase[y * n + west] + phase[y * n + east] + phase[south * n + x] + phase[north * n + x] -
           4 * phase[y * n + x];
}

float stepped(float phase, float curvature, float dt)
{
    return phase + dt * (curvature + phase - phase * phase * phase);
}

kernel void laplacian(global const float *restrict phase, global float *restrict curvature, int n)
{
    const int x = get_global_id(0), y = get_global_id(1);
    curvature[y * n + x] = five_points(phase, x, y, n);
}

kernel void advance(global const float *restrict phase, global const float *restrict curvature,
                    global float *restrict next, int n, float dt)
{
    const int at = get_global_id(1) * n + get_global_id(0);
    next[at] = stepped(phase[at], curvature[at], dt);
}

kernel void laplacian_and_advance(global const float *restrict phase, global float *restrict next, int n,
                                  float dt)
{
    const int x = get_global_id(0), y = get_global_id(1);
    next[y * n + x] = stepped(phase[y * n + x], five_points(phase, x, y, n), dt);
}
