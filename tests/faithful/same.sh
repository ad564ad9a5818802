#!/usr/bin/env bash
# Each program prints the same, and ends the same way, built by the compiler and by redux-cc. Arguments, if any, choose the files.
# A program's first lines may say:
#   cflags: A | B   it is built once with each set of options    cc: gcc     only that family can build it
#   spreads: N      so many loops use several threads            with: FILE  another source, in the folder `with`
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"
ulimit -c 0

outcome() { env "$@" 2>"$work/log"; echo "status $?"; }

# builds FILE COMPILER OPTION...
builds() {
  local other
  other=$(header "$1" with)
  set -- "$1" "$2" "${@:3}" "$1" ${other:+"${1%/*}/with/$other"} -w -pthread -lm
  $2 "${@:3}" -o "$work/plain" && REDUX_CC=$2 redux-cc "${@:3}" -o "$work/fast" && outcome "$work/plain" >"$work/want" &&
    (($(wc -l <"$work/want") > 1))
}

same() { outcome "$@" "$work/fast" | diff "$work/want" -; }

same_on_cpu() {
  local spreads
  spreads=$(header "$1" spreads)
  builds "$@" && same REDUX_DEVICE=cpu REDUX_THREADS=1 && same REDUX_DEVICE=cpu REDUX_THREADS=4 &&
    same REDUX_DEVICE=cpu REDUX_THREADS=4 REDUX_LOG=1 && logs_each_loop 'threads=[2-4]' "${spreads:-0}"
}

test_file() {
  local name sets options compiler
  name=$(basename "$1" .c)
  IFS='|' read -ra sets <<<"$(header "$1" cflags)"
  for options in "${sets[@]:--O2}"; do
    read -ra options <<<"$options"
    for compiler in "$CC" ${CLANG:+"$CLANG"}; do
      [[ $(header "$1" cc) == gcc ]] && $compiler --version | grep -q clang && continue
      [[ ${options[*]} == *-fopenmp* ]] && lacks_openmp "$1" "$compiler" && continue
      check "$name, by ${compiler##*/} ${options[*]}" same_on_cpu "$1" "$compiler" "${options[@]}"
    done
  done
  if [[ $gpu && -e $work/fast ]]; then
    check "$name, on the GPU" same REDUX_DEVICE=gpu SIMULATE_THREADS=1
  else
    skip "$name, on the GPU" "no GPU, or no compiler for it"
  fi
}

(($#)) || set -- "$top_srcdir"/tests/faithful/programs/*.c
in_parallel test_file "$@"
done_testing
