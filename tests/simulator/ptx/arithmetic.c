/* Makes a function of each row and type of arithmetic.def: a loop over the lanes, for the compiler to
 * vectorise. */
#include "config.h"

#include "arithmetic.h"

#include <float.h>
#include <tgmath.h>

/* How each type is read from a register, and written to one. */
#define INTEGER(name, c_type, id)                                                                            \
    typedef c_type name;                                                                                     \
    enum { name##_id = id, name##_bits = 8 * sizeof(c_type) };                                               \
    __attribute__((unused)) static inline name get_##name(uint64_t bits)                                     \
    {                                                                                                        \
        return (name)bits;                                                                                   \
    }                                                                                                        \
    __attribute__((unused)) static inline uint64_t put_##name(name value)                                    \
    {                                                                                                        \
        return id == PRED ? (uint64_t)value & 1 : (uint64_t)value;                                           \
    }
INTEGER(pred, uint64_t, PRED)
INTEGER(u8, uint8_t, U8)
INTEGER(u16, uint16_t, U16)
INTEGER(u32, uint32_t, U32)
INTEGER(u64, uint64_t, U64)
INTEGER(s8, int8_t, S8)
INTEGER(s16, int16_t, S16)
INTEGER(s32, int32_t, S32)
INTEGER(s64, int64_t, S64)
INTEGER(f16, uint16_t, F16)
INTEGER(bf16, uint16_t, BF16)

typedef float f32;
typedef double f64;
enum { f32_id = F32, f32_bits = 32, f64_id = F64, f64_bits = 64 };
#define RECAST(from, to, value)                                                                              \
    (union {                                                                                                 \
        from before;                                                                                         \
        to after;                                                                                            \
    }){value}                                                                                                \
        .after

static inline f32 get_f32(uint64_t bits)
{
    return RECAST(uint32_t, f32, (uint32_t)bits);
}

/* A card's single-precision arithmetic has only one NaN. */
static inline uint64_t put_f32(f32 value)
{
    return value != value ? 0x7fffffff : RECAST(f32, uint32_t, value);
}

static inline f64 get_f64(uint64_t bits)
{
    return RECAST(uint64_t, f64, bits);
}

static inline uint64_t put_f64(f64 value)
{
    return RECAST(f64, uint64_t, value);
}

/* From the low 1 to 64 bits. */
static inline uint64_t extend(uint64_t x, unsigned bits, bool with_sign)
{
    const unsigned spare = (64 - bits) % 64;
    return with_sign ? (uint64_t)((int64_t)(x << spare) >> spare) : x << spare >> spare;
}

static inline uint64_t join(uint64_t low, uint64_t high)
{
    return (uint32_t)low | high << 32;
}

static inline uint64_t at_most(uint64_t amount, uint64_t limit)
{
    return (amount & UINT32_MAX) < limit ? amount & UINT32_MAX : limit;
}

static inline int64_t clamp_s32(int64_t x)
{
    return x < INT32_MIN ? INT32_MIN : x > INT32_MAX ? INT32_MAX : x;
}

static inline uint64_t high_product(uint64_t a, uint64_t b, bool with_sign)
{
    const uint64_t high = (uint64_t)((unsigned __int128)a * b >> 64);
    return with_sign ? high - (a >> 63 ? b : 0) - (b >> 63 ? a : 0) : high;
}

static inline uint64_t look_up_bits(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        result |= table >> row & 1 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
    return result;
}

/* The highest bit that is not a copy of the sign, or -1. */
static inline int top_bit(uint64_t x, bool with_sign)
{
    x = with_sign && x >> 63 ? ~x : x;
    return x ? 63 - __builtin_clzll(x) : -1;
}

static inline uint64_t reverse_bits(uint64_t x)
{
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}

static inline uint64_t extract_field(uint64_t x, uint64_t start, uint64_t length, bool with_sign)
{
    x = with_sign ? (uint64_t)((int64_t)x >> at_most(start, 63)) : start < 64 ? x >> start % 64 : 0;
    return length ? extend(x, (unsigned)at_most(length, 64), with_sign) : 0;
}

static inline uint64_t insert_field(uint64_t field, uint64_t into, uint64_t start, uint64_t length)
{
    const uint64_t mask = start < 64 ? extract_field(UINT64_MAX, 0, length, false) << start % 64 : 0;
    return (into & ~mask) | (field << start % 64 & mask);
}

static inline uint64_t permute_bytes(uint64_t bytes, uint64_t choices)
{
    uint64_t result = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++, choices >>= 4) {
        const uint64_t byte = bytes >> 8 * (choices & 7) & 0xff;
        result |= (choices & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

/* The parts of a, each of `bits` bits, times the bytes of b. */
static inline uint64_t dot(uint64_t a, unsigned bits, bool a_is_signed, uint64_t b, bool b_is_signed)
{
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 32 / bits; i++)
        sum += extend(a >> i * bits, bits, a_is_signed) * extend(b >> i * 8, 8, b_is_signed);
    return sum;
}

static inline double widen_half(uint64_t half)
{
    const uint64_t sign = (half & 0x8000) << 48, rest = (half & 0x7fff) << 42;
    const double size = (half & 0x7c00) == 0x7c00 ? get_f64(rest | UINT64_C(0x7ff) << 52)
                        : half & 0x7c00           ? get_f64(rest + ((uint64_t)(1023 - 15) << 52))
                                                  : (double)(int32_t)(half & 0x3ff) * 0x1p-24;
    return get_f64(put_f64(size) | sign);
}

/* To f16 or bf16, in the current rounding mode. */
static uint64_t narrow_to_16_bits(double x, int fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const uint64_t sign = signbit(x) ? 0x8000 : 0, infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    if (!isfinite(x) || x == 0)
        return x != x ? 0x7fff : sign | (x == 0 ? 0 : infinity);
    const int exponent = ilogb(x) > 1 - bias ? ilogb(x) : 1 - bias;
    if (exponent > bias)
        return sign | (fabs(nearbyint(copysign(0.75, x))) == 1 ? infinity : infinity - 1);
    const uint64_t units = (uint64_t)fabs(nearbyint(scalbn(x, fraction_bits - exponent)));
    return sign | (((uint64_t)(exponent + bias - 1) << fraction_bits) + units);
}

/* What a row may use. */
#define LOW(x) extend(x, BITS, false)
#define SIGN (UINT64_C(1) << (BITS - 1))
#define PRODUCT ((uint64_t)a * (uint64_t)b)
#define HIGH_PRODUCT (BITS == 64 ? high_product(A, B, SIGNED) : PRODUCT >> BITS % 64)
#define LEAST_NORMAL (T)(BITS == 32 ? FLT_MIN : DBL_MIN)
#define FLUSHED(x) (fabs(x) < LEAST_NORMAL ? copysign((T)0, x) : (x))
#define LESSER (a < b || (a == b && A & SIGN) ? a : b)
#define GREATER (a > b || (a == b && B & SIGN) ? a : b)

/* The sets of types. */
#define ONLY_U32(EACH, ...) EACH(u32, __VA_ARGS__)
#define ONLY_U64(EACH, ...) EACH(u64, __VA_ARGS__)
#define ONLY_S32(EACH, ...) EACH(s32, __VA_ARGS__)
#define ONLY_F16(EACH, ...) EACH(f16, __VA_ARGS__)
#define ONLY_BF16(EACH, ...) EACH(bf16, __VA_ARGS__)
#define ONLY_F32(EACH, ...) EACH(f32, __VA_ARGS__)
#define ONLY_F64(EACH, ...) EACH(f64, __VA_ARGS__)
#define WORDS(...) ONLY_U32(__VA_ARGS__) ONLY_S32(__VA_ARGS__)
#define NARROW(EACH, ...) EACH(u16, __VA_ARGS__) EACH(s16, __VA_ARGS__) WORDS(EACH, __VA_ARGS__)
#define LONG_UNSIGNED(EACH, ...) EACH(u32, __VA_ARGS__) EACH(u64, __VA_ARGS__)
#define LONG_SIGNED(EACH, ...) EACH(s32, __VA_ARGS__) EACH(s64, __VA_ARGS__)
#define LONG_INTEGERS(...) LONG_UNSIGNED(__VA_ARGS__) LONG_SIGNED(__VA_ARGS__)
#define UNSIGNED_INTEGERS(EACH, ...) LONG_UNSIGNED(EACH, __VA_ARGS__) EACH(u16, __VA_ARGS__)
#define SIGNED_INTEGERS(EACH, ...) LONG_SIGNED(EACH, __VA_ARGS__) EACH(s16, __VA_ARGS__)
#define INTEGERS(...) UNSIGNED_INTEGERS(__VA_ARGS__) SIGNED_INTEGERS(__VA_ARGS__)
#define LOGICAL(EACH, ...) UNSIGNED_INTEGERS(EACH, __VA_ARGS__) EACH(pred, __VA_ARGS__)
#define REALS(...) ONLY_F32(__VA_ARGS__) ONLY_F64(__VA_ARGS__)
#define NUMBERS(...) INTEGERS(__VA_ARGS__) REALS(__VA_ARGS__)
#define MOVABLE(EACH, ...)                                                                                   \
    NUMBERS(EACH, __VA_ARGS__) EACH(pred, __VA_ARGS__) EACH(u8, __VA_ARGS__) EACH(s8, __VA_ARGS__)

/* No lane reads what another writes. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#define FUNCTION(type, name, value)                                                                          \
    static void name##_##type(uint64_t *result, const uint64_t *first, const uint64_t *second,               \
                              const uint64_t *third, const uint64_t *fourth)                                 \
    {                                                                                                        \
        typedef type T;                                                                                      \
        enum { BITS = (int)type##_id == PRED ? 1 : type##_bits };                                            \
        enum { SIGNED = (int)type##_id >= S8 && (int)type##_id <= S64 };                                     \
        INDEPENDENT for (unsigned lane = 0; lane < LANES; lane++)                                            \
        {                                                                                                    \
            const uint64_t A = first[lane], B = second[lane], C = third[lane], D = fourth[lane];             \
            const T a = get_##type(A), b = get_##type(B), c = get_##type(C);                                 \
            (void)a, (void)b, (void)c, (void)D;                                                              \
            result[lane] = value;                                                                            \
        }                                                                                                    \
    }
#define CONVERTED(type, name, value) FUNCTION(type, name, put_##type((T)(value)))
#define OP(TYPES, name, sources, value) TYPES(CONVERTED, name, value)
#define RAW(TYPES, name, sources, value) TYPES(FUNCTION, name, (uint64_t)(value))
#include "arithmetic.def"
#undef OP
#undef RAW

#define ROW(kind, name, sources) {#name, (enum type)kind##_id, sources, name##_##kind},
#define OP(TYPES, name, sources, value) TYPES(ROW, name, sources)
#define RAW OP
const struct operation operations[] = {
#include "arithmetic.def"
    {0}};
