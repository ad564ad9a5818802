#!/usr/bin/env bash
# libredux-mpi, the comm clause and their example under a real mpirun.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/mpi/launch.sh
. "$top_srcdir/tests/mpi/launch.sh"

if [[ -z $MPIRUN ]]; then
  skip "reductions across ranks" "no MPI"
  done_testing
  exit
fi

alone=$top_builddir/tests/mpi/alone
collectives=$top_builddir/tests/mpi/collectives
loops=$top_builddir/tests/mpi/loops
solver=$top_builddir/examples/exact-cg

# same_history RANKS DEVICE
same_history() {
  REDUX_LOG=1 REDUX_DEVICE=$2 launch "$1" "$solver" >"$work/history" 2>"$work/log" &&
    grep -q "on=$2" "$work/log" && cmp "$work/reference" "$work/history"
}

solves() { launch 1 "$solver" >"$work/reference" && (($(wc -l <"$work/reference") > 20)); }

builds_with_mpicc() {
  REDUX_CC=$MPICC redux-cc -O2 "$top_srcdir/examples/exact-cg.c" -o "$work/solver" -lm && launch 2 "$work/solver"
}

refuses_lone_index() {
  cat >"$work/lone.c" <<END
#include <mpi.h>
int best(const double *x, int n) {
    int k = 0;
#pragma redux argmax(k) comm(MPI_COMM_WORLD)
    for (int i = 0; i < n; i++) if (x[i] > x[k]) k = i;
    return k;
}
END
  REDUX_CC=$MPICC redux-cc -c "$work/lone.c" -o "$work/lone.o" 2>&1 | grep "lone.c:4:[0-9]*: error: 'comm' cannot compare"
}

refuses_inner_loop() {
  cat >"$work/inner.c" <<END
#include <mpi.h>
double squares(const double *x, int n) {
    double s = 0;
#pragma redux sum(s)
    for (int r = 0; r < n; r++) {
        double t = 0;
#pragma redux sum(t) comm(MPI_COMM_WORLD)
        for (int i = 0; i < n; i++) t += x[r * n + i];
        s += t * t;
    }
    return s;
}
END
  REDUX_CC=$MPICC redux-cc -c "$work/inner.c" -o "$work/inner.o" 2>&1 | grep "inner.c:7:[0-9]*: error: 'comm' would have no effect"
}

# The ranks start under a shell, as they often do, and are not bound.
share_the_cpus() {
  local cpus most
  cpus=$(env -u OMP_NUM_THREADS nproc) && most=$((cpus > 1 ? cpus / 2 : 1))
  # shellcheck disable=SC2016
  OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none REDUX_LOG=1 \
    launch 2 sh -c '"$0"; exit' "$alone" 2>"$work/log" || return
  awk -F 'threads=' -v most="$most" 'NF > 1 { print; calls++; over += $2 > most } END { exit calls != 4 || over }' "$work/log"
}

refuses_other_mpi() {
  $CC -shared -fPIC "$top_srcdir/tests/mpi/other_mpi.c" -o "$work/other.so" || return
  LD_PRELOAD=$work/other.so "$alone" 2>"$work/log"
  (($? == 3)) && grep 'the program uses Other MPI 9.1, but libredux-mpi was built with' "$work/log"
}

# moves_halos WAY: and nothing more, unless unseen code begins the transfers
moves_halos() {
  local source=$top_srcdir/tests/mpi/halos.c
  [[ -e $work/halos ]] || {
    $MPICC -O2 -w "$source" -o "$work/plain-halos" &&
      REDUX_CC=$MPICC redux-cc -O2 -Wall -Wextra -Werror "$source" -o "$work/halos" 2>/dev/null
  } || return
  launch 2 "$work/plain-halos" "$1" >"$work/want" &&
    REDUX_TUNE=off REDUX_LOG=1 launch 2 "$work/halos" "$1" 2>"$work/log" | diff "$work/want" - &&
    grep -q on=gpu "$work/log" || return
  [[ $1 == unseen ]] || awk '/ copied / { bytes += $5 } END { print bytes; exit bytes > 2 * 5 * 800000 }' "$work/log"
}

reaches_beyond() {
  REDUX_CC=$MPICC redux-cc -O2 "$@" "$top_srcdir/tests/mpi/beyond.c" -o "$work/beyond" && launch 2 "$work/beyond"
}

on_gpu() { if have_gpu; then check "$@"; else skip "$1" "no GPU"; fi; }

for ranks in 1 2 3 7; do
  check "the collectives on $ranks ranks" launch "$ranks" "$collectives"
done
on_gpu "the collectives with one rank of 3 on the GPU" launch 3 "$collectives" gpu
check "ranks that work alone still share the CPUs" share_the_cpus
check "a program with another MPI gets an error" refuses_other_mpi
if ! command -v redux-annotate >/dev/null; then
  skip "the comm clause" "redux-annotate is not built"
  done_testing
  exit
fi
for ranks in 1 2 3 7; do
  check "loops with comm on $ranks ranks" launch "$ranks" "$loops"
done
REDUX_CHECK=1 check "and under REDUX_CHECK" launch 2 "$loops"
REDUX_DEVICE=gpu on_gpu "and on 3 ranks on the GPU" launch 3 "$loops"
check "redux-cc builds such a loop with mpicc" builds_with_mpicc
check "an index alone is refused" refuses_lone_index
check "so is comm within another annotated loop" refuses_inner_loop
for way in overlapped strided unseen; do
  on_gpu "halos in a region, $way" moves_halos "$way"
done
on_gpu "a broadcast that overlaps a loop" reaches_beyond
on_gpu "an operator that reads a region's array" reaches_beyond -DOWN_OPERATOR
check "conjugate gradients converge" solves
check "with the same history on 4 ranks" same_history 4 cpu
on_gpu "and on 1 rank on the GPU" same_history 1 gpu
on_gpu "and on 4 ranks on the GPU" same_history 4 gpu
done_testing
