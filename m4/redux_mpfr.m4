# REDUX_MPFR: finds MPFR, the oracle that the tests hold exact sums to. Sets MPFR_LIBS and HAVE_MPFR.
AC_DEFUN([REDUX_MPFR], [
AC_ARG_WITH([mpfr], [AS_HELP_STRING([--without-mpfr], [do not test exact sums against MPFR])])
MPFR_LIBS=
AS_IF([test "$with_mpfr" != no],
  [AC_CHECK_HEADER([mpfr.h], [AC_CHECK_LIB([mpfr], [mpfr_get_flt], [MPFR_LIBS='-lmpfr -lgmp'], [], [-lgmp])])])
AS_IF([test -n "$MPFR_LIBS"], [AC_DEFINE([HAVE_MPFR], [1], [Define if the tests can use MPFR.])],
  [test "$with_mpfr" = yes], [AC_MSG_ERROR([--with-mpfr: MPFR was not found])])
AC_SUBST([MPFR_LIBS])
AS_IF([test -n "$MPFR_LIBS"],
  [REDUX_SUMMARY([oracle for exact sums], [on: MPFR])],
  [REDUX_SUMMARY([oracle for exact sums], [off: no MPFR])])
])
