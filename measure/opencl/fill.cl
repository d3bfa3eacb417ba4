/* Follows the text of mw_element and a definition of mw_word, the unsigned type as wide as a scalar. */
kernel void mw_fill(global mw_word *words, ulong first, ulong end, global const long *constants,
                    global int *fault)
{
    for (ulong i = first + get_global_id(0); i < end; i += get_global_size(0))
        words[i] = (mw_word)mw_element((long)i, constants, fault);
}
