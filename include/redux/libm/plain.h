/* A value from inside a loop must equal the same call's from outside. So a rewritten file defines each
 * function that its loops call, under the C library's name. The definition serves every file of its program
 * or shared library, and no other. */
#ifndef REDUX_LIBM_PLAIN_H
#define REDUX_LIBM_PLAIN_H

/* A function's result, the word that returns it, its parameters and its arguments. */
#define REDUX_SIGNATURE_1(type) type, return, (type redux_x), (redux_x)
#define REDUX_SIGNATURE_2(type) type, return, (type redux_x, type redux_y), (redux_x, redux_y)
#define REDUX_SIGNATURE_COMPLEX(type) type, return, (type _Complex redux_x), (redux_x)
#define REDUX_SIGNATURE_PAIR(type)                                                                           \
    void, (void)0;                                                                                           \
    , (type redux_x, type * redux_sine, type * redux_cosine), (redux_x, redux_sine, redux_cosine)

#define REDUX_DEFINE_PLAIN(name, type, returns, parameters, arguments)                                       \
    __extension__ REDUX_LIBM_API type redux_libm_plain_##name parameters;                                    \
    __extension__ type redux_plain_##name parameters __asm__(#name)                                          \
        __attribute__((__weak__, __used__, __visibility__("hidden")));                                       \
    __extension__ type redux_plain_##name parameters                                                         \
    {                                                                                                        \
        returns redux_libm_plain_##name arguments;                                                           \
    }
#define REDUX_EXPAND_PLAIN(name, signature) REDUX_DEFINE_PLAIN(name, signature)

#ifdef REDUX_PLAIN_LIBM
#define REDUX_SERVE(name, signature, type)
#else
#define REDUX_SERVE(name, signature, type) REDUX_EXPAND_PLAIN(name, REDUX_SIGNATURE_##signature(type))
#endif

#endif
