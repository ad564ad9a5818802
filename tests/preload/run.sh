#!/usr/bin/env bash
# redux run: arguments, exit status and signals pass through, with and without a report.
# shellcheck source=tests/preload/common.bash disable=SC2016
. "$top_srcdir/tests/preload/common.bash"
mkdir scratch
export TMPDIR=$work/scratch

wait_until() { for _ in {1..200}; do "$@" && return; sleep 0.05; done; false; }
run() { redux run ${option:+"$option"} -- "$@"; }
exits_with() { fails_with "$1" '' bash -c '"$@"; s=$?; echo >&2; exit $s' bash redux run ${option:+"$option"} -- "${@:2}"; }

# awk's system() tells death by a signal from an exit status above 128, which a shell cannot.
dies_alike() {
  local status='BEGIN { print system("exec " ARGV[1] " sh -c \"kill -USR1 \\$\\$\"") }'
  prints "$(awk "$status" env)" awk "$status" "redux run $option --"
}

# start SCRIPT: runs it in the background as $pid, and waits until it has written its own to `ready`
start() {
  rm -f ready
  env --default-signal redux run ${option:+"$option"} -- bash -c "$1"'; echo $$ >ready; for _ in {1..400}; do sleep 0.05; done' >/dev/null 2>&1 &
  pid=$!
  wait_until test -s ready
}
passes_signal() { start "trap 'exit 7' $1" && kill "-$1" "$pid" && { wait "$pid"; [ $? = 7 ]; }; }
is_gone() { ! grep -qs '^State:.[^Z]' "/proc/$(<ready)/status"; }
passes_kill() { TMPDIR=$work start true && kill -KILL "$pid" && wait_until is_gone; }
keeps_ignored() { (trap '' HUP CHLD && prints "$(env grep -E '^Sig(Ign|Blk)' /proc/self/status)" run grep -E '^Sig(Ign|Blk)' /proc/self/status); }
passes_input() { prints hello run cat <<<hello; }

for option in '' --report; do
  how=${option:-plain}
  check "$how: arguments" prints '<a b><><--report><*>' run printf '<%s>' 'a b' '' --report '*'
  check "$how: standard input" passes_input
  check "$how: exit status" exits_with 42 sh -c 'exit 42'
  check "$how: death by a signal" dies_alike
  for signal in TERM HUP USR2; do
    check "$how: SIG$signal reaches the program" passes_signal "$signal"
  done
  check "$how: SIGKILL ends the program" passes_kill
  check "$how: ignored and blocked signals are inherited" keeps_ignored
  check "$how: a missing program gives 127" fails_with 127 'cannot run ./absent' run ./absent
done

counts_all_processes() {
  compile "$programs/threads.c" -o threads -pthread "$shim" "-Wl,-rpath,$top_builddir/.libs" &&
    redux run --report -- sh -c './threads fork; ./threads short' 2>report &&
    grep -E "^redux: cblas_ddot +4 +$((3 * 1048576 + 1000)) +[0-9.]*[1-9][0-9]* +cpu$" report
}
check "the report adds up every process" counts_all_processes
check "the report says when there was nothing" fails_with 1 'no call was intercepted' redux run --report -- false
check "another preloaded library is kept" prints "$(realpath "$shim"):libm.so.6" env LD_PRELOAD=libm.so.6 redux run -- printenv LD_PRELOAD
check "no scratch files are left" prints '' ls scratch
check "a program is needed" fails_with 2 'needs a program' redux run --report
check "an unknown option is refused" fails_with 2 "no option '--fast'" redux run --fast -- true
done_testing
