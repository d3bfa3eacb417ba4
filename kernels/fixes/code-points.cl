// Every byte starts a character, except those of the form 10xxxxxx.
kernel void count_bytes(global const uchar *restrict text, global uint *restrict counts, uint length)
{
    uint characters = 0;
    for (uint at = get_global_id(0); at < length; at += get_global_size(0))
        characters += (text[at] & 0xc0) != 0x80;
    counts[get_global_id(0)] = characters;
}

kernel void count_vectors(global const uint4 *restrict text, global uint *restrict counts, uint length)
{
    uint characters = 0;
    for (uint at = get_global_id(0); at < length; at += get_global_size(0)) {
        const uint4 bytes = text[at];
        const uint4 starts = popcount((~bytes >> 7 | bytes >> 6) & 0x01010101u);
        characters += starts.x + starts.y + starts.z + starts.w;
    }
    counts[get_global_id(0)] = characters;
}
