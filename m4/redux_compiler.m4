# REDUX_WARNINGS: sets WARN_CFLAGS. Under --enable-werror they are the project's type check.
AC_DEFUN([REDUX_WARNINGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARN_CFLAGS='-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes'
AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])
])

# REDUX_SIMD: finds which instruction sets the CPU kernels can be compiled for.
AC_DEFUN([REDUX_SIMD], [
AC_ARG_ENABLE([avx], [AS_HELP_STRING([--disable-avx], [build only the portable CPU kernels, which is quicker])])
AS_IF([test "$enable_avx" = no], [redux_cv_x86_simd=no])
AVX2_CFLAGS='-mavx2 -mfma -mbmi2'
AVX512_CFLAGS="$AVX2_CFLAGS -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512"
AC_CACHE_CHECK([for AVX2 and AVX-512 code generation], [redux_cv_x86_simd], [
  redux_saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS $AVX512_CFLAGS"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#if !defined __x86_64__ || !defined __AVX512VL__
#error no AVX-512
#endif
]])], [redux_cv_x86_simd=yes], [redux_cv_x86_simd=no])
  CFLAGS=$redux_saved_CFLAGS])
AS_IF([test "$redux_cv_x86_simd" = yes],
  [AC_DEFINE([HAVE_X86_SIMD], [1], [Define if the AVX2 and AVX-512 kernels are built.])
   REDUX_SUMMARY([CPU back end], [on: portable C, AVX2, AVX-512])],
  [REDUX_SUMMARY([CPU back end], [on: portable C])])
AM_CONDITIONAL([HAVE_X86_SIMD], [test "$redux_cv_x86_simd" = yes])
AC_SUBST([AVX2_CFLAGS])
AC_SUBST([AVX512_CFLAGS])
])

# REDUX_NATIVE: sets NATIVE_CFLAGS, for code that runs only where it is built: the tests' simulated GPU.
AC_DEFUN([REDUX_NATIVE], [
AC_CACHE_CHECK([for flags that use all of this processor], [redux_cv_native_cflags], [
  redux_saved_CFLAGS=$CFLAGS
  for redux_cv_native_cflags in '-march=native -mprefer-vector-width=512' ''; do
    CFLAGS="$redux_saved_CFLAGS $redux_cv_native_cflags"
    AC_RUN_IFELSE([AC_LANG_PROGRAM()], [break], [], [:])
  done
  CFLAGS=$redux_saved_CFLAGS])
AC_SUBST([NATIVE_CFLAGS], [$redux_cv_native_cflags])
])
