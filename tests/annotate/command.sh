#!/usr/bin/env bash
# redux-annotate as a command: options, messages, files, and the checks that it builds into its output.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"
cd "$work" || exit 1

cat >power.c <<'E_O_F'
#include <stdio.h>
#ifndef POWER
#define POWER 2
#endif
#ifndef REAL
#define REAL double
#endif
typedef REAL real;
struct point {
#ifdef TAGGED
    long tag;
#endif
    real x;
};
static struct point p[100];
static real term(real x)
{
#ifdef HALVED
    x /= 2;
#endif
    return POWER == 2 ? x * x : x * x * x;
}
int main(void)
{
    double s = 0;
    int i;
    for (i = 0; i < 100; i++)
        p[i].x = (real)i;
#pragma redux sum(s)
    for (i = 0; i < 100; i++)
        s += term(p[i].x);
    printf("%.0f %s:%d\n", s, __FILE__, __LINE__);
    return 0;
}
E_O_F

# shellcheck disable=SC2086 # the compiler may come with arguments
compile() { ${compiler:-$CC} "${strict[@]}" "$@" -o program "${redux_flags[@]}"; }
prints() { [[ $(./program) == "$1" ]] || { ./program; return 1; }; }
says() { "${@:2}" 2>&1 | tee /dev/stderr | grep -qF -- "$1"; }
exits() { "${@:2}"; (($? == $1)); }

builds_as() { redux-annotate power.c -o out.c -- "$1" && compile -O2 -pedantic -Wshadow -Wconversion -Wswitch-default "$1" out.c && prints '328350 power.c:32'; }
stops_build() { redux-annotate power.c -o out.c && says "has changed since" compile "$1" out.c; }
for compiler in "$CC" ${CLANG:+"$CLANG"}; do
  for standard in c89 c99 c2x; do
    check "$compiler -std=$standard -pedantic has no warnings" builds_as "-std=$standard"
  done
  for change in -DPOWER=3 -DREAL=float -DTAGGED -DHALVED; do
    check "$compiler $change stops the build" stops_build "$change"
  done
done
unset compiler

odd_path() {
  local name=$'a "b" \\c \xe9 $(d)??/*/${e}%n\n.c'
  mkdir -p "${name%/*}" && cp power.c "$name" && redux-annotate "$name" -o out.c && compile out.c && prints "328350 $name:32"
}
check "a path with odd characters" odd_path

database() {
  mkdir -p build && echo '#define POWER 3' >build/settings.h &&
    printf '[{"directory": "%s", "file": "../power.c", "command": "%s"}]' "$work/build" \
      'gcc -I. -include settings.h -march=future -fconserve-stack -Werror -MD -MF deps -c ../power.c' >build/compile_commands.json &&
    redux-annotate -p build power.c -o out.c && compile -DPOWER=3 out.c && prints '24502500 power.c:32' && [[ ! -e deps && ! -e build/deps ]]
}
check "-p takes the flags that matter" database
check "-p needs an entry for the file" says "is not in" redux-annotate -p build out.c

printf 'int f(int *x) {\n\tint s = 0, t = 0;\n#pragma redux sum(s) colapse(2)\n\tfor (;;);\n#pragma redux sum(s)\n\tfor (int i = 0; i < 9; i++) {  s += x[i] +  t;  t = s; }\n\treturn s;\n}\n' >bad.c
cat >bad.want <<'E_O_F'
bad.c:3:22: error: unknown clause 'colapse'
#pragma redux sum(s) colapse(2)
                     ^
bad.c:3:22: note: did you mean 'collapse'?
bad.c:6:46: error: 't' may carry a value from one iteration to the next
	for (int i = 0; i < 9; i++) {  s += x[i] +  t;  t = s; }
	                                            ^
E_O_F
all_errors() { redux-annotate bad.c 2>bad.got; head -n 7 bad.got | diff bad.want - && grep -q "6:54: error: accumulator 's'" bad.got; }
keeps_old_output() { echo old >out.c && exits 1 redux-annotate bad.c -o out.c && [[ $(<out.c) == old ]]; }
keeps_input() { cp power.c same.c && ln -sf same.c link.c && exits 1 redux-annotate same.c -o link.c && cmp same.c power.c; }
unchanged() { printf 'int x;\r\n/* no newline */' >plain.c && redux-annotate plain.c | cmp - plain.c; }
in_header() { echo '#include "power.c"' >outer.c && redux-annotate outer.c -o out.c && compile out.c && prints '328350 power.c:32'; }
# The header's loop is in a macro, beside one that names itself, and a forced header brings a type.
in_macro() {
  printf '%s\n' '#pragma once' '#include <stdlib.h>' '#define BINS 4' \
    '#define TOTAL(s, e) do { s = 0; _Pragma("redux sum(s)") for (int i = 0; i < 100; i++) s += e; } while (0)' \
    'static inline void count(int *h) {' '#pragma redux sum(h[0:BINS])' 'for (int i = 0; i < 100; i++) h[i % BINS]++; }' >total.h
  printf '%s\n' '#include "total.h"' '#include "total.h"' 'static const struct { int size; } all = {2};' '#define size (all.size)' \
    'int main(void) { int h[BINS] = {0}; whole s; count(h); TOTAL(s, size * i); return s != 9900 || h[3] != 25 ? EXIT_FAILURE : 0; }' >macro.c
  echo 'typedef struct { int unused; } other; typedef long whole;' >forced.h
  redux-cc -O2 -Wall -pedantic -include forced.h macro.c -o macro 2>messages && ! grep . messages &&
    REDUX_LOG=1 ./macro 2>log && grep 'total.h:6 n=100' log && grep 'macro.c:5 n=100' log
}
in_callee() {
  printf 'static int next(void) { static int k; return k++; }\nint f(int s) {\n#pragma redux sum(s)\nfor (int i = 0; i < 99; i++) s += next();\nreturn s; }\n' >callee.c &&
    says "callee.c:3:1: note: called from" redux-annotate callee.c
}
broken() { sed 's/int i;/int i/' power.c >broken.c && says "broken.c:27:" redux-annotate broken.c -o new.c && [[ ! -e new.c ]]; }
without_clang() { says "CPU only: clang" env REDUX_CLANG=/nonexistent redux-annotate --explain power.c -o out.c && compile out.c && prints '328350 power.c:32'; }

