#!/usr/bin/env bash
# The kernels for segments go through ptxas: each fold, each width of term, and each layout.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

# Optimisation is off because it takes nearly all the time, and rejects nothing.
assemble() { redux ptx "$@" >"$work/kernel.ptx" && "$PTXAS" -O0 -arch=sm_75 "$work/kernel.ptx" -o "$work/kernel.cubin"; }

assembles() {
  if [[ -n $PTXAS ]]; then check "$* assembles" assemble "$@"; else skip "$* assembles" "no ptxas"; fi
}

assembles sum.f32 segments-survey
for name in $(redux ptx --list | grep -E '^(sum\.[a-z0-9]+|[a-z]+\.(i8|f32|c64)|sum\.[a-z-]+\.c32)$') \
  sum.skip-nan.mean.f64 meanvar.skip-nan.sample.sqrt.{f16,f64} sum.sq-diff.sqrt.{f32,c64} argmin.skip-nan.f64; do
  assembles "$name" segments
done
for type in i16 f32 c64; do
  assembles "sum.dot.$type" segments-strided
  assembles "sum.dot.$type" segments-unaligned
done
done_testing
