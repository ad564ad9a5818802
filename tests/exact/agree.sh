#!/usr/bin/env bash
# The back ends agree on exact sums; one process for each type, since compiling kernels takes most of the time.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

program=$top_builddir/tests/exact/agree
mapfile -t types < <("$program")
in_parallel "$program" "${types[@]}"
done_testing
