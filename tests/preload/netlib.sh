#!/usr/bin/env bash
# Netlib's BLAS, CBLAS and LAPACK testers. They exit with 0 whatever they find, and pass without the drop-in,
# so both their output and the report are read.
# shellcheck source=tests/preload/common.bash
. "$top_srcdir/tests/preload/common.bash"

folder_of() { dirname "$(compgen -G "/usr/lib/*/$1" || echo /absent/file)" | head -n 1; }
blas=$(folder_of blas/xblat1d)
lapack=$(folder_of lapack/xlintstd)
tester() { LD_LIBRARY_PATH=$blas:$lapack${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} redux run --report -- "$1" >out 2>report; }

level_1() {
  tester "$blas/$1" && ! grep -B3 FAIL out && [ "$(grep -c -- '- PASS -' out)" -ge "$2" ] && reached "${@:3}"
}

linear_equations() {
  tester "$lapack/xlintstd" <"$lapack/dtest.in" && ! grep -i fail out && grep -q 'End of tests' out &&
    [ "$(grep -c 'passed the threshold' out)" -ge 44 ] && reached dasum_ ddot_ dnrm2_ idamax_
}

while read -r program passes routines; do
  if [ -x "$blas/$program" ]; then
    # shellcheck disable=SC2086
    check "$program passes, through redux" level_1 "$program" "$passes" $routines
  else
    skip "$program" "libblas-test is not installed"
  fi
done <<'END'
xblat1s 13 sasum_ sdot_ sdsdot_ snrm2_ isamax_
xblat1d 13 dasum_ ddot_ dsdot_ dnrm2_ idamax_
xblat1c 10 scasum_ cdotu_ cdotc_ scnrm2_ icamax_
xblat1z 10 dzasum_ zdotu_ zdotc_ dznrm2_ izamax_
xscblat1 10 cblas_sasum cblas_sdot cblas_snrm2 cblas_isamax
xdcblat1 10 cblas_dasum cblas_ddot cblas_dnrm2 cblas_idamax
xccblat1 10 cblas_scasum cblas_cdotu_sub cblas_cdotc_sub cblas_scnrm2 cblas_icamax
xzcblat1 10 cblas_dzasum cblas_zdotu_sub cblas_zdotc_sub cblas_dznrm2 cblas_izamax
END

if [ -x "$lapack/xlintstd" ]; then
  check "LAPACK's xlintstd passes, through redux" linear_equations
else
  skip "LAPACK's xlintstd" "liblapack-test is not installed"
fi
done_testing
