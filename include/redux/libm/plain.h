/* A value from inside a loop must equal the same call's from outside. So a rewritten file defines each
 * function that its loops call, under the C library's name. The definition serves every file of its program
 * or shared library, and no other. */
#ifndef REDUX_LIBM_PLAIN_H
#define REDUX_LIBM_PLAIN_H

#define REDUX_PLAIN_HEAD(name, result, parameters)                                                           \
    __extension__ REDUX_LIBM_API result redux_libm_plain_##name parameters;                                  \
    __extension__ result redux_plain_##name parameters __asm__(#name)                                        \
        __attribute__((__weak__, __used__, __visibility__("hidden")));                                       \
    __extension__ result redux_plain_##name parameters

/* For a function that returns a value, and for one that does not. The signatures are those of list.h. */
#ifdef REDUX_PLAIN_LIBM
#define REDUX_SERVE(name, signature, type)
#define REDUX_SERVE_VOID(name, signature, type)
#else
#define REDUX_SERVE(name, signature, type)                                                                   \
    REDUX_PLAIN_HEAD(name, type, (REDUX_PARAMETERS_##signature(type)))                                       \
    {                                                                                                        \
        return redux_libm_plain_##name(REDUX_ARGUMENTS_##signature);                                         \
    }
#define REDUX_SERVE_VOID(name, signature, type)                                                              \
    REDUX_PLAIN_HEAD(name, void, (REDUX_PARAMETERS_##signature(type)))                                       \
    {                                                                                                        \
        redux_libm_plain_##name(REDUX_ARGUMENTS_##signature);                                                \
    }
#endif

#endif
