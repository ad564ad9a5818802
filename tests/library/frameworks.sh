#!/usr/bin/env bash
# Arrays that PyTorch and CuPy own, passed by pointer.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

with_both() { python3 "$top_srcdir/tests/library/frameworks.py" "$1" torch cupy; }

if ! have_real_gpu; then
  skip "PyTorch and CuPy arrays" "no real GPU"
elif ! command -v python3 >/dev/null; then
  skip "PyTorch and CuPy arrays" "no Python"
else
  in_parallel with_both "$top_builddir/.libs/libredux.so"
fi
done_testing
