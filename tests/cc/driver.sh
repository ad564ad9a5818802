#!/usr/bin/env bash
# redux-cc does with each kind of command line what the real compiler does, with the loops rewritten.
# shellcheck disable=SC2317,SC2086 # the functions are called through in_project; REDUX_CC may hold arguments
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/cc/common.sh
. "$top_srcdir/tests/cc/common.sh"

several_sources() {
  redux-cc -Wall -Wextra -Werror -O2 -I include -DWEIGHT=5 src/total.c main.c 2>messages
  [[ ! -s messages ]]
  runs ./a.out 2497500
}

separate_steps() {
  redux-cc -Werror -Iinclude -c src/total.c main.c
  redux-cc -Werror total.o main.o -omain
  runs ./main 999000
  redux-cc -Werror -Iinclude -S src/total.c
  redux-cc -Werror -c total.s -o again.o
  redux-cc -Iinclude main.c again.o
  runs ./a.out 999000
}

linker_flags() {
  redux-cc -Werror -MD -Iinclude main.c src/total.c -L. -Wl,--as-needed -lm
  runs ./a.out 999000
}

quiet_optimising_link() {
  printf '%s\n' 'void f(float *y, const float *x, const int *k, int n) {' '#pragma redux' \
    'for (int i = 0; i < n; i++) if (k[i] >= 0) y[i] = x[k[i]]; }' >gather.c
  redux-cc -O2 -flto -fPIC -shared -Iinclude gather.c src/total.c -Wl,--fatal-warnings -o libtotal.so
}

shared_library() {
  redux-cc -Iinclude -fPIC -shared src/total.c -o libtotal.so
  $REDUX_CC -Iinclude main.c -L. -ltotal -Wl,-rpath,"$PWD"
  runs ./a.out 999000
}

preprocessing() {
  for flag in -E -M -MM; do
    cmp <(redux-cc $flag -Iinclude src/total.c) <($REDUX_CC $flag -Iinclude src/total.c)
  done
  redux-cc -E -Iinclude src/total.c -o total.i
  redux-cc -Iinclude main.c total.i
  runs ./a.out 999000
}

# same_dependencies FILE FLAG...
same_dependencies() {
  $REDUX_CC -Iinclude "${@:2}" src/total.c
  mv "$1" wanted
  redux-cc -Werror -Iinclude "${@:2}" src/total.c
  cmp "$1" wanted
}

dependencies() {
  same_dependencies total.d -c -MD
  same_dependencies src/x.d -c -MMD -MP -o src/x.o
  same_dependencies deps -c -MD -MT 'a b' -MQ 'c$' -MF deps
  same_dependencies deps -c -Wp,-MMD,deps
  same_dependencies main.d -MMD -o main main.c
  runs ./main 999000
}

languages() {
  mv src/total.c src/total.txt
  mv main.c main.txt
  redux-cc -Iinclude -x c src/total.txt main.txt
  runs ./a.out 999000
  redux-cc -Iinclude -c -xc main.txt
  redux-cc -Iinclude -xc src/total.txt -x none main.o -o main
  runs ./main 999000
}

standard_input() {
  redux-cc -Iinclude -c -xc - -o main.o <main.c
  (cd src && redux-cc -I../include -c -xc - -o ../total.o <total.c)
  redux-cc main.o total.o
  runs ./a.out 999000
  grep -F '<stdin>:' log
  redux-cc -Iinclude -Isrc main.o -xc <(cat src/total.c) -o main
  runs ./main 999000
}

response_files() {
  mv src 'odd, "name"'
  printf '%s\n' "-Iinclude '-DWEIGHT=(1 + 2)' @inner" >outer
  printf '%s\n' 'main.c odd,\ \"name\"/total.c -o "the main"' >inner
  redux-cc @outer
  runs './the main' 1498500
  echo @loop >loop
  fails redux-cc @loop 2>messages
  grep 'includes itself' messages
}

no_shell() {
  # shellcheck disable=SC2016
  local name='src/$(touch oops); `touch oops`.c'
  mv src/total.c "$name"
  redux-cc -Iinclude main.c "$name"
  runs ./a.out 999000
  [[ ! -e oops ]]
}

# Each source sees the header beside it, and other files do not.
quoted_includes() {
  mkdir other
  echo '#define WEIGHT 7' | tee other/weight.h >include/weight.h
  sed 's/long total/long seven/' src/total.c >other/total.c
  printf '#include "weight.h"\n_Static_assert(WEIGHT == 7, "");\n' >check.c
  redux-cc -Iinclude other/total.c src/total.c check.c main.c
  runs ./a.out 999000
  sed -i 's|"total.h"|"../include/total.h"|; s|#include "weight.h"|#define NAME "weight.h"\n#include NAME|' src/total.c
  redux-cc -Iinclude src/total.c main.c
  runs ./a.out 999000
}

