/* The saved form of an accumulator. docs/exact.md describes it; once released, a version does not change. */
#include "config.h"

#include "accumulator.h"
#include "base/hash.h"
#include "base/status.h"

#include <string.h>

static const unsigned char magic[8] = {'R', 'D', 'X', 'E', 'X', 'A', 'C', 'T'};

enum {
    FORM_VERSION = 1,
    VERSION_AT = 8,
    KIND_AT = 12,
    COUNT_AT = 16,
    PARTS_AT = 24,
    PART_BYTES = 4 + 4 * RDX_EXACT_DIGITS,
    CHECKSUM_AT = PARTS_AT + 2 * PART_BYTES
};
_Static_assert(CHECKSUM_AT + 8 == REDUX_EXACT_SAVED_SIZE, "the header gives the saved size");

static void put(unsigned char *to, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        to[i] = (unsigned char)(value >> 8 * i);
}

static uint64_t get(const unsigned char *from, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)from[i] << 8 * i;
    return value;
}

/* The back ends differ in whether a negative term sets RDX_EXACT_PLUS_ZERO, so that is settled here. */
static void put_part(unsigned char *to, struct rdx_exact_sum part)
{
    bool nonzero = part.flags != 0;
    rdx_exact_carry(&part);
    for (size_t i = 0; i < RDX_EXACT_DIGITS; i++) {
        put(to + 4 + 4 * i, (uint64_t)part.digit[i], 4);
        nonzero |= part.digit[i] != 0;
    }
    put(to, part.flags | (nonzero ? RDX_EXACT_PLUS_ZERO : 0), 4);
}

redux_status redux_exact_save(const redux_exact *sum, void *bytes, size_t size)
{
    unsigned char *to = bytes;
    if (!sum || !bytes)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is NULL", sum ? "bytes" : "the accumulator");
    if (size < REDUX_EXACT_SAVED_SIZE)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "a saved total takes %d bytes, not %zu", REDUX_EXACT_SAVED_SIZE,
                        size);
    memcpy(to, magic, sizeof magic);
    put(to + VERSION_AT, FORM_VERSION, 4);
    put(to + KIND_AT, sum->has_complex_terms, 4);
    put(to + COUNT_AT, sum->total.terms, 8);
    for (size_t p = 0; p < 2; p++)
        put_part(to + PARTS_AT + p * PART_BYTES, sum->total.part[p]);
    put(to + CHECKSUM_AT, rdx_hash(to, CHECKSUM_AT), 8);
    return REDUX_OK;
}

/* No term reaches 2^2049, and the last three digits count in units of 2^2048. A total may have at most four
 * such units for each term; then no series of merges can overflow, or make a total that would not load. */
static bool is_possible(const struct rdx_exact_sum *part, uint64_t terms)
{
    const int64_t *top = &part->digit[RDX_EXACT_DIGITS - 3];
    const int64_t high = top[2] * (INT64_C(1) << 32) + top[1];
    const int64_t most_high = (int64_t)(terms >> 30), most_low = (uint32_t)(terms << 2);
    bool has_fraction = false;
    for (const int64_t *digit = part->digit; digit < top; digit++)
        has_fraction |= *digit != 0;
    return high <= most_high - (top[0] + has_fraction > most_low) &&
           high >= -most_high - (top[0] + most_low > UINT32_MAX);
}

static bool get_part(const unsigned char *from, uint64_t terms, struct rdx_exact_sum *part)
{
    part->flags = (uint32_t)get(from, 4);
    part->deposits = 1;
    for (size_t i = 0; i < RDX_EXACT_DIGITS; i++)
        part->digit[i] = (int64_t)get(from + 4 + 4 * i, 4);
    part->digit[RDX_EXACT_DIGITS - 1] = (int32_t)part->digit[RDX_EXACT_DIGITS - 1];
    return part->flags <= RDX_EXACT_ALL_FLAGS && is_possible(part, terms);
}

static redux_status damaged(const char *how)
{
    return rdx_fail(REDUX_ERROR_DATA, "the bytes are not a saved total: %s", how);
}

redux_status redux_exact_load(redux_exact *sum, const void *bytes, size_t size)
{
    const unsigned char *from = bytes;
    if (!sum || !bytes)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is NULL", sum ? "bytes" : "the accumulator");
    if (size < REDUX_EXACT_SAVED_SIZE)
        return damaged("there are too few");
    if (memcmp(from, magic, sizeof magic) != 0)
        return damaged("they do not start with RDXEXACT");
    if (get(from + CHECKSUM_AT, 8) != rdx_hash(from, CHECKSUM_AT))
        return damaged("the checksum is wrong");
    if (get(from + VERSION_AT, 4) != FORM_VERSION)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the total was saved in version %u of the form, not %d",
                        (unsigned)get(from + VERSION_AT, 4), FORM_VERSION);

    const uint64_t kind = get(from + KIND_AT, 4), terms = get(from + COUNT_AT, 8);
    redux_exact loaded = {.total.terms = terms, .has_complex_terms = kind};
    if (kind > 1 || !get_part(from + PARTS_AT, terms, &loaded.total.part[0]) ||
        !get_part(from + PARTS_AT + PART_BYTES, terms, &loaded.total.part[1]))
        return damaged("a field is out of range");
    *sum = loaded;
    return REDUX_OK;
}
