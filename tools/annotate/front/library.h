/* What is known about the C library's functions. */
#ifndef ANNOTATE_LIBRARY_H
#define ANNOTATE_LIBRARY_H

#include "common/util.h"

enum gpu_support {
    GPU_NONE,
    GPU_BUILTIN,  /* clang turns it into instructions */
    GPU_LIBDEVICE /* CUDA's libdevice has it, as __nv_NAME */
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

/* As memcpy and frexp do. */
bool stores_through_arguments(const char *name);

/* Whether a result of zero, from a first argument that is not, is an underflow. */
bool can_underflow(const char *name);

/* What a function of the system's can touch, or null if that is not known. There is a letter for each of its
 * first arguments: r and w point to bytes that are read and written, as many as the product of each n; s
 * points to a string that is read, as any further pointers then do; f is freed; u is not followed; and - is
 * anything else. It touches nothing but what its arguments point to. Instead, C means that it returns cleared
 * memory, and G that it is libredux's own, which knows of regions. */
const char *library_reach(const char *name);

const char *without_builtin(const char *name);

#endif
