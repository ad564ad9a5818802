#!/usr/bin/env bash
# The same bits under any compiler, options, instruction set, thread count and device; and device pointers.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"

# builds COMPILER NAME OPTION...
builds() {
  redux-annotate "$top_srcdir/tests/annotate/$2.c" -o "$work/out.c" || return
  # shellcheck disable=SC2086 # the compiler may come with arguments
  $1 "${@:3}" "${strict[@]}" "$work/out.c" -o "$work/fast" "${redux_flags[@]}" -ldl
}

keeps_order() {
  builds "$@" && REDUX_DEVICE=cpu "$work/fast" && REDUX_DEVICE=cpu REDUX_THREADS=3 REDUX_LOG=1 "$work/fast" 2>/dev/null &&
    REDUX_DEVICE=cpu REDUX_ISA=avx2 "$work/fast" && REDUX_DEVICE=cpu REDUX_ISA=generic "$work/fast"
}

# The unoptimised build fuses nothing.
never_fuses() {
  builds "$1" fusion -O0 && REDUX_DEVICE=cpu "$work/fast" >"$work/want" && builds "$1" fusion -O3 -march=native &&
    REDUX_DEVICE=cpu "$work/fast" | diff "$work/want" - && REDUX_DEVICE=cpu REDUX_ISA=avx2 "$work/fast" | diff "$work/want" -
}

on_gpu() { builds "$CC" "$1" -O2 && REDUX_DEVICE=$2 "$work/fast"; }

with_any_rows_in_warp() {
  on_gpu variants cpu >"$work/want" &&
    REDUX_DEVICE=gpu REDUX_TUNE=force REDUX_LOG=1 "$work/fast" 2>"$work/log" | diff "$work/want" - &&
    (($(grep -o 'c:[0-9]* .*variant=rows[0-9]*' "$work/log" | sort -u | wc -l) == 12))
}

for compiler in "$CC" ${CLANG:+"$CLANG"}; do
  check "the fixed order under $compiler -O0" keeps_order "$compiler" bits -O0
  check "the fixed order under $compiler -O2" keeps_order "$compiler" bits -O2
  check "the fixed order under $compiler -O3 -march=native" keeps_order "$compiler" bits -O3 -march=native
  check "float products under $compiler -O2" keeps_order "$compiler" products -O2
  check "alternating and complex products under $compiler -O3 -march=native" never_fuses "$compiler"
done
if [[ $gpu && ${CLANG:-} ]]; then
  check "the fixed order on the GPU" on_gpu bits gpu
  check "float products on the GPU" on_gpu products gpu
  check "any number of rows in a warp" with_any_rows_in_warp
  check "device pointers" on_gpu device auto
else
  skip "the fixed order on the GPU" "no GPU"
  skip "float products on the GPU" "no GPU"
  skip "any number of rows in a warp" "no GPU"
  skip "device pointers" "no GPU"
fi
done_testing
