#include "config.h"

#include "linkage.h"
#include "team.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local char last_cause[RDX_MPI_CAUSE_SIZE];

/* A team is two attributes of its communicator. Both are integers, so that no allocation can fail on one rank
 * and leave the others waiting. */
static int duplicate_key = MPI_KEYVAL_INVALID, threads_key = MPI_KEYVAL_INVALID;
static pthread_once_t keys_once = PTHREAD_ONCE_INIT;

const char *redux_mpi_last_error(void)
{
    return last_cause;
}

redux_status rdx_mpi_fail(redux_status status, const char *cause)
{
    snprintf(last_cause, sizeof last_cause, "%s", cause);
    return status;
}

redux_status rdx_mpi_check(int result)
{
    char text[MPI_MAX_ERROR_STRING] = "an MPI call failed";
    int length;
    if (result == MPI_SUCCESS)
        return REDUX_OK;
    MPI_Error_string(result, text, &length);
    return rdx_mpi_fail(REDUX_ERROR_MPI, text);
}

static int free_duplicate(MPI_Comm comm, int key, void *value, void *extra)
{
    MPI_Comm duplicate = MPI_Comm_f2c((MPI_Fint)(intptr_t)value);
    (void)comm, (void)key, (void)extra;
    return MPI_Comm_free(&duplicate);
}

static void create_keys(void)
{
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_duplicate, &duplicate_key, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &threads_key, NULL);
}

/* Each CPU counts as a fraction for each of the ranks that may run on it. */
static int share_cpus(MPI_Comm comm, unsigned *threads)
{
    int users[CPU_SETSIZE];
    cpu_set_t mine;
    MPI_Comm machine;
    double share = 0;
    if (sched_getaffinity(0, sizeof mine, &mine) != 0)
        CPU_ZERO(&mine);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        users[cpu] = CPU_ISSET(cpu, &mine) != 0;
    int result = MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    if (result != MPI_SUCCESS)
        return result;
    result = MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    MPI_Comm_free(&machine);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        share += CPU_ISSET(cpu, &mine) ? 1.0 / users[cpu] : 0;
    *threads = share == 0 || secure_getenv("REDUX_THREADS") ? 0 : share < 1 ? 1 : (unsigned)(share + 1e-6);
    return result;
}

static int form(MPI_Comm comm, struct rdx_team *team)
{
    int result = MPI_Comm_dup(comm, &team->comm);
    result = result ? result : share_cpus(team->comm, &team->threads);
    result = result ? result : MPI_Comm_set_attr(comm, threads_key, (void *)(uintptr_t)team->threads);
    return result ? result
                  : MPI_Comm_set_attr(comm, duplicate_key, (void *)(intptr_t)MPI_Comm_c2f(team->comm));
}

static int find_or_form(MPI_Comm comm, struct rdx_team *team)
{
    void *duplicate = NULL, *threads = NULL;
    int found = 0;
    const int result = MPI_Comm_get_attr(comm, duplicate_key, &duplicate, &found);
    if (result != MPI_SUCCESS || !found)
        return result ? result : form(comm, team);
    MPI_Comm_get_attr(comm, threads_key, &threads, &found);
    team->comm = MPI_Comm_f2c((MPI_Fint)(intptr_t)duplicate);
    team->threads = (unsigned)(uintptr_t)threads;
    return MPI_SUCCESS;
}

redux_status rdx_team_get(MPI_Comm comm, struct rdx_team *team)
{
    int started = 0, ended = 0, joins_two_groups = 0;
    const redux_status status = rdx_mpi_check_linkage();
    if (status != REDUX_OK)
        return status;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended)
        return rdx_mpi_fail(REDUX_ERROR_ARGUMENT, "the call is not between MPI_Init and MPI_Finalize");
    if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &joins_two_groups) != MPI_SUCCESS ||
        joins_two_groups)
        return rdx_mpi_fail(REDUX_ERROR_ARGUMENT, "comm is not an intracommunicator");
    pthread_once(&keys_once, create_keys);
    int result = find_or_form(comm, team);
    result = result ? result : MPI_Comm_rank(comm, &team->rank);
    return rdx_mpi_check(result ? result : MPI_Comm_size(comm, &team->size));
}
