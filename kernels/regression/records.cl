/* Graphs, trees and tables. */

/* One round of label propagation over a list of edges. */
kernel void hook(global const uint2 *restrict edges, global const uint *restrict label, global uint *restrict next)
{
    const uint2 edge = edges[get_global_id(0)];
    const uint a = label[edge.x], b = label[edge.y];
    if (a != b)
        atomic_min(&next[a > b ? edge.x : edge.y], min(a, b));
}

/* Each walker takes `steps` random edges of a graph of constant degree. */
kernel void random_walk(global const uint *restrict neighbours, global uint *restrict path, uint vertices, int steps)
{
    const uint walker = get_global_id(0);
    uint at = walker % vertices, state = walker * 0x9e3779b1u;
    for (int step = 0; step < steps; step++) {
        state = state * 1664525 + 1013904223;
        at = neighbours[at * 8 + (state >> 29)];
        path[step * get_global_size(0) + walker] = at;
    }
}

typedef struct {
    int feature;
    float threshold;
} split;

/* Eight complete decision trees, for rows of 16 features. */
kernel void forest(global const split *restrict splits, global const float *restrict rows, global int *restrict votes, int depth)
{
    const int row = get_global_id(0);
    int sum = 0;
    for (int tree = 0; tree < 8; tree++) {
        int node = 1;
        for (int level = 0; level < depth; level++) {
            const split s = splits[(tree << depth) + node];
            node = 2 * node + (rows[row * 16 + (s.feature & 15)] > s.threshold);
        }
        sum += node & 1;
    }
    votes[row] = sum;
}

/* Looks up a column's dictionary for the rows that pass a test. */
kernel void decode(global const uchar *restrict flags, global const uint *restrict codes, global const ulong *restrict dictionary,
                   global ulong *restrict out, int limit)
{
    const size_t row = get_global_id(0);
    if (flags[row] < limit)
        out[row] = dictionary[codes[row]];
}

/* Each particle adds its charge to the four nodes around it. */
kernel void deposit(global const uint *restrict cell, global const uint *restrict charge, global uint *restrict grid, int n)
{
    const int particle = get_global_id(0);
    for (int corner = 0; corner < 4; corner++)
        atomic_add(&grid[cell[particle] + corner / 2 * n + corner % 2], charge[particle] >> corner);
}

/* A checksum of each record of `length` bytes. */
kernel void checksum(global const uchar *restrict text, global uint *restrict sums, int length)
{
    const size_t record = get_global_id(0);
    uint sum = 2166136261u;
    for (int k = 0; k < length; k++)
        sum = (sum ^ text[record * length + k]) * 16777619;
    sums[record] = sum;
}

/* Updates the rows of an embedding table that a batch used. */
kernel void sparse_update(global float *restrict table, global const int *restrict rows, global const float *restrict gradient, int width)
{
    const int i = get_global_id(0);
    table[rows[i / width] * width + i % width] -= 1e-6f * gradient[i];
}
