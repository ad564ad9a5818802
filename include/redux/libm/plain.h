/* A value from inside a loop must equal the same call's from outside. So a rewritten file defines each
 * function that its loops call, under the C library's name. The definition serves every file of its program
 * or shared library, and no other.
 *
 * A compiler may also turn those calls into ones of sincos or exp10. C leaves these names to the program, and
 * a definition would hide one in its libraries. So they are linked as usual, and redirected at the start. */
#ifndef REDUX_LIBM_PLAIN_H
#define REDUX_LIBM_PLAIN_H

#define REDUX_PLAIN_RESULT_1(type) type
#define REDUX_PLAIN_RESULT_2(type) type
#define REDUX_PLAIN_RESULT_COMPLEX(type) type
#define REDUX_PLAIN_RESULT_PAIR(type) void

#define REDUX_PLAIN_HEAD(function, signature, type)                                                          \
    REDUX_PLAIN_RESULT_##signature(type) function(REDUX_PARAMETERS_##signature(type))
#define REDUX_PLAIN_BODY(name, signature, type)                                                              \
    __extension__ REDUX_LIBM_API REDUX_PLAIN_HEAD(redux_libm_plain_##name, signature, type);                 \
    __extension__ REDUX_PLAIN_HEAD(redux_plain_##name, signature, type)                                      \
    {                                                                                                        \
        REDUX_PLAIN_RETURN_##signature redux_libm_plain_##name(REDUX_ARGUMENTS_##signature);                 \
    }

#define REDUX_PLAIN_RETURN_1 return
#define REDUX_PLAIN_RETURN_2 return
#define REDUX_PLAIN_RETURN_COMPLEX return
#define REDUX_PLAIN_RETURN_PAIR

/* The signatures are those of list.h. */
#ifdef REDUX_PLAIN_LIBM
#define REDUX_SERVE(name, signature, type)
#define REDUX_REDIRECT(name, signature, type)
#else
#define REDUX_SERVE(name, signature, type)                                                                   \
    __extension__ REDUX_PLAIN_HEAD(redux_plain_##name, signature, type) __asm__(#name)                       \
        __attribute__((__weak__, __used__, __visibility__("hidden")));                                       \
    REDUX_PLAIN_BODY(name, signature, type)
#define REDUX_REDIRECT(name, signature, type)                                                                \
    __extension__ static REDUX_PLAIN_HEAD(redux_plain_##name, signature, type);                              \
    REDUX_PLAIN_BODY(name, signature, type)                                                                  \
    __attribute__((__constructor__(101))) static void redux_redirect_##name(void)                            \
    {                                                                                                        \
        redux_libm_redirect(#name, (void (*)(void))redux_plain_##name);                                      \
    }
#endif

#endif
