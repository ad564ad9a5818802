#!/usr/bin/env bash
# This build honours what keep.sh recorded of each release. A failure here is mended in the code, never in kept/.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
read -ra cc <<<"$CC"
programs=$top_builddir/tests/release

# Later functions must go in a later version node, so the released nodes hold just what they did.
same_symbols() {
  nm -D --defined-only --with-symbol-versions "$top_builddir"/.libs/libredux{,-mpi}.so 2>/dev/null |
    awk '$3 ~ /^redux_/ { print $3 }' | grep -wFf <(sed 's/.*@@//' symbols) | LC_ALL=C sort |
    diff <(if [[ -f $top_builddir/.libs/libredux-mpi.so ]]; then cat symbols; else grep -vE '^redux_(mpi|comm)_' symbols; fi) -
}
agrees_with_headers() {
  { echo '#include <redux.h>' && cat; } | "${cc[@]}" -I"$top_srcdir/include" -Werror -fsyntax-only -xc -
}
same_prototypes() { agrees_with_headers <prototypes; }
same_numbers() { sed 's/.*/_Static_assert(&, "&");/' numbers | agrees_with_headers; }
promised_bits() {
  awk 'NR == FNR { revised[$1] = $0; next } { print $1 in revised ? revised[$1] : $0 }' "$top_srcdir/tests/release/revised-bits" bits
}
same_bits() { env "$@" "$programs/bits" | head -n "$(wc -l <bits)" | diff <(promised_bits) -; }
builds() { REDUX_CC=$CC redux-cc -O2 "$top_srcdir/tests/release/loops.c" -lm -o "$work/loops" && prints REDUX_DEVICE=cpu; }
prints() { env "$@" "$work/loops" | diff printed -; }
runs_on_gpu() { prints REDUX_DEVICE=gpu REDUX_LOG=1 2>"$work/log" && grep on=gpu "$work/log" && ! grep on=cpu "$work/log"; }

for folder in "$top_srcdir"/tests/release/kept/*/; do
  cd "$folder" || exit 1
  release=$(basename "$folder")
  check "$release: the exported symbols" same_symbols
  check "$release: the functions' types" same_prototypes
  check "$release: constants and layouts" same_numbers
  check "$release: a saved accumulator and a cache" "$programs/saved"
  check "$release: result bits" same_bits
  check "$release: result bits, in portable C on three threads" same_bits REDUX_ISA=generic REDUX_THREADS=3
  if [[ ! -x $top_builddir/redux-cc ]]; then
    skip "$release: the bits of loops" "no redux-cc"
  elif check "$release: the bits of loops" builds && have_gpu; then
    check "$release: the bits of loops, on the GPU" runs_on_gpu
  else
    skip "$release: the bits of loops, on the GPU" "no GPU"
  fi
done

# Generated code is a build product, which only the release that wrote it will take.
refuses_old_file() {
  ! echo '#include <redux-inline.h>' | "${cc[@]}" -I"$top_srcdir/include" -fsyntax-only -xc - 2>"$work/error" &&
    grep 'written by another release' "$work/error"
}
refuses_old_object() {
  "${cc[@]}" -xc - -I"$top_srcdir/include" -L"$top_builddir/.libs" -Wl,-rpath,"$top_builddir/.libs" -lredux -o "$work/old" <<'EOF' &&
#include <redux/loop.h>
static const struct { unsigned version, flags; const char *where; } old = {1, 0, "old.c:7"};
int main(void) { return redux_loop_run((const void *)&old, 0, 0), 0; }
EOF
    ! "$work/old" 2>"$work/error" && grep 'old.c:7.*another release.*rebuild' "$work/error"
}
check "a file that an earlier release rewrote is refused" refuses_old_file
check "an object from an earlier release asks to be rebuilt" refuses_old_object
done_testing
