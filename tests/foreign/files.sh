#!/usr/bin/env bash
# OpenMP and OpenACC across a program's files, and what redux-cc says of those that it leaves.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
here=$top_srcdir/tests/foreign/files
export REDUX_TUNE=off REDUX_CC=$CC
if ! command -v redux-cc >/dev/null; then
  echo "1..0 # SKIP redux-cc is not built"
  exit 0
fi
cd "$work" || exit 1

# builds OPTION: each file by itself
builds() {
  REDUX_FLAGS=$1 redux-cc -O2 -c "$here"/*.c && REDUX_FLAGS=$1 redux-cc main.o solver.o loops.o -o fast &&
    [[ $(REDUX_DEVICE=cpu ./fast) == $'12599370\n120' ]]
}

stays_on_gpu() {
  [[ $(REDUX_DEVICE=gpu REDUX_LOG=1 ./fast 2>log) == $'12599370\n120' ]] && (($(grep -c on=gpu log) == 20)) &&
    { (($(grep -c ' copied ' log) <= 5)) || ! grep ' copied ' log; }
}

for option in --openacc --openmp; do
  check "$option builds a program of three files" builds "$option"
  if have_gpu; then check "$option keeps its arrays on the GPU" stays_on_gpu; else skip "$option keeps its arrays on the GPU" "no GPU"; fi
done

calls_other_file() {
  echo 'double square(double v) { return v * v; }' >square.c
  printf '%s\n' '#pragma acc routine seq' 'double square(double);' 'int main(void) { double s = 0;' \
    '#pragma acc parallel loop' 'for (int i = 0; i < 1000; i++) s += square(i % 2);' 'return s != 500; }' >caller.c
  redux-cc --openacc -O2 caller.c square.c -o caller && REDUX_LOG=1 ./caller 2>&1 | grep 'caller.c:4 n=1000' | grep -v in-order
}
check "a routine may be in another file" calls_other_file

# The last call's arrays overlap, so its loop runs as written, and calls the routine's own.
calls_vector_routine() {
  printf '%s\n' '#pragma acc routine vector' 'void add(double *row, int n) {' '#pragma acc loop vector' \
    'for (int j = 0; j < n; j++) row[j] += j; }' >row.c
  printf '%s\n' '#pragma acc routine vector' 'void add(double *, int); double a[9000], b[30];' \
    'void rows(double *x, double *last) {' '#pragma acc parallel loop gang' \
    'for (int i = 0; i < 30; i++) { add(x + 300 * i, 300); last[i] = x[300 * i + 299]; } }' \
    'int main(void) { for (int k = 0; k < 4; k++) rows(a, b); rows(a, a); return b[29] != 4 * 299 || a[29] != 5 * 299; }' >rows.c
  redux-cc --openacc -O2 rows.c row.c -o rows && REDUX_DEVICE=$1 REDUX_LOG=1 ./rows 2>log &&
    (($(grep "rows.c:4 n=30 on=$1" log | grep -vc in-order) == 4))
}
check "so may one with a loop of its own" calls_vector_routine cpu
if have_gpu; then check "also on the GPU" calls_vector_routine gpu; else skip "also on the GPU" "no GPU"; fi

has_routines() {
  printf '%s\n' '#include <openacc.h>' 'int main(void) { int x; acc_init(acc_device_default);' \
    'return acc_copyin(&x, sizeof x) != &x || !acc_is_present(&x, sizeof x); }' >routines.c
  REDUX_CC=$1 redux-cc --openacc routines.c -o routines && ./routines
}
check "OpenACC's routines need no runtime" has_routines "$CC"
if [[ ${CLANG:-} ]]; then check "nor its header, which clang lacks" has_routines "$CLANG"; else skip "nor its header" "no clang"; fi

# A wrapper in a third file reaches CUDA, for which a library stands in. So does the count of the runtime's devices.
mkdir cuda && cd cuda || exit 1
echo 'int cudaGetLastError(void) { return 0; }' >cudart.c
echo 'int cudaGetLastError(void); int wrapper(double *x) { return cudaGetLastError() + !x; }' >wrapper.c
echo 'int acc_get_num_devices(int type) { return type == 4; }' >device.c
printf '%s\n' 'void fill(double *x, int n) {' '#pragma acc parallel loop copy(x[0:n])' \
  'for (int i = 0; i < n; i++) x[i] = i;' '}' >fill.c
printf '%s\n' 'void fill(double *, int); int wrapper(double *); double x[99];' 'int main(void) { int error; fill(x, 99);' \
  '#pragma acc host_data use_device(x)' 'error = wrapper(x);' 'return error + (x[98] != 98); }' >clause.c
printf '%s\n' '#include <openacc.h>' 'void fill(double *, int); int wrapper(double *); double x[99];' \
  'int main(void) { fill(x, 99); return wrapper(acc_deviceptr(x)) + (x[98] != 98); }' >routine.c
flags=(-fopenacc -foffload=disable -O2)
# links LOOPS INPUT...: redux then runs so many loops
links() {
  redux-cc --openacc "${flags[@]}" "${@:2}" -L. -Wl,-rpath,"$PWD" -o program 2>notes && REDUX_LOG=1 ./program 2>log &&
    (($(grep -c ' n=99 ' log) == $1 && $(grep -c 'left to their runtime' notes) == !$1))
}
stops_at_start() {
  $CC "${flags[@]}" "$1" fill.o wrapper.c device.c cudart.c -L"$top_builddir/.libs" -Wl,-rpath,"$top_builddir/.libs" -lredux -o program &&
    ! ./program 2>log && grep "${1%.o}.c.*device addresses to CUDA" log
}
if $CC "${flags[@]}" -fPIC -shared cudart.c -o libcudart.so 2>/dev/null; then
  $CC -fPIC -shared wrapper.c -L. -Wl,-rpath,"$PWD" -lcudart -o libwrapper.so
  redux-cc --openacc "${flags[@]}" -c fill.c clause.c routine.c wrapper.c
  check "device addresses alone leave a program to redux" links 1 clause.o fill.o wrapper.o cudart.c
  check "with CUDA, every object goes back to the runtime" links 0 clause.o fill.o wrapper.o -lcudart
  check "and every source" links 0 routine.c fill.c wrapper.c -l cudart
  check "also if a library leads to CUDA" links 0 routine.o fill.o -lwrapper
  check "linked otherwise, a clause stops the program at its start" stops_at_start clause.o
  check "and so does a routine" stops_at_start routine.o
else
  skip "programs that share device addresses with CUDA" "the compiler has no OpenACC"
fi
cd .. || exit 1

counts() {
  printf '%s\n' 'void f(int *x, int n) {' '#pragma omp parallel for' 'for (int i = 0; i < n; i++) x[i] = i;' \
    '#pragma omp parallel for reduction(+ : n)' 'for (int i = 1; i < 99; i++) n += x[i] = x[i - 1];' '}' >two.c
  redux-cc --openmp --explain -c two.c 2>notes | tail -n 1 | grep -Fx 'two.c: 1 of 2 OpenMP directives taken, and 0 of the 1 that have a reduction' &&
    grep 'line 4 is left.*another iteration' notes
}
check "--explain ends with the counts" counts

# says_left FILE TEXT: whether or not there is a compiler for it
says_left() {
  printf '%b' "$2" >"$1"
  redux-cc --openmp -c "$1" 2>&1 | grep "^$1:2: note: redux rewrites only C"
}
if $CC -xc++ -E - </dev/null >/dev/null 2>&1; then
  check "a C++ file says that it is left" says_left other.cpp 'void f() {\n#pragma omp parallel\n{}\n}\n'
else
  skip "a C++ file says that it is left" "no C++ compiler"
fi
# shellcheck disable=SC2016 # that is Fortran's sentinel
check "so does a Fortran file" says_left other.f90 'subroutine f\n  !$OMP PARALLEL\n  !$OMP END PARALLEL\nend\n'
done_testing
