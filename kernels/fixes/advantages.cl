kernel void advantages(global const float *RESTRICT reward, global const float *RESTRICT value,
                       global float *RESTRICT advantage, int steps, float discount, float decay)
{
    const int episode = get_global_id(0), episodes = get_global_size(0);
    float running = 0, next = value[steps * episodes + episode];
#pragma unroll 8
    for (int t = steps - 1; t >= 0; t--) {
        const int at = t * episodes + episode;
        const float now = value[at];
        running = reward[at] + discount * next - now + discount * decay * running;
        advantage[at] = running;
        next = now;
    }
}
