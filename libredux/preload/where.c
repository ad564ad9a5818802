#include "config.h"

#include "base/keep_errno.h"
#include "base/linked.h"
#include "loaded.h"
#include "where.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum memory { ON_HOST, MANAGED, ON_DEVICE };

static struct wishes {
    bool gpu, cpu, exact;
} wishes;

static bool is_set_to(const char *name, const char *value)
{
    const char *found = secure_getenv(name);
    return found && strcmp(found, value) == 0;
}

static void read_wishes(void)
{
    wishes = (struct wishes){is_set_to("REDUX_DEVICE", "gpu"), is_set_to("REDUX_DEVICE", "cpu"),
                             is_set_to("REDUX_EXACT", "1")};
}

static struct wishes get_wishes(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_wishes);
    return wishes;
}

typedef int attributes_fn(unsigned count, const int *attributes, void **answers, uint64_t address);

/* NULL until something has loaded the CUDA driver. */
static attributes_fn *pointer_attributes(void)
{
    static _Atomic(attributes_fn *) function;
    static _Atomic uint64_t looked_at;
    const uint64_t loads = atomic_load(&function) ? 0 : rdx_load_count();
    if (loads && loads != atomic_load(&looked_at)) {
        atomic_store(&function, (attributes_fn *)rdx_find_anywhere("cuPointerGetAttributes"));
        atomic_store(&looked_at, loads);
    }
    return atomic_load(&function);
}

static enum memory memory_at(const void *x)
{
    enum { MEMORY_TYPE = 2, IS_MANAGED = 8, TYPE_DEVICE = 2 };
    static const int wanted[] = {MEMORY_TYPE, IS_MANAGED};
    if (rdx_driver_is_absent())
        return ON_HOST;
    RDX_KEEP_ERRNO;
    unsigned type = 0, managed = 0;
    attributes_fn *ask = pointer_attributes();
    if (!ask || ask(2, wanted, (void *[]){&type, &managed}, (uintptr_t)x) != 0)
        return ON_HOST;
    return managed ? MANAGED : type == TYPE_DEVICE ? ON_DEVICE : ON_HOST;
}

bool rdx_is_device_memory(const void *x)
{
    return memory_at(x) == ON_DEVICE;
}

bool rdx_goes_to_gpu(const void *x)
{
    return get_wishes().gpu || memory_at(x) >= (get_wishes().cpu ? ON_DEVICE : MANAGED);
}

bool rdx_exact_is_forced(void)
{
    return get_wishes().exact;
}
