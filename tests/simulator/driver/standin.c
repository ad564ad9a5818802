/* What libcuda.so.1 exports: the calls of calls.def, each of which fails when its turn comes, and standin.h.
 */
#include "config.h"

#include "driver.h"

#include <stdarg.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

struct standin standin = {.devices = MAX_CARDS, .driver_version = 13000, .concurrent_managed = true};
pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

static bool broken, forked;
static const char *dropped_call;

void complain(const char *format, ...)
{
    char line[2 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "simulated GPU: %s\n", line);
}

static void lock(void)
{
    pthread_mutex_lock(&driver_lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&driver_lock);
}

static void unlock_in_child(void)
{
    forked = has_contexts();
    unlock();
}

__attribute__((constructor)) static void prepare(void)
{
    dropped_call = getenv("SIMULATE_DROP");
    pthread_atfork(lock, unlock, unlock_in_child);
}

bool standin_fails(const char *call)
{
    if (standin.watch)
        standin.watch(call);
    if (--standin.countdown != 0)
        return false;
    standin.failed = call;
    return true;
}

/* What a call needs. An unsafe one is barred while a stream is captured, unless the thread has said
 * otherwise. */
enum { STARTED = 1, IN_CONTEXT = 2, UNSAFE = 4 };

static int admit(const char *call, int error, unsigned needs)
{
    if (error && broken)
        return LAUNCH_FAILED;
    if (error && standin_fails(call)) {
        broken = standin.sticky;
        return error;
    }
    if (forked || (needs && !has_started))
        return NOT_INITIALIZED;
    const int result = needs & IN_CONTEXT ? check_context(current_context()) : SUCCESS;
    return result || !(needs & UNSAFE) ? result : check_unsafe_call();
}

static int describe_error(int error, const char **name, const char **text)
{
    switch (error) {
#define ERROR(id, number, description)                                                                       \
    case id:                                                                                                 \
        *name = "CUDA_ERROR_" #id, *text = description;                                                      \
        return SUCCESS;
#include "errors.def"
    default: *name = *text = NULL; return INVALID_VALUE;
    }
}

#define SET(place, value) ((place) = (value), SUCCESS)
#define ON(card, ...) ((card) < 0 || (card) >= card_count ? INVALID_DEVICE : (__VA_ARGS__))
#define CALL(name, parameters, error, needs, ...)                                                            \
    __attribute__((visibility("default"))) int name parameters;                                              \
    int name parameters                                                                                      \
    {                                                                                                        \
        lock();                                                                                              \
        int result = admit(#name, error, needs);                                                             \
        if (result == SUCCESS && !(dropped_call && strcmp(dropped_call, #name) == 0))                        \
            result = __VA_ARGS__;                                                                            \
        unlock();                                                                                            \
        return result;                                                                                       \
    }
#include "calls.def"

void *standin_allocate(int card, const void *contents, size_t size)
{
    struct context *context;
    uint64_t address;
    lock();
    if (start_driver() || ON(card, retain_primary(&context, card)) || push_context(context) ||
        allocate(&address, size, MEMORY_DEVICE) || pop_context(&context))
        abort();
    if (contents)
        memcpy(standin_bytes(as_pointer(address)), contents, size);
    unlock();
    return as_pointer(address);
}

double standin_idle(const struct standin_launch *launch)
{
    return 1;
}

void *standin_bytes(const void *address)
{
    const struct allocation *allocation = memory_find((uintptr_t)address);
    return allocation ? allocation->range.bytes + ((uintptr_t)address - allocation->range.start) : NULL;
}

void standin_post(const struct standin_launch *launch, uint64_t word)
{
    enum { TICKETS = 2, MAILBOX = 3, SEQUENCE = 5 };
    uint64_t *mail = *(uint64_t **)launch->arguments[MAILBOX];
    const uint64_t sequence = *(uint32_t *)launch->arguments[SEQUENCE];
    const size_t posts = *(uint64_t *)launch->arguments[TICKETS] ? 1 : launch->grid;
    for (size_t block = 0; block < posts; block++, word = 0) {
        mail[2 * block] = sequence << 32 | (uint32_t)word;
        mail[2 * block + 1] = sequence << 32 | word >> 32;
    }
}
