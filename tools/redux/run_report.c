/* The tool's side of preload/report.h. */
#include "config.h"

#include "base/status.h"
#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The blocks are allocated now, or a full disk would kill the program at its first count. */
redux_status create_report(const char *path, struct rdx_report **report)
{
    const int file = open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
    *report = MAP_FAILED;
    if (file >= 0 && (errno = posix_fallocate(file, 0, sizeof **report)) == 0)
        *report = mmap(NULL, sizeof **report, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    if (*report == MAP_FAILED)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "cannot create %s: %s", path, strerror(errno));
    (*report)->magic = RDX_REPORT_MAGIC;
    return REDUX_OK;
}

static void print_line(const struct rdx_report_line *line)
{
    static const char *const wheres[RDX_WHERES] = {"cpu", "gpu", "original"};
    for (unsigned where = 0; where < RDX_WHERES; where++) {
        const struct rdx_counts *counts = &line->counts[where];
        if (counts->calls == 0)
            continue;
        fprintf(stderr, "redux: %-28.*s %12" PRIu64, RDX_SYMBOL_SIZE, line->name, counts->calls);
        if (where == RDX_RAN_ORIGINAL)
            fprintf(stderr, " %16s %12s  %s\n", "-", "-", wheres[where]);
        else
            fprintf(stderr, " %16" PRIu64 " %12.6f  %s\n", counts->elements, (double)counts->ns / 1e9,
                    wheres[where]);
    }
}

void print_report(const struct rdx_report *report)
{
    if (report->lines[0].key == 0) {
        fputs("redux: no call was intercepted\n", stderr);
        return;
    }
    fprintf(stderr, "redux: %-28s %12s %16s %12s  %s\n", "routine", "calls", "elements", "seconds", "where");
    for (size_t i = 0; i < RDX_REPORT_LINES; i++)
        print_line(&report->lines[i]);
}

bool was_called(const struct rdx_report *report, const char *name)
{
    for (size_t i = 0; i < RDX_REPORT_LINES; i++)
        if (strncmp(report->lines[i].name, name, RDX_SYMBOL_SIZE) == 0)
            return true;
    return false;
}
