/* For a compiler that has no openacc.h: the routines that redux-cc --openacc stands in for. */
#ifndef REDUX_OPENACC_H
#define REDUX_OPENACC_H

#include <stddef.h>

typedef enum {
    acc_device_none,
    acc_device_default,
    acc_device_host,
    acc_device_not_host = 4,
    acc_device_nvidia
} acc_device_t;
enum { acc_async_noval = -1, acc_async_sync = -2 };

#define REDUX_ROUTINE(result, name, parameters, body) result name parameters;
#define REDUX_QUERY REDUX_ROUTINE
#include "../routines.def"
#undef REDUX_ROUTINE
#undef REDUX_QUERY

#endif
