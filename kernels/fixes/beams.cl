#define MICROPHONES 12

kernel void form_beams(global const float *RESTRICT heard, constant float *RESTRICT steering,
                       global float *RESTRICT beams, int directions)
{
    const int t = get_global_id(0), samples = get_global_size(0);
    for (int d = 0; d < directions; d++) {
        float sum = 0;
        for (int m = 0; m < MICROPHONES; m++)
            sum += steering[d * MICROPHONES + m] * heard[m * samples + t];
        beams[d * samples + t] = sum;
    }
}
