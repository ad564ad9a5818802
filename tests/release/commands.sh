#!/usr/bin/env bash
# Each command has --help, and a man page that covers it.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

# covers PAGE: it has every word on standard input, of which there are some
covers() {
  local word words=0
  sed 's/\\f[BIR]/ /g; s/\\-/-/g' "$1" >"$work/page"
  while read -r word; do
    words=$((words + 1))
    grep -qw -- "$word" "$work/page" || { echo "$1 lacks $word"; return 1; }
  done
  ((words > 0))
}

helps() { "${@:2}" --help | grep -F -- "$1"; }
options_are_in_page() { REDUX_CC=true "$1" --help | grep -oE -- '[ []--?[a-z][a-z-]*|REDUX_[A-Z]+' | tr -d '[' | covers "$top_srcdir/man/$1.1"; }
variables_are_in() { grep -oE '"REDUX_[A-Z]+"' "$top_srcdir/libredux/base/env.c" | tr -d '"' | covers "$top_srcdir/$1"; }
clauses_are_in() {
  { sed -n '/ loop_clauses\[\]/,/{0}/p' "$top_srcdir/tools/annotate/front/directive.c" && grep -v '"")$' "$top_srcdir/libredux/model/ops.def"; } |
    grep -oE '"[a-z]+"' | tr -d '"' | covers "$top_srcdir/$1"
}
is_clean_roff() { groff -man -ww -z "$1" >"$work/warnings" 2>&1 && ! grep . "$work/warnings"; }

for command in info tune ptx bench run; do
  check "redux $command --help" helps "redux $command" redux "$command"
done
for program in redux redux-annotate redux-cc; do
  if command -v "$program" >/dev/null; then
    check "$program's man page has all that its --help does" options_are_in_page "$program"
  else
    skip "$program's man page has all that its --help does" "it is not built"
  fi
  if command -v groff >/dev/null; then
    check "$program's man page is clean" is_clean_roff "$top_srcdir/man/$program.1"
  else
    skip "$program's man page is clean" "no groff"
  fi
done
for page in man/redux.1 docs/tuning.md; do check "$page has every variable" variables_are_in "$page"; done
for page in man/redux-annotate.1 docs/directives.md; do check "$page has every clause" clauses_are_in "$page"; done
done_testing
