# Finds the compiler and the optional parts. The longer probes are in m4/.
AC_PREREQ([2.69])
AC_INIT([redux], [0.2.0])
AC_CONFIG_SRCDIR([include/redux.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_SED
AC_USE_SYSTEM_EXTENSIONS
AC_CANONICAL_HOST
AM_PROG_AR
LT_INIT([disable-static])

AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([redux needs POSIX threads])])
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([redux needs dlopen])])

REDUX_WARNINGS
REDUX_SIMD
REDUX_NATIVE
AC_OPENMP
REDUX_CUDA_TOOLS
REDUX_OFFLOAD
REDUX_CLANG
REDUX_MPFR
REDUX_MPI

AC_CONFIG_FILES([Makefile redux.pc])
AC_CONFIG_FILES([tests/simulate:tests/simulator/simulate.in], [chmod +x tests/simulate])
AC_OUTPUT
REDUX_PRINT_SUMMARY
