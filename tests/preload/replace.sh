#!/usr/bin/env bash
# redux run --replace: each form of prototype that it maps, its report, saved shims, and what it refuses.
# shellcheck source=tests/preload/common.bash
. "$top_srcdir/tests/preload/common.bash"

vec_sum='sum=double vec_sum(const double *x, int n)'
mapfile -t all < <(sed -nE 's|^(.*);.*/\* (.*) \*/$|--replace=\2=\1|p' "$programs/own.h")
untouched='-1 -1 -1 -1 -1 -1 -1 0 -1 -1 -1 -1 -1 -1'

build() {
  compile -shared -fPIC "$programs/own.c" -o libown.so &&
    compile "$programs/own_caller.c" -o caller -L. -lown "-Wl,-rpath,$work" &&
    compile "$programs/own_caller.c" "$programs/own.c" -o bound
}
replace_all() { redux run --report "${all[@]}" -- ./caller 2>report; }
counted() { prints '1 1' echo "$(calls vec_sum) $(calls vec_sum original)" && ! grep never report; }
saved() { redux run --replace "$vec_sum" --save sum.so && prints "7${untouched#-1}" env "LD_PRELOAD=$work/sum.so" ./caller; }

check "the library and its callers build" build
check "alone, the originals answer" prints "$untouched" ./caller
check "every form is replaced; counts and strides below 1 go to the original" \
  prints '7 16777218 7 -199 16777216 3.75 -7 5 2 3 5 15 -1 -1' replace_all
check "the report counts both kinds of call" counted
check "a saved shim works by LD_PRELOAD" saved
check "a routine that is bound locally is reported" \
  fails_with 0 'vec_sum was never intercepted' redux run --replace "$vec_sum" -- ./bound
check "a shim that cannot be saved is an error" \
  fails_with 1 'cannot write absent/x.so' redux run --replace "$vec_sum" --save absent/x.so
check "a routine cannot be replaced twice" fails_with 2 twice redux run --replace "$vec_sum" --replace "$vec_sum" -- true

while IFS='|' read -r text cause; do
  check "refused: $text" fails_with 2 "$cause" redux run --replace "$text" -- true
done <<'END'
double f(double *x, int n)|OPERATOR=PROTOTYPE
add=double f(double *x, int n)|'add' is not an operator
sum=|a type is missing
sum=double f|needs a result type
sum=double f(double *x, int n|must end with
sum=double f(real *x, int n)|'real' is not a standard C number type
sum=double f(struct vector *v)|'struct' is not a standard C number type
sum=double f(double **x, int n)|pointer to a pointer
sum=double f(double *x)|no parameter is a count
sum=double f(int n)|no parameter is an array
sum=double f(double *x, int n, ...)|cannot read
sum=double f(double *x, int first, int last)|cannot tell what parameter 3 is for
sum=double f(double *x, int n, double start)|parameter 3 is not
sum=double f(long double *x, int n)|long double
sum=double f(double *x, double *y, int n)|one array, not two
sum=int f(int *a, int *b)|no parameter is a count
sum=int f(double *x, int n)|does not suit
sum=void f(double *a, double *b, int n)|named 'result'
sum=double *f(double *x, int n)|returns a pointer
dot=double f(double *x, int n)|two arrays, not one
dot=double f(double *x, float *y, int n)|differ in type
dot=double f(double *x, int incx, double *y, int n)|one stride for two
minmax=double f(double *x, int n)|two results
bitand=float f(float *x, int n)|not defined
END
done_testing
