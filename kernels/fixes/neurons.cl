typedef struct {
    float x, y, z;
    float voltage, current, threshold;
    float trace, last_spike;
    uint first_synapse, synapses;
} Neuron;

kernel void step_structs(global Neuron *restrict neurons, global uchar *restrict fired, uint count,
                         float leak)
{
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const float v = leak * neurons[i].voltage + neurons[i].current;
    const bool spike = v > neurons[i].threshold;
    neurons[i].voltage = spike ? 0 : v;
    fired[i] = spike;
}

kernel void step_arrays(global float *restrict voltage, global const float *restrict current,
                        global const float *restrict threshold, global uchar *restrict fired, uint count,
                        float leak)
{
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const float v = leak * voltage[i] + current[i];
    const bool spike = v > threshold[i];
    voltage[i] = spike ? 0 : v;
    fired[i] = spike;
}
