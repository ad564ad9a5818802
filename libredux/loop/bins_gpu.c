/* A loop's bins on the GPU. Atomic updates of one address take turns, so a small section has many copies,
 * which the warps share out. The host clears and merges them, with the loop's own CPU code. */
#include "config.h"

#include "base/scratch.h"
#include "base/status.h"
#include "bins.h"
#include "cuda/grid.h"

#include <stddef.h>

enum {
    FEW_COPIES = 16,
    MAX_COPIES = 512,
    MAX_COPIED_BYTES = 1 << 18,
    TERMS_PER_COPY = 1 << 13,
    MAX_LEASED_BYTES = 1 << 24
};

enum { MAX_NEAR_BYTES = 5 << 10 }; /* leaves room for 32 warps on a multiprocessor */

static unsigned bits_of(const struct redux_bins *bins)
{
    return bins->redux_type == REDUX_WORD_I32 || bins->redux_type == REDUX_WORD_U32 ||
                   bins->redux_type == REDUX_WORD_F32
               ? 32
               : 64;
}

static bool make_near(const struct rdx_run *run, unsigned i, uint64_t bytes, struct rdx_gpu_cells *binned)
{
    const struct redux_bins *bins = &run->loop->redux_binned[i];
    const uint64_t all = binned->near_bytes + rdx_cells_stride(bytes);
    if (i >= RDX_MAX_NEAR_SECTIONS || !bins->redux_merge || bins->redux_fold != REDUX_FOLD_SUM ||
        8 * bins->redux_cell_size < bits_of(bins) || all > MAX_NEAR_BYTES ||
        (long)all > rdx_grid_shared_room(run->words))
        return false;
    binned->near |= 1U << i;
    binned->near_bytes = (unsigned)all;
    return true;
}

void rdx_gpu_cells_bind(struct rdx_variables *v, const struct redux_loop *loop, unsigned near)
{
    rdx_set(v, "binned=%u", loop->redux_binned_count);
    rdx_set(v, "near_sections=%u", near);
    for (unsigned i = 0; i < loop->redux_binned_count; i++, near >>= 1) {
        const struct redux_bins *bins = &loop->redux_binned[i];
        const bool real = bins->redux_type >= REDUX_WORD_F32;
        const unsigned bits = bits_of(bins);
        rdx_set(v, "bins[%u].cells_at=%u", i, bins->redux_capture);
        rdx_set(v, "bins[%u].bytes_at=%zu", i,
                bins->redux_capture + offsetof(struct redux_storage, redux_bytes));
        rdx_set(v, "bins[%u].mask_at=%zu", i,
                bins->redux_capture + offsetof(struct redux_storage, redux_mask));
        rdx_set(v, "bins[%u].near=%u", i, near & 1);
        rdx_set(v, "bins[%u].bits=%u", i, bits);
        rdx_set(v, "bins[%u].type=%c%u", i, real ? 'f' : 'u', bits);
        rdx_set(v, "bins[%u].single=%d", i, real && bits == 32);
        rdx_set(v, "bins[%u].identity=0x%llx", i, (unsigned long long)real << (bits - 1));
    }
}

/* A near section and an exact scalar get one update from a warp for many terms. */
static unsigned copies_for(const struct rdx_run *run, uint64_t bytes, bool seldom_updated)
{
    const uint64_t terms = run->loop->redux_form == REDUX_FORM_HEAVY
                               ? run->call->redux_rows * (TERMS_PER_COPY / RDX_LANES)
                               : run->call->redux_rows * run->call->redux_length;
    unsigned count = seldom_updated ? FEW_COPIES : MAX_COPIES;
    while (count > 1 && (count * bytes > MAX_COPIED_BYTES || count > terms / TERMS_PER_COPY))
        count /= 2;
    return count;
}

static redux_status reserve(const struct rdx_queue *queue, size_t bytes, struct rdx_gpu_cells *binned,
                            uintptr_t *start)
{
    CUdeviceptr allocation = 0;
    const redux_status status =
        bytes <= MAX_LEASED_BYTES
            ? rdx_lease_acquire(queue, bytes, &binned->lease)
            : rdx_cuda_check(rdx_cu.mem_alloc(&allocation, bytes), "allocating copies of a section");
    binned->allocation = allocation;
    *start = status == REDUX_OK && binned->lease ? binned->lease->work : allocation;
    return status;
}

