/* What every part of the simulator uses. */
#ifndef SIMULATOR_COMMON_H
#define SIMULATOR_COMMON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF(at) __attribute__((format(printf, at, at + 1)))

/* The driver's results. */
enum {
    SUCCESS = 0,
#define ERROR(name, number, text) name = number,
#include "errors.def"
};

/* The host's memory is not what is being tested, so running out of it ends the program. */
static inline void *must(void *memory)
{
    if (!memory) {
        fputs("simulated GPU: the host is out of memory\n", stderr);
        abort();
    }
    return memory;
}

#define NEW(type) ((type *)must(calloc(1, sizeof(type))))

static inline void *duplicate(const void *bytes, size_t size)
{
    return memcpy(must(malloc(size ? size : 1)), bytes, size);
}

/* Makes room for one more item in an array that grows only by this. */
static inline void *with_room(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : must(realloc(items, (count ? 2 * count : 1) * size));
}

#define APPEND(items, count, ...)                                                                            \
    ((items) = with_room(items, count, sizeof(__typeof__(*(items)))), (items)[count] = (__VA_ARGS__),        \
     (count)++)

static inline uint64_t round_up(uint64_t n, uint64_t multiple)
{
    return (n + multiple - 1) / multiple * multiple;
}

static inline void *as_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address;
}

#endif
