#!/usr/bin/env bash
# Sanitizers, gcov and gdb see the user's loop, and nothing amiss in redux's code around it.
# shellcheck disable=SC2317 # the functions are called through in_project
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/cc/common.sh
. "$top_srcdir/tests/cc/common.sh"
export REDUX_DEVICE=cpu REDUX_THREADS=3

# An argument to the program makes line 9 overflow or read too far.
write_program() {
  cat >loops.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static double total(const int *x, int n, int scale)
{
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        int t;
        t = x[i] * scale;
        if (t < 0)
            t = -t;
        s += t;
    }
    return s;
}
int main(int argc, char **argv)
{
    const int n = 400000, fault = argc > 1 ? argv[1][0] : 0;
    int *x = malloc(n * sizeof *x), bins[4] = {0};
    double sum = 0;
#pragma redux data
    for (int round = 0; round < 3; round++) {
#pragma redux
        for (int i = 0; i < n; i++)
            x[i] = i % 4 - 1;
#pragma redux sum(bins[0:4])
        for (int i = 0; i < n; i++)
            bins[x[i] + 1]++;
        sum += total(x, n + (fault == 'r'), fault == 'o' ? 2147483647 : 3);
    }
    free(x);
    printf("%.0f %d\n", sum, bins[2]);
    return 0;
}
END
}

# sanitizes SANITIZER [FAULT REPORT]
sanitizes() {
  write_program
  redux-cc -O1 -g -fsanitize="$1" loops.c
  [[ $(REDUX_LOG=1 ./a.out 2>log) == '3600000 300000' ]]
  fails grep -v '^redux: loops.c:[0-9]* n=400000 on=cpu ' log
  fails grep in-order log
  (($# > 1)) || return 0
  ./a.out "$2" 2>log || true
  grep "$3" log
  grep 'loops\.c:9\b' log
}

# gcov's count of a loop's first line is approximate.
body_counts() { gcov -t loops.c | grep -v '#pragma\|for (\|^-*$\|^redux_' | tr -d '* '; }

counts_lines() {
  write_program
  REDUX_CC=gcc redux-cc --coverage -c loops.c
  REDUX_CC=gcc redux-cc --coverage loops.o
  REDUX_LOG=1 ./a.out 2>&1 | grep 'loops.c:6 .* threads=3'
  gcov -t loops.c >all
  fails grep '#####' all
  body_counts >rewritten
  rm loops.gc*
  gcc --coverage -c loops.c
  gcc --coverage loops.o
  ./a.out
  body_counts | diff - rewritten
  grep '^300000:11:' rewritten
}

# Line 14 follows the loop, and no generated code may claim it.
debugs() {
  write_program
  redux-cc -g -Wall -Wextra -pedantic -Werror loops.c
  REDUX_THREADS=1 gdb -nx -q -batch -ex 'tbreak loops.c:10 if i == 32' -ex 'break loops.c:14' -ex run \
    -ex 'printf "seen %d %d %d %d %g\n", n, scale, x[i], t, s' -ex continue -ex 'printf "after %.0f\n", s' ./a.out >log 2>&1
  grep -x 'seen 400000 3 -1 -3 3' log
  grep -x 'after 1200000' log
}

# The library itself may have been built with a sanitizer, and a sandbox may forbid tracing or a fixed layout.
works() { $REDUX_CC "${@:2}" -xc - -o "$work/probe" <<<'int main(void) { return 0; }' && $1 "$work/probe"; } &>/dev/null
check_if() {
  if ! ldd "$top_builddir/.libs/libredux.so" | grep -q 'lib[a-z]*san\.' && works "$1" "$2"; then
    check "$3, with $REDUX_CC" in_project "${@:4}"
  else
    skip "$3, with $REDUX_CC" "the tool does not work here"
  fi
}

for REDUX_CC in "$CC" ${CLANG:+"$CLANG"}; do
  check_if env -fsanitize=thread "ThreadSanitizer is silent" sanitizes thread
  check_if env -fsanitize=address "AddressSanitizer reports only a stray read" sanitizes address r heap-buffer-overflow
  check_if env -fsanitize=undefined "UBSan reports only an overflow" sanitizes undefined o 'signed integer overflow'
  check_if 'gdb -nx -batch -return-child-result -ex run' -g "gdb stops in the body, and knows the names" debugs
done
check_with 'gcc gcov' "gcov counts as it does for the plain program" counts_lines
done_testing