messages_and_debug_information() {
  echo 'const char *name(void) { int unused; return __FILE__ __BASE_FILE__; }' >>src/total.c
  redux-cc -g -Wall -Iinclude -c src/total.c 2>messages
  grep "^src/total.c:$(wc -l <src/total.c):[0-9]*: warning: unused" messages
  grep -aq 'src/total.csrc/total.c' total.o
  fails grep -a 'redux-cc\.' messages total.o
  mv total.o first.o
  redux-cc -g -w -Iinclude -c src/total.c
  cmp first.o total.o
}

errors() {
  sed -i 's/s += /s = 2 * s + /' src/total.c
  fails redux-cc -Iinclude -c src/total.c 2>messages
  grep '^src/total.c:[0-9]*:[0-9]*: error: ' messages
  [[ ! -e total.o ]]
  fails redux-cc -c main.c 2>messages
  [[ $(grep -c 'error.*total.h' messages) == 1 ]]
  fails redux-cc -c missing.c
  REDUX_CC=no-such-compiler fails redux-cc -c main.c 2>messages
  grep "cannot run 'no-such-compiler'" messages
  REDUX_CC=redux-cc fails redux-cc --version 2>messages
  grep 'redux-cc again' messages
}

# With a rewriter that always fails, since none may run.
plain_files() {
  mkdir bin
  cp "$(command -v redux-cc)" bin
  ln -s "$(type -P false)" bin/redux-annotate
  printf '/* #pragma redux sum(s) */\n#if 0\n#pragma redux sum(s)\n#endif\nint main(void) { return 0; }\n' >plain.c
  bin/redux-cc -c plain.c -o ours.o
  $REDUX_CC -c plain.c
  cmp ours.o plain.o
  fails bin/redux-cc -Iinclude -c src/total.c
  redux-cc plain.o
  ldd a.out >libraries
  fails grep libredux libraries
  cmp <(redux-cc --version) <($REDUX_CC --version)
}

# It may work or be reported, but not be ignored.
works_or_is_reported() {
  if redux-cc -Iinclude -Isrc main.c "${@:2}" 2>messages; then runs ./a.out 999000; else grep "$1:[0-9]*:.* error: " messages; fi
}

hidden_directives() {
  cp src/total.c src/loop.h
  echo '#include "loop.h"' >outer.c
  works_or_is_reported loop.h outer.c
  echo 'int unrelated;' >empty.c
  redux-cc -Iinclude -c main.c
  fails redux-cc -Iinclude -c -include src/loop.h empty.c 2>messages || nm empty.o | grep redux_loop_run
  sed 's/#pragma redux sum(s)/#ifndef __clang__\n&\n#else\n_Pragma("redux sum(s)")\n#endif/' src/total.c >either.c
  works_or_is_reported either.c either.c
  sed -i 's/#pragma redux sum(s)/SUM/' src/total.c
  echo '#define SUM _Pragma("redux sum(s)")' >>src/weight.h
  redux-cc -Iinclude main.c src/total.c
  runs ./a.out 999000
  printf '%s\n' '#define EACH(i, n) _Pragma("redux") for (int i = 0; i < n; i++)' \
    'int main(void) { long s = 0; EACH(i, 9000) s += i; return s != 40495500; }' >each.c
  redux-cc each.c
  REDUX_LOG=1 ./a.out 2>&1 | grep 'each.c:2 n=9000'
  ./a.out
}

slips() {
  local name
  for name in reduce REDUX redxu redux_loop; do
    sed "s/pragma redux/pragma $name/" src/total.c >src/slip.c
    redux-cc -Iinclude -c src/slip.c 2>messages
    grep "^src/slip.c:[0-9]*: warning: .*did you mean '#pragma redux'" messages
  done
  sed 's/pragma redux/pragma region/' src/total.c >src/slip.c
  [[ -z $(redux-cc -w -Iinclude -c src/slip.c 2>&1) ]]
  LC_ALL=C sed 's/redux sum/redux\xc2\xa0sum/' src/total.c >src/slip.c
  fails redux-cc -Iinclude -c src/slip.c 2>messages
  grep '^src/slip.c:[0-9]*: error: .*non-breaking' messages
  sed 's/sum(s)/&;/' src/total.c >src/slip.c
  fails redux-cc -Iinclude -c src/slip.c 2>messages
  grep "^src/slip.c:8:21: error: stray ';'" messages
}

