#!/usr/bin/env bash
# The drop-in must do no harm where it has no work, and must not crowd a program's own threads.
# shellcheck source=tests/preload/common.bash
. "$top_srcdir/tests/preload/common.bash"
export REDUX_THREADS=4

exports() { nm -D --defined-only "$shim" | awk '{ print $3 }' | sort; }
listed() {
  local blas=({s,d,sc,dz}{asum,sum,nrm2} {s,d,ds,sds}dot i{s,d,c,z}amax) complex=({c,z}dot{u,c}) name
  for name in "${blas[@]}" "${complex[@]}"; do printf '%s\n' {,scipy_}"$name"_{,64_}; done
  for name in "${blas[@]}" "${complex[@]/%/_sub}"; do printf '%s\n' {,scipy_}cblas_"$name"{,64_}; done
  printf '%s\n' gsl_stats_{,float_}{mean,variance,sd,min,max} gsl_vector_{,float_}sum
}
exports_only_routines() { diff <(listed | sort) <(exports); }

in_shell() { LD_PRELOAD=$shim bash -c "$1" 2>&1; }
starts_no_cuda() { LD_DEBUG=files ./threads long >log 2>&1 && ! grep 'libcuda.*generating link map' log; }
build() { compile "$programs/threads.c" -pthread "$shim" "-Wl,-rpath,$top_builddir/.libs" "$@"; }

# The first caller cannot know of the others, so a few calls may have helpers.
stays_on_callers() {
  REDUX_LOG=1 ./threads many 2>log && [ "$(grep -c 'threads=1$' log)" -ge 900 ] && return
  sort log | uniq -c
  return 1
}

check "it exports the routines and nothing else" exports_only_routines
# shellcheck disable=SC2016
check "a shell gets no threads and no messages" prints 1 in_shell '(true) && ls "/proc/$$/task" | wc -l'
printf 'all:\n\t@echo made\n' >Makefile
check "make works, silently" prints made in_shell 'MAKEFLAGS= make --no-print-directory'
check "a program can be linked with it, without any BLAS" build -o threads
check "a short call starts no thread" prints 1 ./threads short
check "a long call uses the threads allowed" prints 4 ./threads long
check "a long call does not load CUDA" starts_no_cuda
check "or those that the BLAS is allowed" prints 1 env -u REDUX_THREADS OPENBLAS_NUM_THREADS=1 ./threads long
check "by any of their names" prints 2 env -u REDUX_THREADS OMP_NUM_THREADS=4 MKL_NUM_THREADS=2 ./threads long
check "both sides of a fork get right answers" prints 4 ./threads fork
check "so does a child forked while another thread is in a call" ./threads fork-during
check "calls from many threads get no helpers" stays_on_callers
if build -fopenmp -o openmp 2>/dev/null; then
  check "a call inside an OpenMP region gets no helpers" prints 2 ./openmp openmp
else
  skip "OpenMP" "the compiler lacks it"
fi
done_testing
