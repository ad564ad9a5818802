#!/usr/bin/env bash
# Runs each example, which checks its own answers: as it comes, and again with the GPU forced.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

for example in $EXAMPLES; do
  check "$example" "$top_builddir/$example"
  if have_gpu; then
    check "$example on the GPU" env REDUX_DEVICE=gpu "$top_builddir/$example"
  else
    skip "$example on the GPU" "no GPU"
  fi
done
done_testing
