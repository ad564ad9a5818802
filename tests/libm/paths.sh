#!/usr/bin/env bash
# redux's libm has the same bits under each compiler, on each instruction set and device, and on each path of a loop.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"
here=$top_srcdir/tests/libm

# builds COMPILER NAME OPTION...
builds() {
  local options=(-D_GNU_SOURCE -I"$here" -I"$top_srcdir/include" "${@:3}")
  REDUX_CC=$1 redux-annotate "$here/$2.c" -o "$work/out.c" -- "${options[@]}" || return
  # shellcheck disable=SC2086 # the compiler may come with arguments
  $1 "${options[@]}" "${strict[@]}" "$work/out.c" -o "$work/fast" "${redux_flags[@]}"
}

passes_on_cpu() {
  builds "$@" || return
  for isa in '' avx2 generic; do
    REDUX_DEVICE=cpu REDUX_ISA=$isa "$work/fast" || return
  done
  REDUX_DEVICE=cpu REDUX_THREADS=3 REDUX_LOG=1 "$work/fast" 2>/dev/null
}

passes_on_gpu() {
  REDUX_DEVICE=gpu REDUX_LOG=1 "$work/fast" 2>"$work/log" && logs_each_loop on=gpu "$(loops)"
}

# one_loop DIRECTIVE TERM
one_loop() {
  printf '#include <math.h>\ndouble f(double *x, int n)\n{\n    double s = 0;\n    int i;\n#pragma %s\n' "$1"
  printf '    for (i = 0; i < n; i++)\n        s += %s;\n    return s;\n}\n' "$2"
} >"$work/one.c"

# placed PREFERENCE DIRECTIVE TERM
placed() {
  one_loop "$2" "$3" && redux-annotate --openmp "$work/one.c" | grep -qx "#define REDUX_PREFER REDUX_PREFER_$1"
}

needs_no_libdevice() {
  one_loop redux 'exp(x[i]) * sin(x[i])' && [[ $(REDUX_LIBDEVICE=/nonexistent count_kernels "$work/one.c") -gt 0 ]]
}

costs_nothing() { one_loop redux 'sqrt(x[i])' && ! redux-annotate "$work/one.c" | grep 'redux/libm.h'; }

suits_c89() {
  local options=(-std=c89 -pedantic -O2 -Wconversion -Wshadow "${strict[@]}" -I"$top_srcdir/include")
  # shellcheck disable=SC2086
  one_loop redux 'pow(x[i], x[i])' && REDUX_CC=$1 redux-annotate "$work/one.c" -o "$work/out.c" -- "${options[@]}" &&
    $1 "${options[@]}" -fsyntax-only "$work/out.c"
}

# is_one_libm COMPILER OPTION...: the program prints what its plain build does
# shellcheck disable=SC2086
is_one_libm() {
  $1 "${@:2}" -w -DOTHER -c "$here/program.c" -o "$work/other.o" &&
    $1 "${@:2}" -w "$here/program.c" "$work/other.o" -o "$work/plain" -lm && "$work/plain" >"$work/want" &&
    REDUX_CC=$1 redux-annotate "$here/program.c" -o "$work/out.c" &&
    $1 "${@:2}" "${strict[@]}" "$work/out.c" "$work/other.o" -o "$work/fast" "${redux_flags[@]}" &&
    REDUX_DEVICE=cpu "$work/fast" | diff "$work/want" - && grep -qx '0 unequal, 0 lost' "$work/want"
}

# defines_exp OPTION...
# shellcheck disable=SC2086
defines_exp() {
  one_loop redux 'exp(x[i])' && redux-annotate "$work/one.c" -o "$work/out.c" &&
    $CC -I"$top_srcdir/include" "$@" "$work/out.c" -o "$work/one" && nm -g "$work/one" | grep -E ' [TW] exp$'
}

keeps_to_itself() { defines_exp -c && ! defines_exp -shared -fPIC && ! defines_exp -c -DREDUX_PLAIN_LIBM; }

