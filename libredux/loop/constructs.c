/* What files with OpenMP's or OpenACC's directives call, besides their loops. */
#include "config.h"

#include "base/openmp.h"
#include "base/program.h"
#include "base/status.h"
#include "redux/loop.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool offloads;
static const char *_Atomic shares_with_cuda;

static void refuse_both(void)
{
    if (offloads && shares_with_cuda)
        redux_require(
            rdx_fail(REDUX_ERROR_UNSUPPORTED,
                     "it may give its runtime's device addresses to CUDA, but redux has taken over that "
                     "device; have redux-cc link the program's own objects, or build without --openmp "
                     "and --openacc"),
            shares_with_cuda);
}

void redux_note_offloading(void)
{
    offloads = true;
    refuse_both();
}

void redux_note_cuda_addresses(const char *file)
{
    shares_with_cuda = file;
    refuse_both();
}

int redux_program_offloads(void)
{
    return offloads;
}

int redux_is_only_thread(void)
{
    rdx_program_survey();
    return !rdx_program_has(RDX_STARTS_THREADS) && !(rdx_openmp_present() && rdx_openmp_in_region());
}

int redux_loop_swap_team(int wanted)
{
    static _Thread_local int wants_team;
    const int before = wants_team;
    wants_team = wanted;
    return before;
}

enum { ACC_NONE, ACC_DEFAULT, ACC_HOST };

static _Thread_local int default_device;

/* Later versions of OpenMP also call it -1. */
static bool is_host(int device)
{
    return device == 0 || device == -1;
}

static int move(void *to, size_t to_offset, const void *from, size_t from_offset, size_t size)
{
    if (size)
        memmove((char *)to + to_offset, (const char *)from + from_offset, size);
    return 0;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(bugprone-macro-parentheses,misc-unused-parameters)
#define REDUX_ROUTINE(result, name, parameters, body)                                                        \
    REDUX_LOOP_API result redux_##name parameters;                                                           \
    result redux_##name parameters                                                                           \
    {                                                                                                        \
        body                                                                                                 \
    }
#define REDUX_QUERY REDUX_ROUTINE
#include "redux/routines.def"
// NOLINTEND(bugprone-macro-parentheses,misc-unused-parameters)
