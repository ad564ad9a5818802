#!/usr/bin/env bash
# What takes more than one command to build, or a sanitizer: libraries, system headers and character sets.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/cc/common.sh
. "$top_srcdir/tests/cc/common.sh"
export REDUX_DEVICE=cpu REDUX_THREADS=3

# program DECLARATIONS SETUP TERM [CLAUSE]: writes p.c, which prints the sum of the term over 400000 iterations
program() {
  printf '#include <stdio.h>\n%s\nint main(void)\n{\ndouble s = 0;\n%s\n#pragma redux sum(s) %s\n' "$1" "$2" "${4:-}" >p.c
  printf 'for (int i = 0; i < 400000; i++)\ns += %s;\nprintf("%%.0f\\n", s);\nreturn 0;\n}\n' "$3" >>p.c
}

prints() { [[ $(./a.out) == "$1" ]]; }

thread_local_library() {
  echo '__thread int k; void set(int v) { k = v; } int get(int i) { return k + 0 * i; }' >k.c
  $CC -shared -fPIC k.c -o libk.so
}

callee_from_a_system_header() {
  thread_local_library
  mkdir sys && echo 'void set(int); int get(int) __attribute__((pure));' >sys/k.h
  program '#include <k.h>' 'set(3);' 'get(i)'
  redux-cc -O2 -isystem sys p.c ./libk.so
  prints 1200000
}

callee_from_a_late_library() {
  thread_local_library
  program '#include <dlfcn.h>' 'void *k = dlopen("./libk.so", RTLD_NOW); int (*get)(int) = (int (*)(int))dlsym(k, "get");
    ((void (*)(int))dlsym(k, "set"))(3);' 'get(i)' independent
  redux-cc -O2 p.c -ldl
  prints 1200000
}

flags_tested_by_a_library() {
  printf '#include <fenv.h>\nint divided(void) { return fetestexcept(FE_DIVBYZERO); }\n' >k.c
  $CC -shared -fPIC k.c -o libk.so -lm
  program 'int divided(void); double x[400000];' 'x[7] = 0.5;' 'x[i] != 0 ? 1 / x[i] : 0'
  sed -i 's/return 0/return divided()/' p.c
  redux-cc -O2 p.c ./libk.so
  [[ $(./a.out && echo clear) == $'2\nclear' ]]
}

replaced_callee() {
  program 'int weight(int i) { return i >= 0; }' '' 'weight(i)'
  echo 'int weight(int i) { return 2 * (i >= 0); } int run(void); int main(void) { return run(); }' >host.c
  $CC -O2 -Dmain=run -shared -fPIC -w p.c -o libp.so
  $CC host.c ./libp.so
  local want
  want=$(./a.out)
  redux-cc -O2 -Dmain=run -shared -fPIC p.c -o libp.so
  prints "$want"
}

warnings_about_generated_code() {
  program '' '' 'i % 2'
  redux-cc -O2 -Werror -Wpadded -Wno-unknown-pragmas p.c
  [[ $(REDUX_LOG=1 ./a.out 2>log) == 200000 ]]
  grep -q 'n=400000' log
}

byte_order_from_a_system_header() {
  mkdir sys && echo 'struct __attribute__((scalar_storage_order("big-endian"))) box { int v; };' >sys/k.h
  program '#include <k.h>' 'struct box b = {3}, *volatile q = &b, *p = q;' 'p->v'
  redux-cc -O2 -w -isystem sys p.c
  prints 1200000
}

latin_1() {
  program '' '' $'L\'\xe4\''
  redux-cc -O2 -finput-charset=ISO-8859-1 p.c
  prints 91200000
}

no_race() {
  program 'double x[400000];' 'for (int i = 0; i < 400000; i++) x[i] = 1;' 'x[i]'
  redux-cc -O2 -fsanitize=thread p.c
  [[ $(./a.out 2>&1) == 400000 ]]
}

# The plain loop stops reading at the first zero, which is the array's last element.
no_skipped_read() {
  cat >p.c <<'END'
#include <stdlib.h>
int main(int argc, char **argv)
{
    int all = 1, *v = calloc(5000, sizeof *v);
    for (int i = 0; i < 4999; i++)
        v[i] = argv != NULL;
#pragma redux and(all)
    for (int i = 0; i < 5000 + argc; i++)
        all = all && v[i];
    free(v);
    return all;
}
END
  redux-cc -O2 -fsanitize=address p.c
  ./a.out
}

# check_if OPTION TEST: the test needs a compiler with that option, and a library that works under it
check_if() {
  if $CC "$1" -xc - -o "$work/probe" <<<'int main(void) { return 0; }' 2>/dev/null && "$work/probe" 2>/dev/null &&
    [[ $CC != *-fsanitize* ]]; then
    check "${2//_/ }" in_project "$2"
  else
    skip "${2//_/ }" "the compiler cannot build with $1"
  fi
}

for test in callee_from_a_system_header callee_from_a_late_library flags_tested_by_a_library replaced_callee \
  warnings_about_generated_code byte_order_from_a_system_header; do
  check "${test//_/ }" in_project "$test"
done
check_if -finput-charset=ISO-8859-1 latin_1
check_if -fsanitize=thread no_race
check_if -fsanitize=address no_skipped_read
done_testing
