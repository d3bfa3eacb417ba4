kernel void order_values(global const uint *product, global const float *quantity,
                         global const float2 *price_and_tax, global float *value)
{
    const size_t order = get_global_id(0);
    const float2 entry = price_and_tax[product[order]];
    value[order] = quantity[order] * entry.x * (1 + entry.y);
}
