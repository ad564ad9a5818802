/* The counts behind `redux run --report`. They live in a file that the tool makes and that every process of
 * the program maps, so they survive fork, exec and a crash. */
#ifndef RDX_PRELOAD_REPORT_H
#define RDX_PRELOAD_REPORT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RDX_REPORT_VARIABLE "REDUX_REPORT_FILE"
#define RDX_REPORT_MAGIC UINT64_C(0x3174727865646572)

enum { RDX_SYMBOL_SIZE = 256, RDX_REPORT_LINES = 512 };

enum rdx_where { RDX_RAN_ON_CPU, RDX_RAN_ON_GPU, RDX_RAN_ORIGINAL, RDX_WHERES };

struct rdx_counts {
    _Atomic uint64_t calls, elements, ns;
};

struct rdx_report_line {
    _Atomic uint64_t key; /* the name's hash; 0 while the line is free */
    char name[RDX_SYMBOL_SIZE];
    struct rdx_counts counts[RDX_WHERES];
};

struct rdx_report {
    uint64_t magic;
    struct rdx_report_line lines[RDX_REPORT_LINES];
};

struct rdx_routine {
    const char *name;
    _Atomic(struct rdx_report_line *) line;
    _Atomic(void *) original; /* once rdx_original has found it */
};

/* Set by the first call that finds no file. */
extern atomic_bool rdx_report_absent __attribute__((visibility("hidden")));

static inline bool rdx_report_possible(void)
{
    return __builtin_expect(!atomic_load_explicit(&rdx_report_absent, memory_order_relaxed), 0);
}

/* The time, or 0 if there is no report. */
uint64_t rdx_report_clock(void);
void rdx_report_call(struct rdx_routine *routine, const void *x, size_t n, uint64_t began_ns);
/* Counts a call that is passed on to the routine's own library. */
void rdx_report_forwarded(struct rdx_routine *routine);

#endif
