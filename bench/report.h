/* The benchmarks' figures as CSV, in C and C++. Rows are added to the file that BENCH_CSV names, if any;
 * plot.py and targets.py read them. A ceiling is a contender like any other, so every target is a ratio of
 * two rows. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "timing.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

struct bench_case {
    const char *benchmark;
    char name[96];
    double size, bytes; /* elements, and the bytes that they move; either may be 0 */
};

/* The CPU, unless the benchmark writes a GPU's name here first. */
static char bench_hardware[320];

static inline void bench_describe_cpu(void)
{
    char line[256], model[256] = "CPU";
    FILE *info = fopen("/proc/cpuinfo", "r");
    while (info && fgets(line, sizeof line, info) && sscanf(line, "model name : %255[^\n\"]", model) != 1)
        continue;
    if (info)
        fclose(info);
    snprintf(bench_hardware, sizeof bench_hardware, "%s, %ld threads", model, sysconf(_SC_NPROCESSORS_ONLN));
}

__attribute__((format(printf, 4, 5))) static inline struct bench_case
bench_case_of(const char *benchmark, double size, double bytes, const char *format, ...)
{
    struct bench_case made = {benchmark, "", size, bytes};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.name, sizeof made.name, format, arguments);
    va_end(arguments);
    return made;
}

/* A time of NaN is a contender that was not there. */
static inline void bench_record(struct bench_case what, const char *contender, double us)
{
    const char *path = getenv("BENCH_CSV");
    if (!path || isnan(us))
        return;
    if (!*bench_hardware)
        bench_describe_cpu();
    FILE *csv = fopen(path, "a");
    bench_require(csv && fseek(csv, 0, SEEK_END) == 0, "cannot add to the file that BENCH_CSV names");
    if (ftell(csv) == 0)
        fputs("benchmark,case,size,contender,us,GB/s,hardware\n", csv);
    fprintf(csv, "%s,\"%s\",%.0f,%s,%.6g,%.6g,\"%s\"\n", what.benchmark, what.name, what.size, contender, us,
            what.bytes / us / 1e3, bench_hardware);
    bench_require(fclose(csv) == 0, "cannot write the file that BENCH_CSV names");
}

/* Records redux and one peer. */
static inline void bench_record_pair(struct bench_case what, double redux_us, const char *peer,
                                     double peer_us)
{
    bench_record(what, "redux", redux_us);
    bench_record(what, peer, peer_us);
}

static inline void bench_record_ceiling(struct bench_case what, double gigabytes_per_second)
{
    bench_record(what, "ceiling", what.bytes / gigabytes_per_second / 1e3);
}

#endif
