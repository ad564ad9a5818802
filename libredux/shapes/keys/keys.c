/* redux_histogram and redux_reduce_keys: checking a call. */
#include "config.h"

#include "base/status.h"
#include "cpu.h"
#include "gpu.h"

#define MAX_BINS (UINT32_C(1) << 31)

static redux_status check(const struct rdx_keyed *keyed, redux_type key_type, size_t bins)
{
    const struct rdx_problem *problem = &keyed->problem;
    if ((unsigned)key_type >= RDX_TYPES || !rdx_is_integer(key_type))
        return rdx_fail(REDUX_ERROR_ARGUMENT, "keys must be of an integer type");
    if (bins > MAX_BINS)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%zu bins are more than the limit of 2^31", bins);
    const redux_status status = rdx_check_array("keys", keyed->keys, problem->n, rdx_alignment(key_type));
    return status != REDUX_OK
               ? status
               : rdx_check_array("the output", keyed->results, bins, rdx_alignment(problem->recipe.result));
}

static redux_status on_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    return rdx_keys_cpu(work->context, record);
}

static redux_status run(struct rdx_keyed *keyed, bool has_values, redux_type key_type, size_t bins)
{
    const struct rdx_problem *problem = &keyed->problem;
    const redux_status status = check(keyed, key_type, bins);
    if (status != REDUX_OK)
        return status;
    const struct rdx_type_info *key = &rdx_types[key_type];
    const unsigned key_bits = RDX_MIN(8 * key->size - (key->kind == RDX_SIGNED), 31);
    keyed->binning = rdx_binning_make(&problem->recipe, has_values, key->size, problem->options.empty);
    keyed->bins = (uint32_t)bins;
    keyed->limit = RDX_MIN(keyed->bins, UINT32_C(1) << key_bits);

    struct rdx_array arrays[RDX_KEYED_ARRAYS] = {
        [RDX_KEYED_KEYS] = {.name = "keys",
                            .start = (uintptr_t)keyed->keys,
                            .bytes = problem->n * key->size,
                            .access = REDUX_READS},
        [RDX_KEYED_STATUS] = rdx_status_array(&problem->options),
        [RDX_KEYED_RESULTS] =
            rdx_output_array("the output", keyed->results, bins * rdx_result_size(&problem->recipe))};
    if (has_values)
        rdx_problem_arrays(problem, arrays);
    const struct rdx_work work = {.name = has_values ? "keys" : "histogram",
                                  .problem = &keyed->problem,
                                  .arrays = arrays,
                                  .count = RDX_KEYED_ARRAYS,
                                  .cpu = on_cpu,
                                  .gpu = rdx_keys_gpu,
                                  .context = keyed};
    return rdx_run_shape_once(&work);
}

redux_status redux_histogram(redux_type key_type, const void *keys, size_t n, uint64_t *counts, size_t bins,
                             const redux_options *options)
{
    struct rdx_keyed keyed = {.problem.n = n, .keys = keys, .results = counts};
    const redux_options *own = &keyed.problem.options;
    const redux_status status = rdx_problem_init(&keyed.problem, REDUX_SUM, REDUX_U64, options);
    if (status != REDUX_OK)
        return status;
    if (own->map != REDUX_MAP_NONE || keyed.problem.recipe.flags || (own->stride != 0 && own->stride != 1))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "a histogram has no values for a map, a stride or flags");
    return run(&keyed, false, key_type, bins);
}

redux_status redux_reduce_keys(redux_op op, redux_type type, const void *x, redux_type key_type,
                               const void *keys, size_t n, void *results, size_t bins,
                               const redux_options *options)
{
    struct rdx_keyed keyed = {.keys = keys, .results = results};
    redux_status status = rdx_problem_init(&keyed.problem, op, type, options);
    if (status != REDUX_OK || (status = rdx_problem_set_input(&keyed.problem, x, n)) != REDUX_OK)
        return status;
    return run(&keyed, true, key_type, bins);
}
