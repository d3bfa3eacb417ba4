/* Fills the buffer that mw_flush reads. Mixed bits, because a cache that compresses would hold a plain ramp. */
kernel void mw_scramble(global uint4 *words)
{
    uint4 mixed = ((uint)get_global_id(0) * 4 + (uint4)(0, 1, 2, 3)) * 0x9e3779b1u;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca77u;
    words[get_global_id(0)] = mixed ^ mixed >> 13;
}

/* Evicts by reading, which leaves no dirty lines for the timed launch to write back. The store, all but never
   taken, keeps the load alive. */
kernel void mw_flush(global uint4 *words)
{
    if (all(words[get_global_id(0)] == (uint4)(1)))
        words[0] = (uint4)(0);
}

/* Brings a sector into the L2 for each work-item. An atomic that adds no bit makes it dirty, as a store would. */
kernel void mw_touch(volatile global uint *words, uint writes)
{
    if (writes)
        atomic_or(&words[8 * get_global_id(0)], writes - 1);
    else
        (void)words[8 * get_global_id(0)];
}
