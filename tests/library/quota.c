/* The CPU quota of control groups, read from a tree of files like the kernel's. */
#include "config.h"

#include "base/count.h"
#include "tap.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        abort();
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    char root[] = "/tmp/redux-quota-XXXXXX";
    if (!mkdtemp(root) || chdir(root) != 0)
        return EXIT_FAILURE;
    tap_ok(rdx_cpu_quota(root) == UINT_MAX, "without control groups there is no quota");
    put("proc/self/cgroup", "0::/outer/inner\n");
    put("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
    tap_ok(rdx_cpu_quota(root) == UINT_MAX, "nor is there with 'max'");
    put("sys/fs/cgroup/outer/inner/cpu.max", "450000 100000\n");
    tap_ok(rdx_cpu_quota(root) == 5, "part of a CPU counts as one");
    put("sys/fs/cgroup/outer/cpu.max", "150000 50000\n");
    tap_ok(rdx_cpu_quota(root) == 3, "a tighter parent wins");
    put("sys/fs/cgroup/cpu.max", "1000 100000\n");
    tap_ok(rdx_cpu_quota(root) == 1, "so does the root, which is a container's own group");

    put("proc/self/cgroup", "7:cpuset:/other\n4:cpu,cpuacct:/job\n1:name=systemd:/other\n");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    tap_ok(rdx_cpu_quota(root) == UINT_MAX,
           "in version 1, -1 is no quota, and other controllers do not count");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "200000\n");
    tap_ok(rdx_cpu_quota(root) == 2, "a version 1 quota is read");
    put("proc/self/cgroup", "4:cpuacct,cpu:/job\n");
    tap_ok(rdx_cpu_quota(root) == 2, "wherever the controller stands in its list");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "0\n");
    tap_ok(rdx_cpu_quota(root) == UINT_MAX, "nonsense is no quota");
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return tap_done();
}
