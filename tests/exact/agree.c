/* Every back end gives the bits of the portable CPU code, which oracle.c holds to MPFR. One type a run. */
#include "config.h"

#include "base/isa.h"
#include "cases.h"
#include "gpu.h"
#include "model/recipe.h"
#include "tap.h"

static bool have_gpu;

static bool portable_sum(const struct sum_case *c, void *result)
{
    redux_options options = case_options(c, c->y);
    options.device = REDUX_DEVICE_CPU;
    rdx_cpu_force_isa(RDX_ISA_GENERIC);
    return redux_reduce(REDUX_SUM, c->type, case_start(c, c->x), c->n, result, &options) == REDUX_OK;
}

static bool cpu_agrees(const struct sum_case *c)
{
    char expected[RDX_MAX_RESULT_SIZE];
    return portable_sum(c, expected) && cpu_gives(c, expected);
}

static bool gpu_agrees(const struct sum_case *c)
{
    char expected[RDX_MAX_RESULT_SIZE];
    return portable_sum(c, expected) && gpu_gives(c, expected);
}

static void test(redux_type type, redux_map map, unsigned flags, const char *name)
{
    tap_ok(for_each_case(type, map, flags, cpu_agrees), "%s on every instruction set", name);
    if (have_gpu)
        tap_ok(for_each_case(type, map, flags, gpu_agrees), "%s on the GPU", name);
    else
        tap_skip(NO_GPU, "%s on the GPU", name);
}

int main(int argc, char **argv)
{
    const redux_type type = type_from_arguments(argc, argv);
    have_gpu = gpu_start();
    for_each_recipe(type, test);
    return tap_done();
}
