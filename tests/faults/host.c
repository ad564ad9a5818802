/* The host's calls that can fail take their turn with the driver's. The linker's --wrap sends the library
 * here. */
#include "config.h"

#include "standin.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define WRAP(type, name, parameters, arguments, fails, failure)                                              \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters;                                                                           \
    type __wrap_##name parameters                                                                            \
    {                                                                                                        \
        return (fails) && standin_fails(#name) ? failure : __real_##name arguments;                          \
    }

// clang-format off
WRAP(void *, malloc, (size_t size), (size), true, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), true, NULL)
WRAP(void *, realloc, (void *memory, size_t size), (memory, size), size < 64, NULL) /* later growth is more of the same */
WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), true, NULL)
WRAP(int, posix_memalign, (void **memory, size_t alignment, size_t size), (memory, alignment, size), true, ENOMEM)
WRAP(FILE *, open_memstream, (char **text, size_t *size), (text, size), true, NULL)
WRAP(int, pthread_create, (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument), true, EAGAIN)
WRAP(void *, dlsym, (void *library, const char *name), (library, name), strcmp(name, "cuCtxGetId") == 0, NULL) /* an old driver */
// clang-format on
