#!/usr/bin/env bash
# The product on each card that the simulator can pose as; and faults planted in it, which its tests must catch.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
tests=$top_builddir/tests
simulate=$tests/simulate
export REDUX_CACHE=$work/cache SIMULATE_GPU=h100
unset CUDA_VISIBLE_DEVICES
ulimit -c 0

# passes COMMAND...: a TAP program that runs some tests, and fails or skips none
passes() { "$@" >"$work/tap" && grep -q '^ok' "$work/tap" && ! grep -E -A3 '^not ok|^Bail|# SKIP no' "$work/tap"; }

# agrees PROGRAM SETTING...: its loops all run on the GPU, and it prints what it does on the CPU
agrees() {
  "$simulate" "${@:2}" REDUX_DEVICE=gpu REDUX_LOG=1 "$work/$1" >"$work/got" 2>"$work/log" &&
    grep -q on=gpu "$work/log" && ! grep on=cpu "$work/log" && diff "$work/$1.want" "$work/got"
}

builds() {
  REDUX_CC=$CC redux-cc -O1 "$top_srcdir/tests/sanitizer/$1.c" -o "$work/$1" -lm && REDUX_DEVICE=cpu "$work/$1" >"$work/$1.want"
}

loop_check() { if [[ ${CLANG:-} ]] && command -v redux-annotate >/dev/null; then check "$@"; else skip "$1" "no clang"; fi; }

poses() { "$simulate" redux info | grep "^gpu $1: Simulated $2, compute capability $3,"; }

on_card() {
  export SIMULATE_GPU=${1,,}
  check "$1 is found, with compute capability $2" poses 0 "$1" "$2"
  check "the instructions on $1" passes "$simulate" "$tests/simulator/tests/instructions"
  check "every family of kernels on $1" passes "$simulate" "$tests/sanitizer/kernels"
  check "every operator on bf16 on $1" passes "$simulate" "$tests/library/differential" bf16 --brief
  check "streams, graphs and contexts on $1" passes "$simulate" "SIMULATE_GPU=${1,,},${1,,}" "$tests/library/device" --brief
  loop_check "annotated loops on $1" agrees loops
  loop_check "sections and exact sums on $1" agrees sections
}

loop_check "the annotated programs build" eval 'builds loops && builds sections'
on_card V100 7.0
on_card T4 7.5
on_card A100 8.0
on_card H100 9.0
SIMULATE_GPU=t4,a100 check "two cards are found" poses 1 A100 8.0
SIMULATE_GPU=t4,a100 CUDA_VISIBLE_DEVICES=1 check "CUDA_VISIBLE_DEVICES chooses among them" poses 0 A100 8.0

# is_caught PATTERN SETTING FAMILY: the test of kernels, which has passed above, now fails and prints that
is_caught() { ! "$simulate" "$2" "$tests/sanitizer/kernels" "$3" >"$work/out" 2>&1 && grep -E "$1" "$work/out"; }

# is_caught_in_loops SETTING: they run, but the answers are wrong
is_caught_in_loops() { agrees loops "$1" | grep '^> '; }

check "a wrong shuffle distance is caught" is_caught '^not ok' 'SIMULATE_EDIT=, 16, 31, 0xffffffff=>, 15, 31, 0xffffffff' array
check "a dropped barrier is caught" is_caught '^not ok' 'SIMULATE_EDIT=bar.sync 0;=>' array
check "so is one in the classic kernels" is_caught '^not ok' 'SIMULATE_EDIT=bar.sync 0;=>' variants
check "a read past the end is caught" is_caught 'reads past the end of 280004 bytes' 'SIMULATE_EDIT=setp.gt.s32 %present=>setp.ge.s32 %present' array
loop_check "a wrong shuffle distance is caught in loops" is_caught_in_loops 'SIMULATE_EDIT=, 16, 31, 0xffffffff=>, 15, 31, 0xffffffff'
loop_check "a missing copy back is caught" is_caught_in_loops SIMULATE_DROP=cuMemcpyDtoHAsync_v2
loop_check "a missing wait is caught" eval '! agrees loops SIMULATE_DROP=cuStreamSynchronize'

# The other tests always have a driver, be it the real one or the simulator.
needs_no_driver() {
  local example
  unset LD_LIBRARY_PATH
  for example in ${EXAMPLES:?}; do "$top_builddir/$example" || return; done
  ! REDUX_DEVICE=gpu "$tests/library/client" 2>"$work/log" && grep 'no NVIDIA driver' "$work/log"
}
if env -u LD_LIBRARY_PATH redux info | grep -q 'no NVIDIA driver'; then
  check "with no driver at all the examples run, and a call that needs the GPU says why not" needs_no_driver
else
  skip "with no driver at all" "one is installed"
fi

assembles() { "$tests/simulator/tests/instructions" --print >"$work/rows.ptx" && "$PTXAS" -O0 -arch=sm_90 "$work/rows.ptx" -o "$work/rows.cubin"; }
if [[ ${PTXAS:-} ]] && "$PTXAS" --help | grep sm_90 >/dev/null; then
  check "the tested instructions are all valid PTX" assembles
else
  skip "the tested instructions are all valid PTX" "no ptxas for sm_90"
fi
done_testing
