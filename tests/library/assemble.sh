#!/usr/bin/env bash
# Every whole-array kernel goes through ptxas: each operator, map, layout and flag, on each type.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

# Optimisation is off because it takes nearly all the time, and rejects nothing.
assemble() { redux ptx "$@" >"$work/kernel.ptx" && "$PTXAS" -O0 -arch=sm_75 "$work/kernel.ptx" -o "$work/kernel.cubin"; }

kernels_of() {
  local type=$1
  redux ptx --list | grep -E "^([a-z]+|sum\.[a-z-]+|argmax\.abs|and\.nonzero)\.$type\$"
  printf "sum.dot.$type %s\n" strided unaligned queued queued-unaligned
  printf "%s.$type queued\n" sum.skip-nan.mean sum.square.sqrt
  [[ $type == c* ]] || printf "%s.$type queued\n" sum.wide meanvar.skip-nan.sample.sqrt argmin.skip-nan
  [[ $type == [iu]* || $type == f16 ]] || printf "%s.$type second-pass\n" sum sum.dot.skip-nan.mean sum.abs sum.sq-diff.sqrt
  [[ $type != f64 ]] || echo meanvar.sqrt.f64 second-pass
}

assemble_type() {
  local count=0 name layout
  while read -r name layout; do
    assemble "$name" "${layout:-dense}" || { echo "in $name $layout"; return 1; }
    count=$((count + 1))
  done < <(kernels_of "$1")
  ((count >= 10))
}

test_type() {
  if [[ -n $PTXAS ]]; then
    check "the kernels for $1 assemble" assemble_type "$1"
  else
    skip "the kernels for $1 assemble" "no ptxas"
  fi
}

mapfile -t types < <(redux ptx --list | sed 's/.*\.//' | sort -u)
in_parallel test_type "${types[@]}"
done_testing
