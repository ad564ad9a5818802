/* The list of C library functions that a loop may call. docs/directives.md repeats it. */
#include "config.h"

#include "library.h"

#include <string.h>

static const struct library_function functions[] = {
    {"fabs fmin fmax fma copysign floor ceil trunc rint nearbyint creal cimag conj nan", RESERVES_ALL,
     GPU_BUILTIN, 1, false},
    {"sqrt", RESERVES_ALL, GPU_BUILTIN, 12, true},
    {"abs labs llabs isnan isinf isfinite isnormal signbit fpclassify isgreater isgreaterequal isless "
     "islessequal islessgreater isunordered",
     RESERVES_NAME, GPU_BUILTIN, 1, false},
    /* What the macros of <math.h> expand to, and the compilers' own. */
    {"isinf_sign inf huge_val complex expect constant_p unreachable prefetch assume_aligned popcount "
     "popcountll parity parityll clz clzll ctz ctzll ffs ffsll bswap16 bswap32 bswap64",
     RESERVES_NONE, GPU_BUILTIN, 1, false},
    {"round lround llround lrint llrint ilogb logb modf frexp", RESERVES_ALL, GPU_LIBDEVICE, 4, false},
    {"fdim ldexp scalbn nextafter", RESERVES_ALL, GPU_LIBDEVICE, 4, true},
    {"fmod remainder", RESERVES_ALL, GPU_LIBDEVICE, 25, true},
    {"cbrt atan tanh erf", RESERVES_ALL, GPU_OWN, 25, false},
    {"exp exp2 expm1 log log2 log10 log1p pow hypot sin cos tan atan2 cabs carg", RESERVES_ALL, GPU_OWN, 25,
     true},
    {"exp10 sincos", RESERVES_NONE, GPU_OWN, 25, true},
    {"asinh", RESERVES_ALL, GPU_DIFFERS, 25, false},
    {"asin acos sinh cosh acosh atanh erfc tgamma lgamma", RESERVES_ALL, GPU_DIFFERS, 25, true},
    {"j0 j1 jn y0 y1 yn", RESERVES_NONE, GPU_DIFFERS, 25, true},
    {"cexp clog cpow csqrt csin ccos ctan casin cacos catan csinh ccosh ctanh cproj", RESERVES_ALL, GPU_NONE,
     50, true},
    {"rand_r", RESERVES_NONE, GPU_NONE, 12, false},
    {"isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit "
     "tolower toupper",
     RESERVES_NAME, GPU_NONE, 2, false},
};

const char *without_builtin(const char *name)
{
    return starts_with(name, "__builtin_") ? name + strlen("__builtin_") : name;
}

const char *stem_of(const char *name)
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

bool has_own_version(const char *name)
{
    const struct library_function *function = find_library_function(name);
    return function && function->gpu == GPU_OWN && name[strlen(name) - 1] != 'l';
}

bool stores_through_arguments(const char *name)
{
    static const char names[] = "memcpy memmove memset modf frexp sincos rand_r";
    return among(without_builtin(name), names) || among(stem_of(without_builtin(name)), names);
}

bool can_underflow(const char *name)
{
    static const char names[] = "erfc tgamma ldexp scalbn";
    return among(name, names) || among(stem_of(name), names);
}

bool is_reserved_name(const char *name)
{
    const struct library_function *function = find_library_function(name);
    return function && (function->reserves == RESERVES_ALL ||
                        (function->reserves == RESERVES_NAME && among(name, function->names)));
}

#define REDUX_ROUTINE(result, name, parameters, body)
#define REDUX_QUERY(result, name, parameters, body) #name " "
static const char device_queries[] =
#include "redux/routines.def"
    "";
#undef REDUX_ROUTINE
#undef REDUX_QUERY

bool is_device_routine(const char *name)
{
#define REDUX_ROUTINE(result, routine, parameters, body) || equal(name, #routine)
#define REDUX_QUERY(result, routine, parameters, body)
    return among(name, device_queries)
#include "redux/routines.def"
        ;
}

const char *library_reach(const char *name)
{
    static const struct {
        const char *names, *reach;
    } known[] = {
        {"memcpy memmove", "wrn"},
        {"memset", "w-n"},
        {"memcmp", "rrn"},
        {"fread", "wnn"},
        {"fwrite", "rnn"},
        {"printf fprintf __printf_chk __fprintf_chk puts fputs perror strlen strcmp atoi atol atof fopen "
         "getenv",
         "s"},
        {"sprintf snprintf", "-s"},
        {"time rand_r timespec_get", "o"},
        {"clock_gettime getrusage frexp frexpf modf modff", "-o"},
        {"gettimeofday", "o-"},
        {"MPI_Barrier", "u"},
        {"MPI_Comm_rank MPI_Comm_size", "uo"},
        {"MPI_Send MPI_Ssend", "Rct--u"},
        {"MPI_Recv", "Wct--uo"},
        {"MPI_Bcast", "Wct-u"},
        {"MPI_Sendrecv", "Rct--Wct--uo"},
        {"MPI_Allreduce", "RWctuu"},
        {"MPI_Reduce", "RWctu-u"},
        {"MPI_Isend MPI_Issend", "Rct--uq"},
        {"MPI_Irecv", "Wct--uq"},
        {"MPI_Wait", "Qo"},
        {"MPI_Waitall", "nQo"},
        {device_queries, "u"},
        {"free", "f"},
        {"calloc", "C"},
        {"redux_require", "-u"},
        {"va_start va_end va_copy prefetch assume_aligned object_size dynamic_object_size constant_p", "uu"},
        {"malloc aligned_alloc rand srand random srandom drand48 lrand48 srand48 clock difftime putchar putc "
         "fputc "
         "fflush fclose fseek ftell rewind feof ferror scanf fscanf sscanf fgets strcpy strtod strtol "
         "omp_get_wtime omp_get_thread_num omp_get_num_threads omp_get_max_threads MPI_Wtime "
         "redux_last_error "
         "redux_result_type redux_type_size",
         "-"},
        {"redux_reduce redux_reduce_axes redux_reduce_keys redux_histogram redux_reduce_by_offsets "
         "redux_reduce_by_length redux_reduce_by_parents",
         "G"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (among(without_builtin(name), known[i].names))
            return known[i].reach;
    return find_library_function(name) || (without_builtin(name) != name &&
                                           !among(without_builtin(name), "longjmp exit _exit fork realloc"))
               ? "-"
               : NULL;
}
