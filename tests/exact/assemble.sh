#!/usr/bin/env bash
# The kernels of exact sums go through ptxas: each map, layout and flag, on each float type.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

assemble() {
  redux ptx "$@" >"$work/kernel.ptx" && "$PTXAS" -O0 -arch=sm_75 "$work/kernel.ptx" -o "$work/kernel.cubin" && return
  echo "in $*"
  return 1
}

assemble_type() {
  local type=$1 name family
  for name in $(redux ptx --list | grep -E "^sum(\.[a-z-]+)?\.$type\$" | grep -v nonzero) \
    "sum.skip-nan.mean.$type" "sum.square.skip-nan.sqrt.$type"; do
    assemble "$name" exact && assemble "$name" exact-groups || return
  done
  for family in $(redux ptx --families | grep '^exact-'); do
    assemble "sum.dot.$type" "$family" || return
  done
  [[ $type == c* ]] && return
  for name in "sum.exact.$type" "sum.skip-nan.exact.sqrt.$type" "sum.exact.mean.wide.$type"; do
    assemble "$name" segments && assemble "$name" axes-short || return
  done
  assemble "sum.dot.wide.$type" exact && assemble "sum.$type" section
}

for type in f16 bf16 f32 f64 c32 c64; do
  if [[ -n $PTXAS ]]; then
    check "the exact kernels for $type assemble" assemble_type "$type"
  else
    skip "the exact kernels for $type assemble" "no ptxas"
  fi
done
done_testing
