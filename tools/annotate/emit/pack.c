/* Packs a file's PTX, in the form that redux/loop.h describes. Unrolled code repeats itself once its numbers
 * are differences, and a file's loops have much in common. */
#include "config.h"

#include "parts.h"
#include "redux/loop.h"

#include <stdlib.h>
#include <string.h>

unsigned add_ptx(struct output *output, const char *ptx)
{
    enum { MOST_DIGITS = 8 };
    long last[REDUX_NUMBER_KINDS] = {0};
    if (!ptx || !*ptx)
        return 0;
    const unsigned place = (unsigned)output->ptx.length + 1;
    for (const char *at = ptx; *at;) {
        const char *stem = at;
        const size_t digits = strspn(at, "0123456789");
        while (stem > ptx && stem[-1] >= 'a' && stem[-1] <= 'z')
            stem--;
        const bool varies =
            at - ptx >= 2 && stem > ptx && (stem[-1] == '%' || (stem == at && strchr("+-", at[-1])));
        if (digits && digits <= MOST_DIGITS && *at != '0' && varies) {
            long *before = &last[REDUX_NUMBER_KIND(at[-2], at[-1])];
            const long number = strtol(at, NULL, 10);
            put(&output->ptx, "%c%ld", REDUX_PACKED_NUMBER, number - *before);
            *before = number;
        } else {
            text_append(&output->ptx, at, digits ? digits : 1);
        }
        at += digits ? digits : 1;
    }
    text_append(&output->ptx, "", 1);
    return place;
}

enum { FARTHEST = 0xffff, LONGEST = REDUX_PACKED_LEAST + 0xfe - REDUX_PACKED_COPY, BUCKET_BITS = 15 };

/* Earlier places that start with the same few bytes, each counted from 1. */
struct chains {
    size_t latest[1 << BUCKET_BITS], *before;
};

static size_t *bucket_of(struct chains *chains, const char *at)
{
    uint32_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return &chains->latest[bytes * 0x9e3779b1 >> (32 - BUCKET_BITS)];
}

static size_t longest_copy(const struct text *text, const struct chains *chains, size_t at, size_t *distance)
{
    enum { TRIES = 64 };
    size_t best = 0, from = chains->before[at];
    for (int i = 0; i < TRIES && from && at + 1 - from <= FARTHEST; i++, from = chains->before[from - 1]) {
        size_t length = 0;
        while (length < LONGEST && at + length < text->length &&
               text->bytes[from - 1 + length] == text->bytes[at + length])
            length++;
        *distance = length > best ? at + 1 - from : *distance;
        best = length > best ? length : best;
    }
    return best;
}

static void put_byte(struct text *out, size_t byte, int *count)
{
    put(out, "%s%zu,", (*count)++ % 32 ? "" : "\n    ", byte);
}

const char *packed_ptx(const struct output *output)
{
    const struct text *text = &output->ptx;
    struct text out = {0};
    int count = 0;
    if (!text->length)
        return "";
    struct chains *chains = NEW(struct chains);
    chains->before = allocate(text->length * sizeof *chains->before);
    for (size_t at = 0; at + REDUX_PACKED_LEAST <= text->length; at++) {
        size_t *latest = bucket_of(chains, text->bytes + at);
        chains->before[at] = *latest;
        *latest = at + 1;
    }
    for (size_t at = 0, distance = 0; at < text->length;) {
        const size_t length = longest_copy(text, chains, at, &distance),
                     byte = (unsigned char)text->bytes[at];
        if (length >= REDUX_PACKED_LEAST) {
            put_byte(&out, REDUX_PACKED_COPY + length - REDUX_PACKED_LEAST, &count);
            put_byte(&out, distance % 256, &count);
            put_byte(&out, distance / 256, &count);
            at += length;
            continue;
        }
        if (byte >= REDUX_PACKED_COPY)
            put_byte(&out, REDUX_PACKED_ESCAPE, &count);
        put_byte(&out, byte, &count);
        at++;
    }
    return format("\n/* The loops' GPU code, which redux-annotate --emit-ptx shows. */\nstatic const "
                  "unsigned char redux_packed_ptx[] = {%s\n};\n",
                  out.bytes);
}
