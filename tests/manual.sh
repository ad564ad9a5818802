#!/usr/bin/env bash
# The manual: its links lead somewhere, and each whole C program in it builds and prints what its comments say.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

links_resolve() {
  local target
  for target in $(grep -oE '\]\([a-z/-]+\.md' "$1" | cut -c3-); do
    [[ -f $(dirname "$1")/$target ]] || { echo "no $target"; return 1; }
  done
}

# A comment that ends a line with printf on it is that line's output.
runs() {
  local line
  REDUX_CC=$CC redux-cc -O2 -Wall -Werror "$1" -o "$work/program" -lredux -lm && "$work/program" >"$work/output" || return
  while read -r line; do
    grep -Fx -- "$line" "$work/output" || { cat "$work/output"; return 1; }
  done < <(sed -n 's|.*printf(.*/\* \(.*\) \*/$|\1|p' "$1")
}

for page in "$top_srcdir"/README.md "$top_srcdir"/docs/*.md; do
  name=$(basename "$page" .md)
  ! grep -q '](.*\.md' "$page" || check "the links in $name lead somewhere" links_resolve "$page"
  awk -v stem="$work/$name" '/^```/ { file = $0 == "```c" ? stem "-" NR ".c" : ""; next } file { print >file }' "$page"
done
mapfile -t programs < <(grep -l '^int main' "$work"/*.c | xargs grep -L MPI_Init)
for program in "${programs[@]}"; do
  if command -v redux-cc >/dev/null; then
    check "the program in $(basename "$program" .c) runs" runs "$program"
  else
    skip "the program in $(basename "$program" .c) runs" "redux-cc is not built"
  fi
done
done_testing
