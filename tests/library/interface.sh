#!/usr/bin/env bash
# What the shared library exports and needs, and which languages can include its headers.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

library=$top_builddir/.libs/libredux.so
headers=$top_srcdir/include
read -ra cc <<<"$CC"

in_mpi='^redux_(comm|mpi)_'
declared() {
  {
    cat "$headers"/redux*.h "$headers"/redux/*.h | grep -v '^#' | tr '\n' ' ' | grep -oE 'REDUX(_LOOP)?_API [^;(]*' | grep -oE '\w+$'
    sed -nE 's/^REDUX_(QUERY|ROUTINE)\([^,]*, (\w+).*/redux_\2/p' "$headers/redux/routines.def"
    "${cc[@]}" -E -xc "$headers/redux/libm/list.h" | grep -oE 'redux_libm_\w+'
    printf '%s\n' '#define X(name, ...) redux_libm_plain_##name redux_libm_plain_##name##f' 'REDUX_LIBM_FUNCTIONS(X) REDUX_LIBM_DERIVED(X)' |
      "${cc[@]}" -E -include "$headers/redux/libm/list.h" -xc - | grep -oE 'redux_libm_plain_\w+'
  } | sed 's/$/@@REDUX/' | sort
}
exported() { nm -D --defined-only --with-symbol-versions "$1" | awk '$2 != "A" && $3 !~ /^__odr_asan/ { print $3 }' | sed 's/@@REDUX_.*/@@REDUX/' | sort; }
needs_only_libc() {
  readelf -d "$library" | grep NEEDED >"$work/needed" &&
    ! grep -vE '\[(lib(c|m|pthread|dl|[a-z]*san)|ld-linux[-a-z0-9]*)\.so' "$work/needed"
}
# Linked into a program, the library would be taken for one that tests the exception flags.
tests_no_flags() { ! nm -D --undefined-only "$library" | grep -E 'fetestexcept|fegetexceptflag'; }
compiles() { "$@" -Wall -Wextra -pedantic -Werror -fsyntax-only -I"$headers"; }

check "the exports are what the headers declare, all versioned" diff <(declared | grep -vE "$in_mpi") <(exported "$library")
check "it does not itself test the exception flags" tests_no_flags
if [[ -e ${library%.so}-mpi.so ]]; then
  check "so are those of libredux-mpi" diff <(declared | grep -E "$in_mpi") <(exported "${library%.so}-mpi.so")
else
  skip "so are those of libredux-mpi" "no MPI"
fi
check "the library needs only libc, libm and pthreads" needs_only_libc
check "redux.h is clean C11" compiles "${cc[@]}" -std=c11 "$top_srcdir/tests/library/client.c"
check "redux.h is clean C99" compiles "${cc[@]}" -std=c99 -xc "$headers/redux.h"
check "redux/loop.h is clean C89" compiles "${cc[@]}" -std=c89 -xc "$headers/redux/loop.h"
if command -v c++ >/dev/null; then
  check "redux.h is clean C++11" compiles c++ -std=c++11 -xc++ "$top_srcdir/tests/library/client.c"
else
  skip "redux.h is clean C++11" "no C++ compiler"
fi
done_testing
