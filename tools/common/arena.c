/* The tools' memory, which is handed out in order and never freed. */
#include "config.h"

#include "util.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHUNK = 1 << 20, ALIGNMENT = 16 };

void *allocate(size_t size)
{
    static char *next;
    static size_t left;
    size = (size + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1);
    if (size > left) {
        left = size > CHUNK ? size : CHUNK;
        next = calloc(1, left);
    }
    if (!next) {
        fputs("redux: out of memory\n", stderr);
        exit(1);
    }
    left -= size;
    next += size;
    return next - size;
}
