#ifdef IN_GLOBAL
__device__ unsigned long long keys[64 * 16];
#else
__constant__ unsigned long long keys[64 * 16];
#endif

// A word holds a rank of a board, with four bits for each square.
__global__ void hash_boards(const unsigned *__restrict__ ranks, unsigned long long *__restrict__ hashes, int boards)
{
    const int board = blockIdx.x * blockDim.x + threadIdx.x;
    if (board >= boards)
        return;
    unsigned long long hash = 0;
    for (int rank = 0; rank < 8; rank++) {
        const unsigned pieces = ranks[rank * boards + board];
        for (int file = 0; file < 8; file++)
            hash ^= keys[(rank * 8 + file) * 16 + (pieces >> 4 * file & 15)];
    }
    hashes[board] = hash;
}
