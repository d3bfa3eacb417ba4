kernel void bit_errors(global const uint *sent, global const uint *received, global uint *errors, uint words)
{
    uint wrong = 0;
    for (uint w = get_global_id(0); w < words; w += get_global_size(0))
        wrong += popcount(sent[w] ^ received[w]);
    errors[get_global_id(0)] = wrong;
}
