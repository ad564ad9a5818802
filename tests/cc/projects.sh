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

# The header is not on the include path.
with_precompiled_header() {
  mkdir pch
  echo '#include <stdio.h>' >pch/common.h
  if [[ $1 == meson ]]; then
    printf '%s\n' "project('example', 'c')" \
      "executable('main', 'main.c', 'src/total.c', c_pch: 'pch/common.h', include_directories: 'include')" >meson.build
    CC=redux-cc meson setup build --unity="$2"
  else
    echo 'target_precompile_headers(total PRIVATE pch/common.h)' >>CMakeLists.txt
    CC=redux-cc cmake -S . -B build -G Ninja -DCMAKE_UNITY_BUILD="$2"
  fi
  ninja -C build
  runs build/main 999000
}

# As Meson does it.
with_lone_gch() {
  export REDUX_CC=gcc
  mkdir pch out
  echo 'typedef long count;' >pch/common.h
  sed -i 's/long s/count s/' src/total.c
  redux-cc -xc-header -c pch/common.h -o out/common.h.gch
  redux-cc -Iout -Iinclude -fpch-preprocess -include common.h main.c src/total.c -o main
  runs ./main 999000
}

ccache_behind() {
  export CCACHE_DIR=$PWD/cache REDUX_CC='ccache gcc'
  redux-cc -Iinclude -g -c src/total.c -o first.o
  mv first.o kept.o
  ccache --zero-stats
  redux-cc -Iinclude -g -c src/total.c -o first.o
  ccache --print-stats | grep -x 'cache_miss.0'
  ccache --print-stats | grep '_cache_hit.1$'
  cmp first.o kept.o
  echo '#define WEIGHT 3' >src/weight.h
  redux-cc -Iinclude -g -c src/total.c -o first.o
  redux-cc -Iinclude main.c first.o
  runs ./a.out 1498500
}

# ccache_in_front SETTING: of ccache's
ccache_in_front() {
  export CCACHE_DIR=$PWD/cache REDUX_CC=gcc "${1?}"
  sed -i 's/redux sum(s)/omp parallel for reduction(+ : s)/' src/total.c
  touch -d '1 minute ago' src/* include/*
  local build=(ccache redux-cc -Iinclude -MD -c src/total.c)
  "${build[@]}"
  fails grep -q redux_loop_run total.o
  REDUX_FLAGS=--openmp "${build[@]}"
  redux-cc -Iinclude main.c total.o
  runs ./a.out 999000
  REDUX_CC='gcc -Dtotal=renamed' "${build[@]}"
  grep -q renamed total.o
  "${build[@]}"
  fails grep -q 'redux_loop_run\|renamed' total.o
  [[ $1 == *DEPEND* ]] || ccache --print-stats | grep '_cache_hit.1$'
}

as_cmake_package() {
  make -C "$top_builddir" DESTDIR="$PWD/root" install-exec install-{,pkg,libm}includeHEADERS install-dist_cmakeDATA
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
  make -C "$top_builddir" DESTDIR="$PWD/root" install-exec install-{,pkg,libm}includeHEADERS
  local program
  program=$(find "$PWD/root" -name redux-cc)
  "$program" -Iinclude main.c src/total.c -o main
  runs ./main 999000
  ldd main | grep -F "$PWD/root"
  "${program%-cc}" run -- sh -c 'grep -F libredux-preload /proc/$$/maps' | grep -F "$PWD/root"
  "${program%-cc}" run --replace 'sum=double total(const double *x, int n)' -- true
}

check "a plain Makefile" in_project with_make
check_with 'autoreconf libtoolize' "Autoconf, Automake and libtool" with_autotools
for test in with_cmake with_cmake_and_lto as_cmake_package; do
  check_with cmake "${test//_/ }" "$test"
done
check_with 'cmake ninja' "CMake, with a precompiled header in a unity build" with_precompiled_header cmake on
check_with 'meson ninja' "Meson, likewise" with_precompiled_header meson on
check_with gcc "a precompiled header that is not on the include path" with_lone_gch
check_with 'ccache gcc' "ccache behind redux-cc hits" ccache_behind
check_with 'ccache gcc' "ccache in front tells the settings apart" ccache_in_front CCACHE_DIRECT=1
check_with 'ccache gcc' "also in its depend mode" ccache_in_front CCACHE_DEPEND=1
check "an installed redux-cc" in_project when_installed
done_testing
