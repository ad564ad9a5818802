# REDUX_CLANG: finds clang and libclang 14 or newer, for redux-annotate, without llvm-config.
# Sets CLANG (empty if absent), LIBCLANG_CPPFLAGS, LIBCLANG_LIBS and the conditionals HAVE_CLANG and BUILD_ANNOTATE.
AC_DEFUN([REDUX_CLANG], [
REDUX_PROGRAM([CLANG], [clang],
  [clang clang-22 clang-21 clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14], [$PATH],
  [the clang that compiles loop bodies for the GPU])
AC_ARG_WITH([libclang], [AS_HELP_STRING([--with-libclang=FILE-or-DIR], [libclang, or the folder that holds it])])
AC_ARG_WITH([libclang-include], [AS_HELP_STRING([--with-libclang-include=DIR], [the folder that holds clang-c/])])

# The installation that clang belongs to comes first, then the others, newest first.
redux_llvm_roots=
AS_IF([test -n "$CLANG"], [redux_llvm_roots=`"$CLANG" -print-resource-dir | $SED 's,/lib[[^/]]*/clang/[[^/]]*$,,'`])
redux_llvm_roots="$redux_llvm_roots `ls -dr /usr/lib/llvm-[[1-9]][[0-9]] 2>/dev/null` /usr/local /usr"

redux_libclang=
AS_CASE([$with_libclang],
  [no], [],
  [''|yes], [
    for redux_root in $redux_llvm_roots; do
      REDUX_TRY_LIBCLANG_IN([$redux_root/lib])
      REDUX_TRY_LIBCLANG_IN([$redux_root/lib64])
    done],
  [AS_IF([test -d "$with_libclang"],
    [REDUX_TRY_LIBCLANG_IN([$with_libclang])
     REDUX_TRY_LIBCLANG_IN([$with_libclang/lib])],
    [REDUX_TRY_LIBCLANG([$with_libclang])])])
AC_MSG_CHECKING([for libclang 14 or newer])
AC_MSG_RESULT([${redux_libclang:-no}])
AS_IF([test -z "$redux_libclang" && test "${with_libclang:-no}${with_libclang_include:+, headers}" != no],
  [AC_MSG_ERROR([no libclang 14 or newer, with its clang-c headers, at the place given; see config.log])])

AC_SUBST([LIBCLANG_CPPFLAGS])
AC_SUBST([LIBCLANG_LIBS])
AM_CONDITIONAL([HAVE_CLANG], [test -n "$CLANG"])
AM_CONDITIONAL([BUILD_ANNOTATE], [test -n "$redux_libclang"])
REDUX_SUMMARY([redux-annotate],
  [${redux_libclang:+on: }${redux_libclang:-off: no libclang 14 or newer (--with-libclang)}])
REDUX_SUMMARY([loops on the GPU], [${CLANG:+on: }${CLANG:-off: no clang (--with-clang)}])
])

# REDUX_TRY_LIBCLANG_IN(DIR): tries the names that libclang goes by.
AC_DEFUN([REDUX_TRY_LIBCLANG_IN], [
for redux_candidate in "$1"/libclang.so "$1"/libclang.so.* "$1"/libclang-[[0-9]]*.so*; do
  REDUX_TRY_LIBCLANG([$redux_candidate])
done
])

# REDUX_TRY_LIBCLANG(FILE): sets redux_libclang, unless it is set, if a program links with FILE and some headers.
# Version 14 of the headers is the first with CXCursor_OMPGenericLoopDirective.
AC_DEFUN([REDUX_TRY_LIBCLANG], [
AS_IF([test -z "$redux_libclang" && test -f "$1"], [
  redux_libdir=`dirname "$1"`
  redux_libdir=`cd "$redux_libdir" && pwd`
  redux_file=$redux_libdir/`basename "$1"`
  redux_saved_CPPFLAGS=$CPPFLAGS redux_saved_LIBS=$LIBS
  for redux_base in "$redux_libdir/.." $redux_llvm_roots; do
    redux_include=${with_libclang_include:-$redux_base/include}
    test -z "$redux_libclang" && test -f "$redux_include/clang-c/Index.h" || continue
    LIBCLANG_CPPFLAGS="-idirafter $redux_include"
    LIBCLANG_LIBS="-Wl,$redux_file -Wl,-rpath,$redux_libdir"
    CPPFLAGS="$redux_saved_CPPFLAGS $LIBCLANG_CPPFLAGS" LIBS="$LIBCLANG_LIBS $redux_saved_LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <clang-c/Index.h>]],
      [[return !clang_createIndex(CXCursor_OMPGenericLoopDirective, 0);]])], [redux_libclang=$redux_file])
  done
  CPPFLAGS=$redux_saved_CPPFLAGS LIBS=$redux_saved_LIBS])
])
