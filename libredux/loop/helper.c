#include "config.h"

#include "base/pool.h"
#include "base/program.h"
#include "frames.h"
#include "helper.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_SEEN = 256, MOST_COMPILERS = 7 };

static struct seen {
    const struct redux_loop *loop;
    enum rdx_loop_walk walk;
    bool loop_stays;
} seen[MOST_SEEN];
static atomic_uint seen_count, next_seen;

static const struct redux_loop *const *_Atomic listed; /* all the loops of the executable */
static atomic_size_t next_listed;

static pthread_t thread;
static pid_t thread_owner; /* the process that has yet to join it */
static atomic_bool has_begun, is_ready, is_unwanted;

/* A library's loops could be unloaded under the helper. */
static bool is_in_executable(const void *address)
{
    Dl_info own, executable;
    return dladdr(address, &own) && dladdr(rdx_pointer(getauxval(AT_PHDR)), &executable) &&
           own.dli_fbase == executable.dli_fbase;
}

static void note(const struct rdx_run *run)
{
    const unsigned count = seen_count;
    for (unsigned i = 0; i < count; i++)
        if (seen[i].loop == run->loop && seen[i].walk == run->walk)
            return;
    if (count == MOST_SEEN)
        return;
    seen[count] = (struct seen){run->loop, run->walk, is_in_executable(run->loop)};
    if (seen[count].loop_stays && run->loop->redux_listed[0] != run->loop->redux_listed[1])
        listed = run->loop->redux_listed[0];
    seen_count = count + 1;
}

/* Failures are left for the loops to meet. The module of a loop with bins depends on their number. */
static void compile(const struct redux_loop *loop, enum rdx_loop_walk walk)
{
    struct rdx_queue queue;
    struct rdx_module *module;
    if (is_unwanted || !loop->redux_gpu || loop->redux_prefer == REDUX_PREFER_CPU ||
        loop->redux_binned_count > 0 || rdx_queue_open(&queue, NULL, false, NULL, 0) != REDUX_OK)
        return;
    rdx_loop_enrol(loop);
    rdx_loop_module(&queue, loop, walk, 0, &module);
    rdx_queue_close(&queue);
}

static void compile_seen(unsigned i)
{
    if (seen[i].loop_stays)
        compile(seen[i].loop, seen[i].walk);
}

static void *compile_all(void *unused)
{
    rdx_pool_count_outsider(1);
    for (unsigned i; (i = atomic_fetch_add(&next_seen, 1)) < seen_count;)
        compile_seen(i);
    const struct redux_loop *const *first = listed, *const *end = first ? (*first)->redux_listed[1] : NULL;
    for (size_t i; first && (i = atomic_fetch_add(&next_listed, 1)) < (size_t)(end - first);)
        compile(first[i], first[i]->redux_form == REDUX_FORM_HEAVY ? RDX_WALK_ROWS : RDX_WALK_TILES);
    rdx_pool_count_outsider(-1);
    return unused;
}

/* Opening a queue makes the context, which takes long enough for most loops to be seen. */
static void *prepare(void *unused)
{
    struct rdx_queue queue;
    pthread_t compilers[MOST_COMPILERS];
    unsigned count = 0;
    rdx_pool_count_outsider(1);
    if (rdx_cuda_start() == REDUX_OK && !is_unwanted &&
        rdx_queue_open(&queue, NULL, false, NULL, 0) == REDUX_OK) {
        rdx_queue_close(&queue);
        while (count < RDX_MIN(MOST_COMPILERS, rdx_pool_size() - 1) &&
               pthread_create(&compilers[count], NULL, compile_all, NULL) == 0)
            count++;
        for (unsigned i = 0; i < seen_count; i++)
            compile_seen(i);
    }
    rdx_pool_count_outsider(-1);
    is_ready = true;
    while (count > 0)
        pthread_join(compilers[--count], NULL);
    return unused;
}

/* It must end before the driver's own exit handlers run. */
static void join(void *unused)
{
    (void)unused;
    is_unwanted = true;
    if (thread_owner == getpid())
        pthread_join(thread, NULL);
    thread_owner = 0;
}

static void begin(void)
{
    sigset_t saved;
    has_begun = true;
    rdx_block_signals(&saved);
    if (rdx_at_thread_exit(join) && pthread_create(&thread, NULL, prepare, NULL) == 0)
        thread_owner = getpid();
    else
        is_ready = true;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

bool rdx_helper_prepares(const struct rdx_run *run)
{
    if (syscall(SYS_gettid) != getpid())
        return true;
    note(run);
    if (!has_begun)
        begin();
    return is_ready;
}

bool rdx_helper_has_begun(void)
{
    return has_begun;
}
