/* redux: reductions at the speed of memory, with the same bits every time.
 *
 * Every function may be called from any thread. None keeps a pointer after it returns, except that an
 * asynchronous call uses its arrays until its stream reaches it. A function that fails returns a status,
 * leaves the details for redux_last_error(), and leaves its output untouched, unless the GPU failed while it
 * was being written. */
#ifndef REDUX_H
#define REDUX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define REDUX_API __attribute__((visibility("default")))
#else
#define REDUX_API
#endif

typedef enum redux_status {
    REDUX_OK,
    REDUX_ERROR_ARGUMENT,
    REDUX_ERROR_EMPTY,       /* the operator has no value for an input without terms */
    REDUX_ERROR_UNSUPPORTED, /* the operator, type and options do not go together */
    REDUX_ERROR_DATA,        /* offsets, keys or saved bytes are not valid */
    REDUX_ERROR_NO_MEMORY,
    REDUX_ERROR_NO_GPU, /* the call needs a GPU and none is usable */
    REDUX_ERROR_DRIVER, /* a CUDA driver call failed */
    REDUX_ERROR_MPI     /* an MPI call failed */
} redux_status;

typedef enum redux_type {
    REDUX_I8,
    REDUX_U8,
    REDUX_I16,
    REDUX_U16,
    REDUX_I32,
    REDUX_U32,
    REDUX_I64,
    REDUX_U64,
    REDUX_F32,
    REDUX_F64,
    REDUX_F16,
    REDUX_BF16,
    REDUX_C32, /* complex: two f32, the real part first */
    REDUX_C64  /* complex: two f64 */
} redux_type;

/* Beside each operator is its result. The results of f16 and bf16 elements are f32. */
typedef enum redux_op {
    REDUX_SUM,    /* integers widen to 64 bits, where they wrap */
    REDUX_PROD,   /* likewise */
    REDUX_MIN,    /* the element's type; NaN if any term is; -0 is below +0 */
    REDUX_MAX,    /* likewise */
    REDUX_ARGMIN, /* int64_t: the position of the first term that REDUX_MIN would give */
    REDUX_ARGMAX, /* likewise */
    REDUX_AND,    /* int32_t: 1 if no element is zero, else 0 */
    REDUX_OR,     /* int32_t: 1 if any element is not zero, else 0 */
    REDUX_BITAND, /* the element's type, which must be an integer */
    REDUX_BITOR,  /* likewise */
    REDUX_BITXOR, /* likewise */
    REDUX_NORM,   /* real, f64 for integers: the Euclidean norm, without overflow or underflow on the way */
    REDUX_MINMAX, /* two values: the least, then the greatest */
    REDUX_MEANVAR /* two values, f64 for integers: the mean, then the variance */
} redux_op;

/* Turns element x[i], with y[i] where it says so, into the term that is reduced. Integers are mapped in 64
 * bits, where absolute values and squares are unsigned. Those of complex numbers are real. */
typedef enum redux_map {
    REDUX_MAP_NONE,
    REDUX_MAP_ABS,      /* |x| */
    REDUX_MAP_SQUARE,   /* |x|^2 */
    REDUX_MAP_ABS_DIFF, /* |x - y| */
    REDUX_MAP_SQ_DIFF,  /* |x - y|^2 */
    REDUX_MAP_DOT,      /* x * y */
    REDUX_MAP_CONJ_DOT, /* conj(x) * y */
    REDUX_MAP_NONZERO,  /* uint64_t: 1 if x is not zero, else 0 */
    REDUX_MAP_ABS_PARTS /* |re x| + |im x|, the measure that BLAS uses */
} redux_map;

typedef enum redux_device {
    REDUX_DEVICE_AUTO, /* where the data is */
    REDUX_DEVICE_CPU,  /* the caller vouches that the host can read the data: no pointer is looked up */
    REDUX_DEVICE_GPU   /* host data is copied; having no GPU is an error */
} redux_device;

