/* The blank shim of replacement.h, which stands in for one routine of a program's own. */
#include "config.h"

#include "call.h"
#include "loaded.h"
#include "replacement.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not static, or the compiler would take the blanks for constants. */
struct rdx_replacement rdx_replacement = {.mark = RDX_REPLACEMENT_MARK};
static struct rdx_routine routine = {rdx_replacement.name, NULL};

/* A result, as each kind of type would hold it. */
struct value {
    uint64_t integer;
    double re, im;
};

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

static struct value value_of(union number number, redux_type type)
{
    if (type == REDUX_F32 || type == REDUX_C32)
        return (struct value){0, number.f32[0], number.f32[1]};
    if (type == REDUX_F64 || type == REDUX_C64)
        return (struct value){0, number.f64[0], number.f64[1]};
    const int64_t integer = integer_of(number, type) + rdx_replacement.index_base;
    return (struct value){(uint64_t)integer, type == REDUX_U64 ? (double)number.u64 : (double)integer, 0};
}

static void store(void *to, redux_type type, struct value value)
{
    union number number = {.u64 = value.integer};
    if (type == REDUX_F32 || type == REDUX_C32)
        number = (union number){.f32 = {(float)value.re, (float)value.im}};
    if (type == REDUX_F64 || type == REDUX_C64)
        number = (union number){.f64 = {value.re, value.im}};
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

/* Declines what a prototype does not settle: a count or a stride below 1. */
static bool answer(const rdx_word *words, struct value *value)
{
    const struct rdx_replacement *r = &rdx_replacement;
    const int64_t n = integer_argument(words, RDX_ROLE_COUNT, 0);
    redux_options options = rdx_blank_options;
    options.map = r->map;
    options.flags = r->flags;
    options.stride = integer_argument(words, RDX_ROLE_STRIDE, 1);
    options.y = pointer_argument(words, RDX_ROLE_Y);
    options.y_stride = integer_argument(words, RDX_ROLE_Y_STRIDE, options.stride);
    if (n < 1 || options.stride < 1 || options.y_stride < 1)
        return false;

    union number number = {.f64 = {0, 0}};
    const struct rdx_call call = rdx_call_begin(&routine, pointer_argument(words, RDX_ROLE_X), (size_t)n);
    rdx_call_reduce(&call, r->op, r->roles[RDX_ROLE_X].type, call.x, call.n, &number, &options);
    rdx_call_end(&call);
    *value = value_of(number, r->reduced);
    if (r->roles[RDX_ROLE_RESULT].index >= 0)
        store(pointer_argument(words, RDX_ROLE_RESULT), r->roles[RDX_ROLE_RESULT].type, *value);
    return true;
}

static void *original(void)
{
    static _Atomic(void *) known;
    if (!atomic_load(&known))
        atomic_store(&known, rdx_find_anywhere(routine.name));
    if (!atomic_load(&known)) {
        fprintf(stderr, "redux: %s: a count or stride below 1 needs the original, which is not loaded\n",
                routine.name);
        abort();
    }
    rdx_report_forwarded(&routine);
    return atomic_load(&known);
}

#define ENTRY(name, type, result)                                                                            \
    REDUX_API type redux_entry_##name(RDX_WORDS);                                                            \
    type redux_entry_##name(RDX_WORDS)                                                                       \
    {                                                                                                        \
        struct value v;                                                                                      \
        return answer((const rdx_word[]){RDX_PASS_WORDS}, &v)                                                \
                   ? (type)(result)                                                                          \
                   : ((type(*)(RDX_WORDS))original())(RDX_PASS_WORDS);                                       \
    }
ENTRY(i8, int8_t, v.integer)
ENTRY(u8, uint8_t, v.integer)
ENTRY(i16, int16_t, v.integer)
ENTRY(u16, uint16_t, v.integer)
ENTRY(i32, int32_t, v.integer)
ENTRY(u32, uint32_t, v.integer)
ENTRY(i64, int64_t, v.integer)
ENTRY(u64, uint64_t, v.integer)
ENTRY(f32, float, v.re)
ENTRY(f64, double, v.re)
ENTRY(c32, float _Complex, __builtin_complex(v.re, v.im))
ENTRY(c64, double _Complex, __builtin_complex(v.re, v.im))
ENTRY(extended, long double, v.re)

#define TIMES_4(text) text text text text
REDUX_API const char room __asm__(RDX_ROOM_PREFIX TIMES_4(TIMES_4(TIMES_4("name")))) = 0;
