#!/usr/bin/env bash
# Each form of the kernel for axes goes through ptxas, with each kind of fold, load and result.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

recipes=(sum.f32 sum.i8 sum.dot.c64 sum.f16.skip-nan.mean prod.f64 prod.c32 min.u16 minmax.bf16 argmax.abs.f64
  and.i32 bitxor.u64 norm.f64 meanvar.f32.sample.sqrt meanvar.f64.sqrt sum.sq-diff.f32.sqrt)

assemble_family() {
  local recipe
  for recipe in "${recipes[@]}"; do
    redux ptx "$recipe" "$1" >"$work/axes.ptx" || return
    "$PTXAS" -O0 -arch=sm_75 "$work/axes.ptx" -o "$work/axes.cubin" || { echo "in $recipe"; return 1; }
  done
}

for family in axes-{short,packed,medium,rows,columns,nested}; do
  if [[ -n $PTXAS ]]; then
    check "the $family kernels assemble" assemble_family "$family"
  else
    skip "the $family kernels assemble" "no ptxas"
  fi
done
done_testing
