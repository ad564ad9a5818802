# REDUX_CLANG: finds clang and libclang, for redux-annotate.
AC_DEFUN([REDUX_CLANG], [
AM_CONDITIONAL([BUILD_ANNOTATE], [false])
])
