#define KEEP 8

kernel void best_scores(global const float *restrict scores, global float *restrict best, int candidates)
{
    const int user = get_global_id(0), users = get_global_size(0);
    float top[KEEP];
    for (int k = 0; k < KEEP; k++)
        top[k] = -INFINITY;
    for (int c = 0; c < candidates; c++) {
        const float score = scores[c * users + user];
        if (score > top[KEEP - 1]) {
            int place = KEEP - 1;
            while (place > 0 && top[place - 1] < score) {
                top[place] = top[place - 1];
                place--;
            }
            top[place] = score;
        }
    }
    for (int k = 0; k < KEEP; k++)
        best[k * users + user] = top[k];
}

kernel void best_scores_unrolled(global const float *restrict scores, global float *restrict best, int candidates)
{
    const int user = get_global_id(0), users = get_global_size(0);
    float top[KEEP];
    for (int k = 0; k < KEEP; k++)
        top[k] = -INFINITY;
    for (int c = 0; c < candidates; c++) {
        float score = scores[c * users + user];
        if (score > top[KEEP - 1]) {
#pragma unroll
            for (int k = 0; k < KEEP; k++) {
                const float lower = fmin(top[k], score);
                top[k] = fmax(top[k], score);
                score = lower;
            }
        }
    }
    for (int k = 0; k < KEEP; k++)
        best[k * users + user] = top[k];
}
