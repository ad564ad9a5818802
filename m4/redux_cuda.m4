# REDUX_CUDA_TOOLS: finds the optional parts of the CUDA toolkit. The library needs none of them.
# Sets PTXAS (tests), LIBDEVICE (rarer libm calls in GPU loop bodies) and NVCC (benchmark peers); each is empty if absent.
AC_DEFUN([REDUX_CUDA_TOOLS], [
redux_cuda_path="$PATH$PATH_SEPARATOR${CUDA_HOME:-/usr/local/cuda}/bin"
REDUX_PROGRAM([PTXAS], [ptxas], [ptxas], [$redux_cuda_path], [the PTX assembler that the tests use])
REDUX_PROGRAM([NVCC], [nvcc], [nvcc], [$redux_cuda_path], [the CUDA compiler for the benchmark peers])

AC_ARG_WITH([libdevice], [AS_HELP_STRING([--with-libdevice=FILE], [CUDA's libdevice.10.bc])])
AC_MSG_CHECKING([for libdevice])
LIBDEVICE=
AS_CASE([$with_libdevice],
  [no], [],
  [''|yes], [
    for redux_root in "`dirname "${PTXAS:-/}"`/.." "${CUDA_HOME:-/usr/local/cuda}" /usr/lib/cuda; do
      AS_IF([test -f "$redux_root/nvvm/libdevice/libdevice.10.bc"],
        [LIBDEVICE=`cd "$redux_root" && pwd`/nvvm/libdevice/libdevice.10.bc; break])
    done],
  [LIBDEVICE=$with_libdevice])
AC_MSG_RESULT([${LIBDEVICE:-no}])
AS_IF([test "${with_libdevice:-no}" != no && test ! -f "$LIBDEVICE"],
  [AC_MSG_ERROR([--with-libdevice=$with_libdevice: no such file])])
AC_SUBST([LIBDEVICE])
AC_ARG_VAR([NVCCFLAGS], [flags for the benchmark peers, such as -arch=sm_90 or -I for a later CCCL])
AM_CONDITIONAL([HAVE_NVCC], [test -n "$NVCC"])

REDUX_SUMMARY([GPU back end], [on: needs only the NVIDIA driver, at run time])
REDUX_SUMMARY([rarer libm on GPUs], [${LIBDEVICE:+on: }${LIBDEVICE:-off: no libdevice (--with-libdevice)}])
REDUX_SUMMARY([kernel assembly tests], [${PTXAS:+on: }${PTXAS:-off: no ptxas (--with-ptxas)}])
REDUX_SUMMARY([GPU benchmark peers], [${NVCC:+on: }${NVCC:-off: no nvcc (--with-nvcc)}])
])

# REDUX_PROGRAM(VARIABLE, OPTION, NAMES, PATH, WHAT): a program that --with-OPTION=FILE locates, that
# --without-OPTION turns off, and that is otherwise looked for.
AC_DEFUN([REDUX_PROGRAM], [
AC_ARG_WITH([$2], [AS_HELP_STRING([--with-$2=FILE], [$5])])
AS_CASE([$with_$2],
  [no], [$1=],
  [''|yes], [AC_PATH_PROGS([$1], [$3], [], [$4])],
  [$1=`command -v "$with_$2"`])
AS_IF([test "${with_$2:-no}" != no && test ! -x "$$1"], [AC_MSG_ERROR([--with-$2=$with_$2: no such program])])
AC_SUBST([$1])
])
