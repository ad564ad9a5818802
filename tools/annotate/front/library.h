/* What is known about the C library's functions. */
#ifndef ANNOTATE_LIBRARY_H
#define ANNOTATE_LIBRARY_H

#include "common/util.h"

enum gpu_support {
    GPU_NONE,
    GPU_BUILTIN,   /* clang turns it into instructions */
    GPU_OWN,       /* redux/libm.h has it, for the CPU too */
    GPU_LIBDEVICE, /* CUDA's libdevice has it, as __nv_NAME */
    GPU_DIFFERS    /* the same, but its last places are not the C library's */
};

/* Which versions of a name ISO C keeps for its library. */
enum reservation { RESERVES_NONE, RESERVES_NAME, RESERVES_ALL };

/* Functions of numbers alone, apart from errno and the results that they store through pointers. */
struct library_function {
    const char *names; /* the `double` versions; each also has one ending in f and one in l */
    enum reservation reserves;
    enum gpu_support gpu;
    unsigned cost;
    bool can_fail; /* and then sets errno */
};

/* Takes any of the three versions, with or without __builtin_. Returns null for other names. */
const struct library_function *find_library_function(const char *name);
/* Whether C keeps a name for one of these, so that a program's own declaration of it cannot mean another
 * function. */
bool is_reserved_name(const char *name);

/* Whether redux/libm.h has a function, which is named without __builtin_. */
bool has_own_version(const char *name);

/* As memcpy and frexp do. */
bool stores_through_arguments(const char *name);

/* Whether a result of zero, from a first argument that is not, is an underflow. */
bool can_underflow(const char *name);

/* What a function of the system's can touch, or null if that is not known. It touches nothing but what its
 * arguments point to, and there is a letter for each of the first:
 *
 * - r, w: bytes that are read or written, as many as the product of each n.
 * - o: objects of the pointer's type that are written, likewise.
 * - s: a string that is read, as any further pointers then are.
 * - R, W: a message of MPI's, whose count is the next c and whose datatype is the t after that.
 * - q, Q: MPI's requests, which the call begins or ends.
 * - f is freed, u is not followed, and - is anything else.
 *
 * Instead, C means that it returns cleared memory, and G that it is libredux's own, which knows of regions.
 */
const char *library_reach(const char *name);

/* Whether it is one of OpenMP's or OpenACC's that libredux has its own version of. */
bool is_device_routine(const char *name);

const char *without_builtin(const char *name);
/* A name without its last letter, if that is f or l. */
const char *stem_of(const char *name);

#endif
