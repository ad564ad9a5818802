#!/usr/bin/env bash
# The differential test of segments, one process for each job, since compiling kernels takes most of its time.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

program=$top_builddir/tests/segments/differential
mapfile -t jobs < <("$program")
in_parallel "$program" "${jobs[@]}"
done_testing
