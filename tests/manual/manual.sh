#!/usr/bin/env bash
# The manual: its links lead somewhere, and its snippets work.
#
# A page's C snippets are whole programs, or else go into frames/PAGE, a program that checks their results, where a
# line @N stands for the Nth. Its shell snippets then run beside that program, or the README's, under each name that
# they use. Lines that build, install or benchmark redux itself are left out, and `redux bench` is kept small.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/mpi/launch.sh
. "$top_srcdir/tests/mpi/launch.sh"

links_resolve() {
  local target
  while read -r target; do
    [[ -e $(dirname "$1")/$target ]] || { echo "no $target"; return 1; }
  done < <(grep -oE '\]\([A-Za-z./-]+' "$1" | cut -c3- | grep -v '^https\?$')
}

# snippets LANGUAGE PAGE: writes them as snippet-1.LANGUAGE and so on
snippets() { awk -v to="$1" '/^```/ { file = $0 == "```" to ? "snippet-" (++n) "." to : ""; next } file { print >file }' "$2"; }

# frame FRAME: prints it with the snippets in place, and fails if it leaves one out
frame() {
  local snippet
  for snippet in snippet-*.c; do
    grep -qx "@${snippet//[^0-9]/}" "$1" || { echo "$1 needs a place for $snippet" >&2; return 1; }
  done
  awk '/^@/ { file = "snippet-" substr($0, 2) ".c"; while ((getline line <file) > 0) print line; next } 1' "$1"
}

# A comment that ends a line with printf on it is that line's output.
runs() {
  local line
  redux-cc -O2 -Wall -Werror "$1" -o program -L"$common" -Wl,--as-needed -lown -lm || return
  if grep -q MPI_Init "$1"; then launch 2 ./program; else ./program; fi >output || return
  while read -r line; do
    grep -Fx -- "$line" output || { cat output; return 1; }
  done < <(sed -n 's|.*printf(.*/\* \(.*\) \*/$|\1|p' "$1")
}

programs_run() {
  local snippet
  if [[ -f $1 ]]; then
    frame "$1" >program.c && runs program.c
    return
  fi
  for snippet in snippet-*.c; do
    grep -q '^int main' "$snippet" || { echo "$snippet is not a whole program, so it needs $1"; return 1; }
    cp "$snippet" program.c && runs program.c || return
  done
}

prototypes_are_replaceable() {
  local prototype
  while read -r prototype; do
    redux run --replace "$([[ $prototype == *'*y'* ]] && echo dot || echo sum)=${prototype%%;*}" --save shim.so || return
  done <snippet-1.c
}

make_project() {
  local name
  [[ -f program.c ]] || { snippets c "$top_srcdir/README.md" && cp snippet-1.c program.c && runs program.c; } || return
  for name in sum fit main; do cp program.c "$name.c"; done
  cp program solver
  echo 'int solver;' >solver.c
  echo 'all: main' >Makefile
  printf 'cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(main main.c)\n' >CMakeLists.txt
  echo 'AC_INIT([p], [1]) AC_PROG_CC' >configure.ac
  ! grep -q '^\./configure' snippet-*.sh || autoconf
}

commands_run() {
  make_project || return
  sed -E '/^(\.\/bootstrap|sudo |make (-C build )?(bench|check))/d; s/ +# .*//; s/^redux bench/& --max-mib 1/
    /[^\\]$/s/$/ || exit/' snippet-*.sh >commands
  bash -exo pipefail -c "$(declare -f launch); mpirun() { launch \"\${@:2}\"; }; . ./commands" >log 2>&1 || { tail -n 30 log; return 1; }
}

# missing PAGE: prints a program that its snippets need and that is not installed
missing() {
  local tool
  for tool in redux-annotate pkg-config cmake autoconf; do
    [[ $tool == redux-annotate ]] || grep -qE "(^|[ (])${tool/autoconf/\\./configure} " snippet-*.sh 2>/dev/null || continue
    command -v "$tool" >/dev/null || { echo "$tool" && return; }
  done
  [[ $1 != mpi || ( ${MPIRUN:-} && -f $top_builddir/libredux-mpi.la ) ]] || echo MPI
}

test_page() {
  local name absent
  name=$(basename "$1" .md)
  cd "$work" && snippets c "$1" && snippets sh "$1" || return
  [[ $name != mpi ]] || export REDUX_CC=mpicc
  ! grep -q '](' "$1" || check "the links in $name lead somewhere" links_resolve "$1"
  absent=$(missing "$name")
  if [[ $absent ]]; then
    ! compgen -G 'snippet-*' >/dev/null || skip "the snippets in $name" "no $absent"
    return 0
  fi
  [[ ! -f snippet-1.c ]] || check "the C in $name does what it says" programs_run "$top_srcdir/tests/manual/frames/$name"
  [[ ! -f snippet-1.sh ]] || check "the commands in $name work" commands_run
  [[ $name != preload ]] || check "the prototypes in $name can be replaced" prototypes_are_replaceable
}

# The build tree stands in for an installation.
common=$work
for package in "$top_builddir"/redux.pc "$top_builddir"/libredux/mpi/redux-mpi.pc; do
  [[ ! -f $package ]] ||
    sed "s|^libdir=.*|libdir=$top_builddir/.libs|; s|^includedir=.*|includedir=$top_srcdir/include|" "$package" >"$common/${package##*/}"
done
export REDUX_CC=$CC PKG_CONFIG_PATH=$common
export LD_LIBRARY_PATH=$top_builddir/.libs:$common${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
unset MAKEFLAGS MAKELEVEL MFLAGS
echo 'double vec_sum(const double *x, int n) { return n ? *x + vec_sum(x + 1, n - 1) : 0; }' >"$common/own.c"
$CC -shared -fPIC "$common/own.c" -o "$common/libown.so"

in_parallel test_page "$top_srcdir"/README.md "$top_srcdir"/docs/*.md
done_testing
