#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void vorticity(global const double *u, global const double *v, global double *curl, int ny, int nx,
                      double half_over_h)
{
    const int j = get_global_id(ROW_ID), i = get_global_id(1 - ROW_ID);
    if (j < 1 || j >= ny - 1 || i < 1 || i >= nx - 1)
        return;
    const int here = j * nx + i;
    curl[here] = (v[here + 1] - v[here - 1] - u[here + nx] + u[here - nx]) * half_over_h;
}
