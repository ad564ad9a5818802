/* The scan of an array on the GPU, by ptx/scan/array.ptx. */
#include "config.h"

#include "cuda/bind.h"
#include "cuda/scan.h"
#include "prefixes.h"

enum { MARKS_AT = 128, MARK_BLOCK = 256 };

struct kind {
    const struct rdx_recipe *recipe;
    unsigned form;
};

/* Long steps gain nothing from deep unrolling, and would take seconds to compile. */
static unsigned batch_of(struct kind kind)
{
    const struct rdx_recipe *r = kind.recipe;
    if (r->fold->words > 1 || r->op == REDUX_NORM || rdx_parts(r->work) > 1 ||
        kind.form % RDX_PREFIX_EXCLUSIVE == RDX_LAYOUT_UNALIGNED)
        return r->op == REDUX_PROD || rdx_parts(r->work) > 1 ? 2 : 4;
    return rdx_reads_y(r) ? 8 : RDX_LANES;
}

/* The kernel doubles the upper 32 bits of a value, which drops its sign. */
static void bind_large(struct rdx_variables *v, const struct rdx_recipe *r)
{
    const bool is_wide = r->fold->word_size[0] == sizeof(double);
    const unsigned unit = is_wide ? 1U << 21 : 1U << 24;
    rdx_set(v, "watched=%u", rdx_prefixes_may_overflow(r) ? rdx_parts(r->term) : 0);
    rdx_set(v, "large.wide=%d", is_wide);
    rdx_set(v, "large.shift=%u", (RDX_LARGE_EXPONENTS + 1) * unit);
    rdx_set(v, "large.range=%u", RDX_LARGE_EXPONENTS * unit);
}

static void bind(struct rdx_variables *v, const void *context)
{
    const struct kind *kind = context;
    const struct rdx_fold *fold = kind->recipe->fold;
    rdx_bind_recipe(v, kind->recipe, kind->form % RDX_PREFIX_EXCLUSIVE);
    rdx_bind_scan(v, fold->word_size, fold->words, batch_of(*kind), kind->form & RDX_PREFIX_SEGMENTED);
    bind_large(v, kind->recipe);
    rdx_set(v, "exclusive=%d", !!(kind->form & RDX_PREFIX_EXCLUSIVE));
    rdx_set(v, "bad_data=%d", REDUX_ERROR_DATA);
    rdx_set(v, "name=%s.scan", rdx_recipe_name(kind->recipe).text);
}

static struct rdx_module_source module_for(const struct kind *kind)
{
    static const char part[] = "scan/array:module";
    return (struct rdx_module_source){part, (uint64_t)kind->form << 32 | rdx_recipe_key(kind->recipe), bind,
                                      .context = kind};
}

redux_status rdx_prefixes_text(const struct rdx_recipe *recipe, unsigned form, char **text)
{
    const struct kind kind = {recipe, form};
    const struct rdx_module_source source = module_for(&kind);
    const redux_status status = rdx_prefixes_check(recipe);
    return status != REDUX_OK ? status : rdx_module_text(&source, text);
}

static redux_status mark_heads(const struct rdx_queue *queue, const struct rdx_gpu_scan *scan)
{
    const struct rdx_work *work = scan->context;
    struct rdx_prefixes *p = work->context;
    CUdeviceptr offsets = rdx_gpu_address(&work->arrays[RDX_PREFIX_OFFSETS]);
    void *arguments[] = {&scan->lease->work, &offsets,          &p->offsets.width,
                         &p->length,         &p->offsets.total, &p->offsets.bound};
    const struct rdx_kernel *kernel;
    redux_status status = rdx_module_kernel(queue, scan->module, "mark", 0, &kernel);
    if (status == REDUX_OK)
        status = rdx_queue_zero(queue, scan->lease->work, scan->work_bytes);
    return status != REDUX_OK
               ? status
               : rdx_launch(queue, kernel, p->offsets.total / MARK_BLOCK + 1, MARK_BLOCK, 0, arguments);
}

static struct rdx_operand moved(const struct rdx_work *work, struct rdx_operand operand, unsigned array)
{
    const bool is_in_place = array < work->count && !work->arrays[array].access;
    if (operand.at)
        operand.at =
            rdx_pointer((uintptr_t)operand.at + work->arrays[is_in_place ? RDX_PREFIX_RESULTS : array].shift);
    return operand;
}

redux_status rdx_prefixes_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                              struct rdx_record *record)
{
    const struct rdx_prefixes *p = work->context;
    const struct rdx_problem *problem = &p->problem;
    const struct rdx_recipe *recipe = &problem->recipe;
    const struct rdx_array *out = &work->arrays[RDX_PREFIX_RESULTS];
    struct rdx_operand x = moved(work, problem->x, RDX_PREFIX_X), y = moved(work, problem->y, RDX_PREFIX_Y);
    CUdeviceptr results = rdx_gpu_address(out),
                status_word = rdx_gpu_address(&work->arrays[RDX_PREFIX_STATUS]);
    struct rdx_empty_value empty = rdx_empty_value(recipe, p->nothing);
    struct rdx_state identity = {0};
    recipe->fold->identity(&identity);
    const struct kind kind = {recipe, rdx_layout_of(recipe, x, y) |
                                          (p->is_exclusive ? RDX_PREFIX_EXCLUSIVE : 0) |
                                          (p->is_segmented ? RDX_PREFIX_SEGMENTED : 0)};
    const struct rdx_module_source source = module_for(&kind);
    struct rdx_gpu_scan scan = {
        .n = problem->n,
        .words = recipe->fold->words,
        .start = &identity,
        .work_bytes = p->is_segmented ? MARKS_AT + (problem->n / RDX_SPAN + 1) * RDX_SPAN / 8 : 0,
        .prepare = p->is_segmented ? mark_heads : NULL,
        .context = work,
        .early = queue->async && !p->is_segmented,
        .forced_unroll = problem->options.unroll,
        .arguments = {&x.at, &x.step, &y.at, &y.step, &results, &status_word, &empty.scalar[0],
                      &empty.scalar[1]}};
    redux_status status = rdx_module_get(queue, &source, &scan.module);
    if (status == REDUX_OK)
        status = rdx_scan_on_gpu(queue, &scan, record);
    record->has_stored = scan.lease && out->access & REDUX_READS;
    if (status == REDUX_OK && !queue->async && p->offsets.width)
        status = rdx_lease_await_verdict(queue, scan.lease);
    else
        rdx_lease_release(queue, scan.lease, RDX_LEASE_POSTING);
    return status == REDUX_ERROR_DATA ? rdx_prefixes_bad_data(p) : status;
}
