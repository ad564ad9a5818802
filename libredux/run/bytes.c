#include "config.h"

#include "base/pool.h"
#include "base/status.h"
#include "bytes.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { TASK_BYTES = 64 << 10, BYTES_PER_NS = 8, STRETCH = 256 };

struct pass {
    void (*take)(struct pass *pass, size_t first, size_t count);
    unsigned char *to;
    struct rdx_operand from;
    size_t size, count;
    size_t each; /* elements for a task */
    const unsigned char *before;
    bool by_words;
    atomic_int error;
};

static void take_part(void *context, uint64_t task, unsigned worker)
{
    struct pass *pass = context;
    const size_t first = task * pass->each;
    (void)worker;
    pass->take(pass, first, RDX_MIN(pass->each, pass->count - first));
}

static void run_pass(struct pass *pass, unsigned threads)
{
    pass->each = RDX_MIN(TASK_BYTES / pass->size, rdx_round_up(pass->count / threads + 1, STRETCH));
    rdx_pool_run(threads, rdx_divide_up(pass->count, pass->each), take_part, pass);
}

static unsigned threads_for(size_t bytes, unsigned limit)
{
    return rdx_pool_threads((double)bytes / BYTES_PER_NS, limit);
}

static void pack(struct pass *p, size_t first, size_t count)
{
    const char *from = p->from.at + (ptrdiff_t)first * p->from.step;
    unsigned char *to = p->to + first * p->size;
    if (p->from.step == (ptrdiff_t)p->size)
        memcpy(to, from, count * p->size);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * p->size, from + (ptrdiff_t)i * p->from.step, p->size);
}

void rdx_pack(void *to, struct rdx_operand from, size_t size, size_t count, unsigned limit)
{
    run_pass(&(struct pass){pack, to, from, size, .count = count}, threads_for(count * size, limit));
}

void rdx_copy_on_threads(void *to, const void *from, size_t bytes, unsigned threads)
{
    run_pass(&(struct pass){pack, to, {from, 1}, 1, .count = bytes},
             threads ? threads : threads_for(bytes, 0));
}

/* The kernel does this copy, and reports a missing page instead of raising a signal. */
static void read_what_exists(struct pass *p, size_t first, size_t count)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), end = first + count;
    for (size_t at = first, step; at < end; at += step) {
        const uintptr_t from = (uintptr_t)p->from.at + at;
        const struct iovec local = {p->to + at, end - at}, remote = {rdx_pointer(from), end - at};
        const ssize_t copied = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
        if (copied < 0 && errno != EFAULT) {
            p->error = errno;
            return;
        }
        step = copied > 0 ? (size_t)copied : RDX_MIN(page - from % page, end - at);
        if (copied <= 0)
            memset(p->to + at, 0, step);
    }
}

redux_status rdx_read_what_exists(unsigned char *to, const struct rdx_array *span)
{
    struct pass pass = {read_what_exists, to, {rdx_pointer(span->start), 1}, 1, .count = span->bytes};
    run_pass(&pass, threads_for(span->bytes, 0));
    return !pass.error ? REDUX_OK
                       : rdx_fail(REDUX_ERROR_UNSUPPORTED,
                                  "cannot copy %s, parts of which may not exist: process_vm_readv: %s",
                                  span->name, strerror(pass.error));
}

/* Returns whether every word differs. */
static bool all_differ(const unsigned char *before, const unsigned char *after, size_t size)
{
    unsigned same = 0;
    for (size_t i = 0; i < size; i += 4)
        same |= memcmp(before + i, after + i, 4) == 0;
    return !same;
}

static void store_changes(struct pass *p, size_t first, size_t count)
{
    const unsigned char *const before = p->before, *const after = (const unsigned char *)p->from.at;
    unsigned char *const to = p->to;
    const bool by_words = p->by_words;
    for (size_t start = first; start < first + count; start += STRETCH) {
        const size_t length = RDX_MIN(STRETCH, first + count - start);
        if (memcmp(before + start, after + start, length) == 0)
            continue;
        if (by_words && length == STRETCH && all_differ(before + start, after + start, STRETCH)) {
            memcpy(to + start, after + start, STRETCH);
            continue;
        }
        for (size_t i = start; i < start + length && by_words; i += 4)
            if (memcmp(before + i, after + i, 4) != 0)
                memcpy(to + i, after + i, 4);
        for (size_t i = start; i < start + length && !by_words; i++)
            if (before[i] != after[i])
                to[i] = after[i];
    }
}

void rdx_store_changes(unsigned char *to, const unsigned char *before, const unsigned char *after,
                       size_t size, bool by_words)
{
    const size_t head = by_words ? RDX_MIN(-(uintptr_t)to % 4, size) : size;
    const size_t edges[] = {0, head, size - (size - head) % 4, size};
    for (int part = 0; part < 3; part++) {
        const size_t at = edges[part], count = edges[part + 1] - at;
        run_pass(&(struct pass){store_changes,
                                to + at,
                                {(const char *)after + at, 1},
                                1,
                                count,
                                .before = before + at,
                                .by_words = part == 1},
                 threads_for(count, 0));
    }
}
