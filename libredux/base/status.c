#include "config.h"

#include "status.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char last_error[1024];
static _Atomic(redux_handler) handler;
_Thread_local struct rdx_membership rdx_membership;

void rdx_set_error(const char *format, ...)
{
    char text[sizeof last_error]; /* an argument may be the previous message */
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    memcpy(last_error, text, strlen(text) + 1);
}

const char *redux_last_error(void)
{
    return last_error;
}

const char *redux_status_string(redux_status status)
{
    switch (status) {
    case REDUX_OK: return "success";
    case REDUX_ERROR_ARGUMENT: return "bad argument";
    case REDUX_ERROR_EMPTY: return "no terms to reduce";
    case REDUX_ERROR_UNSUPPORTED: return "unsupported combination";
    case REDUX_ERROR_DATA: return "invalid data";
    case REDUX_ERROR_NO_MEMORY: return "out of memory";
    case REDUX_ERROR_NO_GPU: return "no usable GPU";
    case REDUX_ERROR_DRIVER: return "CUDA driver error";
    case REDUX_ERROR_MPI: return "MPI error";
    }
    return "unknown status";
}

redux_handler redux_set_handler(redux_handler replacement)
{
    return atomic_exchange(&handler, replacement);
}

void (*_Atomic rdx_before_handler)(void);

void redux_require(redux_status status, const char *where)
{
    if (status == REDUX_OK)
        return;
    const struct rdx_membership ending = rdx_membership;
    rdx_membership = (struct rdx_membership){0};
    if (ending.on_failure)
        ending.on_failure((int)status, last_error);
    char cause[sizeof last_error];
    void (*const prepare)(void) = atomic_load(&rdx_before_handler);
    memcpy(cause, last_error, sizeof cause);
    if (prepare)
        prepare();
    memcpy(last_error, cause, sizeof cause);
    const redux_handler chosen = atomic_load(&handler);
    if (chosen)
        chosen(where, status, last_error);
    fprintf(stderr, "%s: redux: %s: %s\n", where, redux_status_string(status), last_error);
    abort();
}
