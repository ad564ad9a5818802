#!/usr/bin/env bash
# Follows the tutorial. Its C block is heat.c, each diff block adds a line to that, and the commands of each console block must
# print what stands below them. There `...` matches any text, or alone any lines. Blocks marked gpu need one.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/cc/common.sh
. "$top_srcdir/tests/cc/common.sh"
cd "$work" || exit
awk '/^```/ { file = file || $0 == "```" ? "" : sprintf("block-%02d.%s%s", ++n, substr($1, 4), $2 ? "." $2 : ""); next }
  file { print >file }' "$top_srcdir/docs/tutorial.md"

# The block is a line of the file, a new one, and the next.
applies() {
  local lines old
  mapfile -t lines < <(cut -c2- "$1")
  old=$(<heat.c)
  [[ $old == *"${lines[0]}"$'\n'"${lines[2]}"* ]] &&
    echo "${old/"${lines[0]}"$'\n'"${lines[2]}"/$(cut -c2- "$1")}" >heat.c
}

prints() {
  local pattern got
  pattern=$(grep -v '^\$ ' "$1" | tr -s ' \n' '  ' | sed 's/[][*?\\]/\\&/g; s/ \.\.\. / *** /g; s/ *\.\.\. */*/g; s/ \*\*\* $/*/')
  got=$(sed -n 's/^\$ //p' "$1" | bash -e 2>&1) || { echo "$got"; return 1; }
  # shellcheck disable=SC2053
  [[ "$(tr -s ' \n' '  ' <<<"$got")" == $pattern ]] || { echo "$got"; return 1; }
}

for block in block-*; do
  case $block in
    *.c) cp "$block" heat.c ;;
    *.diff) check "the change in $block applies" applies "$block" ;;
    *) if [[ $block != *.gpu ]] || { [[ ${CLANG:-} ]] && have_gpu; }; then
      check "$(grep '^\$ ' "$block" | tail -n 1)" prints "$block"
    else
      skip "$(grep '^\$ ' "$block" | tail -n 1)" "no GPU"
    fi ;;
  esac
done
done_testing
