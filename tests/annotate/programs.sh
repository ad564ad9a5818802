#!/usr/bin/env bash
# Programs that mix the corpus's kinds, or sit on their edges. Arguments, if any, choose the files.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"

(($#)) || set -- "$top_srcdir"/tests/annotate/programs/*.c
in_parallel test_program "$@"
done_testing
