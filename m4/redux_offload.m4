# REDUX_OFFLOAD: finds how to build OpenMP target regions for an NVIDIA GPU, which one benchmark peer needs.
# Sets OFFLOAD_CC and OFFLOAD_CFLAGS; the flags are empty if there is no way.
AC_DEFUN([REDUX_OFFLOAD], [
AC_ARG_VAR([OFFLOAD_CC], [the compiler for the OpenMP target offload peer; by default CC])
AC_ARG_VAR([OFFLOAD_CFLAGS], [its flags, including -fopenmp])
: "${OFFLOAD_CC:=$CC}"
AC_MSG_CHECKING([for OpenMP target offload])
AC_LANG_CONFTEST([AC_LANG_PROGRAM([], [[
int one = 1;
#pragma omp target map(one)
one--;
return one;]])])
# gcc's usual target is older than a current ptxas knows.
for redux_flags in \
  "-foffload=nvptx-none -foffload-options=nvptx-none='-misa=sm_80 -Wa,--no-verify -lm -latomic'" --offload-arch=native; do
  AS_IF([test -z "$OFFLOAD_CFLAGS" &&
    eval "$OFFLOAD_CC -fopenmp $redux_flags conftest.c -o conftest" >&AS_MESSAGE_LOG_FD 2>&1],
    [OFFLOAD_CFLAGS="-fopenmp $redux_flags"])
done
rm -f conftest conftest.c
AC_MSG_RESULT([${OFFLOAD_CFLAGS:-no}])
redux_state=${OFFLOAD_CFLAGS:+on: $OFFLOAD_CC}
REDUX_SUMMARY([OpenMP offload peer], [${redux_state:-off: no offloading compiler (OFFLOAD_CC)}])
])
