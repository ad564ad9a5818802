#!/usr/bin/env bash
# Random loops: rewritten, they print what the plain program prints; with a dependence planted, they are refused.
#
#   make check                                 a few
#   make check-generator FIRST=5000 LOOPS=800  as many as asked for, from that seed
#   tests/generator/generate accept 5017 1     prints one of them; it includes frame.h
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
if ! command -v redux-annotate >/dev/null; then
  echo "1..0 # SKIP redux-annotate is not built"
  exit 0
fi
first=${1:-1} loops=${2:-24} batch=8
generate=$top_builddir/tests/generator/generate
flags=(-w -I"$top_srcdir/tests/generator")
library=(-I"$top_srcdir/include" -L"$top_builddir/.libs" "-Wl,-rpath,$top_builddir/.libs" -lredux -lm)
# Batches take these in turn.
builds=("$CC -O2" "${CLANG:-$CC} -O3 -march=native" "$CC -O3 -march=native" "${CLANG:-$CC} -O2" "$CC -O0")
export REDUX_TUNE=off

# matches SETTING...: the differing lines name their seeds
matches() { [[ -x $work/fast ]] || return; env "$@" "$work/fast" | diff "$work/want" - || { echo "under $*"; return 1; }; }

# accepts SEED COMPILER
accepts() {
  rm -f "$work/fast"
  "$generate" accept "$1" $batch >"$work/loops.c" || return
  # shellcheck disable=SC2086 # a compiler holds arguments
  $CC "${flags[@]}" "$work/loops.c" -o "$work/plain" -lm && "$work/plain" >"$work/want" && [[ -s $work/want ]] &&
    redux-annotate "$work/loops.c" -o "$work/out.c" -- "${flags[@]}" &&
    (($(grep -c '^#define REDUX_WHERE' "$work/out.c") == batch)) &&
    $2 "${flags[@]}" "$work/out.c" -o "$work/fast" "${library[@]}" &&
    matches REDUX_DEVICE=cpu && matches REDUX_DEVICE=cpu REDUX_ISA=generic && matches REDUX_DEVICE=cpu REDUX_CHECK=1
}

# refuses SEED: each loop has an error on one of its own lines
refuses() {
  "$generate" refuse "$1" $batch >"$work/planted.c" || return
  # shellcheck disable=SC2086
  $CC "${flags[@]}" -fsyntax-only "$work/planted.c" || return
  redux-annotate "$work/planted.c" -o "$work/refused.c" -- "${flags[@]}" 2>"$work/errors"
  local status=$? k
  for ((k = 1; k <= batch; k++)); do
    grep -qE "planted.c:${k}[0-9]{3}:[0-9]+: error: " "$work/errors" || { echo "seed $(($1 + k - 1)) is not refused"; status=0; }
  done
  ((status == 1))
}

gpu=$(if have_gpu; then echo yes; fi)
for ((seed = first; seed < first + loops; seed += batch)); do
  name="loops $seed to $((seed + batch - 1))" build=${builds[seed / batch % ${#builds[@]}]}
  check "$name, built by $build" accepts $seed "$build"
  if [[ $gpu ]]; then check "$name on the GPU" matches REDUX_DEVICE=gpu; else skip "$name on the GPU" "no GPU"; fi
  check "$name are refused with a dependence" refuses $seed
done
done_testing
