/* Small helpers for the files that redux-annotate writes, and for their GPU code. Programs do not use it by
 * hand. Like redux/loop.h, it suits any C dialect and all its names start with redux_ or REDUX_. */
#ifndef REDUX_INLINE_H
#define REDUX_INLINE_H

#include "loop.h"

#if !defined REDUX_WRITTEN_FOR || REDUX_WRITTEN_FOR != REDUX_LOOP_VERSION
#error "this file was written by another release of redux-annotate; run this release's on the original"
#endif

#if defined __FAST_MATH__ || (defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__) ||                       \
    defined __NO_SIGNED_ZEROS__ || defined __ASSOCIATIVE_MATH__
#define REDUX_LOOSE_MATH 1
#else
#define REDUX_LOOSE_MATH 0
#endif

/* Sums and extremes start from -0.0, infinities and NaN, whatever the user's code may assume. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma float_control(precise, on, push)
#pragma STDC FP_CONTRACT OFF
#pragma clang diagnostic pop
#elif REDUX_LOOSE_MATH
#pragma GCC push_options
#pragma GCC optimize("no-unsafe-math-optimizations", "no-associative-math", "no-reciprocal-math",            \
                     "signed-zeros", "no-finite-math-only")
#endif

/* Under coverage only the user's code has counters, and so nothing else may become a part of it. */
#ifdef REDUX_COUNTS_LINES
#ifdef __clang__
#define REDUX_STATIC static __attribute__((__unused__, __no_profile_instrument_function__))
#else
#define REDUX_STATIC                                                                                         \
    static __attribute__((__unused__, __no_profile_instrument_function__, __optimize__("fp-contract=off")))
#endif
#define REDUX_INLINE REDUX_STATIC
#else
#define REDUX_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
#define REDUX_STATIC static __attribute__((__unused__))
#endif
#define REDUX_LIKELY(condition) __builtin_expect(!!(condition), 1)

#ifdef _OPENMP /* under default(none), a site may name no global */
REDUX_STATIC int redux_direct_level(void)
{
    return __atomic_load_n(&redux_loop_direct, __ATOMIC_RELAXED);
}
#define REDUX_DIRECT() redux_direct_level()
#else
#define REDUX_DIRECT() __atomic_load_n(&redux_loop_direct, __ATOMIC_RELAXED)
#endif

/* Keeps a parameter in memory across the call that runs a long loop, so that it needs no callee-saved
 * register. Saving those would cost a short loop up to a third of its time. Threads of OpenMP or OpenACC may
 * share the variable. */
