kernel void whole(global const uint *start, global const uint *v, global uint *sums)
{
    const uint row = get_global_id(0);
    uint sum = 0;
    for (uint j = start[row]; j < start[row + 1]; j++)
        sum += v[j];
    sums[row] = sum;
}

kernel void cut(global const uint *start, global const uint *row_of, global const uint *v, global uint *sums)
{
    const uint piece = get_global_id(0), row = row_of[piece];
    uint sum = 0;
    for (uint j = start[piece]; j < start[piece + 1]; j++)
        sum += v[j];
    if (row == 0)
        atomic_add(&sums[row], sum);
    else
        sums[row] = sum;
}
