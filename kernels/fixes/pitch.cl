#define WINDOW 512
#define LAGS 256

// A group takes a frame, and a work-item a lag.
kernel void difference_function(global const float *restrict audio, global float *restrict differences)
{
    const int lag = get_local_id(0);
#ifdef TILED
    local float frame[WINDOW + LAGS];
    for (int k = lag; k < WINDOW + LAGS; k += LAGS)
        frame[k] = audio[get_group_id(0) * WINDOW + k];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global const float *frame = audio + get_group_id(0) * WINDOW;
#endif
    float sum = 0;
    for (int k = 0; k < WINDOW; k++) {
        const float step = frame[k] - frame[k + lag];
        sum += step * step;
    }
    differences[get_global_id(0)] = sum;
}
