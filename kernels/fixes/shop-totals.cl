#define FIGURES 16

kernel void total_by_shop(global const ushort *shop, global const int *figures, global int *totals, int shops)
{
    const size_t sale = get_global_id(0) / FIGURES, figure = get_global_id(0) % FIGURES;
#ifdef COPIES
    totals += get_group_id(0) % COPIES * shops * FIGURES;
#endif
    atomic_add(&totals[shop[sale] * FIGURES + figure], figures[sale * FIGURES + figure]);
}
