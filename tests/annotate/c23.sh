#!/usr/bin/env bash
# Programs in C23 and beyond. Each names the first version of clang and libclang that can read it.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"

major() { "$@" --version 2>/dev/null | sed -n 's/.*clang version \([0-9]*\).*/\1/p' | head -n 1; }
clang_major=$(major "${CLANG:-false}") parser_major=$(major redux-annotate)
can_read() { ((${clang_major:-0} >= $1 && ${parser_major:-0} >= $1)); }

stops_build() {
  sed 's/constexpr int STEP = 2/constexpr int STEP = 3/' "$work/out.c" >"$work/changed.c"
  "$CLANG" -std=c2x -fsyntax-only "$work/changed.c" "${redux_flags[@]}" 2>&1 | grep "'STEP' has changed since"
}

refuses_label() {
  ! redux-annotate "$work/label.c" -- -std=c2x 2>"$work/messages" && grep "case label depends on 'limit'" "$work/messages"
}

for file in "$top_srcdir"/tests/annotate/c23/*.c; do
  needed=$(header "$file" "from clang")
  # shellcheck disable=SC2086 # CC may hold arguments
  if ! can_read "$needed"; then
    skip "${file##*/}" "needs clang $needed"
  elif $CC -std=c2x -fsyntax-only "$file" 2>/dev/null; then
    test_program "$file"
  else
    CC=$CLANG test_program "$file"
  fi
done

cat >"$work/label.c" <<'END'
constexpr struct bounds { int low; } limit = {1};
int f(int n) {
    constexpr struct bounds limit = {2};
    int s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        switch (i % 4) { case limit.low: s += i; }
    return s;
}
END
if can_read 19; then
  redux-annotate "$top_srcdir/tests/annotate/c23/constants.c" -o "$work/out.c" -- -std=c2x
  check "a changed constant stops the build" stops_build
  check "a member of a local constant is refused as a case label" refuses_label
else
  skip "a changed constant stops the build" "needs clang 19"
  skip "a member of a local constant is refused as a case label" "needs clang 19"
fi
done_testing
