/* The public scans: they check their arguments and hand the work to the dispatcher. */
#include "config.h"

#include "base/status.h"
#include "prefixes.h"
#include "run/shape.h"

#include <inttypes.h>
#include <string.h>

redux_status rdx_prefixes_bad_data(const struct rdx_prefixes *p)
{
    return rdx_fail(REDUX_ERROR_DATA, "the offsets decrease, or are not all from 0 to n, which is %" PRIu64,
                    p->problem.n);
}

redux_status rdx_prefixes_check(const struct rdx_recipe *recipe)
{
    const char *why = !rdx_has_identity(recipe)     ? "it has no identity"
                      : recipe->flags & REDUX_SQRT  ? "REDUX_SQRT is not for scans; REDUX_NORM is"
                      : recipe->flags & REDUX_EXACT ? "REDUX_EXACT is not for scans"
                                                    : NULL;
    return why ? rdx_fail(REDUX_ERROR_UNSUPPORTED, "cannot scan %s: %s", rdx_recipe_name(recipe).text, why)
               : REDUX_OK;
}

bool rdx_prefixes_may_overflow(const struct rdx_recipe *recipe)
{
    return recipe->op == REDUX_SUM && !rdx_is_integer(recipe->term);
}

static redux_status set_input(struct rdx_prefixes *p, redux_op op, redux_type type, const void *x, size_t n,
                              const redux_options *options)
{
    struct rdx_problem *problem = &p->problem;
    redux_status status = rdx_problem_set_options(problem, options);
    if (status != REDUX_OK)
        return status;
    redux_options own = problem->options;
    p->is_exclusive = own.flags & REDUX_EXCLUSIVE;
    own.flags &= ~(unsigned)REDUX_EXCLUSIVE;
    own.size = sizeof own;
    if ((status = rdx_problem_init_inexact(problem, op, type, &own)) != REDUX_OK ||
        (status = rdx_prefixes_check(&problem->recipe)) != REDUX_OK)
        return status;
    return rdx_problem_set_input(problem, x, n);
}

/* An operand that the results replace, one for one, is not an array of its own. */
static void merge_in_place(const struct rdx_prefixes *p, struct rdx_operand operand, struct rdx_array *array,
                           struct rdx_array *results)
{
    if (operand.at != p->results || array->bytes != results->bytes ||
        operand.step != (ptrdiff_t)rdx_result_size(&p->problem.recipe))
        return;
    results->access |= REDUX_READS;
    *array = (struct rdx_array){.name = array->name};
}

static void find_nothing(struct rdx_prefixes *p)
{
    const struct rdx_recipe *recipe = &p->problem.recipe;
    struct rdx_state identity;
    recipe->fold->identity(&identity);
    if (p->problem.options.empty)
        memcpy(p->nothing, p->problem.options.empty, rdx_result_size(recipe));
    else
        rdx_finish(recipe, &identity, 0, p->nothing);
}

static redux_status run(struct rdx_prefixes *p)
{
    const struct rdx_problem *problem = &p->problem;
    const struct rdx_recipe *recipe = &problem->recipe;
    const redux_status status =
        rdx_check_array("results", p->results, problem->n, rdx_alignment(recipe->result));
    if (status != REDUX_OK)
        return status;
    struct rdx_array arrays[RDX_PREFIX_ARRAYS] = {
        [RDX_PREFIX_RESULTS] = rdx_output_array("results", p->results, problem->n * rdx_result_size(recipe)),
        [RDX_PREFIX_STATUS] = rdx_status_array(&problem->options),
        [RDX_PREFIX_OFFSETS] = {.name = "offsets",
                                .start = (uintptr_t)p->offsets.at,
                                .bytes = p->offsets.total * p->offsets.width,
                                .access = REDUX_READS}};
    const unsigned count = RDX_PREFIX_X + rdx_problem_arrays(problem, &arrays[RDX_PREFIX_X]);
    merge_in_place(p, problem->x, &arrays[RDX_PREFIX_X], &arrays[RDX_PREFIX_RESULTS]);
    merge_in_place(p, problem->y, &arrays[RDX_PREFIX_Y], &arrays[RDX_PREFIX_RESULTS]);
    find_nothing(p);
    return rdx_run_shape_once(&(struct rdx_work){.name = "scan",
                                                 .problem = &p->problem,
                                                 .arrays = arrays,
                                                 .count = count,
                                                 .cpu = rdx_prefixes_cpu,
                                                 .gpu = rdx_prefixes_gpu,
                                                 .context = p});
}

redux_status redux_scan(redux_op op, redux_type type, const void *x, size_t n, void *results,
                        const redux_options *options)
{
    struct rdx_prefixes p = {.results = results};
    const redux_status status = set_input(&p, op, type, x, n, options);
    return status != REDUX_OK ? status : run(&p);
}

redux_status redux_scan_by_offsets(redux_op op, redux_type type, const void *x, size_t n,
                                   redux_type offset_type, const void *offsets, size_t count, void *results,
                                   const redux_options *options)
{
    struct rdx_prefixes p = {.is_segmented = true, .results = results};
    const uint64_t total = count == 0 && !offsets ? 0 : (uint64_t)count + 1;
    redux_status status = set_input(&p, op, type, x, n, options);
    if (status != REDUX_OK || (status = rdx_check_array("offsets", offsets, count, 1)) != REDUX_OK ||
        (status = rdx_set_indices(&p.offsets, "offsets", offset_type, offsets, total, (uint64_t)n + 1)) !=
            REDUX_OK)
        return status;
    return run(&p);
}

redux_status redux_scan_by_length(redux_op op, redux_type type, const void *x, size_t n, size_t length,
                                  void *results, const redux_options *options)
{
    if (length == 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "length is 0");
    struct rdx_prefixes p = {.is_segmented = length < n,
                             .offsets = {.total = rdx_divide_up(n, length), .bound = n},
                             .length = length,
                             .results = results};
    const redux_status status = set_input(&p, op, type, x, n, options);
    return status != REDUX_OK ? status : run(&p);
}
