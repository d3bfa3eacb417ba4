typedef struct {
    ulong id;
    float ascension, declination, parallax, parallax_error;
    float motion_east, motion_north, radial_speed;
    float apparent, colour, temperature, extinction;
    uint flags;
} Star;

// The parallax is in milliarcseconds.
float magnitude(float parallax, float apparent, float extinction)
{
    return apparent + 5 * native_log10(parallax) - 10 - extinction;
}

kernel void from_records(global const Star *restrict stars, global float *restrict absolute)
{
    const int i = get_global_id(0);
    absolute[i] = magnitude(stars[i].parallax, stars[i].apparent, stars[i].extinction);
}

kernel void from_columns(global const float *restrict parallax, global const float *restrict apparent,
                         global const float *restrict extinction, global float *restrict absolute)
{
    const int i = get_global_id(0);
    absolute[i] = magnitude(parallax[i], apparent[i], extinction[i]);
}
