#include "config.h"

#include "count.h"
#include "numbers.h"
#include "openmp.h"
#include "ranks.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned affinity_count(void)
{
    enum { MOST_CPUS = 8192 };
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE];
    return sched_getaffinity(0, sizeof mask, mask) == 0 ? (unsigned)CPU_COUNT_S(sizeof mask, mask) : 1;
}

/* Reads up to two positive numbers from a group's file. What is missing, or "max", is 0. */
static void read_numbers(const char *root, const char *group, const char *name, long numbers[2])
{
    char path[PATH_MAX], line[64];
    numbers[0] = numbers[1] = 0;
    if ((size_t)snprintf(path, sizeof path, "%s%s/%s", root, group, name) >= sizeof path)
        return;
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    if (fgets(line, sizeof line, file)) {
        char *rest;
        numbers[0] = strtol(line, &rest, 10);
        numbers[1] = strtol(rest, NULL, 10);
    }
    fclose(file);
}

static unsigned quota_of(const char *mount, const char *group, bool version_2)
{
    long quota[2], period[2];
    if (version_2) {
        read_numbers(mount, group, "cpu.max", quota);
        period[0] = quota[1];
    } else {
        read_numbers(mount, group, "cpu.cfs_quota_us", quota);
        read_numbers(mount, group, "cpu.cfs_period_us", period);
    }
    if (quota[0] <= 0 || period[0] <= 0)
        return UINT_MAX;
    return (unsigned)RDX_MIN(rdx_divide_up((uint64_t)quota[0], (uint64_t)period[0]), UINT_MAX);
}

/* The tightest quota from a group up to the root. */
static unsigned tightest_quota(const char *root, char *group, bool version_2)
{
    char mount[PATH_MAX];
    snprintf(mount, sizeof mount, "%s/sys/fs/cgroup%s", root, version_2 ? "" : "/cpu");
    unsigned least = quota_of(mount, group, version_2);
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        const unsigned quota = quota_of(mount, group, version_2);
        least = RDX_MIN(least, quota);
    }
    return least;
}

static bool names_cpu(const char *line)
{
    return strstr(line, ":cpu:") || strstr(line, ":cpu,") || strstr(line, ",cpu,") || strstr(line, ",cpu:");
}

unsigned rdx_cpu_quota(const char *root)
{
    char line[PATH_MAX];
    unsigned count = UINT_MAX;
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    /* Each line is "id:controllers:path"; version 2 names no controllers. */
    while (groups && fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = strchr(line, '/');
        const bool version_2 = strstr(line, "::/");
        if (group && (version_2 || names_cpu(line))) {
            const unsigned quota = tightest_quota(root, group, version_2);
            count = RDX_MIN(count, quota);
        }
    }
    if (groups)
        fclose(groups);
    return count;
}

unsigned rdx_cpu_count(void)
{
    const unsigned allowed = RDX_MAX(affinity_count(), rdx_openmp_cpus()), quota = rdx_cpu_quota("");
    return rdx_rank_share(allowed, quota);
}
