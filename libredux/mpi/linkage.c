#include "config.h"

#include "linkage.h"
#include "team.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* This call has the same form in every MPI and is allowed before MPI_Init, but each has its own limit. */
enum { VERSION_SIZE = 1 << 15, NAME_SIZE = 48 };
typedef int version_fn(char *text, int *length);

static char mismatch[RDX_MPI_CAUSE_SIZE];

static void read_name(version_fn *version, char name[NAME_SIZE])
{
    static char text[VERSION_SIZE];
    int length;
    if (version(text, &length) != MPI_SUCCESS)
        strcpy(text, "an unknown MPI");
    const size_t end = strcspn(text, ",\n");
    snprintf(name, NAME_SIZE, "%.*s", end < NAME_SIZE ? (int)end : NAME_SIZE - 1, text);
}

/* The version call of the MPI that this library depends on, whichever the program's names lead to. */
static version_fn *own_version_call(void)
{
    Dl_info about;
    void *library = dladdr(mismatch, &about) ? dlopen(about.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    version_fn *version = library ? (version_fn *)dlsym(library, "MPI_Get_library_version") : NULL;
    if (library)
        dlclose(library);
    if (!version)
        dlerror();
    return version;
}

/* MPICH and those made from it agree on their types. */
static bool is_like_mpich(const char *name)
{
    return strstr(name, "MPICH") || strstr(name, "MVAPICH") || strstr(name, "Intel");
}

static void compare_libraries(void)
{
    char own[NAME_SIZE], reached[NAME_SIZE];
    version_fn *own_version = own_version_call();
    if (!own_version)
        return;
    read_name(own_version, own);
    read_name(MPI_Get_library_version, reached);
    if (strcmp(own, reached) != 0 && !(is_like_mpich(own) && is_like_mpich(reached)))
        snprintf(
            mismatch, sizeof mismatch,
            "the program uses %s, but libredux-mpi was built with %s: configure redux with the program's "
            "--with-mpicc",
            reached, own);
}

redux_status rdx_mpi_check_linkage(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compare_libraries);
    return *mismatch ? rdx_mpi_fail(REDUX_ERROR_MPI, mismatch) : REDUX_OK;
}
