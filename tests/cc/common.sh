# shellcheck shell=bash
# What the tests of redux-cc share. Source it after tap.sh.
if ! command -v redux-annotate >/dev/null; then
  echo "1..0 # SKIP redux-annotate is not built"
  exit 0
fi
export REDUX_CC=$CC
unset MAKEFLAGS MAKELEVEL MFLAGS CFLAGS CPPFLAGS LDFLAGS REDUX_FLAGS

# in_project FUNCTION...: runs it in a fresh copy of the project, up to the first failure; it must leave no
# temporary file behind
in_project() {
  local folder
  folder=$(mktemp -d "${work:?}/XXXXXX")
  cp -R "${top_srcdir:?}/tests/cc/project" "$folder/project" && chmod -R u+w "$folder" && mkdir "$folder/tmp" || return
  # A new shell, since `set -e` does nothing under `if`.
  (cd "$folder/project" && TMPDIR=$folder/tmp bash -exo pipefail -c "$(declare -f); \"\$@\"" bash "$@") >"$folder/log" 2>&1 ||
    { tail -n 30 "$folder/log"; return 1; }
  ! find "$folder/tmp" -name 'redux-cc*' | grep .
}

# runs PROGRAM TOTAL: it prints the total, and the loop goes through the library
runs() {
  [[ $(REDUX_LOG=1 "$1" 2>log) == "$2" ]]
  grep -q '^redux: .*:[0-9]* n=1000 on=' log
}

fails() { if "$@"; then return 1; fi; }

# check_with PROGRAMS NAME FUNCTION...
check_with() {
  local program
  for program in $1; do
    command -v "$program" >/dev/null || { skip "$2" "no $program"; return; }
  done
  check "$2" in_project "${@:3}"
}
