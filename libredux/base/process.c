#include "config.h"

#include "numbers.h"
#include "process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rdx_block_signals(sigset_t *saved)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < RDX_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, saved);
}

bool rdx_list_shared_memory(struct rdx_shared_memory *shared)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL;
    size_t capacity = 0;
    bool complete = maps != NULL;
    while (complete && getline(&line, &capacity, maps) > 0) {
        char *at;
        const uintptr_t start = strtoull(line, &at, 16), end = strtoull(at + 1, &at, 16);
        if (at[1] != 'r' || at[4] != 's')
            continue;
        struct rdx_piece *more = realloc(shared->pieces, (shared->count + 1) * sizeof *more);
        if ((complete = more != NULL)) {
            shared->pieces = more;
            more[shared->count++] = (struct rdx_piece){start, end};
        }
    }
    free(line);
    if (maps)
        fclose(maps);
    return complete;
}

bool rdx_at_thread_exit(void (*function)(void *))
{
#ifdef __GLIBC__
    // NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
    extern int __cxa_thread_atexit_impl(void (*)(void *), void *, void *);
    extern void *__dso_handle;
    // NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
    return __cxa_thread_atexit_impl(function, NULL, &__dso_handle) == 0;
#else
    (void)function;
    return false;
#endif
}

uint64_t rdx_process_stat(unsigned field)
{
    char line[1024];
    FILE *stat = fopen("/proc/self/stat", "re");
    const char *at = stat && fgets(line, sizeof line, stat) ? strrchr(line, ')') : NULL;
    for (unsigned passed = 2; at && passed < field; passed++) /* the second ends in that parenthesis */
        at = strchr(at + 1, ' ');
    if (stat)
        fclose(stat);
    return at ? strtoull(at, NULL, 10) : 0;
}