/* Bits of redux_options.flags. */
enum {
    REDUX_ASYNC = 1 << 0, /* queue the work on `stream` and return; all arrays must be in the GPU's reach */
    REDUX_SKIP_NAN = 1 << 1, /* leave out the terms that are NaN */
    REDUX_MEAN = 1 << 2,     /* divide a sum by its number of terms; integers give f64 */
    REDUX_SQRT = 1 << 3,     /* take the square root of a real sum, a mean or a variance; integers give f64 */
    REDUX_SAMPLE = 1 << 4,   /* divide a variance by n - 1 instead of n */
    REDUX_EXACT = 1 << 5,    /* round a float sum once, to nearest even */
    REDUX_WIDE = 1 << 6,     /* compute in f64, and give an f64 result, whatever the real element type */
    REDUX_READY = 1 << 7,    /* no queued work uses the arrays, so the CPU need not wait for `stream` */
    REDUX_EXCLUSIVE = 1 << 8 /* in a scan, leave each term out of its own result */
};

/* The stride that repeats one element, since a stride of 0 asks for the default. */
#define REDUX_BROADCAST PTRDIFF_MIN

/* Start from REDUX_OPTIONS_INIT: zero is every other member's default. */
typedef struct redux_options {
    size_t size; /* sizeof(redux_options), which lets later releases add members */
    unsigned flags;
    redux_device device;
    redux_map map;
    ptrdiff_t stride;   /* term i comes from x[i * stride], which may lie below x; default 1 */
    const void *y;      /* the second array of a map, with the type of x */
    ptrdiff_t y_stride; /* default 1 */
    void *stream;       /* a CUstream or cudaStream_t; default: the legacy stream */
    /* Where an asynchronous call stores REDUX_OK, or the status that only the data could reveal. */
    uint32_t *status;
    const void *empty; /* a host value of the result's type, given for an output that has no terms */
    /* These force the GPU kernel's shape, in place of the tuner's choice. */
    const char *variant;
    unsigned block, grid, unroll;
    unsigned threads; /* the most CPU threads to use; default: all */
} redux_options;

#ifdef __cplusplus
#define REDUX_OPTIONS_INIT redux_default_options()
static inline redux_options redux_default_options(void)
{
    redux_options options = redux_options();
    options.size = sizeof options;
    return options;
}
#else
#define REDUX_OPTIONS_INIT                                                                                   \
    {                                                                                                        \
        .size = sizeof(redux_options)                                                                        \
    }
#endif

/* Reduces n elements of x into *result. Each pointer may be to host, pinned, managed or device memory, at
 * any alignment. `options` may be NULL. Without terms, the result is options->empty or else the operator's
 * identity; an operator that has none gives REDUX_ERROR_EMPTY. */
REDUX_API redux_status redux_reduce(redux_op op, redux_type type, const void *x, size_t n, void *result,
                                    const redux_options *options);

/* The type of the result of a reduction; REDUX_MINMAX and REDUX_MEANVAR give two values of it. */
REDUX_API redux_status redux_result_type(redux_op op, redux_type type, const redux_options *options,
                                         redux_type *result);
/* Bytes in one element, or 0 for an unknown type. */
REDUX_API size_t redux_type_size(redux_type type);

REDUX_API const char *redux_status_string(redux_status status);
/* The cause of this thread's most recent failure. The text lasts until its next one. */
REDUX_API const char *redux_last_error(void);
REDUX_API const char *redux_version(void);

/* One-liners and annotated loops cannot return a status, so they call a handler with the place that failed.
 * The default prints the place and the cause, and aborts. A handler may exit or longjmp; if it returns, the
 * program aborts. NULL restores the default. Returns the previous handler. */
typedef void (*redux_handler)(const char *where, redux_status status, const char *cause);
REDUX_API redux_handler redux_set_handler(redux_handler handler);
/* Calls the handler unless status is REDUX_OK. */
REDUX_API void redux_require(redux_status status, const char *where);

#ifdef __cplusplus
}
#endif

#include "redux-axes.h"
#include "redux-exact.h"
#include "redux-generic.h"
#include "redux-keys.h"
#include "redux-partial.h"
#include "redux-scan.h"
#include "redux-segments.h"
#include "redux-variants.h"

#endif
