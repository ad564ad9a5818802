#!/usr/bin/env bash
# Whole programs that redux must accept, and ones that it must refuse. Arguments, if any, choose the files.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"

(($#)) || set -- "$top_srcdir"/tests/corpus/{accept,refuse}/*.c
in_parallel test_program "$@"
done_testing
