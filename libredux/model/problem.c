#include "config.h"

#include "base/env.h"
#include "base/status.h"
#include "problem.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(sizeof(redux_options) == offsetof(redux_options, threads) + sizeof(unsigned),
               "a member added later could hide in padding at the end, where the size would not show it");

/* A program built against a later header may pass a larger struct, as long as it leaves the rest zero. */
static redux_status copy_options(redux_options *to, const redux_options *from)
{
    if (from->size < sizeof *to || from->size > 4096)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.size is %zu: start from REDUX_OPTIONS_INIT",
                        from->size);
    for (size_t i = sizeof *to; i < from->size; i++)
        if (((const char *)from)[i] != 0)
            return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the options need a later redux than " PACKAGE_VERSION);
    *to = *from;
    if ((unsigned)to->device > REDUX_DEVICE_GPU)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%d is not a device", (int)to->device);
    if (to->flags & REDUX_ASYNC && to->device == REDUX_DEVICE_CPU)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "an asynchronous call cannot run on the CPU");
    if (to->flags & REDUX_ASYNC && (uintptr_t)to->status % sizeof *to->status != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.status is not aligned");
    if (to->block > 1024 || to->block & (to->block - 1))
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.block is %u, not a power of two up to 1024",
                        to->block);
    if (to->unroll > 32 || to->unroll & (to->unroll - 1))
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.unroll is %u, not a power of two up to 32",
                        to->unroll);
    return REDUX_OK;
}

redux_status rdx_problem_set_options(struct rdx_problem *problem, const redux_options *options)
{
    static const redux_options defaults = REDUX_OPTIONS_INIT;
    return copy_options(&problem->options, options ? options : &defaults);
}

static redux_status init(struct rdx_problem *problem, redux_op op, redux_type type,
                         const redux_options *options, bool can_be_exact)
{
    redux_options *own = &problem->options;
    const redux_status status = rdx_problem_set_options(problem, options);
    if (status != REDUX_OK)
        return status;
    const struct rdx_env *env = rdx_env();
    own->variant = own->variant ? own->variant : env->variant;
    own->block = own->block ? own->block : env->block;
    own->unroll = own->unroll ? own->unroll : env->unroll;
    own->flags |= env->exact && can_be_exact ? REDUX_EXACT : 0;
    return rdx_recipe_make(&problem->recipe, op, type, own->map, own->flags);
}

redux_status rdx_problem_init(struct rdx_problem *problem, redux_op op, redux_type type,
                              const redux_options *options)
{
    return init(problem, op, type, options, op == REDUX_SUM);
}

redux_status rdx_problem_init_inexact(struct rdx_problem *problem, redux_op op, redux_type type,
                                      const redux_options *options)
{
    return init(problem, op, type, options, false);
}

static redux_status set_operand(struct rdx_operand *operand, const char *name, const void *at, size_t n,
                                ptrdiff_t stride, unsigned size)
{
    ptrdiff_t reach;
    stride = n <= 1 || stride == 0 ? 1 : stride == REDUX_BROADCAST ? 0 : stride;
    operand->at = at;
    if (!at && n > 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is NULL, but n is %zu", name, n);
    if (n > PTRDIFF_MAX || __builtin_mul_overflow(stride, size, &operand->step) ||
        __builtin_mul_overflow(operand->step, n, &reach) || reach > PTRDIFF_MAX / 2 ||
        reach < PTRDIFF_MIN / 2)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%zu elements of %s at stride %td do not fit in memory", n,
                        name, stride);
    return REDUX_OK;
}

redux_status rdx_problem_set_input(struct rdx_problem *problem, const void *x, size_t n)
{
    const redux_options *options = &problem->options;
    const unsigned size = rdx_types[problem->recipe.element].size;
    problem->n = n;
    problem->y = (struct rdx_operand){0};
    const redux_status status = set_operand(&problem->x, "x", x, n, options->stride, size);
    if (status != REDUX_OK || !rdx_reads_y(&problem->recipe))
        return status;
    return set_operand(&problem->y, "options.y", options->y, n, options->y_stride, size);
}

static void describe(struct rdx_array *array, const char *name, struct rdx_operand operand, uint64_t n,
                     unsigned size)
{
    const ptrdiff_t last = n ? operand.step * (ptrdiff_t)(n - 1) : 0;
    *array = (struct rdx_array){.name = name,
                                .start = (uintptr_t)operand.at + (uintptr_t)RDX_MIN(last, 0),
                                .bytes = n ? (size_t)(last < 0 ? -last : last) + size : 0,
                                .access = REDUX_READS};
}

unsigned rdx_problem_arrays(const struct rdx_problem *problem, struct rdx_array arrays[2])
{
    const unsigned size = rdx_types[problem->recipe.element].size;
    describe(&arrays[0], "x", problem->x, problem->n, size);
    if (!rdx_reads_y(&problem->recipe))
        return 1;
    describe(&arrays[1], "options.y", problem->y, problem->n, size);
    return 2;
}

redux_status rdx_check_array(const char *name, const void *at, uint64_t count, unsigned alignment)
{
    if (count > PTRDIFF_MAX / 2 / RDX_MAX_RESULT_SIZE)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%" PRIu64 " %s do not fit in memory", count, name);
    if (!at && count > 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is NULL", name);
    if ((uintptr_t)at % alignment != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is not aligned to %u bytes", name, alignment);
    return REDUX_OK;
}

redux_status rdx_set_indices(struct rdx_indices *indices, const char *name, redux_type type, const void *at,
                             uint64_t total, uint64_t bound)
{
    if (type != REDUX_I32 && type != REDUX_U32 && type != REDUX_I64 && type != REDUX_U64)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s must be 32- or 64-bit integers", name);
    *indices = (struct rdx_indices){.at = at,
                                    .total = total,
                                    .bound = type == REDUX_I32 ? RDX_MIN(bound, UINT64_C(1) << 31) : bound,
                                    .width = rdx_types[type].size};
    return rdx_check_array(name, at, total, indices->width);
}

redux_status redux_result_type(redux_op op, redux_type type, const redux_options *options, redux_type *result)
{
    struct rdx_problem problem;
    if (!result)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "result is NULL");
    redux_status status = rdx_problem_set_options(&problem, options);
    if (status == REDUX_OK)
        status = rdx_recipe_make(&problem.recipe, op, type, problem.options.map,
                                 problem.options.flags & ~(unsigned)REDUX_EXCLUSIVE);
    if (status == REDUX_OK)
        *result = problem.recipe.result;
    return status;
}