# Names that C leaves to the program, in the loop's file and in an archive.
# shellcheck disable=SC2086
leaves_own_names() {
  one_loop redux 'cos(x[i]) + pow(x[i], x[i]) + atan2(x[i], 1) + cosf(i)'
  cat >>"$work/one.c" <<'END'
void sincos(double a, double *s, double *c) { *s = *c = a; }
static volatile int carg = 3;
int exp10(int), sincosf(void);
int main(void) { return exp10(carg) + sincosf() != 1001; }
END
  echo 'int exp10(int n) { return n ? 10 * exp10(n - 1) : 1; } int sincosf(void) { return 1; }' >"$work/own.c"
  $CC -w -c "$work/own.c" -o "$work/own.o" && ar rc "$work/own.a" "$work/own.o" &&
    REDUX_CC=$1 redux-annotate "$work/one.c" -o "$work/out.c" -- -fno-builtin &&
    $1 -fno-builtin "$work/out.c" "$work/own.a" -o "$work/one" "${redux_flags[@]}" && "$work/one"
}

# leaves_own_library COMPILER LIBRARY: the loop's file knows nothing of its functions, whose names C89 left free.
# shellcheck disable=SC2086,SC2206
leaves_own_library() {
  local names=(cabs carg cabsf cargf sincos sincosf exp10 exp10f) name link=(ar rc "$work/$2" "$work/old.o")
  one_loop redux 'hypot(x[i], i) + atan2(x[i], 1) + hypotf(i, 2) + atan2f(i, 2) + sin(x[i]) + cosf(i) + pow(2.5, i) + powf(3, i)'
  for name in "${names[@]}"; do echo "int $name(void) { return 11; }"; done >"$work/old.c"
  {
    printf 'int %s(void);\n' "${names[@]}"
    echo "int main(void) { return $(printf '%s() != 11 || ' "${names[@]}") 0; }"
  } >"$work/main.c"
  [[ $2 == *.a ]] || link=($CC -shared "$work/old.o" -o "$work/$2")
  $CC -fno-builtin -fPIC -c "$work/old.c" -o "$work/old.o" && "${link[@]}" &&
    REDUX_CC=$1 redux-annotate "$work/one.c" -o "$work/out.c" &&
    $1 -fno-builtin "$work/out.c" "$work/main.c" "$work/$2" -o "$work/one" "${redux_flags[@]}" && "$work/one"
}

# everywhere 'COMPILER|NAME OPTION...'. The GPU's code is the same whichever compiler builds the rest.
everywhere() {
  local builder=${1%%|*} name=${1#*|} words
  read -ra words <<<"$name"
  if [[ ! $builder ]]; then
    skip "$name, under clang" "no clang"
    return
  fi
  check "$name, under $builder" passes_on_cpu "$builder" "${words[@]}"
  [[ $builder == "$CC" ]] || return 0
  if [[ $gpu && ${CLANG:-} ]]; then check "$name, on the GPU" passes_on_gpu; else skip "$name, on the GPU" "no GPU"; fi
}

in_parallel everywhere "$CC|functions -O2" "$CC|functions -O2 -DFLOATS" "${CLANG:-}|functions -O2" "$CC|paths -O2" \
  "${CLANG:-}|paths -O2" "${CLANG:-}|paths -O2 -ffast-math"
for compiler in ${CLANG:+"$CLANG"} "$CC"; do
  check "strict C89, under $compiler" suits_c89 "$compiler"
  check "a program keeps its own sincos, under $compiler" leaves_own_names "$compiler"
  check "and those in its archive, under $compiler" leaves_own_library "$compiler" old.a
  check "or shared library, under $compiler" leaves_own_library "$compiler" old.so
  check "plain code gets the loop's bits, under $compiler" is_one_libm "$compiler" -O2
done
check "also with link-time optimisation" is_one_libm "$CC" -O2 -flto
check "and where the imports are read-only" is_one_libm "$CC" -O2 -fno-plt -Wl,-z,now,-z,relro
check "and under AddressSanitizer" is_one_libm "$CC" -O2 -fsanitize=address
check "but not outside a shared library, nor under REDUX_PLAIN_LIBM" keeps_to_itself
check "a file that calls none of them does not include them" costs_nothing
check "a function whose bits would differ keeps its loop on the CPU" placed CPU redux 'erfc(x[i])'
check "unless that says device(gpu)" placed GPU 'redux device(gpu)' 'erfc(x[i])'
check "or is OpenMP's for a device" placed AUTO 'omp target teams distribute parallel for reduction(+ : s)' 'erfc(x[i])'
check "an exact function does not" placed AUTO redux 'fmod(x[i], 3)'
if [[ ${CLANG:-} ]]; then check "libdevice is not needed" needs_no_libdevice; else skip "libdevice is not needed" "no clang"; fi
done_testing
