#define VECTORS 32
#define QUADS 16

#ifdef SWIZZLE
#define AT(row, quad) set[row][(quad) ^ ((row) & 7)]
#else
#define AT(row, quad) set[row][quad]
#endif

/* A group of 256 takes one set. */
kernel void gram(global const float4 *restrict vectors, global float *restrict products)
{
    local float4 set[VECTORS][QUADS];
    const int id = get_local_id(0);
    const size_t which = get_group_id(0);
    for (int k = id; k < VECTORS * QUADS; k += 256)
        AT(k / QUADS, k % QUADS) = vectors[which * VECTORS * QUADS + k];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < VECTORS * VECTORS; k += 256) {
        float sum = 0;
        for (int quad = 0; quad < QUADS; quad++)
            sum += dot(AT(k / VECTORS, quad), AT(k % VECTORS, quad));
        products[which * VECTORS * VECTORS + k] = sum;
    }
}
