/* The mixes of segment lengths that the benchmarks of segments share, in C and C++. */
#ifndef BENCH_SEGMENTS_H
#define BENCH_SEGMENTS_H

#include "report.h"

#include <math.h>

enum { ELEMENTS = 1 << 26, PARETO = 0 };

static const struct mix {
    const char *name;
    uint64_t longest; /* of lengths that are uniform from 0, or PARETO */
} mixes[] = {{"0..8", 8},           {"0..64", 64},           {"0..2048", 2048},
             {"0..131072", 131072}, {"Pareto 1.05", PARETO}, {"one segment", UINT64_MAX - 1}};
enum { MIXES = sizeof mixes / sizeof *mixes };

static inline uint64_t draw_length(const struct mix *mix, uint64_t segment)
{
    const uint64_t random = bench_random(segment);
    if (mix->longest != PARETO)
        return random % (mix->longest + 1);
    return (uint64_t)pow((double)((random >> 11) + 1) / 9007199254740992.0, -1 / 1.05);
}

/* Cuts ELEMENTS elements into segments, and returns how many. Both arrays have room for ELEMENTS + 1. */
static inline size_t cut_segments(const struct mix *mix, int32_t *offsets, int32_t *parents)
{
    size_t count = 0;
    offsets[0] = 0;
    for (int32_t end = 0; end < ELEMENTS; offsets[++count] = end)
        for (uint64_t left = draw_length(mix, count); left > 0 && end < ELEMENTS; left--)
            parents[end++] = (int32_t)count;
    return count;
}

#endif
