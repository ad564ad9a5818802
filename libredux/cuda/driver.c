#include "config.h"

#include "base/clock.h"
#include "base/keep_errno.h"
#include "base/linked.h"
#include "base/process.h"
#include "driver.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define DRIVER_LIBRARY "libcuda.so.1"

struct rdx_driver rdx_cu;

static atomic_bool loaded, active, starting, started, forked;
static const char *missing_symbol;
static char no_gpu_cause[256];

/* Guards the filling in of rdx_cu, and the walk over loaded objects: it is held across fork, so that no child
 * inherits the dynamic linker's lock from the middle of one. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

/* CUDA cannot be used in the child of a process that had started it. */
static void after_fork_in_child(void)
{
    if (atomic_exchange(&active, false) || atomic_load(&starting))
        atomic_store(&forked, true);
    atomic_store(&started, false);
    pthread_mutex_unlock(&lock);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void take_lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
}

static void find_symbol(void *library, const char *symbol, void *member, bool required)
{
    void *address = dlsym(library, symbol);
    memcpy(member, &address, sizeof address);
    if (!address && required)
        missing_symbol = symbol;
}

/* The lock is not held in dlopen, whose constructors may call this library. */
static bool load(int flags)
{
    struct rdx_driver found;
    if (atomic_load(&loaded))
        return true;
    void *library = dlopen(DRIVER_LIBRARY, RTLD_NOW | flags);
    if (!library)
        return false;
#define DRIVER_FN(member, symbol, parameters) find_symbol(library, symbol, &found.member, true);
#define OPTIONAL_FN(member, symbol, parameters) find_symbol(library, symbol, &found.member, false);
#include "driver.def"
    take_lock();
    if (!atomic_load(&loaded))
        rdx_cu = found;
    atomic_store(&loaded, true);
    pthread_mutex_unlock(&lock);
    return true;
}

static int read_load_count(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = info->dlpi_adds;
    return 1;
}

/* Asking the dynamic linker takes its lock, on which short calls from many threads would queue. So the
 * driver's absence is trusted for 10 to 30 us: loading the driver, starting it and getting memory from it
 * takes a thousand times that. */
enum { ABSENCE_TICKS = 1 << 15 };
static _Atomic uint64_t last_seen_absent;

static uint64_t ticks(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return rdx_now_ns();
#endif
}

/* Looking for a library that is not loaded takes 40 us, so look only after something has been. */
static bool loaded_by_program(void)
{
    static atomic_ullong absent_at;
    unsigned long long count = 0;
    const uint64_t began = ticks();
    take_lock();
    dl_iterate_phdr(read_load_count, &count);
    pthread_mutex_unlock(&lock);
    if (count != atomic_load_explicit(&absent_at, memory_order_relaxed)) {
        if (load(RTLD_NOLOAD))
            return true;
        dlerror();
        atomic_store(&absent_at, count);
    }
    atomic_store_explicit(&last_seen_absent, began, memory_order_relaxed);
    return false;
}

__attribute__((noinline)) static bool became_active(void)
{
    RDX_KEEP_ERRNO;
    CUcontext context;
    if (atomic_load(&forked) || (!atomic_load(&loaded) && !loaded_by_program()))
        return false;
    /* This call fails until cuInit has succeeded. */
    if (!rdx_cu.context_current || !rdx_cu.pointer_attributes ||
        rdx_cu.context_current(&context) != CUDA_SUCCESS)
        return false;
    atomic_store(&active, true);
    return true;
}

bool rdx_cuda_active(void)
{
    if (atomic_load_explicit(&active, memory_order_acquire))
        return true;
    if (rdx_driver_is_absent())
        return false;
    const uint64_t absent = atomic_load_explicit(&last_seen_absent, memory_order_relaxed);
    return ticks() - absent >= ABSENCE_TICKS && became_active();
}

static redux_status try_start(void)
{
    int devices = 0;
    if (!load(0))
        return rdx_fail(REDUX_ERROR_NO_GPU, "no NVIDIA driver: %s", dlerror());
    if (missing_symbol)
        return rdx_fail(REDUX_ERROR_NO_GPU, "the NVIDIA driver is older than CUDA 12.0: it lacks %s",
                        missing_symbol);
    if (rdx_cuda_check(rdx_cu.init(0), "starting") != REDUX_OK ||
        rdx_cuda_check(rdx_cu.device_count(&devices), "counting GPUs") != REDUX_OK)
        return REDUX_ERROR_NO_GPU;
    return devices > 0 ? REDUX_OK : rdx_fail(REDUX_ERROR_NO_GPU, "the NVIDIA driver sees no GPU");
}

static void start_once(void)
{
    sigset_t saved;
    atomic_store(&starting, true);
    rdx_block_signals(&saved); /* the driver's threads inherit the mask */
    if (try_start() == REDUX_OK) {
        atomic_store(&active, true);
        atomic_store(&started, true);
    } else {
        snprintf(no_gpu_cause, sizeof no_gpu_cause, "%s", redux_last_error());
    }
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    atomic_store(&starting, false);
}

bool rdx_cuda_is_installed(void)
{
    if (load(0))
        return !atomic_load(&forked);
    dlerror();
    return false;
}

redux_status rdx_cuda_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atomic_load_explicit(&started, memory_order_acquire) && !atomic_load(&forked))
        pthread_once(&once, start_once);
    if (atomic_load_explicit(&started, memory_order_acquire))
        return REDUX_OK;
    if (atomic_load(&forked))
        return rdx_fail(REDUX_ERROR_NO_GPU,
                        "CUDA cannot be used in the child of a process that had started it");
    return rdx_fail(REDUX_ERROR_NO_GPU, "%s", no_gpu_cause);
}

bool rdx_cuda_lost_by_fork(void)
{
    return atomic_load(&forked);
}

void rdx_cuda_set_error(CUresult result, const char *doing)
{
    const char *name = NULL, *text = NULL;
    if (rdx_cu.error_name && rdx_cu.error_string) {
        rdx_cu.error_name(result, &name);
        rdx_cu.error_string(result, &text);
    }
    rdx_set_error("CUDA failed while %s: %s (%s, %d)", doing, text ? text : "no description",
                  name ? name : "error", result);
}

int rdx_capture_relax(void)
{
    enum { CAPTURE_MODE_RELAXED = 2 };
    int mode = CAPTURE_MODE_RELAXED;
    rdx_cu.capture_mode(&mode);
    return mode;
}

void rdx_capture_restore(int mode)
{
    rdx_cu.capture_mode(&mode);
}
