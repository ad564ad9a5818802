#include "config.h"

#include "bytes.h"
#include "copy.h"
#include "place.h"
#include "region.h"
#include "staging.h"

static size_t element_size(const struct rdx_staging *s)
{
    return rdx_types[s->problem->recipe.element].size;
}

static bool is_staging(const struct rdx_staging *s)
{
    return s->staged[0] || s->staged[1];
}

static uint64_t piece_length(const struct rdx_staging *s, uint64_t piece)
{
    const uint64_t first = piece * s->length;
    return first < s->problem->n ? RDX_MIN(s->length, s->problem->n - first) : 0;
}

static char *buffer(const struct rdx_staging *s, unsigned operand, uint64_t piece)
{
    const size_t place = (operand && s->staged[0] ? 2 : 0) + piece % 2;
    return s->queue->gpu->staging + place * s->length * element_size(s);
}

CUresult rdx_staging_grow(struct rdx_gpu *gpu, size_t size)
{
    void *memory = NULL;
    if (gpu->staging_size >= size)
        return CUDA_SUCCESS;
    const int mode = rdx_capture_relax();
    if (gpu->staging)
        rdx_cu.host_free(gpu->staging);
    const CUresult result = rdx_cu.host_alloc(&memory, size, CU_HOST_ALLOC_MAPPED);
    rdx_capture_restore(mode);
    gpu->staging = result ? NULL : memory;
    gpu->staging_size = result ? 0 : size;
    return result;
}

static redux_status reserve(struct rdx_staging *s, size_t size)
{
    struct rdx_gpu *gpu = s->queue->gpu;
    CUdeviceptr mapped = 0;
    CUresult result = rdx_staging_grow(gpu, size);
    result = result ? result : rdx_cu.host_device_pointer(&mapped, gpu->staging, 0);
    s->shift = mapped - (uintptr_t)gpu->staging;
    return rdx_cuda_check(result, "allocating pinned memory");
}

redux_status rdx_staging_open(struct rdx_staging *s, const struct rdx_queue *queue,
                              const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs)
{
    *s = (struct rdx_staging){.queue = queue, .problem = problem, .length = problem->n};
    redux_status status = rdx_map_pinned(arrays, inputs);
    for (unsigned i = 0; i < inputs && status == REDUX_OK; i++) {
        s->operand[i] = rdx_gpu_operand(i ? problem->y : problem->x, &arrays[i]);
        if ((s->staged[i] = arrays[i].memory == RDX_MEMORY_HOST))
            status = rdx_region_before_host(&arrays[i], 1);
    }
    if (status != REDUX_OK || !is_staging(s))
        return status;
    s->length =
        RDX_MIN(RDX_PIECE_BYTES / element_size(s), UINT64_C(1) << rdx_log2_up(RDX_MAX(problem->n, RDX_TILE)));
    pthread_mutex_lock(&queue->gpu->staging_lock);
    if ((status = reserve(s, 2 * (size_t)(s->staged[0] + s->staged[1]) * s->length * element_size(s))) !=
        REDUX_OK)
        rdx_staging_close(s);
    return status;
}

void rdx_staging_close(struct rdx_staging *s)
{
    if (is_staging(s))
        pthread_mutex_unlock(&s->queue->gpu->staging_lock);
}

static struct rdx_operand advanced(const struct rdx_staging *s, unsigned i, uint64_t piece)
{
    const struct rdx_operand whole = s->operand[i];
    return (struct rdx_operand){rdx_pointer((uintptr_t)whole.at + piece * s->length * (uintptr_t)whole.step),
                                whole.step};
}

void rdx_staging_fill(const struct rdx_staging *s, uint64_t piece)
{
    const size_t count = piece_length(s, piece);
    for (unsigned i = 0; i < 2 && count > 0; i++)
        if (s->staged[i])
            rdx_pack(buffer(s, i, piece), advanced(s, i, piece), element_size(s), count,
                     s->problem->options.threads);
}

uint64_t rdx_staging_piece(const struct rdx_staging *s, uint64_t piece, struct rdx_operand *x,
                           struct rdx_operand *y)
{
    for (unsigned i = 0; i < 2; i++) {
        struct rdx_operand *operand = i ? y : x;
        *operand = advanced(s, i, piece);
        if (s->staged[i])
            *operand = (struct rdx_operand){rdx_pointer((uintptr_t)buffer(s, i, piece) + s->shift),
                                            (ptrdiff_t)element_size(s)};
    }
    return piece_length(s, piece);
}
