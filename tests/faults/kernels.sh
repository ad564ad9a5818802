#!/usr/bin/env bash
# The text that a Hopper GPU is given assembles: a whole array's, and annotated loops' within their kernels.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

# first_kernel_assembles WORD COMMAND...: the kernel must have that word
first_kernel_assembles() {
  "$top_builddir/tests/simulate" SIMULATE_GPU=h100 REDUX_CACHE="$work/cache" STANDIN_KERNEL_FILE="$work/kernel.ptx" REDUX_DEVICE=gpu "${@:2}" &&
    grep -q "$1" "$work/kernel.ptx" && "$PTXAS" -O0 -arch=sm_90 "$work/kernel.ptx" -o "$work/kernel.cubin"
}

# loop_assembles WORD FILE
loop_assembles() { redux-cc -O1 "$2" -o "$work/loop" -lm && first_kernel_assembles "$1" "$work/loop"; }

cat >"$work/exact.c" <<'E_O_F'
double x[5000], s;
int main(void)
{
#pragma redux sum(s) exact
    for (int i = 0; i < 5000; i++)
        s += x[i];
}
E_O_F

if [[ ${PTXAS:-} ]] && "$PTXAS" --help | grep sm_90 >/dev/null; then
  check "a sum whose launch overlaps the last" first_kernel_assembles griddepcontrol redux tune sum.f32
  if [[ ${CLANG:-} ]]; then
    check "sections in shared memory" loop_assembles redux_flush_cell "$top_srcdir/tests/annotate/programs/section_sizes.c"
    check "sections of floats and doubles" loop_assembles bins_take "$top_srcdir/tests/annotate/summed.c"
    check "exact sums" loop_assembles activemask "$work/exact.c"
    check "a stencil" loop_assembles prefetch "$top_srcdir/tests/annotate/programs/stencil_rows.c"
  else
    skip "annotated loops" "no clang"
  fi
else
  skip "kernels for Hopper" "no ptxas for sm_90"
fi
done_testing
