#!/usr/bin/env bash
# A GSL program must print what it prints with GSL itself.
# shellcheck source=tests/preload/common.bash
. "$top_srcdir/tests/preload/common.bash"

agrees() { ./gsl >alone && redux run --report -- ./gsl >preloaded 2>report && diff -I ^cancelling alone preloaded; }
exact() { REDUX_EXACT=1 redux run -- ./gsl | grep "^cancelling: 0.33333333333 .* 1 1$"; }

if compile -E -include gsl/gsl_vector.h -x c /dev/null >/dev/null 2>&1; then
  check "the program builds" compile "$programs/gsl.c" -o gsl -lgsl -lgslcblas -lm
  check "its statistics are GSL's, for huge values, infinities and NaN too" agrees
  check "every routine reached redux" reached gsl_stats_{,float_}{mean,variance,sd,min,max} gsl_vector_{,float_}sum
  check "the mean of three times 1e308 is 1e308" grep '^huge: 1e+308 0 0 ' preloaded
  check "REDUX_EXACT=1 makes sums and means exact" exact
else
  skip "GSL" "libgsl-dev is not installed"
fi
done_testing
