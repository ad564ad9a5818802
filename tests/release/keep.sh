#!/usr/bin/env bash
# keep.sh BUILD: records a release, in a new folder kept/VERSION, for kept.sh to hold later ones to. It is run by hand,
# once, after `make check`, and never replaces a folder. It needs gcc, clang and MPI.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "${1:?usage: keep.sh BUILD}" && pwd)
headers=$here/../../include
kept=$here/kept/$("$build/redux" --version | cut -d' ' -f2)
[[ ! -e $kept ]] || { echo "$kept exists, and a release is recorded only once" >&2 && exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/kept"
cd "$work"
echo '#include <redux.h>' >all.c

# The options may grow at the end, since they carry their size.
layouts() {
  clang -I"$headers" -fsyntax-only -Xclang -fdump-record-layouts-complete all.c | awk -F' \\| ' '
    $2 ~ /^(struct|union) / { type = $2 ~ / redux_/ ? $2 : "" }
    type && $2 ~ /^  [^ ]/ { words = split($2, word, " "); print "offsetof(" type ", " word[words] ") == " $1 + 0 }
    type && $2 ~ /^\[sizeof/ && type !~ /_options$/ { split($2, part, /[=,]/); print "sizeof(" type ") == " part[2] }'
}
constants() {
  { echo '#include "all.c"' && echo 'int printf(const char *, ...); int main(void) {' &&
    gcc -I"$headers" -E -P all.c | grep -oE '\bREDUX_\w+' | awk '!seen[$0]++ { print "printf(\"" $0 " == %d\\n\", " $0 ");" }' &&
    echo '}'; } >constants.c
  gcc -I"$headers" constants.c -o constants && ./constants
}
{ constants && layouts; } >kept/numbers
gcc -I"$headers" -fsyntax-only -aux-info declared all.c
sed -n 's|^/\*.*\*/ extern \(.*redux_\)|\1|p' declared >kept/prototypes
nm -D --defined-only --with-symbol-versions "$build"/.libs/libredux{,-mpi}.so | awk '$3 ~ /@@/ && $2 != "A" { print $3 }' |
  LC_ALL=C sort >kept/symbols

"$build/tests/release/bits" >kept/bits
(cd kept && "$build/tests/release/saved" write && chmod 644 cache)
cp "$here/loops.c" .
"$build/redux-cc" -O2 loops.c -lm -o loops
./loops >kept/printed
mkdir -p "${kept%/*}"
mv kept "$kept"
