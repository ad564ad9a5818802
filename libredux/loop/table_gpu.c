/* A loop's tables on the GPU. Atomic updates of one address take turns, so a small table has many copies,
 * which the warps share out. The host clears and merges them, with the loop's own CPU code. */
#include "config.h"

#include "cpu/scratch.h"
#include "cuda/grid.h"
#include "status.h"
#include "table.h"

#include <stddef.h>

enum {
    FEW_COPIES = 16,
    MAX_COPIES = 512,
    MAX_COPIED_BYTES = 1 << 18,
    TERMS_PER_COPY = 1 << 13,
    MAX_LEASED_BYTES = 1 << 24
};

enum { MAX_NEAR_BYTES = 5 << 10 }; /* leaves room for 32 warps on a multiprocessor */

static unsigned bits_of(const struct redux_table *table)
{
    return table->redux_type == REDUX_WORD_I32 || table->redux_type == REDUX_WORD_U32 ||
                   table->redux_type == REDUX_WORD_F32
               ? 32
               : 64;
}

static bool make_near(const struct rdx_run *run, unsigned i, uint64_t bytes, struct rdx_gpu_tables *tables)
{
    const struct redux_table *table = &run->loop->redux_tables[i];
    const uint64_t all = tables->near_bytes + rdx_table_stride(bytes);
    if (i >= RDX_MAX_NEAR_TABLES || !table->redux_merge || table->redux_fold != REDUX_FOLD_SUM ||
        8 * table->redux_cell_size < bits_of(table) || all > MAX_NEAR_BYTES ||
        (long)all > rdx_grid_shared_room(run->words))
        return false;
    tables->near |= 1U << i;
    tables->near_bytes = (unsigned)all;
    return true;
}

void rdx_gpu_tables_bind(struct rdx_variables *v, const struct redux_loop *loop, unsigned near)
{
    rdx_set(v, "tables=%u", loop->redux_table_count);
    rdx_set(v, "near_tables=%u", near);
    for (unsigned i = 0; i < loop->redux_table_count; i++, near >>= 1) {
        const struct redux_table *table = &loop->redux_tables[i];
        const bool real = table->redux_type >= REDUX_WORD_F32;
        const unsigned bits = bits_of(table);
        rdx_set(v, "table[%u].cells_at=%u", i, table->redux_capture);
        rdx_set(v, "table[%u].bytes_at=%zu", i,
                table->redux_capture + offsetof(struct redux_table_place, redux_bytes));
        rdx_set(v, "table[%u].mask_at=%zu", i,
                table->redux_capture + offsetof(struct redux_table_place, redux_mask));
        rdx_set(v, "table[%u].near=%u", i, near & 1);
        rdx_set(v, "table[%u].bits=%u", i, bits);
        rdx_set(v, "table[%u].type=%c%u", i, real ? 'f' : 'u', bits);
        rdx_set(v, "table[%u].single=%d", i, real && bits == 32);
        rdx_set(v, "table[%u].identity=0x%llx", i, (unsigned long long)real << (bits - 1));
    }
}

/* A near table and an exact scalar get one update from a warp for many terms. */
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

