#!/usr/bin/env bash
# build_cost.sh REDUX-CC SOURCE_FOLDER: what redux-cc adds to a build, in CPU seconds of all processes and in bytes.
# BASELINE may name another release's redux-cc, to be measured beside it.
set -eu
export LC_ALL=C REDUX_CC=${REDUX_CC:-cc}
redux_cc=$1 top=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# cost COMPILER ARGUMENT...: prints the seconds and the bytes
cost() {
  local TIMEFORMAT='%U %S'
  # shellcheck disable=SC2086 # a compiler may have several words
  { time $1 -O2 -w -c "${@:2}" -o "$work/out.o" 2>&3; } 3>&2 2>"$work/time"
  awk -v bytes="$(stat -c %s "$work/out.o")" '{ print $1 + $2, bytes }' "$work/time"
}

# row LABEL COST PLAIN_COST
row() { awk -v label="$1" '{ printf "%-28s %7.2f s %6.1fx %9.0f KB %6.1fx\n", label, $1, $1 / $3, $2 / 1000, $2 / $4 }' <<<"$2 $3"; }

# hundred NAME BODY...: the bodies take turns, and K in one is the loop's number
hundred() {
  local bodies=("${@:2}") k plain
  for ((k = 0; k < 100; k++)); do
    printf 'double loop%d(const double *x, double *y, long n)\n{\n    double s = 0;\n#pragma redux sum(s)\n' "$k"
    printf '    for (long i = 0; i < n; i++) {\n        %s\n    }\n    return s;\n}\n' "${bodies[k % ${#bodies[@]}]//K/$k}"
  done >"$work/loops.c"
  printf '\n## A file of 100 %s, beside the plain build\n' "$1"
  plain=$(cost "$REDUX_CC" "$work/loops.c")
  row plain "$plain" "$plain"
  row redux-cc "$(cost "$redux_cc" "$work/loops.c")" "$plain"
  [[ ! ${BASELINE:-} ]] || row baseline "$(cost "$BASELINE" "$work/loops.c")" "$plain"
}

hundred "dot products" 's += x[i] * y[i] + K;'
hundred "loops of five kinds" 's += (x[i] - K) * (x[i] - y[i]);' 'if (x[i] > K) s += y[i];' 'y[i] += K * x[i]; s += y[i] * y[i];' \
  'for (long j = 0; j < n; j++) s += x[i * n + j] * (y[j] + K);' 's += x[i + 1] - K * x[i] / (1 + y[i]);'

printf '\n## --whole-program on files with no directive, beside the plain build (target: 2x the time)\n'
flags=(-I. -I"$top/include" -I"$top/libredux" -I"$top/tools")
for file in examples/keys.c libredux/base/cache.c libredux/run/region.c tools/common/util.c tools/annotate/front/lex.c; do
  row "${file##*/}" "$(cost "$redux_cc" --whole-program "${flags[@]}" "$top/$file")" "$(cost "$REDUX_CC" "${flags[@]}" "$top/$file")"
done
