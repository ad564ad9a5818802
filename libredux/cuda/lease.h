/* A lease is the scratch of one call in flight. Leases are kept and reused, so a steady caller allocates
 * nothing.
 *
 * Its mailbox is mapped host memory. Each 8-byte slot takes 4 bytes of a result with the lease's sequence
 * number above them, so the host can tell a fresh slot from a stale one without the GPU needing a fence. The
 * sequence number in slot 0 also tells other streams that the scratch is free. */
#ifndef RDX_CUDA_LEASE_H
#define RDX_CUDA_LEASE_H

#include "queue.h"

#include <stdatomic.h>

enum { RDX_MAIL_SLOTS = 512, RDX_WORK_PER_TICKET_BYTE = 4 };

struct rdx_lease {
    CUdeviceptr work; /* `capacity` uninitialised bytes, aligned to 256 */
    size_t capacity;
    CUdeviceptr tickets; /* capacity / RDX_WORK_PER_TICKET_BYTE bytes of zeros, which kernels must restore */
    CUdeviceptr mailbox;
    uint32_t sequence;

    struct rdx_lease *next;
    _Atomic uint64_t *mail;
    unsigned long long stream;
    atomic_int use;
    bool zeroed;
};

redux_status rdx_lease_acquire(const struct rdx_queue *queue, size_t bytes, struct rdx_lease **lease);

/* Waits for the first `words` 8-byte words that a kernel posts, two slots each, low half first. The kernel
 * may not have ended, except on a GPU where that would bar the host from managed memory. */
redux_status rdx_lease_receive(const struct rdx_queue *queue, const struct rdx_lease *lease, unsigned words,
                               void *state);

/* What a kernel that has ended has posted to a slot, or 0. */
uint32_t rdx_lease_peek(const struct rdx_lease *lease, unsigned slot);

enum rdx_lease_end {
    RDX_LEASE_FINISHED, /* the GPU is known to be done with it */
    RDX_LEASE_POSTING,  /* the last kernel that uses it posts to slot 0 when it is done */
    RDX_LEASE_QUEUED    /* anything else, including failure */
};

/* Accepts NULL. */
void rdx_lease_release(const struct rdx_queue *queue, struct rdx_lease *lease, enum rdx_lease_end end);

/* Waits for a kernel to post a status, and releases the lease. The caller explains a REDUX_ERROR_DATA. */
redux_status rdx_lease_await_verdict(const struct rdx_queue *queue, struct rdx_lease *lease);

#endif
