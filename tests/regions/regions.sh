#!/usr/bin/env bash
# Whatever the host does in a data region, the program prints what the plain build prints.
#
#   make check-regions FIRST=500 COUNT=200      so many random programs, from that seed
#   tests/regions/generate 517                  prints one of them
#
# A fixed program's first lines may give `cflags:`, `simulated MiB:`, and the most `copies:` to and from the GPU that it may make.
# With every loop on the GPU, a line `forbid: WORDS` on its standard error rules out copies whose log has those words, until the next.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"
here=$top_srcdir/tests/regions objects=$work
export REDUX_TUNE=off REDUX_CC=$CC

# builds FILE COMPILER OPTION...
builds() {
  $CC -w "${@:3}" -I"$here" "$1" "$here"/{kernels,plain}.c -o "$work/plain" -lm && "$work/plain" >"$work/want" 2>"$work/log" &&
    REDUX_CC=$2 redux-annotate "$1" -o "$work/out.c" -- "${@:3}" -I"$here" 2>"$work/messages" &&
    ! grep 'no effect' "$work/messages" && grep -q redux_region_open "$work/out.c" &&
    $2 "${@:3}" -I"$here" "$work/out.c" "$objects"/{kernels,plain}.o -o "$work/fast" "${redux_flags[@]}"
}

matches() { env "$@" REDUX_LOG=1 "$work/fast" 2>"$work/log" | diff "$work/want" -; }

stays_resident() {
  local copies
  matches REDUX_DEVICE=auto && grep -q on=gpu "$work/log" && copies=$(grep -c ' copied ' "$work/log") &&
    { [[ $1 == any ]] || ((copies <= $1)) || ! grep ' copied ' "$work/log"; }
}

copies_nothing_forbidden() {
  matches REDUX_DEVICE=gpu &&
    awk '/^forbid: / { words = substr($0, 9) } words && / copied / && index($0, words) { print; failed = 1 } END { exit failed }' "$work/log"
}

on_gpu() { if [[ $gpu ]]; then check "$@"; else skip "$1" "no GPU"; fi; }

test_fixed() {
  local name compiler options
  name=$(basename "$1" .c)
  read -ra options <<<"$(header "$1" cflags)"
  [[ $(header "$1" 'simulated MiB') ]] && SIMULATE_MIB=$(header "$1" 'simulated MiB') && export SIMULATE_MIB
  for compiler in "$CC" ${CLANG:+"$CLANG"}; do
    lacks_openmp "$1" "$compiler" && continue
    check "$name builds with ${compiler##*/}, without a warning" builds "$1" "$compiler" -O2 "${strict[@]}" "${options[@]}"
    check "$name on the CPU, by ${compiler##*/}" matches REDUX_DEVICE=cpu
    [[ $(header "$1" copies) ]] || continue
    on_gpu "$name on the GPU, by ${compiler##*/}" stays_resident "$(header "$1" copies)"
  done
  on_gpu "$name with every loop on the GPU" copies_nothing_forbidden
}

random_matches() {
  local compilers=("$CC -O2" "${CLANG:-$CC} -O1" "$CC -O0 -fPIC") build
  read -ra build <<<"${compilers[$1 % 3]}"
  "$top_builddir/tests/regions/generate" "$1" >"$work/random.c" && builds "$work/random.c" "${build[*]}" -w &&
    matches REDUX_DEVICE=auto && matches REDUX_DEVICE=gpu && grep -q ' copied ' "$work/log"
}

# The same program, with no region of its own unless the seed is odd.
whole_matches() {
  (($1 % 2)) || sed -i '/#pragma redux data/d' "$work/random.c"
  redux-cc --whole-program -O1 -w -I"$here" "$work/random.c" "$here"/{kernels,plain}.c -o "$work/fast" -lm &&
    matches REDUX_DEVICE=auto && matches REDUX_DEVICE=gpu && grep -q ' copied ' "$work/log"
}

test_random() {
  on_gpu "random program $1" random_matches "$1"
  on_gpu "random program $1, as a whole program" whole_matches "$1"
}

others_build() { redux-cc -O2 -c "$here/kernels.c" -o "$objects/kernels.o" && $CC -c "$here/plain.c" -o "$objects/plain.o"; }

check "the other files build" others_build
(($#)) || in_parallel test_fixed "$here"/programs/*.c
mapfile -t seeds < <(seq "${1:-1}" $((${1:-1} + ${2:-4} - 1)))
in_parallel test_random "${seeds[@]}"
done_testing
