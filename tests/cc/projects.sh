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

with_cmake_and_lto() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(example C)' 'set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)' \
    'include_directories(include)' 'add_library(total STATIC src/total.c)' 'add_executable(main main.c)' \
    'target_link_libraries(main total)' >CMakeLists.txt
  export REDUX_CC=gcc CFLAGS='' LDFLAGS=''
  CC=redux-cc cmake -S . -B build
  cmake --build build
  runs build/main 999000
}

as_cmake_package() {
  make -C "$top_builddir" DESTDIR="$PWD/root" install-exec install-{,pkg}includeHEADERS install-dist_cmakeDATA
  printf '#include <redux.h>\nint main(void) { int x[] = {1, 2}; return redux_sum(x, 2) != 3; }\n' >call.c
  printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(example C)' 'find_package(redux REQUIRED)' \
    'add_executable(call call.c)' 'target_link_libraries(call PRIVATE redux::redux)' >CMakeLists.txt
  cmake -S . -B build -Dredux_DIR="$(find "$PWD/root" -type d -path '*/cmake/redux')"
  cmake --build build
  build/call
  ldd build/call | grep -F "$PWD/root"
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
for test in with_cmake with_cmake_and_lto as_cmake_package; do
  if command -v cmake >/dev/null; then check "${test//_/ }" in_project "$test"; else skip "${test//_/ }" "no cmake"; fi
done
check "an installed redux-cc" in_project when_installed
done_testing
