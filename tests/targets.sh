#!/usr/bin/env bash
# bench/targets.py, which turns the benchmarks' figures into the manual's table.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

if ! command -v python3 >/dev/null; then
  echo "1..0 # SKIP no python3"
  exit 0
fi

targets() { PYTHONIOENCODING=utf-8 python3 -B "$top_srcdir/bench/targets.py" "$@"; }

cat >"$work/figures.csv" <<'END'
benchmark,case,size,contender,us,GB/s,hardware
placement,"N-body, small",1024,redux,11,0,Card
placement,"N-body, small",1024,forced CPU,10,0,Card
placement,"N-body, small",1024,forced GPU,500,0,Card
placement,large,4096,redux,150,0,Card
placement,large,4096,forced CPU,900,0,Card
placement,large,4096,forced GPU,100,0,Card
operators,sum u8,64,redux,100,1,Card
operators,sum u8,64,ceiling,95,1,Card
END

has_row() { targets "$work/figures.csv" | grep -F -- "$1"; }

lists_misses() { [[ $(targets --misses "$work/figures.csv") == *': large, 2^12: 1.500' && $(targets --misses "$work/figures.csv" | wc -l) == 1 ]]; }

updates_page() {
  printf 'before\n<!-- targets -->\nstale\n<!-- end of targets -->\nafter\n' >"$work/page.md"
  targets --update "$work/page.md" "$work/figures.csv" &&
    diff "$work/page.md" <(printf 'before\n<!-- targets -->\n%s\n<!-- end of targets -->\nafter\n' "$(targets "$work/figures.csv")")
}

spares_other_page() {
  echo text >"$work/other.md"
  ! targets --update "$work/other.md" "$work/figures.csv" && [[ $(<"$work/other.md") == text ]]
}

refuses_other_file() { targets "$0" 2>&1 | grep 'first line is not'; }

check "a time is set against the quickest peer's, and a miss is shown" has_row '| **1 of 2** | 1.30 | 1.50 (large, 2^12) |'
check "a speed is the inverse" has_row '| 1 of 1 | 0.95 | 0.95 (sum u8, 2^6) |'
check "a target without figures is not called met" has_row '| short loops | plain | time ≤ 1.2 | not measured |'
check "--misses lists only the misses" lists_misses
check "--update replaces only the table" updates_page
check "a page without the marks is left alone" spares_other_page
check "a file that is not the benchmarks' is refused" refuses_other_file
done_testing
