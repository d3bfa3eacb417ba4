#define BANDS 32

kernel void sum_spectra(global const int *restrict class_of, global const ushort *restrict reflectance,
                        global uint *sums, uint classes, uint copies)
{
    const uint i = get_global_id(0), copy = (uint)get_group_id(0) % copies;
    atomic_add(&sums[(copy * classes + class_of[i / BANDS]) * BANDS + i % BANDS], reflectance[i]);
}
