#!/usr/bin/env bash
# Loops share an OpenMP runtime's threads, and follow its settings also where there is none.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"
unset REDUX_THREADS "${!OMP_@}"
export REDUX_DEVICE=cpu REDUX_LOG=1 REDUX_CC=$CC

# uses THREADS PROCESS_THREADS PROGRAM MODE VARIABLE...: each loop has the first number, and the process the second
uses() {
  [[ $(env "${@:5}" timeout 120 "$work/$3" "$4" 2>"$work/log") == "$2" ]] && grep -q "threads=$1\b" "$work/log" &&
    ! grep -v "threads=$1\b" "$work/log"
}
succeeds() { env "${@:3}" timeout 120 "$work/$1" "$2"; }

check "built without a runtime" redux-cc --openmp -O2 -w "$top_srcdir/tests/faithful/threads.c" -o "$work/alone"
check "OMP_NUM_THREADS counts without one" uses 3 3 alone '' OMP_NUM_THREADS=3,2
check "so does num_threads" uses 2 2 alone two OMP_NUM_THREADS=3
check "REDUX_THREADS comes first" uses 4 4 alone '' OMP_NUM_THREADS=3 REDUX_THREADS=4

# A costly loop, and then a cheap one over its array, at first and a hundred runs later. That has two tiles, and is
# too short to be timed, so the clock has no say.
follows_costly_loop() {
  printf '%s\n' 'double x[1 << 11];' 'int main(void) { double s = 0;' '#pragma redux' \
    'for (int i = 0; i < 1 << 11; i++) for (int k = 0; k < 999; k++) x[i] = x[i] / 2 + k;' \
    'for (int run = 0; run < 100; run++)' '#pragma redux' 'for (int i = 0; i < 1 << 11; i++) s += x[i];' \
    'return s < 1; }' >"$work/follow.c"
  redux-cc -O2 "$work/follow.c" -o "$work/follow" && REDUX_THREADS=8 "$work/follow" 2>"$work/log" &&
    sed -n 2p "$work/log" | grep 'threads=2' && tail -n 1 "$work/log" | grep -E 'threads=1\b'
}
check "a cheap loop keeps the threads that hold its array, for a while" follows_costly_loop

if ! $CC -fopenmp -xc - -o "$work/probe" <<<'int main(void) { return 0; }' 2>/dev/null; then
  skip "with a runtime" "the compiler has none"
  done_testing
  exit
fi
check "built with a runtime" redux-cc --openmp -fopenmp -O2 -w "$top_srcdir/tests/faithful/threads.c" -o "$work/shared"
check "the process has one set of threads" uses 3 3 shared '' OMP_NUM_THREADS=3
check "num_threads sets the team" uses 2 2 shared two OMP_NUM_THREADS=3
check "binding leaves as many threads" uses 3 3 shared '' OMP_NUM_THREADS=3 OMP_PROC_BIND=true
cpus=$(env -u REDUX_LOG redux info | sed -n 's/^cpu: \([0-9]*\) thread.*/\1/p')
check "also when their number is the default" uses "$cpus" "$cpus" shared '' OMP_PROC_BIND=true
check "a loop inside a parallel region keeps to its thread" uses 1 3 shared inside OMP_NUM_THREADS=3
check "a forked child can start a team of its own" succeeds shared fork OMP_NUM_THREADS=3
done_testing
