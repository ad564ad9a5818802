#!/usr/bin/env bash
# REDUX_CHECK=1 reports what is wrong, and nothing else.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
if ! command -v redux-annotate >/dev/null; then
  echo "1..0 # SKIP redux-annotate is not built"
  exit 0
fi
export REDUX_CC=$CC REDUX_CHECK=1
here=$top_srcdir/tests/check
ulimit -c 0

is_quiet() { "$@" 2>"$work/messages" && ! grep . "$work/messages" || ! cat "$work/messages"; }

# says STATUS PATTERN COMMAND...
says() {
  "${@:3}" 2>"$work/messages"
  local status=$?
  cat "$work/messages"
  ((status == $1)) && grep -qE "\.c:[0-9]+: redux: .*$2" "$work/messages"
}

judge_cases() {
  local name aborted=134
  for name in cancelling_terms cancelling_updates saturating_float overflowing_product stores_once \
    scattered_stores_once calls_once updated_region; do
    check "$name passes, $1" is_quiet "$work/cases" "$name"
  done
  check "stores to shared memory happen once, $1" says 0 "cannot check" "$work/cases" shared_stores_once
  check "a stale read is caught, $1" says $aborted "is stale.* x, at byte 61,.*old values" "$work/cases" stale_read
  check "a stale reset is caught, $1" says $aborted "is stale.* y,.*old values" "$work/cases" stale_reset
  check "a lost write is caught, $1" says $aborted "is stale.* y,.*overwrite" "$work/cases" lost_write
  check "a wrong store is caught, $1" says $aborted "v, at byte [0-9]+, does not hold" "$work/disagree" "${REDUX_DEVICE}_stores"
}

check "the cases build" redux-cc -O2 "$here/cases.c" "$here/counted.c" -o "$work/cases" -lm
check "the disagreements build" redux-cc -O3 "$here/disagree.c" "$here/late.c" -o "$work/disagree"
export REDUX_THREADS=4
REDUX_DEVICE=cpu judge_cases "on the CPU"
for name in depth longest count; do
  REDUX_DEVICE=cpu check "a wrong $name is caught" says 134 "$name is [0-9]+, but the loop as written gives [0-9]+" "$work/disagree" "$name"
done
for name in section exact; do
  check "a wrong $name sum is caught" says 134 "number 0 of [a-z]+ is [0-9.]+, but the loop as written" "$work/disagree" "$name"
done
if have_gpu; then REDUX_DEVICE=gpu judge_cases "on the GPU"; else skip "the same on the GPU" "no GPU"; fi
done_testing
