/* The blank shim of replacement.h, which stands in for one routine of a program's own. */
#include "config.h"

#include "call.h"
#include "replacement.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not static, or the compiler would take the blanks for constants. */
struct rdx_replacement rdx_replacement = {.mark = RDX_REPLACEMENT_MARK};
static struct rdx_routine routine = {.name = rdx_replacement.name};

union number {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32[2];
    double f64[2];
};

static int64_t integer_of(union number number, redux_type type)
{
    switch (type) {
    case REDUX_I8: return number.i8;
    case REDUX_U8: return number.u8;
    case REDUX_I16: return number.i16;
    case REDUX_U16: return number.u16;
    case REDUX_I32: return number.i32;
    case REDUX_U32: return number.u32;
    default: return number.i64;
    }
}

static bool is_single(redux_type type)
{
    return type == REDUX_F32 || type == REDUX_C32;
}

static bool is_float(redux_type type)
{
    return type > REDUX_U64;
}

/* The library's result as each kind of type. Conversions can raise flags, so only one is made. */
static uint64_t as_integer(union number result)
{
    return (uint64_t)(integer_of(result, rdx_replacement.reduced) + rdx_replacement.index_base);
}

static double as_real(union number result, unsigned part)
{
    const redux_type type = rdx_replacement.reduced;
    if (is_float(type))
        return is_single(type) ? result.f32[part] : result.f64[part];
    return part > 0 ? 0 : type == REDUX_U64 ? (double)result.u64 : (double)(int64_t)as_integer(result);
}

static void store(void *to, redux_type type, union number result)
{
    union number number;
    if (!is_float(type))
        number = (union number){.u64 = as_integer(result)};
    else if (is_single(type))
        number = (union number){.f32 = {(float)as_real(result, 0), (float)as_real(result, 1)}};
    else
        number = (union number){.f64 = {as_real(result, 0), as_real(result, 1)}};
    memcpy(to, &number, redux_type_size(type));
}

static int64_t integer_argument(const rdx_word *words, enum rdx_role role, int64_t absent)
{
    const struct rdx_parameter *parameter = &rdx_replacement.roles[role];
    if (parameter->index < 0)
        return absent;
    union number number = {.u64 = words[parameter->index]};
    if (parameter->by_reference)
        memcpy(&number, rdx_word_pointer(words[parameter->index]), redux_type_size(parameter->type));
    return integer_of(number, parameter->type);
}

static void *pointer_argument(const rdx_word *words, enum rdx_role role)
{
    const int index = rdx_replacement.roles[role].index;
    return index < 0 ? NULL : rdx_word_pointer(words[index]);
}

/* The term at a position that the library has found. */
static double term_at(const struct rdx_call *call, redux_options options, int64_t position)
{
    const redux_type type = rdx_replacement.roles[RDX_ROLE_X].type;
    const ptrdiff_t offset = position * (ptrdiff_t)redux_type_size(type);
    union number term;
    redux_type term_type;
    options.y = (const char *)call->y + (options.y ? offset * options.y_stride : 0);
    redux_require(redux_result_type(REDUX_MAX, type, &options, &term_type), routine.name);
    rdx_call_reduce(call, REDUX_MAX, type, (const char *)call->x + offset * options.stride, 1, &term,
                    &options);
    return !is_float(term_type) ? 1 : is_single(term_type) ? term.f32[0] : term.f64[0];
}

static bool is_plain_total(const struct rdx_call *call, double value)
{
    return rdx_sum_is_plain(call, value) && !(value == 0 && signbit(value));
}

/* A prototype does not say what a routine makes of NaN, of infinities or of the signs of zeros. */
static bool is_plain(const struct rdx_call *call, const redux_options *options, union number result)
{
    const struct rdx_replacement *r = &rdx_replacement;
    const bool greatest = r->op == REDUX_MAX || r->op == REDUX_ARGMAX;
    if (r->op == REDUX_ARGMIN || r->op == REDUX_ARGMAX)
        return !is_float(r->roles[RDX_ROLE_X].type) ||
               (result.i64 >= 0 && rdx_extreme_is_plain(call, term_at(call, *options, result.i64), greatest));
    if (!is_float(r->reduced))
        return true;
    if (r->op == REDUX_MIN || r->op == REDUX_MAX)
        return rdx_extreme_is_plain(call, as_real(result, 0), greatest);
    return is_plain_total(call, as_real(result, 0)) &&
           (r->reduced < REDUX_C32 || is_plain_total(call, as_real(result, 1)));
}

