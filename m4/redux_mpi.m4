# REDUX_MPI: finds MPI, for libredux-mpi. Asks the compiler wrapper for its flags, so that the usual compiler
# builds everything. Sets MPI_CPPFLAGS, MPI_LIBS, MPICC and MPIRUN, and the conditional HAVE_MPI.
AC_DEFUN([REDUX_MPI], [
REDUX_PROGRAM([MPICC], [mpicc], [mpicc], [$PATH], [the MPI compiler wrapper, for libredux-mpi])
REDUX_PROGRAM([MPIRUN], [mpirun], [mpirun mpiexec], [`dirname "${MPICC:-/}"`$PATH_SEPARATOR$PATH],
  [the MPI launcher that the tests use])
MPI_CPPFLAGS=
MPI_LIBS=
redux_have_mpi=no
AS_IF([test -n "$MPICC"], [
  for redux_word in `"$MPICC" -show 2>/dev/null`; do
    AS_CASE([$redux_word],
      [-I/usr/include], [],
      [-I*], [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem${redux_word@%:@-I}"],
      [-D*], [MPI_CPPFLAGS="$MPI_CPPFLAGS $redux_word"],
      [-L*|-l*|-Wl,*|-pthread], [MPI_LIBS="$MPI_LIBS $redux_word"])
  done
  AC_MSG_CHECKING([whether an MPI 3 program links])
  redux_saved_CPPFLAGS=$CPPFLAGS
  redux_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS"
  LIBS="$MPI_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]],
    [[MPI_Comm machine;
      return MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);]])],
    [redux_have_mpi=yes])
  CPPFLAGS=$redux_saved_CPPFLAGS
  LIBS=$redux_saved_LIBS
  AC_MSG_RESULT([$redux_have_mpi])])
AS_IF([test "$redux_have_mpi" = yes],
  [REDUX_SUMMARY([libredux-mpi], [on: $MPICC])],
  [test "${with_mpicc:-no}" != no],
  [AC_MSG_ERROR([--with-mpicc=$with_mpicc: an MPI 3 program does not link])],
  [MPIRUN=
   REDUX_SUMMARY([libredux-mpi], [off: no MPI (--with-mpicc)])])
AC_SUBST([MPI_CPPFLAGS])
AC_SUBST([MPI_LIBS])
AM_CONDITIONAL([HAVE_MPI], [test "$redux_have_mpi" = yes])
AC_CONFIG_FILES([libredux/mpi/redux-mpi.pc])
])
