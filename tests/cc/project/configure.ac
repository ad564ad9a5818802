AC_INIT([total], [1])
AC_CONFIG_AUX_DIR([.])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
LT_INIT([disable-static])
AC_CHECK_SIZEOF([long])
AC_CHECK_HEADERS([math.h no-such-header.h])
AC_SEARCH_LIBS([cos], [m])
AC_CHECK_FUNCS([strdup no_such_function])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
