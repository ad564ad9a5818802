/* What a rewritten file with OpenMP's or OpenACC's directives needs. The file calls its runtime itself, since
 * libredux may not be able to see that. It first defines those of these that hold, which redux-cc reads too:
 *
 *   REDUX_OFFLOADS_OPENMP, _OPENACC         redux carries out its directives for a device
 *   REDUX_OFFLOADS_ROUTINES                 it calls redux's versions of a device's routines
 *   REDUX_SHOWS_ADDRESSES_OPENMP, _OPENACC  it deals in addresses in the device's memory */

/* For a loop that a macro starts, compilers do not warn of the indentation of what follows. */
#define REDUX_FOR for

#ifdef _OPENMP
int redux_team_size(void) __asm__("omp_get_num_threads");
int redux_in_parallel(void) __asm__("omp_in_parallel");
void redux_start_region(void (*)(void *), void *, unsigned) __asm__("GOMP_parallel_start");
void redux_end_region(void) __asm__("GOMP_parallel_end");
#define REDUX_TEAM_IS_ONE() (redux_team_size() == 1)
#define REDUX_IS_ONLY_THREAD() (!redux_in_parallel() && redux_is_only_thread())

REDUX_STATIC __attribute__((__unused__)) void redux_do_nothing(void *redux_unused __attribute__((__unused__)))
{
}

/* A region that redux has taken has no team. If its thread is in one, orphaned constructs must not bind to
 * that. */
REDUX_INLINE int redux_begin_team(void)
{
    if (REDUX_TEAM_IS_ONE())
        return 0;
    redux_start_region(redux_do_nothing, 0, 1);
    return 1;
}

REDUX_INLINE void redux_end_team(const int *redux_began)
{
    if (*redux_began)
        redux_end_region();
}
#else
#define REDUX_TEAM_IS_ONE() 1
#define REDUX_IS_ONLY_THREAD() redux_is_only_thread()
#endif

#if defined REDUX_OFFLOADS_OPENMP || defined REDUX_SHOWS_ADDRESSES_OPENMP
int redux_count_devices(void) __asm__("omp_get_num_devices");
#endif

/* The data directives are gone, so whatever is left to a runtime, in any file, must run on the host. */
#if defined REDUX_OFFLOADS_OPENMP || defined REDUX_OFFLOADS_OPENACC
void redux_choose_device(int) __asm__("omp_set_default_device");
void redux_choose_device_type(int) __asm__("acc_set_device_type");

static __attribute__((__constructor__)) void redux_take_over_device(void)
{
#if defined REDUX_OFFLOADS_OPENMP && defined _OPENMP
    if (redux_count_devices() > 0)
        redux_choose_device(redux_count_devices());
#endif
#if defined REDUX_OFFLOADS_OPENACC && defined _OPENACC && !defined __clang__
    redux_choose_device_type(2 /* acc_device_host */);
#endif
    redux_note_offloading();
}
#endif

/* Without redux those addresses would be a GPU's, which CUDA could use. redux-cc leaves such a program to its
 * runtime when it links it; this stops one that something else has linked, before it has done anything. */
#if defined REDUX_SHOWS_ADDRESSES_OPENMP && defined _OPENMP
#define REDUX_REAL_DEVICES() redux_count_devices()
#elif defined REDUX_SHOWS_ADDRESSES_OPENACC && defined _OPENACC && !defined __clang__
int redux_count_devices_of(int) __asm__("acc_get_num_devices");
#define REDUX_REAL_DEVICES() redux_count_devices_of(4 /* acc_device_not_host */)
#endif

#ifdef REDUX_REAL_DEVICES
#define REDUX_CUDA_ENTRIES(X)                                                                                \
    X(cuInit)                                                                                                \
    X(cudaGetLastError) X(cublasCreate_v2) X(cusparseCreate) X(cufftPlanMany) X(curandCreateGenerator)
#define REDUX_DECLARE_ENTRY(name) static void redux_##name(void) __attribute__((__weakref__(#name)));
#define REDUX_HAS_ENTRY(name) || redux_##name
REDUX_CUDA_ENTRIES(REDUX_DECLARE_ENTRY)

static __attribute__((__constructor__)) void redux_check_addresses(void)
{
    if (!(0 REDUX_CUDA_ENTRIES(REDUX_HAS_ENTRY)) || REDUX_REAL_DEVICES() <= 0)
        return;
    redux_note_cuda_addresses(__BASE_FILE__);
#ifdef REDUX_OFFLOADS_ROUTINES
    redux_note_offloading();
#endif
}
#endif
