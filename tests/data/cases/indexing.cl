/* Ways of indexing that memwall init must follow. No name here says what its value is for. */

kernel void guarded(global const float *a, global float *b, int dim)
{
    const int i = get_global_id(0);
    if (i < dim)
        b[i] = 2 * a[i];
}

kernel void between(global const float *a, global float *b, int p, int q)
{
    const int i = get_global_id(0);
    if (i >= p && i < q)
        b[i] = a[i];
}

kernel void chunks(global const float *a, global float *b, int p, int q)
{
    const int first = get_global_id(0) * p;
    float sum = 0;
    for (int k = first; k < min(first + p, q); k++)
        sum += a[k];
    b[get_global_id(0)] = sum;
}

kernel void flat_square(global const float *a, global float *b, int p)
{
    const int i = get_global_id(0);
    if (i < p * p)
        b[i % p * p + i / p] = a[i];
}

kernel void group_a_row(global const float *a, global float *b, int p, int q, int r)
{
    local float partial[64];
    const int row = get_group_id(0), item = get_local_id(0);
    if (row >= p)
        return;
    partial[item] = 0;
    for (int k = item; k < q; k += 64)
        partial[item] += a[row * r + k];
    barrier(CLK_LOCAL_MEM_FENCE);
    b[row] = partial[63 - item];
}

kernel void in_vector(global const float *a, global float *b, int2 p)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < p.x && y < p.y)
        b[y * p.x + x] = a[y * p.x + x];
}

kernel void spans(global const int *a, global const int *b, global const float *c, global float *d)
{
    const int i = get_global_id(0);
    float sum = 0;
    for (int k = a[i]; k < b[i]; k++)
        sum += c[k];
    d[i] = sum;
}

kernel void lists(global const int *a, global const int *b, global const float *c, global float *d)
{
    float sum = 0;
    for (int k = a[get_global_id(0)]; k != -1; k = b[k])
        sum += c[k];
    d[get_global_id(0)] = sum;
}

kernel void appends(global const uint *a, global uint *b, global uint *c, uint p)
{
    if (a[get_global_id(0)] < p)
        b[atomic_inc(c)] = get_global_id(0);
}

kernel void padded(global const float *a, global float *b)
{
    const int i = get_global_id(0);
    b[i] = a[i - 1] + a[i + 1];
}

kernel void lonely(global float *a)
{
    if (get_global_id(0) == 0)
        a[0] += 1;
}

kernel void follows_pointers(global const ulong *a, global float *b)
{
    b[get_global_id(0)] = *(global float *)a[get_global_id(0)];
}

kernel void shifted(global float *a, int p, int q)
{
    a[get_global_id(0) + p + q] += 1;
}

/* The groups that work cannot be told without running them. */
kernel void some_groups(global float *a)
{
    if (popcount((uint)get_group_id(0) & 7) == 0)
        a[get_global_id(0)] += 1;
}
