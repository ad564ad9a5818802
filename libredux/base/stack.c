#include "config.h"

#include "fpenv.h"
#include "numbers.h"
#include "stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    MOST_ROOM = 1 << 30,
    SLACK = 32 << 10, /* the room left can differ by this much between stacks of the same size */
    GUARD = 1 << 20
};

struct stack {
    char *low;
    size_t size;
};

/* A thread keeps its spare stack until it ends. */
static _Thread_local struct {
    bool is_known;
    struct stack own, spare;
    void (*function)(void *);
    void *context;
    struct rdx_fpenv left;
} thread;

static pthread_key_t ending;

static bool holds(struct stack stack, const char *frame)
{
    return (uintptr_t)frame - (uintptr_t)stack.low < stack.size;
}

static struct stack current_stack(const char *frame)
{
    pthread_attr_t attributes;
    void *low;
    if (!thread.is_known && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        if (pthread_attr_getstack(&attributes, &low, &thread.own.size) == 0)
            thread.own.low = low;
        pthread_attr_destroy(&attributes);
    }
    thread.is_known = true;
    return holds(thread.spare, frame) ? thread.spare
           : holds(thread.own, frame) ? thread.own
                                      : (struct stack){0};
}

uintptr_t rdx_stack_top(void)
{
    const struct stack stack = current_stack(__builtin_frame_address(0));
    return (uintptr_t)stack.low + stack.size;
}

bool rdx_stack_holds(uintptr_t address)
{
    return current_stack(rdx_pointer(address)).low != NULL;
}

size_t rdx_stack_room(void)
{
    const char *frame = __builtin_frame_address(0);
    const struct stack stack = current_stack(frame);
    return stack.low ? RDX_MIN((size_t)(frame - stack.low), MOST_ROOM) : 0;
}

static void free_spare(void *unused)
{
    (void)unused;
    if (thread.spare.low)
        munmap(thread.spare.low - GUARD, thread.spare.size + GUARD);
    thread.spare = (struct stack){0};
}

static void watch_endings(void)
{
    pthread_key_create(&ending, free_spare);
}

/* Its pages take no memory until they are used. */
static bool reserve_spare(size_t bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (thread.spare.size >= bytes)
        return true;
    free_spare(NULL);
    bytes = rdx_round_up(bytes, GUARD);
    const int kind = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    char *start = mmap(NULL, bytes + GUARD, PROT_READ | PROT_WRITE, kind, -1, 0);
    if (start == MAP_FAILED || mmap(start, GUARD, PROT_NONE, kind | MAP_FIXED, -1, 0) == MAP_FAILED)
        return false;
    thread.spare = (struct stack){start + GUARD, bytes};
    pthread_once(&once, watch_endings);
    pthread_setspecific(ending, start);
    return true;
}

/* The function may change the floating-point environment, which returning to a context would undo. */
static void call_on_spare(void)
{
    thread.function(thread.context);
    thread.left = rdx_fpenv_get();
}

__attribute__((noinline)) static void switch_to_spare(void (*function)(void *), void *context)
{
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = thread.spare.low, .ss_size = thread.spare.size};
    there.uc_link = &here;
    thread.function = function;
    thread.context = context;
    makecontext(&there, call_on_spare, 0);
    swapcontext(&here, &there);
    rdx_fpenv_set(thread.left);
}

void rdx_with_stack(size_t bytes, void (*function)(void *), void *context)
{
    if (bytes > SLACK && rdx_stack_room() + SLACK < bytes &&
        !holds(thread.spare, __builtin_frame_address(0)) && reserve_spare(bytes))
        switch_to_spare(function, context);
    else
        function(context);
}
