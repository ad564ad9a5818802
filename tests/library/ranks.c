/* The share of a machine's CPUs that a rank takes, by what its launcher puts in the environment. */
#include "config.h"

#include "base/ranks.h"
#include "tap.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>

static unsigned ranks_with(const char *name, const char *value)
{
    setenv(name, value, 1);
    const unsigned ranks = rdx_local_ranks();
    unsetenv(name);
    return ranks;
}

static unsigned ranks_in_slurm(const char *list, const char *machine)
{
    setenv("SLURM_NODEID", machine, 1);
    return ranks_with("SLURM_STEP_TASKS_PER_NODE", list);
}

int main(void)
{
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0 || clearenv() != 0)
        return EXIT_FAILURE;
    const unsigned cpus = (unsigned)CPU_COUNT(&mask);
    tap_ok(rdx_local_ranks() == 1 && rdx_rank_share(12, UINT_MAX) == 12 && rdx_rank_share(12, 5) == 5,
           "without a launcher, a process has all that it is allowed");
    tap_ok(ranks_with("OMPI_COMM_WORLD_LOCAL_SIZE", "6") == 6 && ranks_with("MPI_LOCALNRANKS", "48") == 48,
           "Open MPI and Hydra give the number");
    tap_ok(ranks_in_slurm("4(x2),3,7(x10)", "1") == 4 && ranks_in_slurm("4(x2),3,7(x10)", "2") == 3 &&
               ranks_in_slurm("4(x2),3,7(x10)", "12") == 7 && ranks_in_slurm("4(x2),3,7(x10)", "13") == 1,
           "Slurm gives one for each machine");
    tap_ok(ranks_with("MPI_LOCALNRANKS", "") == 1 && ranks_with("MPI_LOCALNRANKS", "-3") == 1 &&
               ranks_with("MPI_LOCALNRANKS", "99999999999999999999") == 1 && ranks_in_slurm("(x", "5") == 1,
           "nonsense counts as one rank");
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "2", 1);
    tap_ok(ranks_in_slurm("1(x4)", "0") == 2, "a launcher that Slurm has started knows better");
    tap_ok(rdx_rank_share(cpus, UINT_MAX) == (cpus + (cpus == 1)) / 2, "two unbound ranks take half each");
    tap_ok(rdx_rank_share(1, UINT_MAX) == 1 && rdx_rank_share(cpus, 2) == 1,
           "a binding or a quota can lower that");
    return tap_done();
}
