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
  { printf '#include <redux.h>\n#include <redux-loop.h>\n' && cat; } | "${cc[@]}" -I"$top_srcdir/libredux" -Werror -fsyntax-only -xc -
}
same_prototypes() { agrees_with_headers <prototypes; }
same_numbers() { sed 's/.*/_Static_assert(&, "&");/' numbers | agrees_with_headers; }
same_bits() { env "$@" "$programs/bits" | head -n "$(wc -l <bits)" | diff bits -; }
builds() {
  "${cc[@]}" -O2 -xc "$1" -I"$top_srcdir/libredux" -L"$top_builddir/.libs" -Wl,-rpath,"$top_builddir/.libs" -lredux -lm \
    -o "$work/loops" && prints REDUX_DEVICE=cpu
}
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
  for file in rewritten*; do
    check "$release: the file $file" builds "$file"
    if have_gpu; then
      check "$release: the file $file on the GPU" runs_on_gpu
    else
      skip "$release: the file $file on the GPU" "no GPU"
    fi
  done
done
done_testing
