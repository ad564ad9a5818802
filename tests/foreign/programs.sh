#!/usr/bin/env bash
# A program with OpenMP's or OpenACC's directives prints what the plain build prints, with its runtime and without.
#
# With the runtime, a directive is left if and only if its line says `// left: WORDS`, and its note has those words.
# One that says `// runs` must log a run that is not in order; with more words, only on the CPU and with the runtime.
# A first line with `needs its runtime` is not built without.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
export REDUX_TUNE=off OMP_NUM_THREADS=3
gpu=$(if have_gpu; then echo yes; fi)

# builds FILE COMPILER OPTION FLAG...
builds() {
  $CC -O1 -w "${@:4}" "$1" -o "$work/plain" -lm -pthread && "$work/plain" >"$work/want" || return
  REDUX_CC=$2 redux-cc "$3" -O2 -Wall -Wextra -Wshadow -Wno-unknown-pragmas "${@:4}" "$1" -o "$work/fast" -lm -pthread \
    2>"$work/notes" || { cat "$work/notes"; return 1; }
  ! grep -E 'warning|rejects|are left' "$work/notes"
}

matches() { env "$@" REDUX_LOG=1 timeout 120 "$work/fast" 2>"$work/log" | diff "$work/want" -; }

leaves_what_it_says() {
  local line words
  diff <(grep -n '// left' "$1" | cut -d: -f1) <(sed -n 's/.*note: .* on line \([0-9]*\) is left.*/\1/p' "$work/notes" | sort -n) ||
    { grep note: "$work/notes"; return 1; }
  while IFS=: read -r line words; do
    grep -E "on line $line is left" "$work/notes" | grep -qF "$words" || { grep "line $line is" "$work/notes"; return 1; }
  done < <(grep -n '// left: ' "$1" | sed 's|:.*// left: |:|')
}

# runs FILE DEVICE MARK
runs() {
  local line
  matches REDUX_DEVICE="$2" || return
  while read -r line; do
    grep -E ":$line n=.* on=$2" "$work/log" | grep -qv in-order || { echo "line $line did not run on the $2"; return 1; }
  done < <(grep -n "$3" "$1" | cut -d: -f1)
}

has_runtime() { $1 "$2" -xc - -o "$work/probe" <<<'int main(void) { return 0; }' 2>/dev/null; }

test_program() {
  local name dialect compiler
  name=$(basename "$1" .c)
  dialect=open${name%%_*} dialect=${dialect/openomp/openmp}
  for compiler in "$CC" ${CLANG:+"$CLANG"}; do
    [[ $dialect == openacc && $($compiler --version) == *clang* ]] && continue
    if ! has_runtime "$compiler" "-f$dialect"; then
      skip "$name, by ${compiler##*/}" "it has no runtime"
      continue
    fi
    check "$name builds, by ${compiler##*/}" builds "$1" "$compiler" "--$dialect" "-f$dialect"
    check "$name has the right directives left, by ${compiler##*/}" leaves_what_it_says "$1"
    check "$name runs on the CPU, by ${compiler##*/}" runs "$1" cpu '// runs'
    if [[ $gpu ]]; then
      check "$name runs on the GPU, by ${compiler##*/}" runs "$1" gpu '// runs$'
    else
      skip "$name runs on the GPU, by ${compiler##*/}" "no GPU"
    fi
  done
  head -n 1 "$1" | grep -q 'needs its runtime' && return
  check "$name builds without its runtime" builds "$1" "${CLANG:-$CC}" "--$dialect"
  check "$name runs without its runtime" runs "$1" cpu '// runs$'
}

if ! command -v redux-cc >/dev/null; then
  echo "1..0 # SKIP redux-cc is not built"
  exit 0
fi
(($#)) || set -- "$top_srcdir"/tests/foreign/programs/*.c
in_parallel test_program "$@"
done_testing
