/* The list of C library functions that a loop may call. docs/directives.md repeats it. */
#include "config.h"

#include "library.h"

#include <string.h>

static const struct library_function functions[] = {
    {"fabs fmin fmax fma copysign floor ceil trunc rint nearbyint creal cimag conj nan", RESERVES_ALL,
     GPU_BUILTIN, 1},
    {"sqrt", RESERVES_ALL, GPU_BUILTIN, 12},
    {"abs labs llabs isnan isinf isfinite isnormal signbit fpclassify isgreater isgreaterequal isless "
     "islessequal islessgreater isunordered",
     RESERVES_NAME, GPU_BUILTIN, 1},
    /* What the macros of <math.h> expand to, and the compilers' own. */
    {"isinf_sign inf huge_val complex expect constant_p unreachable prefetch assume_aligned popcount "
     "popcountll parity parityll clz clzll ctz ctzll ffs ffsll bswap16 bswap32 bswap64",
     RESERVES_NONE, GPU_BUILTIN, 1},
    {"round lround llround lrint llrint fdim ldexp scalbn ilogb logb nextafter modf frexp", RESERVES_ALL,
     GPU_LIBDEVICE, 4},
    {"exp exp2 expm1 log log2 log10 log1p pow cbrt hypot sin cos tan asin acos atan atan2 sinh cosh tanh "
     "asinh acosh atanh erf erfc tgamma lgamma fmod remainder cabs carg",
     RESERVES_ALL, GPU_LIBDEVICE, 25},
    {"exp10 sincos j0 j1 jn y0 y1 yn", RESERVES_NONE, GPU_LIBDEVICE, 25},
    {"cexp clog cpow csqrt csin ccos ctan casin cacos catan csinh ccosh ctanh cproj", RESERVES_ALL, GPU_NONE,
     50},
    {"isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit "
     "tolower toupper",
     RESERVES_NAME, GPU_NONE, 2},
};

const char *without_builtin(const char *name)
{
    return starts_with(name, "__builtin_") ? name + strlen("__builtin_") : name;
}

static const char *stem_of(const char *name)
{
    size_t length = strlen(name);
    return length && strchr("fl", name[length - 1]) ? substring(name, length - 1) : name;
}

const struct library_function *find_library_function(const char *name)
{
    name = without_builtin(name);
    const char *stem = stem_of(name);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (among(name, functions[i].names) || among(stem, functions[i].names))
            return &functions[i];
    return NULL;
}

bool stores_through_arguments(const char *name)
{
    static const char names[] = "memcpy memmove memset modf frexp sincos";
    return among(without_builtin(name), names) || among(stem_of(without_builtin(name)), names);
}

bool is_reserved_name(const char *name)
{
    const struct library_function *function = find_library_function(name);
    return function && (function->reserves == RESERVES_ALL ||
                        (function->reserves == RESERVES_NAME && among(name, function->names)));
}
