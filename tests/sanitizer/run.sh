#!/usr/bin/env bash
# For `make check-sanitizer`: each of compute-sanitizer's tools on a small case of each family of kernels, in parallel.
# TOOLS and FAMILIES choose among them, and COMPUTE_SANITIZER names the program.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

here=$top_builddir/tests/sanitizer
sanitizer=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v "${COMPUTE_SANITIZER:-compute-sanitizer}") ||
  { echo "Bail out! compute-sanitizer is not installed"; exit 1; }
have_real_gpu || { echo "Bail out! there is no real GPU"; exit 1; }
export REDUX_TUNE=off REDUX_CACHE=/dev/null

# sanitize TOOL COMMAND...
sanitize() { timeout "${LIMIT:-300}" "$sanitizer" --tool "$1" --error-exitcode 1 --print-limit 4 "${@:2}"; }

# loops_are_clean TOOL PROGRAM
loops_are_clean() {
  REDUX_DEVICE=cpu "$here/$2" >"$work/want" || return
  REDUX_DEVICE=gpu REDUX_LOG=1 sanitize "$1" "$here/$2" >"$work/got" 2>"$work/log" || { cat "$work/got" "$work/log"; return 1; }
  ! grep on=cpu "$work/log" && grep -v '^=====' "$work/got" | diff "$work/want" -
}

run() {
  local tool=${1%:*} family=${1#*:}
  if [[ -f $top_srcdir/tests/sanitizer/$family.c ]]; then
    check "$tool $family" loops_are_clean "$tool" "$family"
  else
    check "$tool $family" sanitize "$tool" "$here/kernels" "$family"
  fi
}

pairs=()
for tool in ${TOOLS:-racecheck memcheck synccheck initcheck}; do
  for family in ${FAMILIES:-$("$here/kernels" --list) $SANITIZED_LOOPS}; do
    pairs+=("$tool:$family")
  done
done
in_parallel run "${pairs[@]}" >"$work/results"
cat "$work/results"
done_testing
! grep -q '^not ok' "$work/results"
