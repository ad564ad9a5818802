#!/usr/bin/env bash
# The differential test, one process for each type, since compiling its kernels takes most of its time.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

program=$top_builddir/tests/library/differential
mapfile -t types < <("$program")
in_parallel "$program" "${types[@]}"
done_testing