static redux_status reserve(const struct rdx_queue *queue, size_t bytes, struct rdx_gpu_tables *tables,
                            uintptr_t *start)
{
    CUdeviceptr allocation = 0;
    const redux_status status =
        bytes <= MAX_LEASED_BYTES
            ? rdx_lease_acquire(queue, bytes, &tables->lease)
            : rdx_cuda_check(rdx_cu.mem_alloc(&allocation, bytes), "allocating copies of a section");
    tables->allocation = allocation;
    *start = status == REDUX_OK && tables->lease ? tables->lease->work : allocation;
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

static redux_status install(const struct rdx_queue *queue, struct rdx_table_copies *copies, uintptr_t device,
                            void *captures)
{
    for (unsigned copy = 0; copy < copies->count; copy++)
        rdx_table_clear(copies, copy);
    copies->device = device;
    *rdx_table_place(copies->table, captures) = (struct redux_table_place){
        .redux_cells = rdx_pointer(device), .redux_bytes = copies->stride, .redux_mask = copies->count - 1};
    return upload(queue, device, copies->host, copies->count * copies->stride);
}

redux_status rdx_gpu_tables_open(const struct rdx_queue *queue, const struct rdx_run *run, void *captures,
                                 struct rdx_gpu_tables *tables)
{
    const unsigned count = run->walk == RDX_WALK_SERIAL ? 0 : run->loop->redux_table_count;
    redux_status status = REDUX_OK;
    size_t bytes = 0;
    uintptr_t device = 0;
    tables->lease = NULL;
    tables->allocation = tables->near = tables->near_bytes = 0;
    for (tables->count = 0; tables->count < count && status == REDUX_OK; tables->count++) {
        const struct redux_table *table = &run->loop->redux_tables[tables->count];
        struct rdx_table_copies *copies = &tables->copies[tables->count];
        const uint64_t size = rdx_table_place(table, captures)->redux_bytes;
        const bool seldom_updated = make_near(run, tables->count, size, tables) || table->redux_slots > 0;
        const bool is_product = rdx_table_rounds(table) && table->redux_fold == REDUX_FOLD_PROD;
        /* Products of several copies could leave the range as they are merged. */
        status = rdx_table_allocate(table, captures, is_product ? 1 : copies_for(run, size, seldom_updated),
                                    copies);
        bytes += copies->count * copies->stride;
    }
    if (count > 0 && status == REDUX_OK)
        status = reserve(queue, bytes, tables, &device);
    for (unsigned i = 0; i < count && status == REDUX_OK; i++) {
        status = install(queue, &tables->copies[i], device, captures);
        device += tables->copies[i].count * tables->copies[i].stride;
    }
    return status;
}

static redux_status merge(const struct rdx_queue *queue, const struct rdx_table_copies *copies, void *cells)
{
    const uintptr_t real = (uintptr_t)copies->real.redux_cells;
    redux_status status;
    if ((status = download(queue, copies->host, copies->device, copies->count * copies->stride)) !=
            REDUX_OK ||
        (status = download(queue, cells, real, copies->real.redux_bytes)) != REDUX_OK ||
        (status = rdx_queue_wait(queue)) != REDUX_OK)
        return status;
    rdx_table_merge(copies, cells, rdx_membership.threads);
    status = upload(queue, real, cells, copies->real.redux_bytes);
    return status != REDUX_OK ? status : rdx_queue_wait(queue);
}

redux_status rdx_gpu_tables_merge(const struct rdx_queue *queue, const struct rdx_gpu_tables *tables)
{
    redux_status status = REDUX_OK;
    for (unsigned i = 0; i < tables->count && status == REDUX_OK; i++) {
        if (tables->copies[i].real.redux_bytes == 0)
            continue;
        void *cells = rdx_scratch_take(tables->copies[i].real.redux_bytes);
        if (!cells)
            return rdx_out_of_memory();
        status = merge(queue, &tables->copies[i], cells);
        rdx_scratch_give(cells);
    }
    return status;
}

void rdx_gpu_tables_close(const struct rdx_queue *queue, void *captures, struct rdx_gpu_tables *tables)
{
    if (tables->count == 0)
        return;
    const bool idle = rdx_cu.stream_wait(queue->stream) == 0;
    for (unsigned i = 0; i < tables->count; i++) {
        *rdx_table_place(tables->copies[i].table, captures) = tables->copies[i].real;
        rdx_scratch_give(tables->copies[i].host);
    }
    rdx_lease_release(queue, tables->lease, idle ? RDX_LEASE_FINISHED : RDX_LEASE_QUEUED);
    if (tables->allocation)
        rdx_cu.mem_free(tables->allocation);
}
