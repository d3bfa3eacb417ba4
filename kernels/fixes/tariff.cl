#define PERIODS 48

kernel void bill(global const float *restrict rates, global const int *restrict start,
                 global const float *restrict minutes, global float *restrict bills, int calls)
{
    const int customer = get_global_id(0), customers = get_global_size(0);
#ifdef IN_PLACE
    global const float *rate = rates;
#else
    float rate[PERIODS];
    for (int p = 0; p < PERIODS; p++)
        rate[p] = rates[p];
#endif
    float total = 0;
    for (int k = 0; k < calls; k++)
        total += rate[start[k * customers + customer] / 30] * ceil(minutes[k * customers + customer]);
    bills[customer] = total;
}
