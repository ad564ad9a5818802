/* The public accumulator. Its saved form is in saved.c. */
#include "config.h"

#include "accumulator.h"
#include "array.h"
#include "base/env.h"
#include "base/fpmode.h"
#include "base/keep_errno.h"
#include "base/status.h"
#include "round.h"

#include <stdlib.h>
#include <string.h>

redux_status redux_exact_create(redux_exact **sum)
{
    RDX_KEEP_ERRNO;
    if (!sum)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "there is nowhere to put the accumulator");
    redux_exact *created = calloc(1, sizeof *created);
    if (!created)
        return rdx_out_of_memory();
    *sum = created;
    return REDUX_OK;
}

void redux_exact_destroy(redux_exact *sum)
{
    free(sum);
}

void redux_exact_clear(redux_exact *sum)
{
    if (sum)
        memset(sum, 0, sizeof *sum);
}

uint64_t redux_exact_count(const redux_exact *sum)
{
    return sum ? sum->total.terms : 0;
}

redux_status redux_exact_merge(redux_exact *sum, const redux_exact *other)
{
    if (!sum || !other)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "an accumulator is NULL");
    if (other->total.terms > UINT64_MAX - sum->total.terms)
        return rdx_fail(REDUX_ERROR_DATA, "an accumulator holds fewer than 2^64 terms");
    rdx_exact_merge_totals(&sum->total, &other->total);
    sum->has_complex_terms |= other->has_complex_terms;
    return REDUX_OK;
}

static redux_status make_problem(struct rdx_problem *problem, redux_type type, const void *x, size_t n,
                                 const redux_options *options)
{
    redux_status status = rdx_problem_init(problem, REDUX_SUM, type, options);
    if (status != REDUX_OK)
        return status;
    if (problem->options.flags & (REDUX_ASYNC | REDUX_MEAN | REDUX_SQRT))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED,
                        "adding to an accumulator takes none of REDUX_ASYNC, REDUX_MEAN and REDUX_SQRT");
    const struct rdx_recipe asked = problem->recipe;
    status = rdx_exact_recipe(&asked, &problem->recipe);
    return status != REDUX_OK ? status : rdx_problem_set_input(problem, x, n);
}

static redux_status sum_terms(struct rdx_problem *problem, redux_exact *sum)
{
    struct rdx_record record;
    const redux_status status = rdx_exact_array(problem, &sum->total, &record);
    if (status != REDUX_OK)
        return status;
    sum->has_complex_terms = sum->total.terms > 0 && rdx_parts(problem->recipe.term) == 2;
    if (sum->total.terms > 0 && !sum->has_complex_terms)
        sum->total.part[1].flags = RDX_EXACT_PLUS_ZERO;
    if (rdx_env()->log)
        rdx_log(rdx_recipe_name(&problem->recipe).text, problem->n, &record);
    return REDUX_OK;
}

redux_status redux_exact_add(redux_exact *sum, redux_type type, const void *x, size_t n,
                             const redux_options *options)
{
    RDX_KEEP_ERRNO;
    struct rdx_problem problem;
    redux_exact piece;
    if (!sum)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "the accumulator is NULL");
    redux_status status = make_problem(&problem, type, x, n, options);
    if (status != REDUX_OK)
        return status;
    const rdx_fpmode mode = rdx_fpmode_enter();
    status = sum_terms(&problem, &piece);
    rdx_fpmode_leave(mode);
    return status != REDUX_OK ? status : redux_exact_merge(sum, &piece);
}

redux_status redux_exact_round(const redux_exact *sum, redux_type type, unsigned flags, void *result)
{
    const bool complex_result = type == REDUX_C32 || type == REDUX_C64;
    if (!sum || !result)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is NULL", sum ? "result" : "the accumulator");
    if (!complex_result && type != REDUX_F32 && type != REDUX_F64)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "a total rounds to f32, f64, c32 or c64");
    if (flags & ~(unsigned)(REDUX_EXACT | REDUX_MEAN | (complex_result ? 0 : REDUX_SQRT)))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "rounding takes only REDUX_MEAN and, if real, REDUX_SQRT");
    if (sum->has_complex_terms && !complex_result)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "a total with complex terms rounds to c32 or c64");
    const rdx_fpmode mode = rdx_fpmode_enter();
    rdx_exact_round_total(&sum->total, flags, type, result);
    rdx_fpmode_leave(mode);
    return REDUX_OK;
}
