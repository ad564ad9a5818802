#!/usr/bin/env bash
# BLAS libraries with the same names and other conventions are served, or left alone, but never misread.
# shellcheck source=tests/preload/common.bash
. "$top_srcdir/tests/preload/common.bash"

# build NAME FLAG...: libNAME.so, and NAME.so that calls it
build() {
  compile -shared -fPIC "${@:2}" "$programs/dialect.c" -o "lib$1.so" -lm &&
    compile -shared -fPIC "${@:2}" "$programs/dialect_caller.c" -o "$1.so" -L. "-l$1" "-Wl,-rpath,$work"
}

run() { redux run --report -- ./plugins "$@" 2>report; }
served() { run "$@" && reached sasum_ cblas_dnrm2 cdotu_ zdotu_ && ! grep original report; }
dialect() { build "$@" && ./plugins local "./$1.so" && served global "./$1.so" && served local "./$1.so"; }
forwarded() { build unknown -DUNKNOWN -DILP64 && run local ./unknown.so && prints 4 calls sasum_ original; }

check "the host program builds" compile "$programs/plugins.c" -o plugins -ldl
check "the usual conventions" dialect usual
check "64-bit integers under the plain names" dialect ilp64 -DILP64
check "complex results through a hidden pointer" dialect pointer -DRESULT_POINTER
check "both of those" dialect both -DILP64 -DRESULT_POINTER
check "f2c's results" dialect f2c -DRESULT_POINTER -DDOUBLE_RESULT
check "all of them in one process" served local ./usual.so ./ilp64.so ./pointer.so ./both.so ./f2c.so
check "a library that cannot be identified keeps its calls" forwarded
done_testing
