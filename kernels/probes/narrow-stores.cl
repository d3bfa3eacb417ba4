/* Each work-item writes its own PIECES elements, one at a time. They do not merge in the compiler, which cannot
 * know that `shift` is zero. With LOADS = PIECES it reads its elements in the same way, and otherwise reads one. */
kernel void pieces(global const T *restrict from, global T *restrict to, uint shift)
{
    const size_t id = get_global_id(0), first = id * PIECES + shift;
    T values[LOADS];
#pragma unroll
    for (uint k = 0; k < LOADS; k++)
        values[k] = from[LOADS == PIECES ? first + k : id];
#pragma unroll
    for (uint k = 0; k < PIECES; k++)
        to[first + k] = values[k % LOADS] + k;
}
