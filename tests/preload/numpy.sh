#!/usr/bin/env bash
# NumPy, which loads its BLAS late and in a private scope.
# shellcheck source=tests/preload/common.bash
. "$top_srcdir/tests/preload/common.bash"

python=
for candidate in python3 /usr/bin/python3; do
  "$candidate" -c 'import numpy' 2>/dev/null && python=$candidate
done

numpy() { REDUX_THREADS=$1 redux run --report -- "$python" "$programs/with_numpy.py" 2>report; }

reaches_redux() {
  numpy 1 || { cat report && return 1; }
  sed -Ei 's/scipy_//; s/64_ / /' report
  reached cblas_sdot cblas_ddot cblas_cdotu_sub cblas_zdotu_sub cblas_zdotc_sub
}

exact() { REDUX_EXACT=1 reaches_redux; }
same_bits() { prints "$(numpy 1)" numpy 3; }

if [ -n "$python" ]; then
  check "dot, vdot and linalg.norm are right, through redux" reaches_redux
  check "dot has the same bits at any thread count" same_bits
  check "REDUX_EXACT=1 makes dot correctly rounded" exact
else
  skip "NumPy" "it is not installed"
fi
done_testing
