#include "config.h"

#include "numbers.h"
#include "ranks.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CPUS = 8192, MOST_WRAPPERS = 16 };

/* Slurm comes last, since another launcher may have used it to start one daemon on each machine. */
#define SLURM_COUNTS "SLURM_STEP_TASKS_PER_NODE"
static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE",
                                        "MV2_COMM_WORLD_LOCAL_SIZE",
                                        "MPI_LOCALNRANKS",
                                        "PALS_LOCAL_SIZE",
                                        "PMI_LOCAL_SIZE",
                                        SLURM_COUNTS};

static const char *find_variable(void)
{
    for (size_t i = 0; i < RDX_COUNT(variables); i++)
        if (secure_getenv(variables[i]))
            return variables[i];
    return NULL;
}

/* In "4(x2),3", machines 0 and 1 have four ranks and machine 2 has three. */
static long count_in_list(const char *list, long machine)
{
    for (char *rest;; list = rest + 1) {
        const long count = strtol(list, &rest, 10);
        const long machines = strncmp(rest, "(x", 2) == 0 ? strtol(rest + 2, &rest, 10) : 1;
        if (machine < machines || machines < 1)
            return count;
        machine -= machines;
        if (!(rest = strchr(rest, ',')))
            return 1;
    }
}

unsigned rdx_local_ranks(void)
{
    const char *name = find_variable(), *machine = secure_getenv("SLURM_NODEID");
    if (!name)
        return 1;
    const bool listed = machine && strcmp(name, SLURM_COUNTS) == 0;
    const long count = count_in_list(secure_getenv(name), listed ? strtol(machine, NULL, 10) : 0);
    return count >= 1 && count <= INT_MAX ? (unsigned)count : 1;
}

unsigned rdx_local_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                        "MV2_COMM_WORLD_LOCAL_RANK",
                                        "MPI_LOCALRANKID",
                                        "PALS_LOCAL_RANKID",
                                        "PMI_LOCAL_RANK",
                                        "SLURM_LOCALID"};
    for (size_t i = 0; i < RDX_COUNT(names); i++) {
        const char *text = secure_getenv(names[i]);
        if (text)
            return (unsigned)strtoul(text, NULL, 10);
    }
    return 0;
}

/* The first entry of a process's file that starts so, or NULL. The caller frees it. */
static char *find_entry(pid_t process, const char *file, int separator, const char *start)
{
    char path[64], *entry = NULL;
    size_t size = 0;
    bool found = false;
    snprintf(path, sizeof path, "/proc/%ld/%s", (long)process, file);
    FILE *entries = fopen(path, "re");
    while (entries && !found && getdelim(&entry, &size, separator, entries) > 0)
        found = strncmp(entry, start, strlen(start)) == 0;
    if (entries)
        fclose(entries);
    if (found)
        return entry;
    free(entry);
    return NULL;
}

/* The nearest ancestor without the variable: those between are wrappers, with the rank's own CPUs. */
static pid_t find_launcher(const char *variable)
{
    static const char parent[] = "PPid:";
    pid_t process = getppid();
    for (unsigned depth = 0; depth < MOST_WRAPPERS; depth++) {
        char *setting = find_entry(process, "environ", '\0', variable);
        char *line = setting ? find_entry(process, "status", '\n', parent) : NULL;
        const long next = line ? strtol(line + strlen(parent), NULL, 10) : 0;
        free(setting);
        free(line);
        if (next <= 0)
            break;
        process = (pid_t)next;
    }
    return process;
}

/* A launcher that binds its ranks shares out the CPUs that it has itself, unless it has gone beyond those. */
static unsigned job_cpus(const char *variable)
{
    cpu_set_t own[MOST_CPUS / CPU_SETSIZE], job[MOST_CPUS / CPU_SETSIZE];
    const pid_t launcher = find_launcher(variable);
    if (launcher > 0 && sched_getaffinity(launcher, sizeof job, job) == 0 &&
        sched_getaffinity(0, sizeof own, own) == 0) {
        CPU_OR_S(sizeof own, own, own, job);
        if (CPU_EQUAL_S(sizeof own, own, job))
            return (unsigned)CPU_COUNT_S(sizeof job, job);
    }
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)RDX_MAX(online, 1);
}

unsigned rdx_rank_share(unsigned allowed, unsigned quota)
{
    const unsigned ranks = rdx_local_ranks(), cpus = ranks > 1 ? job_cpus(find_variable()) : allowed;
    return RDX_MAX(RDX_MIN(allowed, RDX_MIN(cpus, quota) / ranks), 1);
}
