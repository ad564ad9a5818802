#!/usr/bin/env bash
# The classic variants from the command line: redux ptx, redux bench, and REDUX_VARIANT.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

mapfile -t variants < <("$top_builddir/tests/variants/differential")

assembles() {
  local name
  for name in sum.f32 sum.dot.c64.skip-nan.mean prod.f64 minmax.u8 argmax.f16 bitxor.i32 norm.f64 meanvar.i64; do
    redux ptx "$name" "$1" >"$work/variant.ptx" || return
    "$PTXAS" -O0 -arch=sm_75 "$work/variant.ptx" -o "$work/variant.cubin" || { echo "in $name"; return 1; }
  done
}

# Each row's speed must follow from its bytes and time; prints the kernels of the device that is named.
consistent_rows() {
  awk -F, -v device="$1" 'NR > 1 && $1 == device {
    if (NF != 6 || $4 <= 0 || $6 < 0 || ($5 - $3 / $4 / 1000) ^ 2 > (0.01 * $5 + 0.001) ^ 2) print "bad row: " $0
    else if (!seen[$2]++) printf "%s ", $2 }'
}

bench_csv() {
  local kernels='ceiling sum.f32 sum.f64 sum.i32 sum.u8 sum.f16 sum.dot.f32 max.f32 argmax.f32 norm.f64 meanvar.f32 '
  REDUX_TUNE=off redux bench --csv --max-mib 1 | tee "$work/bench.csv"
  [[ $(head -n 1 "$work/bench.csv") == device,kernel,bytes,us,gb_per_s,share_of_ceiling ]] &&
    [[ $(consistent_rows cpu <"$work/bench.csv") == "$kernels" ]] &&
    { ! have_gpu || [[ $(consistent_rows 'gpu 0' <"$work/bench.csv") == "$kernels" ]]; }
}

measured() { redux bench --no-gpu --csv --max-mib 1 "$@" | consistent_rows cpu; }

bench_named() { [[ $(measured sum.dot.f64 max.u8) == 'ceiling sum.dot.f64 max.u8 ' ]]; }

bench_all() { [[ $(measured --all) == "ceiling $(redux ptx --list | grep -E '^\w+\.\w+$' | tr '\n' ' ')" ]]; }

bench_table() { CUDA_VISIBLE_DEVICES='' REDUX_TUNE=off redux bench --max-mib 1 | grep -E '^sum\.f32( +[0-9.]+ +[0-9]+%){2}$'; }

refuses() {
  redux bench "${@:2}" 2>"$work/refusal"
  [[ $? == 2 ]] && grep -e "$1" "$work/refusal"
}

ladder() { [[ $(redux bench --ladder --csv --max-mib 1 | consistent_rows 'gpu 0') == "${variants[*]} tuned " ]]; }

ladder_needs_gpu() { ! CUDA_VISIBLE_DEVICES='' redux bench --ladder 2>"$work/refusal" && grep 'needs a GPU' "$work/refusal"; }

logs_the_variant() {
  REDUX_LOG=1 REDUX_VARIANT=last-warp REDUX_BLOCK=64 "$top_builddir/examples/partials" 2>&1 |
    grep -F 'sum.f32 n=1 on=gpu variant=last-warp block=64 unroll=1 choice=forced'
}

for variant in "${variants[@]}" variant-total; do
  if [[ -n $PTXAS ]]; then
    check "$variant assembles" assembles "$variant"
  else
    skip "$variant assembles" "no ptxas"
  fi
done
check "redux bench --csv has a consistent row for each kernel and device" bench_csv
check "redux bench measures the kernels named" bench_named
check "redux bench --all measures every operator on every type" bench_all
check "redux bench refuses a kernel that does not exist" refuses "'f17' is not" sum.f17
check "redux bench prints speeds and shares of the ceiling" bench_table
check "redux bench refuses an unknown option" refuses --quickly --quickly
check "redux bench refuses a size that is not one" refuses 'needs a number' --max-mib 1x
check "redux bench refuses a missing size" refuses 'needs a number' --max-mib
check "the ladder says that it needs a GPU" ladder_needs_gpu
if have_gpu; then
  check "the ladder climbs through every variant to the tuned kernel" ladder
  check "REDUX_VARIANT forces a variant, and the log names it" logs_the_variant
else
  skip "the ladder, and REDUX_VARIANT" "no GPU"
fi
done_testing
