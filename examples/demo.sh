#!/usr/bin/env bash
# demo.sh BUILD_FOLDER [SIDE STEPS]: runs the three builds of demo.c, and fails unless redux always gives the same bits.
set -euo pipefail
export LC_ALL=C
build=$1 side=${2:-1500} steps=${3:-100}
cores=$(nproc)
mapfile -t counts < <(printf '%s\n' 1 2 $(((cores + 1) / 2)) "$cores" | sort -nu)

# row BUILD LABEL DEVICE SETTING...: leaves the hash in $hash
row() {
  local line ms residual
  line=$(env "${@:4}" "$build/examples/demo-$1" "$side" "$steps")
  read -r ms residual hash <<<"$line"
  : "${plain_ms:=$ms}"
  printf '  %-8s%-12s%9.1f%9.1fx   %s   %s\n' "$2" "$3" "$ms" "$(awk "BEGIN { print $plain_ms / $ms }")" "$residual" "$hash"
}

threads() { echo "$1 thread$( (($1 == 1)) || echo s)"; }
distinct() { printf '%s\n' "$@" | sort -u | wc -l; }

echo "Conjugate gradients on a $side x $side grid, $steps steps: examples/demo.c, with one line before each of three loops"
printf '\n  %-20s%9s%10s   %-12s   %s\n' '' ms speed residual 'hash of the solution'
row plain plain '1 thread'
openmp=() redux=()
if ! cmp -s "$build/examples/demo-plain" "$build/examples/demo-openmp"; then
  for count in "${counts[@]}"; do
    row openmp OpenMP "$(threads "$count")" OMP_NUM_THREADS="$count"
    openmp+=("$hash")
  done
fi
for count in "${counts[@]}"; do
  row redux redux "$(threads "$count")" REDUX_THREADS="$count" REDUX_DEVICE=cpu
  redux+=("$hash")
done
gpu=$("$build/redux" info | sed -n 's/^gpu 0: \([^,]*\).*/\1/p')
if [[ $gpu ]]; then
  row redux redux GPU REDUX_DEVICE=gpu
  redux+=("$hash")
fi

echo
((${#openmp[@]} == 0)) || echo "Different solutions from OpenMP's ${#openmp[@]} runs: $(distinct "${openmp[@]}")"
echo "Different solutions from redux's ${#redux[@]} runs: $(distinct "${redux[@]}")"
echo "The GPU: ${gpu:-none was found}. The times leave out three first steps, which start threads or the GPU."
(($(distinct "${redux[@]}") == 1))
