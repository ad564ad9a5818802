/* Segments whose elements have numbers on both sides of 2^32, one of them longer than the GPU's rounds can
 * count. A stride that repeats one element makes each sum its segment's length, and needs no memory. */
#include "call.h"
#include "gpu.h"
#include "tap.h"

#define FAR (INT64_C(1) << 32)

enum { COUNT = 6 };

static bool sums_are_lengths(enum route route)
{
    static const uint32_t one = 1;
    static const int64_t offsets[COUNT + 1] = {
        FAR - (1 << 30) - 200, FAR - (1 << 30) - 190, FAR - 50, FAR - 20, FAR + 20, FAR + 20, FAR + 5000};
    struct call call = {.r = {.op = REDUX_SUM, .type = REDUX_U32},
                        .memory = (const char *)&one,
                        .memory_size = sizeof one,
                        .n = (size_t)offsets[COUNT],
                        .form = BY_OFFSETS,
                        .index_type = REDUX_I64,
                        .indices = offsets,
                        .count = COUNT,
                        .options = REDUX_OPTIONS_INIT};
    int64_t sums[COUNT + 1];
    call.options.stride = REDUX_BROADCAST;
    call.options.unroll = 32;
    bool passed = make_call(&call, route, sums) == REDUX_OK;
    for (size_t s = 0; s < COUNT; s++)
        passed &= sums[s] == offsets[s + 1] - offsets[s];
    return passed;
}

int main(void)
{
    tap_ok(sums_are_lengths(ON_CPU), "offsets beyond 2^32: %s", route_names[ON_CPU]);
    if (calls_start())
        tap_ok(sums_are_lengths(ON_DEVICE), "offsets beyond 2^32: %s", route_names[ON_DEVICE]);
    else
        tap_skip(NO_GPU, "offsets beyond 2^32: %s", route_names[ON_DEVICE]);
    return tap_done();
}
