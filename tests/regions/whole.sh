#!/usr/bin/env bash
# redux-cc --whole-program: loops call other files' functions, and main is a region that starts CUDA only if that pays.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
command -v redux-annotate >/dev/null || { echo "1..0 # SKIP redux-annotate is not built" && exit; }
export REDUX_TUNE=off REDUX_CC=$CC
cp "$top_srcdir"/tests/regions/whole/* "$work" && cd "$work" || exit
cc=(redux-cc --whole-program -O2 -Wall -Wextra -Werror)

# matches PROGRAM [VARIABLE=VALUE...]
matches() { env "${@:2}" REDUX_LOG=1 "./$1" 20000 6 2>log | diff want -; }
in_parallel_order() { matches "$1" REDUX_DEVICE=cpu && grep 'main.c:19 .*on=cpu' log | grep -qv in-order; }

in_one_command() { "${cc[@]}" main.c model.c -o together && in_parallel_order together; }

file_by_file() {
  mkdir objects && "${cc[@]}" -c main.c -o objects/main.o && "${cc[@]}" -c model.c -o objects/model.o &&
    (cd objects && "${cc[@]}" main.o model.o -o ../apart) && in_parallel_order apart
}

from_an_archive() {
  ar rc all.a objects/main.o objects/model.o && "${cc[@]}" all.a -o archived 2>messages && matches archived &&
    grep "main.c: warning: .* inside 'all.a'" messages
}

with_a_changed_source() {
  cp main.c old.c && "${cc[@]}" -c old.c && sed -i 's/offsets = 7/offsets = 8/' old.c &&
    "${cc[@]}" old.o objects/model.o -o stale 2>messages && matches stale && grep 'old.c: warning: .* changed' messages
}

refuses_unknown_callee() {
  $CC -c model.c -o plain.o && ! "${cc[@]}" main.c plain.o -o refused 2>messages && grep "main.c:20:.* error: .*'force'" messages
}

# builds_with OPTION...
builds_with() {
  "${cc[@]}" "$@" -c main.c model.c && "${cc[@]}" "$@" main.o model.o -o other && in_parallel_order other
}
keeps_coverage() { builds_with --coverage && [[ -s main.gcda && -s model.gcda ]]; }

warns_in_another_link() {
  $CC objects/{main,model}.o -L"$top_builddir/.libs" -lredux -lm -o foreign 2>&1 | grep 'warning: its loops .* run as written'
}

refuses_other_packing() {
  { cat main.c && echo '#pragma pack(1)'; } >packed.c && ! "${cc[@]}" packed.c model.c -o packed 2>messages &&
    grep "packed.c:20:.* error: .*'force'" messages
}

minds_only_linker_options() {
  local flag
  "${cc[@]}" -Ic-wrappers -Wl,-rpath,/c-wrappers objects/{main,model}.o -o other && in_parallel_order other || return
  for flag in -Wl,-O1,--wrap=spare '-Xlinker -wrap -Xlinker spare' '-z muldefs'; do
    # shellcheck disable=SC2086
    ! "${cc[@]}" $flag objects/{main,model}.o -o refused 2>messages && grep "error: .*'force'" messages || return
  done
}

# with_callee EXPRESSION: a loop sums it as another file has it, where this one has some of the same names
with_callee() {
  cat >callee.c <<E_O_F
static double table[3];
enum { LENGTH = sizeof table / sizeof *table };
static const int width = sizeof table, pair[2] = {1, 2};
static const int scale = 2, *spare;
static int second(const int *p) { return p[1]; }
const int *usual(void) { return pair; }
int term(const int *p) { return $1; }
E_O_F
  cat >caller.c <<'E_O_F'
double table[5];
int scale = 7, term(const int *);
const int *usual(void);
int main(void) {
    const int *p = usual();
    int s = 0;
#pragma redux sum(s)
    for (int i = 0; i < 100; i++) s += term(p);
    return s / 100;
}
E_O_F
  redux-cc --whole-program caller.c callee.c -o called 2>messages
}

keeps_static_names() {
  with_callee 'LENGTH + width + second(pair)' && { ./called; (($? == 29)); } &&
    ! with_callee 'p == pair' && grep "error: .*'term'" messages && ! with_callee scale && grep "error: .*'term'" messages
}

takes_odd_functions() {
  cat >odd.c <<'E_O_F'
#include <stdio.h>
#include <stdlib.h>
void missing(void), hold(void (**to)(void));
__attribute__((weak)) int spare(void) { return 1; }
__attribute__((noreturn)) static void leave(const int *code) { exit(*code); }
static void dropped(void) { missing(); }
void hold(void (**to)(void)) { *to = dropped; }
int main(int argc, char **argv) { int code[] = {argc - spare() + !*argv}; leave(code); }
E_O_F
  "${cc[@]}" -ffunction-sections -Wl,--gc-sections odd.c -o odd 2>messages && ! grep . messages && ./odd
}

# takes_bare_statements COMPILER
takes_bare_statements() {
  printf 'void f(void);\nint g(int a) {\n    if (a)\n#pragma redux data\n        f();\n#pragma redux data\n    f();\n    return a;\n}\n' >bare.c
  REDUX_CC=$1 "${cc[@]}" -c bare.c
}

keeps_stack_small() {
  printf '%s\n' 'int main(void) { volatile char big[6 << 20]; big[0] = big[sizeof big - 1] = 0; return big[0]; }' >big.c
  "${cc[@]}" big.c -o big && (ulimit -s 8192 && ./big)
}

stays_resident() {
  matches apart REDUX_DEVICE=gpu && (($(grep -c on=gpu log) == 6)) &&
    awk '/ copied / { bytes += $5 } END { print bytes; exit bytes > 2 * 24 * 20000 }' log
}

leaves_cuda_alone() { matches apart && ! grep on=gpu log; }

moves_in_time() {
  "${cc[@]}" long.c -o long || return
  REDUX_LOG=1 timeout 200 ./long enough 2>log &
  until grep -q on=gpu log 2>/dev/null || ! kill -0 $! 2>/dev/null; do sleep 0.1; done
  touch enough && wait $! && head -n 1 log | grep on=cpu && grep -q on=gpu log
}

# places THREADS: how many sweeps ran on each device, in order
places() { REDUX_THREADS=$1 REDUX_LOG=1 ./sines 2>log && grep -o 'on=...' log | uniq -c; }

moves_alike() {
  "${cc[@]}" --openacc -DSINES=3000 long.c -o sines -lm && places 1 >first && cat first && (($(wc -l <first) == 2)) && places 2 | diff first -
}

on_gpu() { if have_gpu; then check "$@"; else skip "$1" "no GPU"; fi; }

$CC -w main.c model.c -o plain && ./plain 20000 6 >want
check "a loop calls another file's function" in_one_command
check "also when the files are compiled one by one" file_by_file
check "in an archive it runs as written, with a warning" from_an_archive
check "so it does if its source has changed since" with_a_changed_source
check "a callee that redux has not seen is refused" refuses_unknown_callee
check "so is one whose structs could be laid out otherwise" refuses_other_packing
check "only the linker's own options redirect calls" minds_only_linker_options
check "a callee's static names keep their meaning" keeps_static_names
check "another command's link gives a warning" warns_in_another_link
check "position-independent files" builds_with -fPIC
check "link-time optimisation" builds_with -flto
if $CC --coverage -xc - -o probe <<<'int main(void) { return 0; }' 2>/dev/null; then
  check "coverage files keep their names" keeps_coverage
else
  skip "coverage" "the compiler has none"
fi
check "weak, noreturn and dropped functions" takes_odd_functions
for compiler in "$CC" ${CLANG:+"$CLANG"}; do
  check "regions without braces build with ${compiler##*/} and -Werror" takes_bare_statements "$compiler"
done
check "main's large variables are on the stack only once" keeps_stack_small
on_gpu "main keeps its arrays on the GPU" stays_resident
on_gpu "a small problem stays on the CPU" leaves_cuda_alone
on_gpu "a long run moves to the GPU" moves_in_time
if redux-annotate --openacc --explain long.c -- -DSINES=1 | grep -q 'GPU: *yes'; then
  on_gpu "a loop that calls sinh moves at the same sweep in every run" moves_alike
else
  skip "a loop that calls sinh" "no libdevice"
fi
done_testing
