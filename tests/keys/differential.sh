#!/usr/bin/env bash
# Reductions by key against the reference, one process for each type.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

mapfile -t types < <("$top_builddir/tests/keys/differential")
in_parallel "$top_builddir/tests/keys/differential" "${types[@]}"
done_testing
