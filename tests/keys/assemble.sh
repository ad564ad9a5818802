#!/usr/bin/env bash
# The kernels for unsorted keys go through ptxas: each fold, with and without a count, and each size of key.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

assemble_family() {
  local family=$1 name
  shift
  for name; do
    redux ptx "$name" "$family" >"$work/keys.ptx" || return
    "$PTXAS" -O0 -arch=sm_75 "$work/keys.ptx" -o "$work/keys.cubin" || { echo "in $name"; return 1; }
  done
  (($# >= 4))
}

if [[ -n $PTXAS ]]; then
  mapfile -t plain < <(redux ptx --list | grep -E '^([a-z]+\.(i8|u64|f32|f64|c32|c64)|sum\.[a-z-]+\.(f16|c32))$')
  check "the histograms assemble" assemble_family histogram sum.u8 sum.i16 sum.u32 sum.i64
  check "the reductions by key assemble" assemble_family keys "${plain[@]}"
  check "exact products assemble" assemble_family keys sum.{dot,square}.{f16,f64,c64}.exact
  check "those that count assemble" assemble_family keys-empty {sum,prod,minmax,meanvar}.{u16,bf16,f64} \
    sum.{f32,c32,f64}.skip-nan.mean prod.c64.skip-nan meanvar.f64.sqrt sum.sq-diff.{bf16,c64}.sqrt
else
  skip "the kernels for unsorted keys assemble" "no ptxas"
fi
done_testing