static enum rdx_flag_rule rule_of(redux_op op)
{
    return op == REDUX_SUM                        ? RDX_RULE_SUM
           : op == REDUX_PROD || op == REDUX_NORM ? RDX_RULE_SCALED
                                                  : RDX_RULE_EXTREME;
}

/* A prototype does not say what a count or a stride below 1 means. */
static void *required_original(void)
{
    void *original = rdx_original(&routine);
    if (!original) {
        fprintf(stderr, "redux: %s: a count or stride below 1 needs the original, which is not loaded\n",
                routine.name);
        abort();
    }
    return original;
}

/* Gives the original routine if that must answer instead. */
static void *answer(const rdx_word *words, union number *result)
{
    static const int64_t no_position = -1;
    const struct rdx_replacement *r = &rdx_replacement;
    const int64_t n = integer_argument(words, RDX_ROLE_COUNT, 0);
    redux_options options = rdx_blank_options;
    options.map = r->map;
    options.flags |= r->flags;
    options.stride = integer_argument(words, RDX_ROLE_STRIDE, 1);
    options.y = pointer_argument(words, RDX_ROLE_Y);
    options.y_stride = integer_argument(words, RDX_ROLE_Y_STRIDE, options.stride);
    options.empty = r->op == REDUX_ARGMIN || r->op == REDUX_ARGMAX ? &no_position : NULL;
    if (n < 1 || options.stride < 1 || options.y_stride < 1)
        return required_original();

    struct rdx_call call;
    rdx_call_begin(&call, &routine, pointer_argument(words, RDX_ROLE_X), options.y, (size_t)n,
                   rule_of(r->op));
    call.exact = r->flags & REDUX_EXACT;
    rdx_call_reduce(&call, r->op, r->roles[RDX_ROLE_X].type, call.x, call.n, result, &options);
    void *original = rdx_call_end(&call, is_plain(&call, &options, *result)) ? NULL : rdx_original(&routine);
    if (!original && r->roles[RDX_ROLE_RESULT].index >= 0)
        store(pointer_argument(words, RDX_ROLE_RESULT), r->roles[RDX_ROLE_RESULT].type, *result);
    return original;
}

#define ENTRY(name, type, value)                                                                             \
    REDUX_API type redux_entry_##name(RDX_WORDS);                                                            \
    type redux_entry_##name(RDX_WORDS)                                                                       \
    {                                                                                                        \
        union number r = {.f64 = {0, 0}};                                                                    \
        void *original = answer((const rdx_word[]){RDX_PASS_WORDS}, &r);                                     \
        return original ? ((type(*)(RDX_WORDS))original)(RDX_PASS_WORDS) : (type)(value);                    \
    }
ENTRY(i8, int8_t, as_integer(r))
ENTRY(u8, uint8_t, as_integer(r))
ENTRY(i16, int16_t, as_integer(r))
ENTRY(u16, uint16_t, as_integer(r))
ENTRY(i32, int32_t, as_integer(r))
ENTRY(u32, uint32_t, as_integer(r))
ENTRY(i64, int64_t, as_integer(r))
ENTRY(u64, uint64_t, as_integer(r))
ENTRY(f32, float, as_real(r, 0))
ENTRY(f64, double, as_real(r, 0))
ENTRY(c32, float _Complex, __builtin_complex(as_real(r, 0), as_real(r, 1)))
ENTRY(c64, double _Complex, __builtin_complex(as_real(r, 0), as_real(r, 1)))
ENTRY(extended, long double, as_real(r, 0))

#define TIMES_4(text) text text text text
REDUX_API const char room __asm__(RDX_ROOM_PREFIX TIMES_4(TIMES_4(TIMES_4("name")))) = 0;
