#!/usr/bin/env bash
# libredux-mpi and its example under a real mpirun.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
# shellcheck source=tests/mpi/launch.sh
. "$top_srcdir/tests/mpi/launch.sh"

if [[ -z $MPIRUN ]]; then
  skip "reductions across ranks" "no MPI"
  done_testing
  exit
fi

collectives=$top_builddir/tests/mpi/collectives
solver=$top_builddir/examples/exact-cg

# same_history RANKS DEVICE
same_history() {
  REDUX_LOG=1 REDUX_DEVICE=$2 launch "$1" "$solver" >"$work/history" 2>"$work/log" &&
    grep -q "on=$2" "$work/log" && cmp "$work/reference" "$work/history"
}

solves() { launch 1 "$solver" >"$work/reference" && (($(wc -l <"$work/reference") > 20)); }

on_gpu() { if have_gpu; then check "$@"; else skip "$1" "no GPU"; fi; }

for ranks in 1 2 3 7; do
  check "the collectives on $ranks ranks" launch "$ranks" "$collectives"
done
on_gpu "the collectives with one rank of 3 on the GPU" launch 3 "$collectives" gpu
check "conjugate gradients converge" solves
check "with the same history on 4 ranks" same_history 4 cpu
on_gpu "and on 1 rank on the GPU" same_history 1 gpu
on_gpu "and on 4 ranks on the GPU" same_history 4 gpu
done_testing
