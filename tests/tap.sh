# shellcheck shell=bash
# TAP output for test scripts. Sourcing it gives a scratch folder, $work, and puts the built tools on PATH.
set -u
: "${top_srcdir:?run this through make check}" "${top_builddir:?run this through make check}"
PATH=$top_builddir:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tap_count=0

# check NAME COMMAND...: one test, passed if the command succeeds; its output is shown if not
check() {
  local name=$1 output
  shift
  tap_count=$((tap_count + 1))
  if output=$("$@" 2>&1 </dev/null); then
    echo "ok $tap_count - $name"
  else
    echo "not ok $tap_count - $name"
    head -n 40 <<<"$output" | sed 's/^/# /'
  fi
}

# skip NAME WHY
skip() {
  tap_count=$((tap_count + 1))
  echo "ok $tap_count - $1 # SKIP $2"
}

# have_gpu: succeeds if the library sees a GPU
have_gpu() { redux info | grep -q '^gpu 0:'; }

# have_real_gpu: and it is not the simulator
have_real_gpu() { redux info | grep '^gpu 0:' | grep -qv Simulated; }

done_testing() { echo "1..$tap_count"; }

# in_parallel COMMAND ARGUMENT...: runs a TAP program, or a function that calls `check`, once for each argument,
# each with its own $work, and passes on their tests as ours
in_parallel() {
  local command=$1 argument job=0 results
  results=$(mktemp -d -p "$work")
  shift
  (($#)) || check "there is something for ${command##*/} to test" false
  for argument; do
    ((++job <= $(nproc))) || wait -n
    mkdir "$results/$job"
    { work=$results/$job "$command" "$argument" || echo "not ok - $argument exited with $?"; } >"$results/$job.tap" 2>&1 &
  done
  wait
  for ((job = 1; job <= $#; job++)); do
    sed -E '/^1\.\./d; s/^(not )?ok [0-9]+/\1ok/' "$results/$job.tap"
    tap_count=$((tap_count + $(grep -cE '^(not )?ok' "$results/$job.tap")))
  done
}
