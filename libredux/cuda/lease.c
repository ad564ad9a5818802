#include "config.h"

#include "base/clock.h"
#include "lease.h"
#include "model/tables.h"

#include <stdlib.h>
#include <string.h>

enum { FREE, HELD, IN_FLIGHT };
enum { LEAST_CAPACITY = 256 << 10, SPIN_NS = 1000000 };

static bool has_arrived(const struct rdx_lease *lease, unsigned slot)
{
    return atomic_load_explicit(&lease->mail[slot], memory_order_acquire) >> 32 == lease->sequence;
}

uint32_t rdx_lease_peek(const struct rdx_lease *lease, unsigned slot)
{
    return has_arrived(lease, slot) ? (uint32_t)atomic_load(&lease->mail[slot]) : 0;
}

/* A stream runs in order, so it may reuse a lease that its earlier work still holds. A graph may not. */
static bool is_available(const struct rdx_lease *lease, const struct rdx_queue *queue,
                         unsigned long long stream)
{
    const int use = atomic_load(&lease->use);
    return use == FREE ||
           (use == IN_FLIGHT && ((!queue->capturing && lease->stream == stream) || has_arrived(lease, 0)));
}

static redux_status allocate(struct rdx_lease *lease)
{
    const size_t ticket_bytes = lease->capacity / RDX_WORK_PER_TICKET_BYTE;
    void *mail = NULL;
    CUresult result = rdx_cu.mem_alloc(&lease->work, lease->capacity + ticket_bytes);
    lease->tickets = lease->work + lease->capacity;
    result = result ? result
                    : rdx_cu.host_alloc(&mail, RDX_MAIL_SLOTS * sizeof *lease->mail, CU_HOST_ALLOC_MAPPED);
    result = result ? result : rdx_cu.host_device_pointer(&lease->mailbox, mail, 0);
    if (result == CUDA_SUCCESS) {
        lease->mail = memset(mail, 0, RDX_MAIL_SLOTS * sizeof *lease->mail);
        return REDUX_OK;
    }
    if (mail)
        rdx_cu.host_free(mail);
    if (lease->work)
        rdx_cu.mem_free(lease->work);
    return rdx_cuda_check(result, "allocating scratch");
}

/* Capacities double, so that few are made. Most needs are a little over a power of two, hence the extra
 * eighth. */
static size_t capacity_for(size_t bytes)
{
    return (size_t)9 << rdx_log2_up(rdx_divide_up(RDX_MAX(bytes, LEAST_CAPACITY), 9));
}

static redux_status create(const struct rdx_queue *queue, size_t bytes, struct rdx_lease **created)
{
    struct rdx_lease *lease = calloc(1, sizeof *lease);
    if (!lease)
        return rdx_out_of_memory();
    lease->capacity = capacity_for(bytes);
    const int mode = rdx_capture_relax();
    const redux_status status = allocate(lease);
    rdx_capture_restore(mode);
    if (status != REDUX_OK) {
        free(lease);
        return status;
    }
    lease->next = queue->gpu->leases;
    *created = queue->gpu->leases = lease;
    return REDUX_OK;
}

static struct rdx_lease *smallest_available(const struct rdx_queue *queue, unsigned long long stream,
                                            size_t bytes)
{
    struct rdx_lease *best = NULL;
    for (struct rdx_lease *lease = queue->gpu->leases; lease; lease = lease->next)
        if (lease->capacity >= bytes && (!best || lease->capacity < best->capacity) &&
            is_available(lease, queue, stream))
            best = lease;
    return best;
}

/* A fill that is captured in a graph may never run, so it does not count as zeroing. */
static redux_status zero_tickets(const struct rdx_queue *queue, struct rdx_lease *lease)
{
    if (lease->zeroed)
        return REDUX_OK;
    const redux_status status =
        rdx_queue_zero(queue, lease->tickets, lease->capacity / RDX_WORK_PER_TICKET_BYTE);
    lease->zeroed = status == REDUX_OK && !queue->capturing;
    return status;
}

