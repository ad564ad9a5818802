#!/usr/bin/env bash
# Axes against the reference and against redux_reduce, one process for each type.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

mapfile -t types < <("$top_builddir/tests/axes/differential")
in_parallel "$top_builddir/tests/axes/differential" "${types[@]}"
done_testing
