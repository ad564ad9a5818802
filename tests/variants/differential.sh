#!/usr/bin/env bash
# The classic variants against the reference, one process for each.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

mapfile -t variants < <("$top_builddir/tests/variants/differential")
in_parallel "$top_builddir/tests/variants/differential" "${variants[@]}"
done_testing
