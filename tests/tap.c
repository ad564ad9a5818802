/* The output and random numbers of tap.h. Tests are numbered as they come, so the plan is printed last. */
#include "tap.h"

#include <stdarg.h>
#include <stdio.h>

static unsigned reported;

static void finish_line(const char *format, va_list args, const char *why_skipped)
{
    vprintf(format, args);
    if (why_skipped)
        printf(" # SKIP %s", why_skipped);
    putchar('\n');
    fflush(stdout); /* tests fork, and a buffered line would be printed twice */
}

bool tap_ok(bool passed, const char *name, ...)
{
    va_list args;
    va_start(args, name);
    printf("%sok %u - ", passed ? "" : "not ", ++reported);
    finish_line(name, args, NULL);
    va_end(args);
    return passed;
}

void tap_skip(const char *why, const char *name, ...)
{
    va_list args;
    va_start(args, name);
    printf("ok %u - ", ++reported);
    finish_line(name, args, why);
    va_end(args);
}

void tap_note(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    printf("# ");
    finish_line(format, args, NULL);
    va_end(args);
}

int tap_done(void)
{
    printf("1..%u\n", reported);
    return 0; /* failures are in the lines above; any other status would count as one more */
}

/* SplitMix64. */
uint64_t tap_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}