redux_status rdx_lease_acquire(const struct rdx_queue *queue, size_t bytes, struct rdx_lease **acquired)
{
    unsigned long long stream = 0;
    redux_status status = REDUX_OK;
    *acquired = NULL;
    if (!queue->capturing && (status = rdx_cuda_check(rdx_cu.stream_id(queue->stream, &stream),
                                                      "identifying the stream")) != REDUX_OK)
        return status;
    pthread_mutex_lock(&queue->gpu->lease_lock);
    struct rdx_lease *lease = smallest_available(queue, stream, bytes);
    if (lease || (status = create(queue, bytes, &lease)) == REDUX_OK) {
        atomic_store(&lease->use, HELD);
        lease->stream = stream;
        if (++lease->sequence == 0) { /* old slots could now pass for new ones */
            memset(lease->mail, 0, RDX_MAIL_SLOTS * sizeof *lease->mail);
            lease->sequence = 1;
        }
        *acquired = lease;
    }
    pthread_mutex_unlock(&queue->gpu->lease_lock);
    if (status == REDUX_OK && (status = zero_tickets(queue, lease)) != REDUX_OK) {
        atomic_store(&lease->use, FREE);
        *acquired = NULL;
    }
    return status;
}

/* Spinning sees the result microseconds before a stream wait would. The wait is what reports a failure. */
redux_status rdx_lease_receive(const struct rdx_queue *queue, const struct rdx_lease *lease, unsigned words,
                               void *state)
{
    struct rdx_spin spin = {0};
    for (unsigned slot = 0; slot < 2 * words; slot++) {
        while (!has_arrived(lease, slot)) {
            if (rdx_spin(&spin, SPIN_NS))
                continue;
            const redux_status status = rdx_queue_wait(queue);
            if (status != REDUX_OK)
                return status;
            if (!has_arrived(lease, slot))
                return rdx_fail(REDUX_ERROR_DRIVER, "the kernel ended without posting its result");
        }
        const uint32_t half = (uint32_t)atomic_load_explicit(&lease->mail[slot], memory_order_relaxed);
        memcpy((char *)state + slot * sizeof half, &half, sizeof half);
    }
    return queue->gpu->device.concurrent_managed ? REDUX_OK : rdx_queue_wait(queue);
}

/* Runs on one of the driver's threads, when the last graph that holds the call is destroyed. */
static void graph_destroyed(void *argument)
{
    struct rdx_lease *lease = argument;
    atomic_store(&lease->use, FREE);
}

static void give_to_graph(const struct rdx_queue *queue, struct rdx_lease *lease)
{
    enum { NO_DESTRUCTOR_SYNC = 1, MOVE_REFERENCE = 1 };
    int capturing;
    CUgraph graph;
    CUuserObject object;
    if (rdx_cu.capture_info && rdx_cu.object_create && rdx_cu.graph_retain &&
        rdx_cu.capture_info(queue->stream, &capturing, NULL, &graph, NULL, NULL) == CUDA_SUCCESS &&
        rdx_cu.object_create(&object, lease, graph_destroyed, 1, NO_DESTRUCTOR_SYNC) == CUDA_SUCCESS)
        rdx_cu.graph_retain(graph, object, 1, MOVE_REFERENCE);
}

void rdx_lease_release(const struct rdx_queue *queue, struct rdx_lease *lease, enum rdx_lease_end end)
{
    if (!lease)
        return;
    if (queue->capturing) {
        give_to_graph(queue, lease);
        return;
    }
    if (end == RDX_LEASE_QUEUED)
        rdx_cu.fill_32(lease->mailbox + sizeof(uint32_t), lease->sequence, 1, queue->stream);
    atomic_store(&lease->use, end == RDX_LEASE_FINISHED ? FREE : IN_FLIGHT);
}

redux_status rdx_lease_await_verdict(const struct rdx_queue *queue, struct rdx_lease *lease)
{
    uint64_t verdict;
    const redux_status status = rdx_lease_receive(queue, lease, 1, &verdict);
    rdx_lease_release(queue, lease, status == REDUX_OK ? RDX_LEASE_FINISHED : RDX_LEASE_POSTING);
    return status == REDUX_OK && verdict != REDUX_OK ? REDUX_ERROR_DATA : status;
}
