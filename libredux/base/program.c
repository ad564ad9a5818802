/* The program's own code is its executable and the libraries that link to this one. Thread-local variables
 * count in any library but the system's, since a loop may call into it. */
#include "config.h"

#include "dynamic.h"
#include "numbers.h"
#include "program.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>

enum { SURVEYED = 1 << 30 };

/* Matched as substrings, which also finds siglongjmp, pkey_mprotect and the like. */
static const struct {
    const char *name;
    unsigned habit;
} signs[] = {{"fetestexcept", RDX_TESTS_FP_FLAGS},
             {"fegetexceptflag", RDX_TESTS_FP_FLAGS},
             {"feupdateenv", RDX_TESTS_FP_FLAGS},
             {"fork", RDX_FORKS},
             {"sigprocmask", RDX_BLOCKS_SIGNALS},
             {"pthread_sigmask", RDX_BLOCKS_SIGNALS},
             {"fmemopen", RDX_HAS_OWN_STREAMS},
             {"fopencookie", RDX_HAS_OWN_STREAMS},
             {"_memstream", RDX_HAS_OWN_STREAMS},
             {"pthread_create", RDX_IS_CONCURRENT | RDX_STARTS_THREADS},
             {"thrd_create", RDX_IS_CONCURRENT | RDX_STARTS_THREADS},
             {"_M_start_thread", RDX_IS_CONCURRENT | RDX_STARTS_THREADS},
             {"GOMP_", RDX_IS_CONCURRENT},
             {"__kmpc_", RDX_IS_CONCURRENT},
             {"MPI_Wait", RDX_IS_CONCURRENT},
             {"MPI_Test", RDX_IS_CONCURRENT},
             {"MPI_Request", RDX_IS_CONCURRENT},
             {"MPI_File", RDX_IS_CONCURRENT},
             {"aio_", RDX_IS_CONCURRENT},
             {"lio_listio", RDX_IS_CONCURRENT},
             {"io_submit", RDX_IS_CONCURRENT},
             {"io_uring", RDX_IS_CONCURRENT},
             {"MPI_Win", RDX_IS_CONCURRENT},
             {"mmap", RDX_MAPS_MEMORY},
             {"shmat", RDX_MAPS_MEMORY},
             {"MPI_Win", RDX_MAPS_MEMORY},
             {"MPI_Win", RDX_MPI_REACHES_FURTHER},
             {"MPI_Op_create", RDX_MPI_REACHES_FURTHER},
             {"_create_errhandler", RDX_MPI_REACHES_FURTHER},
             {"mprotect", RDX_PROTECTS_PAGES},
             {"longjmp", RDX_JUMPS},
             {"setcontext", RDX_JUMPS},
             {"signgam", RDX_READS_SIGNGAM},
             {"pthread_getspecific", RDX_HAS_THREAD_LOCALS},
             {"tss_get", RDX_HAS_THREAD_LOCALS}};

static atomic_uint habits;
static _Atomic unsigned long long loads_surveyed;

struct survey {
    unsigned habits, objects;
    unsigned long long loads;
};

struct names {
    const char *start;
    size_t size;
};

/* The names of the symbols and libraries that an object links to. */
static struct names names_in(const struct dl_phdr_info *object)
{
    const struct rdx_dynamic section = rdx_dynamic_of(object);
    return (struct names){rdx_dynamic_address(section, DT_STRTAB), rdx_dynamic_value(section, DT_STRSZ)};
}

static bool holds(struct names names, const char *name, bool at_end)
{
    return names.start && memmem(names.start, names.size, name, strlen(name) + at_end) != NULL;
}

static bool is_system_library(const char *path)
{
    static const char *const folders[] = {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"};
    static const char *const runtimes[] = {"/libc.so", "/libredux", "/libcuda", "/libnvidia-",
                                           "/libgomp", "/libomp",   "/libiomp", "/libstdc++"};
    for (size_t i = 0; i < RDX_COUNT(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return true;
    for (size_t i = 0; i < RDX_COUNT(runtimes); i++)
        if (strstr(path, runtimes[i]))
            return true;
    return false;
}

static int survey_object(struct dl_phdr_info *object, size_t size, void *context)
{
    struct survey *survey = context;
    const bool is_executable = survey->objects++ == 0;
    (void)size;
    survey->loads = object->dlpi_adds;
    if (survey->loads == atomic_load(&loads_surveyed) && atomic_load(&habits))
        return 1;
    if (is_executable && !rdx_find_segment(object, PT_INTERP)) /* a static one has no list of names */
        survey->habits |=
            RDX_PROTECTS_PAGES | RDX_JUMPS | RDX_READS_SIGNGAM | RDX_IS_CONCURRENT | RDX_MAPS_MEMORY;
    if (!is_executable && strstr(object->dlpi_name, "/libredux"))
        return 0;
    const struct names names = names_in(object);
    const bool is_own = is_executable || holds(names, "libredux.so", false);
    if (!is_own && is_system_library(object->dlpi_name))
        return 0;
    unsigned found = rdx_find_segment(object, PT_TLS) ? RDX_HAS_THREAD_LOCALS : 0;
    for (size_t i = 0; i < RDX_COUNT(signs); i++)
        found |= holds(names, signs[i].name, signs[i].habit == RDX_FORKS) ? signs[i].habit : 0;
    survey->habits |= is_own ? found : found & (RDX_HAS_THREAD_LOCALS | RDX_JUMPS | RDX_FORKS);
    return 0;
}

void rdx_program_survey(void)
{
    struct survey survey = {.habits = SURVEYED};
    dl_iterate_phdr(survey_object, &survey);
    atomic_fetch_or(&habits, survey.habits);
    atomic_store(&loads_surveyed, survey.loads);
}

bool rdx_program_has(unsigned any_of_habits)
{
    if (!atomic_load_explicit(&habits, memory_order_relaxed))
        rdx_program_survey();
    return atomic_load_explicit(&habits, memory_order_relaxed) & any_of_habits;
}

static bool in_system_library(uintptr_t address)
{
    Dl_info info;
    return dladdr(rdx_pointer(address), &info) && info.dli_fname && is_system_library(info.dli_fname);
}

bool rdx_may_jump_from_signal(bool only_faults)
{
    struct sigaction action;
    for (int number = 1; number < NSIG && rdx_program_has(RDX_JUMPS); number++)
        if ((!only_faults || number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
             number == SIGABRT) &&
            sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            action.sa_handler != SIG_IGN && !in_system_library((uintptr_t)action.sa_handler))
            return true;
    return false;
}
