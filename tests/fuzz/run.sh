#!/usr/bin/env bash
# For `make check-fuzz`: runs each target FUZZ_RUNS times from FUZZ_SEED, starting with the lines of its .seeds file.
# The input that fails a target is left beside it.
[[ ! -w /dev/shm ]] || export TMPDIR=/dev/shm # a disk would flush each cache that is saved
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

fuzz() {
  local line count=0 program=$top_builddir/tests/fuzz/$1
  cd "$work" && mkdir corpus || return
  while read -r line; do
    count=$((count + 1))
    printf '%b' "$line" >"corpus/$count"
  done <"$top_srcdir/tests/fuzz/$1.seeds"
  cp "$top_srcdir"/tests/release/kept/*/"$1" corpus --backup=numbered 2>/dev/null
  "$program" corpus -seed="${FUZZ_SEED:-1}" -runs="${FUZZ_RUNS:-30000}" -max_len=2000 -len_control=0 -timeout=30 -close_fd_mask=2 \
    -verbosity=0 -artifact_prefix="$program-"
}
run() { check "the $1 parser survives fuzzing" fuzz "$1"; }

in_parallel run "$@" >"$work/results"
cat "$work/results"
done_testing
! grep -q '^not ok' "$work/results"
