#!/usr/bin/env bash
# Values, exception flags, traps, rounding, flushing and errno are as with Netlib's BLAS, GSL and a program's own loops.
# shellcheck source=tests/preload/common.bash
. "$top_srcdir/tests/preload/common.bash"

netlib=$(dirname "$($CC -print-file-name=blas/libblas.so.3)")
mapfile -t own < <(sed -nE 's|^(.*);.*/\* (.*) \*/$|--replace=\2=\1|p' "$programs/state.h")

build() {
  compile -shared -fPIC -ffp-contract=off "$programs/state_own.c" -o libown.so &&
    compile -frounding-math "$programs/state.c" -o state -L. -lown "$netlib/libblas.so.3" -lgsl -lm \
      -Wl,--disable-new-dtags "-Wl,-rpath,$work:$netlib" &&
    ./state >alone
}

agrees() {
  redux run --report "${own[@]}" -- ./state >preloaded 2>report || { cat report && return 1; }
  diff alone preloaded | head -n 20
  cmp alone preloaded
}

# Traps and flushing must not cost ordinary data its speed.
mostly_by_redux() { (($(calls own_sum original) * 2 < $(calls own_sum) && $(calls dnrm2_ original) < $(calls dnrm2_))); }

if [[ $netlib == /* ]] && compile -E -include gsl/gsl_vector.h -x c /dev/null >/dev/null 2>&1; then
  check "the program builds, and runs alone" build
  REDUX_THREADS=3 check "it prints the same under redux" agrees
  check "which answered for every library" reached ddot_ dnrm2_ izamax_ gsl_stats_mean gsl_stats_max own_sum own_argmin
  check "and left only awkward data to the originals" mostly_by_redux
  REDUX_ISA=generic REDUX_THREADS=1 check "also with the portable kernels, on one thread" agrees
else
  skip "the caller's state" "libblas3 or libgsl-dev is not installed"
fi
done_testing
