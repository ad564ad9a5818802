#!/usr/bin/env bash
# redux-annotate --suggest, REDUX_PROFILE=1, and the names that a profiler sees. The tutorial's test has the usual cases.
# shellcheck disable=SC2317 # the functions are called through in_project
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/cc/common.sh
. "$top_srcdir/tests/cc/common.sh"

suggests() {
  cat >loops.c <<'END'
#include <stdio.h>
#define CLEAR(x, n) for (int k = 0; k < (n); k++) x[k] = 0
double all(double *x, const int *key, int *counts, int n, int m)
{
    double s = 0, grid[3][4] = {{0}};
    while (m--)
        s += x[m];
    for (int i = 0; i < n; i++) {
        counts[key[i]]++;
        grid[key[i] % 3][i % 4] += x[i];
        s += x[i];
    }
    for (int t = 0; t < n; t++) {
        for (int i = 0; i < n; i++) if (x[i] > s) s = x[i];
        printf("%d\n", t);
    }
    for (int i = 0; i < 3; i++)
        s += grid[i][0];
    CLEAR(x, n);
#pragma redux
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            s += x[i] * x[j];
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        x[i] = s;
    for (int i = 0; i < n; i++) {
        m += key[i];
        counts[i] = m;
    }
    return s;
}
END
  redux-annotate --suggest loops.c >found
  diff - found <<'END'
loops.c:6: add '#pragma redux': sum of s
loops.c:8: add '#pragma redux sum(counts[0:LENGTH], grid[0:3][0:4], s)': sum of s, sum of counts, sum of grid; put in the length
loops.c:13: no: the call to 'printf' may have side effects (line 15)
loops.c:14: add '#pragma redux': max of s
loops.c:17: no: too few iterations to gain
loops.c:19: no: the loop is inside a macro, which would need _Pragma("redux")
loops.c:21: has a directive already
loops.c:25: has a directive that --openmp would take
loops.c:27: add '#pragma redux scan(m)': sum of m
loops.c: 4 of 9 loops could take a directive
END
  sed -n "s/^loops.c:\([0-9]*\): add '\([^']*\)'.*/\1i \2/p" found | sed s/LENGTH/100/ | sed -f - loops.c >taken.c
  redux-annotate --explain taken.c >explained 2>messages
  [[ ! -s messages && $(grep -c 'loop over' explained) == 5 ]]
}

# Each loop has another reason. The child has work of its own.
build_program() {
  cat >reasons.c <<'END'
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static double x[40000];
static void shift(double *to, const double *from, int n, int is_wanted)
{
#pragma redux if(is_wanted)
    for (int i = 0; i < n; i++)
        to[i] = from[i] + 1;
}
int main(int argc, char **argv)
{
    long double wide = 0;
    double s = 0;
    for (int round = 0; round < 5; round++) {
#pragma redux
        for (int i = 0; i < 40000; i++)
            s += x[i];
    }
#pragma redux
    for (int i = 0; i < 40000; i++)
        wide += x[i];
    shift(x + 1, x, 30000, 1);
    if (fork() == 0)
        return shift(x, x + 20000, 10000, 0), 0;
    wait(NULL);
    return s + wide != 0;
}
END
  redux-cc -O1 reasons.c
}

profiles() {
  build_program
  [[ -z $(./a.out 2>&1) ]]
  REDUX_DEVICE=cpu REDUX_PROFILE=1 ./a.out 2>&1 | tr -s ' ' >profile
  [[ $(grep -c '^redux profile' profile) == 2 && $(grep -c '^reasons.c' profile) == 4 ]]
  grep '^reasons.c:7 1 .* its if() was false' profile
  grep '^reasons.c:7 1 .* one thread, as a test of its arrays' profile
  grep '^reasons.c:16 5 [0-9.]* cpu [0-9.]* 0.0 \(REDUX_DEVICE=cpu\|it was compiled for the CPU.*\)$' profile
  grep '^reasons.c:20 1 .* compiled for the CPU' profile
}

# A kernel cannot be found once that name has been taken from it.
names_kernels() {
  build_program
  "$top_builddir/tests/simulate" REDUX_DEVICE=gpu REDUX_PROFILE=1 ./a.out 2>&1 | tr -s ' ' | grep '^reasons.c:16 5 [0-9.]* gpu [0-9.]* 1.6$'
  fails "$top_builddir/tests/simulate" REDUX_DEVICE=gpu 'SIMULATE_EDIT=.entry redux_reasons_c_16_=>.entry other' ./a.out 2>log
  grep 'finding a kernel' log
}

shows_progress() {
  "$top_builddir/tests/simulate" SIMULATE_MIB=2 REDUX_CACHE="$PWD/cache" script -qec 'redux tune sum.f64' /dev/null >terminal
  grep '\[##* *\] sum.f64' terminal
  "$top_builddir/tests/simulate" SIMULATE_MIB=2 REDUX_CACHE="$PWD/cache" redux tune sum.f64 2>log
  [[ ! -s log ]]
}

check "suggestions, which can be taken" in_project suggests
check "the profile gives each loop its reason, and each process its own" in_project profiles
check_with "${CLANG:-clang}" "kernels have their loop's name, and copies are counted" names_kernels
check_with script "redux tune shows progress, on a terminal alone" shows_progress
done_testing
