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

# It fails unless redux's hashes are all the same.
shows_demo() { bash "$top_srcdir/examples/demo.sh" "$top_builddir" 160 5 | tee "$work/demo" && { ! have_gpu || grep 'redux  *GPU' "$work/demo"; }; }
if [[ -x $top_builddir/examples/demo-redux ]]; then
  check "the demo" eval 'set -o pipefail; shows_demo'
else
  skip "the demo" "redux-annotate is not built"
fi
done_testing
