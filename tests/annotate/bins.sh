#!/usr/bin/env bash
# Array sections and exact sums: right values, fixed bits, stray indices, REDUX_CHECK and --explain.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"
here=$top_srcdir/tests/annotate
ulimit -c 0

# builds COMPILER FILE OPTION...: leaves a program with the file's name
builds() { REDUX_CC=$1 redux-cc "${@:3}" "${strict[@]}" "$here/$2.c" -o "$work/$(basename "$2")" -lm; }

quietly() { "$@" 2>"$work/messages" && ! grep . "$work/messages" || ! cat "$work/messages"; }

is_exact() { builds "$1" exact "${@:2}" && REDUX_THREADS=1 "$work/exact" && REDUX_THREADS=3 "$work/exact"; }

is_summed() { builds "$1" summed "${@:2}" && REDUX_THREADS=1 "$work/summed" && REDUX_THREADS=5 "$work/summed" large; }

is_dense() {
  builds "$1" dense "${@:2}" && REDUX_THREADS=1 "$work/dense" && REDUX_THREADS=3 "$work/dense" &&
    REDUX_ISA=generic "$work/dense" && REDUX_CHECK=1 quietly "$work/dense"
}

same_bits() {
  local setting
  builds "$1" sections "${@:2}" || return
  [[ -e $work/bits ]] || "$work/sections" bits >"$work/bits" || return
  for setting in REDUX_THREADS=1 REDUX_THREADS=5 REDUX_ISA=generic REDUX_LOG=1; do
    env "$setting" "$work/sections" bits 2>/dev/null | diff "$work/bits" - || return
  done
}

# stops LOOP ARRAY
stops() {
  local n
  for n in 5 100 3000 600000; do
    ! "$work/sections" "$1" "$n" 2>"$work/messages" || return
    grep -E "sections.c:[0-9]+: redux: .*an index of $2 is outside its section" "$work/messages" || ! cat "$work/messages" || return
  done
}

explains() { redux-annotate --explain "$here/$1.c" | grep -F "$2"; }

on_device() {
  check "an index above a section stops the program, $1" stops above h
  check "so does one below, $1" stops below h
  check "so does one that follows the loop's, $1" stops affine x
  check "so does one in a gap between rows, $1" stops gap grid
  check "so does one in an exact section, $1" stops exact h
  REDUX_CHECK=1 check "REDUX_CHECK allows for rounding in sections, $1" quietly "$work/sections" bits
  REDUX_CHECK=1 check "REDUX_CHECK passes every operator, $1" quietly "$work/section_operators"
  REDUX_CHECK=1 check "REDUX_CHECK passes exact sums, $1" quietly "$work/exact"
}

export REDUX_DEVICE=cpu
for compiler in "$CC" ${CLANG:+"$CLANG"}; do
  check "exact sums under $compiler" is_exact "$compiler" -O2 -march=native
  check "sections have the bits of sums by key under $compiler" is_summed "$compiler" -O2 -march=native
  check "dense sections have their order under $compiler" is_dense "$compiler" -O2 -march=native
  check "the same bits in sections under $compiler" same_bits "$compiler" -O2 -march=native
done
check "exact sums without optimisation" is_exact "$CC" -O0
check "the same bits in sections without optimisation" same_bits "$CC" -O0
check "every operator builds" builds "$CC" programs/section_operators -O1
on_device "on the CPU"
check "--explain names a section" explains sections "max of each element of section grid (double)"
check "--explain names an exact sum" explains exact "exact sum of s (float)"
if [[ ${PTXAS:-} && ${CLANG:-} ]]; then
  check "exact sums assemble" assembles "$here/exact.c"
else
  skip "exact sums assemble" "no ptxas or clang"
fi
if [[ $gpu && ${CLANG:-} ]]; then
  export REDUX_DEVICE=gpu
  check "exact sums on the GPU" "$work/exact"
  check "dense sections have their order on the GPU" "$work/dense"
  check "sections have the bits of sums by key on the GPU" "$work/summed"
  check "and the CPU's bits beside other accumulators" diff "$work/bits" <("$work/sections" bits)
  on_device "on the GPU"
else
  skip "sections and exact sums on the GPU" "no GPU"
fi
done_testing
