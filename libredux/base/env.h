/* The environment variables, read once. A bad value gets one message and is then ignored. */
#ifndef RDX_ENV_H
#define RDX_ENV_H

#include "redux.h"

#include <stdbool.h>

enum rdx_isa { RDX_ISA_GENERIC, RDX_ISA_AVX2, RDX_ISA_AVX512, RDX_ISA_NEON, RDX_ISAS };
enum rdx_tune { RDX_TUNE_ON, RDX_TUNE_OFF, RDX_TUNE_FORCE };
enum { RDX_MAX_THREADS = 256 };

extern const char *const rdx_isa_names[RDX_ISAS];

struct rdx_env {
    redux_device device;
    unsigned threads, openmp_threads; /* 0 unless set */
    size_t openmp_stack;
    enum rdx_isa isa; /* the highest allowed; RDX_ISAS if there is no limit */
    enum rdx_tune tune;
    const char *cache;   /* NULL if there is nowhere to keep one */
    const char *variant; /* NULL unless forced, as block and unroll are 0 */
    unsigned block, unroll;
    bool exact, check, log, profile;
};

const struct rdx_env *rdx_env(void);

#endif
