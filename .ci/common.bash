# shellcheck shell=bash
# For the steps that make a build of their own. Sourcing it gives the checkout, $top, and a scratch folder, $work.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'chmod -R u+w "$work" && rm -rf "$work"' EXIT
export MAKEFLAGS
MAKEFLAGS="-s -j$(nproc)"

# quietly COMMAND...: shows its output only if it fails
quietly() { "$@" >"$work/output" 2>&1 || { tail -n 100 "$work/output" && return 1; }; }

# speaks_well COMMAND...: it prints TAP with a plan and no failure
speaks_well() { "$@" >"$work/tap" && grep '^1\.\.[1-9]' "$work/tap" && ! grep -A9 '^not ok' "$work/tap"; }

# configure_in FOLDER SOURCE OPTION...: and stays there
configure_in() { mkdir -p "$1" && cd "$1" && quietly "$2/configure" "${@:3}"; }

# passes TEST...: builds only the test programs among them. Scripts get no second compiler, which would not link.
passes() {
  local programs
  programs=$(printf '%s\n' "$@" | grep -v '\.sh$' | xargs)
  quietly make check TESTS="$*" check_PROGRAMS= check_SCRIPTS="$programs" CLANG= ||
    { grep -vE '^(ok|PASS|SKIP)' test-suite.log | head -n 200 && return 1; }
  awk -f "$top/tests/totals.awk" test-suite.log
}