static redux_status upload(const struct rdx_queue *queue, uintptr_t to, const void *from, size_t bytes)
{
    return bytes ? rdx_cuda_check(rdx_cu.upload(to, from, bytes, queue->stream), "copying to the GPU")
                 : REDUX_OK;
}

static redux_status download(const struct rdx_queue *queue, void *to, uintptr_t from, size_t bytes)
{
    return rdx_cuda_check(rdx_cu.download(to, from, bytes, queue->stream), "copying from the GPU");
}

static redux_status install(const struct rdx_queue *queue, struct rdx_cells_copies *copies, uintptr_t device,
                            void *captures)
{
    for (unsigned copy = 0; copy < copies->count; copy++)
        rdx_cells_clear(copies, copy);
    copies->device = device;
    *rdx_storage_of(copies->bins, captures) = (struct redux_storage){
        .redux_cells = rdx_pointer(device), .redux_bytes = copies->stride, .redux_mask = copies->count - 1};
    return upload(queue, device, copies->host, copies->count * copies->stride);
}

redux_status rdx_gpu_cells_open(const struct rdx_queue *queue, const struct rdx_run *run, void *captures,
                                struct rdx_gpu_cells *binned)
{
    const unsigned count = run->walk == RDX_WALK_SERIAL ? 0 : run->loop->redux_binned_count;
    redux_status status = REDUX_OK;
    size_t bytes = 0;
    uintptr_t device = 0;
    binned->lease = NULL;
    binned->allocation = binned->near = binned->near_bytes = 0;
    for (binned->count = 0; binned->count < count && status == REDUX_OK; binned->count++) {
        const struct redux_bins *bins = &run->loop->redux_binned[binned->count];
        struct rdx_cells_copies *copies = &binned->copies[binned->count];
        const uint64_t size = rdx_storage_of(bins, captures)->redux_bytes;
        const bool seldom_updated = make_near(run, binned->count, size, binned) || bins->redux_slots > 0;
        const bool is_product = rdx_cells_round(bins) && bins->redux_fold == REDUX_FOLD_PROD;
        /* Products of several copies could leave the range as they are merged. */
        status = rdx_cells_allocate(bins, captures, is_product ? 1 : copies_for(run, size, seldom_updated),
                                    copies);
        bytes += copies->count * copies->stride;
    }
    if (count > 0 && status == REDUX_OK)
        status = reserve(queue, bytes, binned, &device);
    for (unsigned i = 0; i < count && status == REDUX_OK; i++) {
        status = install(queue, &binned->copies[i], device, captures);
        device += binned->copies[i].count * binned->copies[i].stride;
    }
    return status;
}

static redux_status merge(const struct rdx_queue *queue, const struct rdx_cells_copies *copies, void *cells)
{
    const uintptr_t real = (uintptr_t)copies->real.redux_cells;
    redux_status status;
    if ((status = download(queue, copies->host, copies->device, copies->count * copies->stride)) !=
            REDUX_OK ||
        (status = download(queue, cells, real, copies->real.redux_bytes)) != REDUX_OK ||
        (status = rdx_queue_wait(queue)) != REDUX_OK)
        return status;
    rdx_cells_merge(copies, cells, rdx_membership.threads);
    status = upload(queue, real, cells, copies->real.redux_bytes);
    return status != REDUX_OK ? status : rdx_queue_wait(queue);
}

redux_status rdx_gpu_cells_merge(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned)
{
    redux_status status = REDUX_OK;
    for (unsigned i = 0; i < binned->count && status == REDUX_OK; i++) {
        if (binned->copies[i].real.redux_bytes == 0)
            continue;
        void *cells = rdx_scratch_take(binned->copies[i].real.redux_bytes);
        if (!cells)
            return rdx_out_of_memory();
        status = merge(queue, &binned->copies[i], cells);
        rdx_scratch_give(cells);
    }
    return status;
}

void rdx_gpu_cells_close(const struct rdx_queue *queue, void *captures, struct rdx_gpu_cells *binned)
{
    if (binned->count == 0)
        return;
    const bool idle = rdx_cu.stream_wait(queue->stream) == 0;
    for (unsigned i = 0; i < binned->count; i++) {
        *rdx_storage_of(binned->copies[i].bins, captures) = binned->copies[i].real;
        rdx_scratch_give(binned->copies[i].host);
    }
    rdx_lease_release(queue, binned->lease, idle ? RDX_LEASE_FINISHED : RDX_LEASE_QUEUED);
    if (binned->allocation)
        rdx_cu.mem_free(binned->allocation);
}