# As in a unity build with a precompiled header.
forced_includes() {
  printf '#include "%s"\n' main.c src/total.c >unity.c
  redux-cc -Iinclude -include stdlib.h unity.c
  runs ./a.out 999000
}

warnings_beside_headers() {
  cp src/total.c src/loop.h
  printf '%s\n' '#include "src/loop.h"' '#define SAME(a, b) ((a) == (b))' 'int same(int c) { return SAME(c, c); }' >outer.c
  [[ -z $(redux-cc -Wall -Wextra -Iinclude main.c outer.c 2>&1) ]]
  runs ./a.out 999000
  echo 'void idle(void) { int spare; }' >>outer.c
  redux-cc -Wall -Iinclude -c outer.c 2>messages
  [[ $(grep -c 'warning: ' messages) == 1 ]]
  grep '^outer.c:4:.*spare' messages
}

foreign_directives() {
  sed 's/redux sum(s)/acc parallel loop reduction(+:s) copyin(x[0:n])/' src/total.c >src/acc.c
  sed -i 's/redux sum(s)/omp parallel for reduction(+:s)/' src/total.c
  redux-cc -Iinclude main.c src/total.c
  [[ $(REDUX_LOG=1 ./a.out 2>&1) == 999000 ]]
  redux-cc --openmp -Iinclude main.c src/total.c
  runs ./a.out 999000
  REDUX_FLAGS=--openacc redux-cc -Iinclude main.c src/acc.c -o main
  runs ./main 999000
}

flags_in_the_variable() {
  REDUX_CC="$REDUX_CC -DWEIGHT=4" redux-cc -Iinclude main.c src/total.c
  runs ./a.out 1998000
}

# A compiler that takes C23 unasked, as gcc 15 does. A flag still overrides it.
default_standard() {
  printf '#!/bin/sh\nexec %s -std=gnu2x "$@"\n' "$REDUX_CC" >recent
  chmod +x recent
  printf '#undef WEIGHT\n#if __STDC_VERSION__ > 201710L\n#define WEIGHT 5\n#else\n#define WEIGHT 4\n#endif\n' >>src/weight.h
  REDUX_CC=./recent redux-cc -Iinclude main.c src/total.c
  runs ./a.out 2497500
  REDUX_CC=./recent redux-cc -std=gnu11 -Iinclude main.c src/total.c
  runs ./a.out 1998000
}

library_calls() {
  printf '#include <redux.h>\nint main(void) { int x[] = {1, 2}; return redux_sum(x, 2) != 3; }\n' >call.c
  redux-cc call.c
  ./a.out
}

# The compiler gives each rewritten file a line that only the assembler objects to.
assembler_errors() {
  echo '__asm__(".error \"planted\"");' >planted.h
  # shellcheck disable=SC2016
  printf '#!/bin/sh\nfor word; do case $word in /*/total.c) set -- -include planted.h "$@" ;; esac; done\nexec %s "$@"\n' "$REDUX_CC" >faulty
  chmod +x faulty
  REDUX_CC=./faulty redux-cc -Iinclude -c src/total.c 2>messages
  grep 'will run as written' messages
}

# The compiler signals redux-cc once the rewritten file exists, and then waits to be signalled itself.
signals() {
  # shellcheck disable=SC2016
  printf '#!/bin/sh\ncase " $* " in *" -E "*) exec %s "$@" ;; esac\nkill -$SIGNAL $PPID\nexec sleep 100\n' "$REDUX_CC" >slow
  chmod +x slow
  local signal status
  for signal in 1 15; do
    status=0
    SIGNAL=$signal REDUX_CC=./slow timeout -s KILL 60 redux-cc -Iinclude -c src/total.c || status=$?
    ((status == 128 + signal))
  done
}

for REDUX_CC in "$CC" ${CLANG:+"$CLANG"}; do
  for test in several_sources separate_steps linker_flags quiet_optimising_link shared_library preprocessing dependencies \
    languages standard_input response_files no_shell quoted_includes messages_and_debug_information errors plain_files hidden_directives \
    slips forced_includes warnings_beside_headers foreign_directives flags_in_the_variable default_standard library_calls \
    assembler_errors signals; do
    check "${test//_/ }, with $REDUX_CC" in_project "$test"
  done
done

other_names() {
  printf '#!/bin/sh\necho called\n' >clang
  chmod +x clang
  [[ $(PATH=$PWD:$PATH env -u REDUX_CC redux-clang --version) == called ]]
  [[ $(env -u REDUX_CC redux-gcc --version) == "$(gcc --version)" ]]
}
check "other names choose the real compiler" in_project other_names
done_testing
