#!/usr/bin/env bash
# Whole projects build unchanged with redux-cc as their compiler, and rebuild when a header changes.
# shellcheck disable=SC2317 # the functions are called through in_project
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/cc/common.sh
. "$top_srcdir/tests/cc/common.sh"

# builds_twice PROGRAM COMMAND...
builds_twice() {
  "${@:2}"
  runs "$1" 999000
  sleep 1 # for coarse time stamps
  echo '#define WEIGHT 3' >src/weight.h
  "${@:2}"
  runs "$1" 1498500
}

with_make() {
  builds_twice ./main make -f plain.mk CC=redux-cc
  make -q -f plain.mk CC=redux-cc
}

with_autotools() {
  autoreconf -i
  mkdir build
  (cd build && ../configure CC=redux-cc)
  grep '^DEFS.*SIZEOF_LONG=[48].*HAVE_MATH_H.*HAVE_STRDUP' build/Makefile
  fails grep NO_SUCH build/Makefile
  grep 'depmode=gcc3' build/Makefile
  builds_twice build/main make -C build
}

with_cmake() {
  CC=redux-cc cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
  builds_twice build/main cmake --build build
}

# The copy stands for an installation that is not where it was configured to be.
when_installed() {
  make -C "$top_builddir" DESTDIR="$PWD/root" install-exec install-{,pkg}includeHEADERS
  local program
  program=$(find "$PWD/root" -name redux-cc)
  "$program" -Iinclude main.c src/total.c -o main
  runs ./main 999000
  ldd main | grep -F "$PWD/root"
}

check "a plain Makefile" in_project with_make
if command -v autoreconf >/dev/null && command -v libtoolize >/dev/null; then
  check "Autoconf, Automake and libtool" in_project with_autotools
else
  skip "Autoconf, Automake and libtool" "they are not installed"
fi
if command -v cmake >/dev/null; then check "CMake" in_project with_cmake; else skip "CMake" "no cmake"; fi
check "an installed redux-cc" in_project when_installed
done_testing
