uint scramble(uint x)
{
    x = (x ^ x >> 15) * 0x9e3779b1u;
    x = (x ^ x >> 13) * 0x6c8e9cf5u;
    return x ^ x >> 16;
}

void toggle(volatile global uint *cell, uint key)
{
#ifdef NATIVE
    atomic_xor(cell, key);
#else
    uint seen = *cell, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(cell, expected, expected ^ key);
    } while (seen != expected);
#endif
}

kernel void fold_keys(global const uint *restrict keys, global uint *digest, uint count, uint mask)
{
    if (get_global_id(0) >= count)
        return;
    const uint key = keys[get_global_id(0)];
    for (uint part = 0; part < 3; part++)
        toggle(&digest[part * (mask + 1) + (scramble(key + part) & mask)], key);
}
