# shellcheck shell=bash disable=SC2034
# What the drop-in's test scripts share.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
shim=$top_builddir/.libs/libredux-preload.so
programs=$top_srcdir/tests/preload/programs
cd "$work" || exit

compile() { $CC -O1 "$@"; }

# calls ROUTINE [WHERE]: how many calls the report in the file `report` shows
calls() { awk -v name="$1" -v where="${2:-cpu}" '$2 == name && $6 == where { n = $3 } END { print n + 0 }' report; }

# reached ROUTINE...: succeeds if redux answered each one
reached() {
  local name
  for name; do
    [ "$(calls "$name")" -gt 0 ] || { echo "$name was not reached" && cat report && return 1; }
  done
}

# prints TEXT COMMAND...: succeeds if the command does, with just that output
prints() {
  local want=$1 got
  shift
  got=$("$@") && [ "$got" = "$want" ] && return
  printf 'wanted: %s\ngot: %s\n' "$want" "$got"
  return 1
}

# fails_with STATUS PATTERN COMMAND...
fails_with() {
  local status=$1 pattern=$2
  shift 2
  "$@" 2>errors
  [ $? = "$status" ] && grep -q -- "$pattern" errors && return
  cat errors
  return 1
}
