kernel void post(global const uint *account, global const int *cents, volatile global int *balance)
{
    const size_t payment = get_global_id(0);
    volatile global int *target = &balance[account[payment]];
    const int amount = cents[payment];
    int seen = *target, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(target, expected, expected + amount);
    } while (seen != expected);
}

kernel void post_by_adding(global const uint *account, global const int *cents, volatile global int *balance)
{
    const size_t payment = get_global_id(0);
    atomic_add(&balance[account[payment]], cents[payment]);
}