check "all of a file's errors come in one run, with carets" all_errors
check "a refusal leaves the old output" keeps_old_output
check "the input is never overwritten" keeps_input
check "a file without directives is copied" unchanged
check "a directive in an included file is rewritten" in_header
check "so are those in headers and macros" in_macro
check "a pipe is not taken for an empty file" says "not a regular file" redux-annotate <(cat bad.c)
check "an error in a callee points to the loop" in_callee
check "a syntax error is located" broken
check "without clang, loops run on the CPU" without_clang
check "a missing file is an error" says "cannot read 'absent.c'" redux-annotate absent.c
check "an unwritable output is an error" exits 1 redux-annotate power.c -o absent/out.c
check "an unknown option is a usage error" exits 2 redux-annotate --opnmp power.c
check "--help" says Usage: redux-annotate --help
check "--version" says libclang: redux-annotate --version
check "--explain names the accumulator" says "sum of s (double)" redux-annotate --explain power.c
if [[ ${CLANG:-} ]]; then
  check "--emit-ptx loads from global memory" says ld.global. redux-annotate --emit-ptx power.c
  sed 's/\bpow(/fmod(/' "$top_srcdir/tests/corpus/accept/libm_terms.c" >remainders.c
  check "without libdevice, fmod keeps a loop on the CPU" says "needs CUDA's libdevice" \
    env REDUX_LIBDEVICE=/nonexistent redux-annotate --explain remainders.c
else
  skip "GPU code" "no clang"
fi

# gpu_verdict WORDS BODY FLAG...: what --explain says of a loop
gpu_verdict() {
  cat >verdict.c <<E_O_F
#include <string.h>
struct row { const int *first; };
struct __attribute__((packed)) sample { int value : 24; };
typedef int loose __attribute__((aligned(1)));
int evens[9], odds[9];
long f(int n, const int *x, struct row *rows, const char **labels, const struct sample *samples, const char *bytes)
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) { s++; $2 }
    return s;
}
E_O_F
  says "$1" redux-annotate --explain verdict.c -- "${@:3}"
}
check "a struct with an address is stored only by the CPU" gpu_verdict "stores a pointer" 'rows[i] = (struct row){x + i};'
check "so is the address of a literal" gpu_verdict "stores a pointer" 'labels[i] = x[i] ? "yes" : "no";'
check "and one that is copied as bytes" gpu_verdict "stores a pointer" 'const char *p = bytes + i; memcpy(labels + i, &p, sizeof p);'
check "packed bit-fields stay on the CPU" gpu_verdict "packed bit-field" 's += samples[i].value;'
check "so do loads that may not be aligned" gpu_verdict "may not be aligned" 's += *(const loose *)(bytes + 4 * i);'
check "an array that _Generic chooses has its addresses tested" gpu_verdict "finds the unknown extents" 's += _Generic(0L, long: evens, int: odds)[i % 9];'
check "constants that only gcc narrows stay on the CPU" gpu_verdict "clang has no" 's += x[i] > 0.1;' -fsingle-precision-constant
tests_wrapping() {
  gpu_verdict "loop over" 's += x[(i * 1103515245 + 12345) % 128];' && ! redux-annotate verdict.c | grep -F ', 2147483647)' &&
    says ', 2147483647)' redux-annotate verdict.c -- -fno-strict-overflow
}
check "where signed arithmetic wraps, an extent does not count on its not wrapping" tests_wrapping

cat >walks.c <<'E_O_F'
double walk(const double *up, const double *down, const double *maybe, const double *rows, const double *columns, long n)
{
    double s = 0;
#pragma redux sum(s)
    for (long i = 0; i < n; i++)
        s += up[i] > down[n - i] ? up[i] : maybe[i];
#pragma redux sum(s)
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            s += rows[i * n + j] * columns[j * n + i] * up[j];
    return s;
}
E_O_F
streamed() { redux-annotate walks.c | grep -B1 REDUX_STREAMED | grep -o '"[a-z]*"' | diff - <(printf '"%s"\n' "$@"); }
check "only arrays that are read from end to end are read ahead" streamed up rows
done_testing
