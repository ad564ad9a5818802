#include "config.h"

#include "unpack.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* For the longest step of either stage. */
static bool make_room(struct buffer *buffer)
{
    enum { STEP = 256 };
    if (buffer->length + STEP <= buffer->capacity)
        return true;
    char *more = realloc(buffer->bytes, buffer->capacity = 2 * buffer->capacity + 64 * STEP);
    if (!more)
        free(buffer->bytes);
    return (buffer->bytes = more) != NULL;
}

/* All the texts up to the end of the one that starts there. */
static char *make_copies(const unsigned char *packed, size_t start)
{
    struct buffer out = {0};
    for (bool has_ended = false; !has_ended && make_room(&out);) {
        const unsigned code = *packed++;
        const bool is_copy = code >= REDUX_PACKED_COPY && code != REDUX_PACKED_ESCAPE;
        const size_t distance = is_copy ? packed[0] + 256U * packed[1] : 0,
                     end = out.length + (is_copy ? code - REDUX_PACKED_COPY + REDUX_PACKED_LEAST : 1);
        const char literal = (char)(code == REDUX_PACKED_ESCAPE ? *packed++ : code);
        packed += is_copy ? 2 : 0;
        for (; out.length < end; out.length++) {
            out.bytes[out.length] = (char)(is_copy ? out.bytes[out.length - distance] : literal);
            has_ended |= out.length >= start && !out.bytes[out.length];
        }
    }
    return out.bytes;
}

static char *restore_numbers(char *text)
{
    struct buffer out = {0};
    long last[REDUX_NUMBER_KINDS] = {0};
    while (make_room(&out)) {
        char *const end = out.bytes + out.length;
        if (*text == REDUX_PACKED_NUMBER && out.length >= 2) {
            long *number = &last[REDUX_NUMBER_KIND(end[-2], end[-1])];
            *number += strtol(text + 1, &text, 10);
            out.length += (size_t)snprintf(end, out.capacity - out.length, "%ld", *number);
        } else if ((*end = *text++)) {
            out.length++;
        } else {
            break;
        }
    }
    return out.bytes;
}

char *rdx_unpack_text(const unsigned char *packed, redux_text place)
{
    char *texts = make_copies(packed, place - 1), *text = texts ? restore_numbers(texts + place - 1) : NULL;
    free(texts);
    return text;
}
