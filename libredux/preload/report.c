#include "config.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/keep_errno.h"
#include "report.h"
#include "where.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

atomic_bool rdx_report_absent;
static struct rdx_report *report;

static struct rdx_report *map_report(const char *path)
{
    struct stat about;
    struct rdx_report *mapped = MAP_FAILED;
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    if (fstat(file, &about) == 0 && about.st_size == sizeof *mapped)
        mapped = mmap(NULL, sizeof *mapped, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return mapped != MAP_FAILED && mapped->magic == RDX_REPORT_MAGIC ? mapped : NULL;
}

static void open_report(void)
{
    RDX_KEEP_ERRNO;
    const char *path = secure_getenv(RDX_REPORT_VARIABLE);
    report = path ? map_report(path) : NULL;
    atomic_store(&rdx_report_absent, !report);
}

uint64_t rdx_report_clock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_report);
    return report ? rdx_now_ns() : 0;
}

/* NULL if the report is full. */
static struct rdx_report_line *claim_line(const char *name)
{
    const uint64_t key = rdx_hash(name, strlen(name)) | 1;
    for (struct rdx_report_line *line = report->lines; line < report->lines + RDX_REPORT_LINES; line++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&line->key, &found, key))
            snprintf(line->name, sizeof line->name, "%s", name);
        if (found == 0 || found == key)
            return line;
    }
    return NULL;
}

static void count(struct rdx_routine *routine, enum rdx_where where, size_t n, uint64_t ns)
{
    struct rdx_report_line *line = atomic_load(&routine->line);
    if (!line)
        atomic_store(&routine->line, line = claim_line(routine->name));
    if (!line)
        return;
    line->counts[where].calls++;
    line->counts[where].elements += n;
    line->counts[where].ns += ns;
}

void rdx_report_call(struct rdx_routine *routine, const void *x, size_t n, uint64_t began_ns)
{
    const uint64_t ns = rdx_now_ns() - began_ns;
    count(routine, n > 0 && rdx_goes_to_gpu(x) ? RDX_RAN_ON_GPU : RDX_RAN_ON_CPU, n, ns);
}

void rdx_report_forwarded(struct rdx_routine *routine)
{
    if (rdx_report_clock())
        count(routine, RDX_RAN_ORIGINAL, 0, 0);
}
