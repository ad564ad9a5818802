/* A bit of redux_options.flags that only the shims of preload/ set. On the CPU, redux_reduce then follows the
 * caller's rounding mode and flush-to-zero setting, as the replaced routines do, except in an exact sum. It
 * also makes no later pass (model/range.h) there, so an overflow shows. Traps must be off. Saved shims keep
 * setting this bit, so it never changes. */
#ifndef RDX_CALLERS_MODE_H
#define RDX_CALLERS_MODE_H

enum { RDX_IN_CALLERS_MODE = 1 << 29 };

/* Such a call may store this in *options.status, which spares the drop-in asking where the data is. */
enum { RDX_READ_ON_HOST = 1 << 29 };

#endif
