#include "config.h"

#include "model/scalar.h"
#include "number.h"

__extension__ typedef __int128 twice_signed;
__extension__ typedef unsigned __int128 twice_unsigned;

static int64_t *reach(struct rdx_number *number, unsigned index)
{
    if (number->low == number->high)
        number->low = number->high = index;
    while (index < number->low)
        number->word[--number->low] = 0;
    while (index >= number->high)
        number->word[number->high++] = 0;
    return &number->word[index];
}

void rdx_number_add(struct rdx_number *number, int64_t value, int exponent)
{
    if (value == 0)
        return;
    const int zeros = __builtin_ctzll((uint64_t)value);
    const unsigned position = (unsigned)(exponent + zeros - number->bottom);
    twice_signed rest = (twice_signed)(value >> zeros) * (twice_signed)(UINT64_C(1) << position % 64);
    for (unsigned index = position / 64; rest != 0; index++) {
        int64_t *word = reach(number, index);
        rest += *word;
        *word = (int64_t)rest;
        rest = (rest - *word) >> 64;
    }
}

void rdx_number_add_term(struct rdx_number *number, double term, int scale)
{
    number->flags |= rdx_exact_flags_of(term);
    if (isfinite(term)) {
        const struct rdx_unpacked x = rdx_exact_unpack(term);
        rdx_number_add(number, x.significand, x.exponent + scale);
    }
}

static int exponent_of(const struct rdx_number *number, unsigned index)
{
    return number->bottom + 64 * (int)index;
}

void rdx_number_merge(struct rdx_number *number, const struct rdx_number *other)
{
    number->flags |= other->flags;
    for (unsigned i = other->low; i < other->high; i++)
        rdx_number_add(number, other->word[i], exponent_of(other, i));
}

/* The first word that is not zero gives the sign, and with the next at least 63 bits. Of the rest only the
 * sign matters. */
struct rdx_leading rdx_number_leading(const struct rdx_number *number)
{
    unsigned top = number->high;
    while (top > number->low && number->word[top - 1] == 0)
        top--;
    if (top-- == number->low)
        return (struct rdx_leading){0};
    int64_t rest = 0;
    for (unsigned i = number->low; i + 1 < top; i++)
        rest = number->word[i] ? number->word[i] : rest;
    const bool negative = number->word[top] < 0;
    const twice_unsigned both = ((twice_unsigned)number->word[top] << 64) +
                                (twice_unsigned)(top > number->low ? number->word[top - 1] : 0);
    twice_unsigned size = (negative ? -both : both) - (rest != 0 && (rest < 0) != negative);
    const int zeros =
        size >> 64 ? __builtin_clzll((uint64_t)(size >> 64)) : 64 + __builtin_clzll((uint64_t)size);
    size <<= zeros;
    return (struct rdx_leading){(uint64_t)(size >> 64) | ((uint64_t)size != 0 || rest != 0),
                                exponent_of(number, top) + 63 - zeros, negative};
}

static void add_wide(struct rdx_number *number, twice_signed value, int exponent)
{
    rdx_number_add(number, (int64_t)value, exponent);
    rdx_number_add(number, (int64_t)((value - (int64_t)value) >> 64), exponent + 64);
}

void rdx_number_spread(const struct rdx_number *sum, const struct rdx_number *squares, uint64_t count,
                       struct rdx_number *spread)
{
    rdx_number_start(spread, (struct rdx_exponents){.bottom = 2 * sum->bottom});
    for (unsigned i = squares->low; i < squares->high; i++)
        add_wide(spread, (twice_signed)squares->word[i] * (int64_t)count, exponent_of(squares, i));
    for (unsigned i = sum->low; i < sum->high; i++)
        for (unsigned j = i; j < sum->high; j++)
            add_wide(spread, -((twice_signed)sum->word[i] * sum->word[j]),
                     exponent_of(sum, i) + exponent_of(sum, j) + (i != j));
}
