#!/usr/bin/env bash
# The kernels for scans go through ptxas: each kind of fold, and each layout.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

assemble() { redux ptx "$@" >"$work/kernel.ptx" && "$PTXAS" -O0 -arch=sm_75 "$work/kernel.ptx" -o "$work/kernel.cubin"; }

while read -r name family; do
  if [[ -n $PTXAS ]]; then check "$name $family assembles" assemble "$name" "$family"; else skip "$name $family" "no ptxas"; fi
done <<'END'
sum.f32 scan
max.i8 scan-exclusive
sum.dot.skip-nan.f64 scan-exclusive
minmax.f64 scan
prod.c32 scan-segments
norm.f64 scan-segments
END
done_testing