#define REDUX_SET_ASIDE(name) __typeof__(name + 0) volatile redux_aside_##name = name
#if defined _OPENMP || defined _OPENACC
#define REDUX_TAKE_BACK(name) (void)redux_aside_##name
#else
#define REDUX_TAKE_BACK(name)                                                                                \
    (__builtin_constant_p(name) ? (void)0 : (void)(name = (__typeof__(name))redux_aside_##name))
#endif

/* A remainder that wraps an index around, as in (i + 1) % n, seldom needs the division. */
#define REDUX_WRAPPING(name, type, natural)                                                                  \
    REDUX_INLINE type name(type redux_i, type redux_n)                                                       \
    {                                                                                                        \
        if (redux_n > 0 && (natural)redux_i < (natural)redux_n)                                              \
            return redux_i;                                                                                  \
        return redux_n > 0 && redux_i >= redux_n && redux_i - redux_n < redux_n ? redux_i - redux_n          \
                                                                                : redux_i % redux_n;         \
    }
REDUX_WRAPPING(redux_wrap_i32, int, unsigned)
REDUX_WRAPPING(redux_wrap_u32, unsigned, unsigned)
REDUX_WRAPPING(redux_wrap_i64, redux_i64, redux_u64)
REDUX_WRAPPING(redux_wrap_u64, redux_u64, redux_u64)

/* A scan's prefix before the term at redux_position, or after it. */
#ifdef __NVPTX__
#define REDUX_PREFIX(type, k, after) (*(const __typeof__((type)0 + 0) *)&redux_c->redux_around[after][k])
#else
#define REDUX_PREFIX(type, k, after)                                                                         \
    (((const __typeof__((type)0 + 0) *)redux_c->redux_prefixes[k])[redux_position + (after)])
#endif

/* Up to these numbers of terms, a loop whose order does not matter is quicker in place. No compiler
 * vectorises a float min or max there, and at -O2 only clang vectorises integers. */
#define REDUX_SHORT_FLOATS 112
#define REDUX_SHORT_NEST 2048
#ifdef __clang__
#define REDUX_SHORT_INTEGERS 384
#else
#define REDUX_SHORT_INTEGERS 192
#endif

/* A loop's code is fixed when the file is rewritten. These stop the build if what it was made from has
 * changed. */
#define REDUX_UNCHANGED(name, condition)                                                                     \
    __extension__ _Static_assert(condition, name                                                             \
                                 " has changed since redux-annotate ran; run it again with these flags")
#define REDUX_SPELLING(tokens) #tokens
#define REDUX_EXPANSION(tokens) REDUX_SPELLING(tokens)
#define REDUX_SAME_TOKENS(a, b) (__builtin_strcmp(REDUX_EXPANSION(a), REDUX_EXPANSION(b)) == 0)
#define REDUX_HAS_TYPE(object, type) __builtin_types_compatible_p(__typeof__(object), type)
/* gcc's _Float64 is not double, but will do for it. */
#define REDUX_IS_REAL(object, type) (__builtin_classify_type(object) == 8 && sizeof(object) == sizeof(type))

/* Whether the compiler may fuse a product into a sum. */
#if (defined __x86_64__ && !defined __FMA__ && !defined __FMA4__ && !defined __AVX512F__) || defined __NVPTX__
#define REDUX_FUSES 0
#else
#define REDUX_FUSES 1
#endif

/* The zero that changes no sum, unknown to the compiler: -0.0, or +0.0 when rounding down. A loop that runs
 * in place adds it to each product, which is then rounded whether or not the two are fused, and can still be
 * vectorised. */
#if defined __x86_64__
#define REDUX_HIDE(value) __asm__("" : "+x"(value))
#elif defined __aarch64__
#define REDUX_HIDE(value) __asm__("" : "+w"(value))
#else
#define REDUX_HIDE(value) __asm__("" : "+m"(value))
#endif
#define REDUX_NOTHING(type)                                                                                  \
    __extension__({                                                                                          \
        type redux_one = 1;                                                                                  \
        REDUX_HIDE(redux_one);                                                                               \
        redux_one -= 1;                                                                                      \
        REDUX_HIDE(redux_one);                                                                               \
        -redux_one;                                                                                          \
    })

/* Where one lane adds to a product and its neighbour subtracts from one, gcc fuses both into one instruction
 * even under -ffp-contract=off. */
#if !defined __clang__ && __GNUC__ >= 12
#define REDUX_PRODUCT(product) __builtin_assoc_barrier(product)
#define REDUX_REAL_BY_COMPLEX(product)                                                                       \
    __extension__({                                                                                          \
        __auto_type redux_z = (product);                                                                     \
        __builtin_complex(REDUX_PRODUCT(__real__ redux_z), REDUX_PRODUCT(__imag__ redux_z));                 \
    })
#define REDUX_COMPLEX_PRODUCT(left, right)                                                                   \
    __extension__({                                                                                          \
        __auto_type redux_l = (left);                                                                        \
        __auto_type redux_r = (right);                                                                       \
        __auto_type redux_re = REDUX_PRODUCT(__real__ redux_l * __real__ redux_r) -                          \
                               REDUX_PRODUCT(__imag__ redux_l * __imag__ redux_r);                           \
        __auto_type redux_im = REDUX_PRODUCT(__real__ redux_l * __imag__ redux_r) +                          \
                               REDUX_PRODUCT(__imag__ redux_l * __real__ redux_r);                           \
        REDUX_LIKELY(redux_re == redux_re || redux_im == redux_im) ? __builtin_complex(redux_re, redux_im)   \
                                                                   : redux_l *redux_r;                       \
    })
#else
#define REDUX_PRODUCT(product) (product)
#define REDUX_REAL_BY_COMPLEX(product) (product)
#define REDUX_COMPLEX_PRODUCT(left, right) ((left) * (right))
#endif

/* Without trapping-math, gcc takes (double)(int)x for trunc(x), which may be -0. Adding a zero that it cannot
 * see through prevents that. It also keeps `x & 1` from becoming a _Bool, which gcc could not vectorise. */
#ifdef __clang__
#define REDUX_WHOLE(integer, zero) (integer)
#else
#define REDUX_WHOLE(integer, zero) ((integer) + (zero))
#endif

/* gcc 12 drops the rounding of two neighbours to float, if they are then widened again. */
#ifdef __clang__
#define REDUX_ROUNDED(value, zero) (value)
#else
#define REDUX_ROUNDED(value, zero) ((value) * (float)((zero) + 1))
#endif

/* If a quotient under a condition leads to consecutive addresses, clang takes them all from the first
 * lane, which may not have divided. It does not look through an exclusive or. */
#ifdef __clang__
#define REDUX_HIDING_ZERO ((int)(redux_c->redux_rows >> 63))
#else
#define REDUX_HIDING_ZERO 0
#endif

/* After a comparison with a constant zero, older clangs may choose a zero of the other sign. */
#ifdef __NVPTX__
#define REDUX_COMPARED_ZERO(type, zero) ((type)REDUX_HIDING_ZERO)
#else
#define REDUX_COMPARED_ZERO(type, zero) (zero)
#endif

/* Versions of libm's functions that compilers vectorise. They do not set errno. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wfloat-equal"

REDUX_INLINE double redux_fmax(double redux_a, double redux_b)
{
    return ((redux_b > redux_a) | (redux_a != redux_a)) ? redux_b : redux_a;
}

REDUX_INLINE float redux_fmaxf(float redux_a, float redux_b)
{
    return ((redux_b > redux_a) | (redux_a != redux_a)) ? redux_b : redux_a;
}

REDUX_INLINE double redux_fmin(double redux_a, double redux_b)
{
    return ((redux_b < redux_a) | (redux_a != redux_a)) ? redux_b : redux_a;
}

REDUX_INLINE float redux_fminf(float redux_a, float redux_b)
{
    return ((redux_b < redux_a) | (redux_a != redux_a)) ? redux_b : redux_a;
}

#pragma GCC diagnostic pop

#if defined __clang__ && !defined __NVPTX__
#if __has_builtin(__builtin_elementwise_sqrt)
#define redux_sqrt(x) __builtin_elementwise_sqrt((double)(x))
#define redux_sqrtf(x) __builtin_elementwise_sqrt((float)(x))
#else
extern double redux_sqrt(double) __asm__("llvm.sqrt.f64") __attribute__((__const__));
extern float redux_sqrtf(float) __asm__("llvm.sqrt.f32") __attribute__((__const__));
#endif
#else /* redux/pragmas.h tells gcc about errno */
#define redux_sqrt __builtin_sqrt
#define redux_sqrtf __builtin_sqrtf
#endif

/* A square root that notes in *error what errno is to be. It is a macro so as to be compiled under the
 * options of redux/pragmas.h, which come later. On the CPU it is the only kind of error, and a choice would
 * keep gcc from vectorising. */
#define REDUX_NOTED_ROOT(type, root, error, x)                                                               \
    __extension__({                                                                                          \
        const type redux_square = (x);                                                                       \
        *(error) = REDUX_ON_GPU ? (redux_square < 0 ? REDUX_EDOM : *(error))                                 \
                                : *(error) | (-(unsigned)(redux_square < 0) & REDUX_EDOM);                   \
        root(redux_square);                                                                                  \
    })
enum { REDUX_EDOM = 33, REDUX_ERANGE = 34, REDUX_ERROR_BITS = 8 };

#ifdef __NVPTX__
#define REDUX_ON_GPU 1
#define REDUX_SET_ERRNO(number) (void)0
#define REDUX_SWAP_ERRNO(number) 0
#else
#define REDUX_ON_GPU 0
#define REDUX_SET_ERRNO(number) (void)(!(number) || redux_loop_swap_errno(number))
#define REDUX_SWAP_ERRNO(number) redux_loop_swap_errno(number)

/* Whether the floating-point mode lets a rewritten file run a small loop without the library. */
REDUX_INLINE int redux_mode_is_usual(void)
{
    redux_u64 redux_mode = 0;
#if defined __x86_64__
    redux_mode = __builtin_ia32_stmxcsr() & 0x7f80;
#elif defined __aarch64__
    __asm__ volatile("mrs %0, fpcr" : "=r"(redux_mode));
    redux_mode &= 0xc09f00;
#endif
    return redux_mode == __atomic_load_n(&redux_loop_usual_mode, __ATOMIC_RELAXED);
}

/* The register that holds the exception flags. */
REDUX_INLINE redux_u64 redux_fp_status(void)
{
    redux_u64 redux_register = 0;
#if defined __x86_64__
    redux_register = __builtin_ia32_stmxcsr();
#elif defined __aarch64__
    __asm__ volatile("mrs %0, fpsr" : "=r"(redux_register));
#endif
    return redux_register;
}

REDUX_INLINE void redux_set_fp_status(redux_u64 redux_register)
{
#if defined __x86_64__
    __builtin_ia32_ldmxcsr((unsigned)redux_register);
#elif defined __aarch64__
    __asm__ volatile("msr fpsr, %0" : : "r"(redux_register));
#else
    (void)redux_register;
#endif
}

/* Clears the flags for an invalid operation and a division by zero, unless they were set before. In a program
 * that is known to watch them, the library has seen to it that they are the plain loop's. */
REDUX_INLINE void redux_forget_faults(redux_u64 redux_before)
{
#ifdef __x86_64__
    const redux_u64 redux_faults = 5;
#else
    const redux_u64 redux_faults = 3;
#endif
    const redux_u64 redux_now = redux_fp_status();
    if (redux_now & ~redux_before & redux_faults && redux_mode_is_usual())
        redux_set_fp_status(redux_now & (redux_before | ~redux_faults));
}

/* The compiler would take a function and its alias for the same. */
REDUX_INLINE int redux_differ(void (*volatile redux_a)(void), void (*redux_b)(void))
{
    return redux_a != redux_b;
}
#endif

/* If the plain loop's running sum stays in range, no partial sum in tile order is more than 2^10 times the
 * largest number. So the same sum of terms that are scaled by this cannot overflow. */
#define REDUX_SHRINK (1.0f / 4096)

/* What a min or max notes about its terms, in a word of its own. */
enum {
    REDUX_NEEDS_RERUN = 1,
    REDUX_SAW_MINUS_ZERO = 2,
    REDUX_SAW_PLUS_ZERO = 4,
    REDUX_SAW_BOTH_ZEROS = 6,
    REDUX_SAW_RESTART = 8
};
/* The state of an `and` or an `or`. */
enum { REDUX_DECIDED = 1, REDUX_TESTED = 2 };

typedef void *redux_any_pointer;

/* An index that is known not to wrap. Unless told so, clang tests for that on every sweep. */
#ifdef __clang__
#define REDUX_INDEX(type, start, offset)                                                                     \
    __builtin_choose_expr(sizeof(type) == 8, (start) + (type)(offset), __extension__({                       \
                              const redux_i64 redux_wide = (redux_i64)(start) + (offset);                    \
                              __builtin_assume(redux_wide == (type)redux_wide);                              \
                              (type) redux_wide;                                                             \
                          }))
#else
#define REDUX_INDEX(type, start,                                                                             \
                    offset) /* as one expression, gcc would add in the unsigned type, which wraps */         \
    __extension__({                                                                                          \
        type redux_start = (start);                                                                          \
        redux_start + (type)(offset);                                                                        \
    })
#endif

/* A loop over rows that go side by side: as vectors, which it would not be if it were unrolled; likewise, if
 * they may share scratch memory; as so many scalars; and as each compiler does best with scalars in memory.
 */
#define REDUX_EACH_ROW(rows, how)                                                                            \
    REDUX_ROWS_##how for (redux_offset = 0; redux_offset < (rows); redux_offset++)
#ifdef __clang__
#define REDUX_ROWS_IN_VECTORS _Pragma("clang loop unroll(disable)")
#define REDUX_ROWS_IN_TURN REDUX_ROWS_IN_VECTORS
#define REDUX_ROWS_STORING REDUX_ROWS_UNROLLED
#else
#define REDUX_ROWS_IN_VECTORS _Pragma("GCC ivdep") REDUX_ROWS_IN_TURN
#define REDUX_ROWS_IN_TURN _Pragma("GCC unroll 1")
#define REDUX_ROWS_STORING REDUX_ROWS_IN_VECTORS
#endif
#define REDUX_ROWS_UNROLLED _Pragma("GCC unroll 16")

enum { REDUX_BYTES_AT_ONCE = 512 }; /* terms whose bytes a tile copies into shorts */

/* One row of a nest, or of a heavy loop. */
struct redux_row {
    redux_u64 redux_number, redux_length;
    redux_u64 redux_first; /* the column of its first term */
    redux_u64 redux_at[5]; /* the trips that each outer loop has made */
    int redux_unscaled;    /* see redux/product.h */
    unsigned redux_libm;   /* how terms take redux's libm: see redux/libm/list.h */
    unsigned *redux_notes; /* unless that is 0, what each lane's calls have reported */
};

#ifndef __NVPTX__
REDUX_INLINE void redux_put_long_double(union redux_word *redux_to, long double redux_x)
{
    __builtin_memcpy(redux_to, &redux_x, sizeof redux_x);
}

REDUX_INLINE long double redux_get_long_double(const union redux_word *redux_from)
{
    long double redux_x;
    __builtin_memcpy(&redux_x, redux_from, sizeof redux_x);
    return redux_x;
}
#endif

#include "spans.h" /* before the others, which use it */

#include "access.h"

#include "product.h" /* before bins.h, which uses it */

#include "bins.h"
#include "stops.h"

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma float_control(pop)
#pragma clang diagnostic pop
#elif REDUX_LOOSE_MATH
#pragma GCC pop_options
#endif

/* Compilers do not call the indentation after a macro misleading. */
#ifdef __clang__
#define REDUX_ELSE                                                                                           \
    _Pragma("clang diagnostic push")                                                                         \
        _Pragma("clang diagnostic ignored \"-Wdangling-else\"") else _Pragma("clang diagnostic pop")
#else
#define REDUX_ELSE else
#endif

/* A site's switch can have no default. gcc does not warn of that in a system header, which it takes the rest
 * of this file for. */
#ifdef __clang__
#define REDUX_SWITCH                                                                                         \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wswitch\"")                        \
        _Pragma("clang diagnostic ignored \"-Wswitch-default\"") switch _Pragma("clang diagnostic pop")
#else
#pragma GCC system_header
#define REDUX_SWITCH switch
#endif

#endif
