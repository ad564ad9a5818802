/* What a rewritten file with OpenMP's or OpenACC's directives needs. The file calls its runtime itself, since
 * libredux may not be able to see that. */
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

/* The data directives are gone, so whatever is left to a runtime, in any file, must run on the host. */
#if defined REDUX_OFFLOADS_OPENMP || defined REDUX_OFFLOADS_OPENACC
int redux_count_devices(void) __asm__("omp_get_num_devices");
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
