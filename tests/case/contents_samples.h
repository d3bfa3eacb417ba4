/* Buffers that between them use every type and every operation, and fail in every way. */
#ifndef MEMWALL_TESTS_CASE_CONTENTS_SAMPLES_H
#define MEMWALL_TESTS_CASE_CONTENTS_SAMPLES_H

static const char *const sound_contents[] = {
    "half[1001]",
    "float3[1001]",
    "double[1001]",
    "uchar[1001]",
    "half[1001] of i * 77 - 5000",
    "half[1001] of (i - 500) / 3e6",
    "float[1001] of hash(i) - hash(i + 1)",
    "double[1001] of shuffle(i, 1001) - hash(i / 3)",
    "int[1001] of (i - 500) * 0.37 + shuffle(i % 2, 2) + shuffle(i, 704G)",
    "double[1001] of random(1.0) * 3 + sqrt(i) / 7 - min(i, 2.5) * abs(0.5 - i) + max(i, 7.5)",
    "long[1001] of floor((i - 99) / 3.0) * ceil((i - 99) / 7.0)",
    "long[1001] of (i < 9.5) + 2 * (i <= 4.0) + 4 * (i == 3.0) + 8 * (i != 5.0)",
    "short[1001] of round_up(i - 500, 7) * log2(i + 1) + min(i, 9) * max(i, 20) + abs(7 - i)",
    "char[1001] of (i <= 3) + 2 * (i != 5) + 4 * (i == 8) + 8 * (i < 2)",
    "long[1001] of (i - 500) / 7 * ((i - 500) % -9) + (i - 500) % -1 + (i - 500 << 9 >> 3 ^ (i & 12 | 65))",
    "uint[1001] of i % 2 && i % 3 ? 1000 / (i % 2) : i % 5 ? random(i) : -i"};

/* Each only away from its ends, which a case checks for itself. */
static const char *const failing_contents[] = {"long[99] of (i == 7) + 0x7fffffffffffffff",
                                               "long[99] of -0x7fffffffffffffff - 2 * (i == 7)",
                                               "long[99] of (i == 7) * 4Gi * 2Gi",
                                               "long[99] of 5 / (i - 7)",
                                               "long[99] of 5 % (i - 7)",
                                               "long[99] of (-0x7fffffffffffffff - (i == 7)) / -1",
                                               "long[99] of abs(-0x7fffffffffffffff - (i == 7))",
                                               "long[99] of (i == 7) << 63",
                                               "long[99] of 1 >> 64 * (i == 7)",
                                               "long[99] of log2(i != 7)",
                                               "long[99] of random(i != 7)",
                                               "long[99] of round_up(5, i != 7)",
                                               "long[99] of round_up(0x7fffffffffffffff, 1 + (i == 7))",
                                               "long[99] of shuffle(i == 7 ? 99 : i, 99)",
                                               "long[99] of (i == 7) * 1.5e19",
                                               "float[99] of sqrt(0.5 - (i == 7))",
                                               "float[99] of 1.0 / (i - 7)",
                                               "float[99] of (i == 7) * 1.5e308 * 2",
                                               "float[99] of random(1.0 - (i == 7))"};

#endif
