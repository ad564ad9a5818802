# shellcheck shell=bash
# Checks that define what it means for redux to accept or refuse a C program. Source it after tap.sh.
#
# A program's first lines may say:
#   flags: ...    options for redux-annotate       cflags: ...   options for the compiler
#   gpu: no       its loops need not reach a GPU   refuse: WORD  an error must hold this word
#   gpu: none     none of them has GPU code        warns: WORD   redux-annotate must warn, or note, with this word
#
# With REDUX_PREFIX set, the installation there is tested instead of the build.

if [[ ${REDUX_PREFIX:-} ]]; then
  PATH=$REDUX_PREFIX/bin:$PATH
  redux_flags=(-I"$REDUX_PREFIX/include" -L"$REDUX_PREFIX/lib" "-Wl,-rpath,$REDUX_PREFIX/lib" -lredux -lm)
else
  redux_flags=(-I"${top_srcdir:?}/include" -L"${top_builddir:?}/.libs" "-Wl,-rpath,$top_builddir/.libs" -lredux -lm)
fi
: "${work:?source tap.sh first}"
strict=(-Wall -Wextra -Wno-unknown-pragmas -Werror)

# header FILE KEY: what follows "KEY:" in the file's first lines
header() { head -n 5 "$1" | tr -d '\r' | LC_ALL=C sed -n "s/.*[^a-z]$2: *//p" | sed 's/ *\*\/.*//'; }

# rewrites FILE: leaves out.c, and what the plain program prints in want
rewrites() {
  local flags cflags word
  read -ra flags <<<"$(header "$1" flags)"
  read -ra cflags <<<"$(header "$1" cflags)"
  rm -f "$work"/{out.c,want,fast}
  # shellcheck disable=SC2086 # CC may hold arguments
  $CC -O0 -w "${cflags[@]}" "$1" -o "$work/plain" -lm && "$work/plain" >"$work/want" || return
  redux-annotate "${flags[@]}" "$1" -o "$work/out.c" -- "${cflags[@]}" 2>"$work/messages" ||
    { cat "$work/messages"; return 1; }
  word=$(header "$1" warns)
  [[ $word || $(loops) -gt 0 ]] || { echo "no loop was rewritten"; return 1; }
  if [[ $word ]]; then
    grep -aE ': (warning|note): ' "$work/messages" | grep -qw -- "$word" || { echo "no warning says '$word'"; return 1; }
  else
    ! grep -a . "$work/messages" || return
  fi
  redux-annotate "${flags[@]}" "$work/out.c" -- "${cflags[@]}" | cmp - "$work/out.c"
}

# logs_each_loop PATTERN COUNT: that many different loops have a matching line in the log
logs_each_loop() {
  local seen
  seen=$(grep -aE "^redux: .* $1" "$work/log" | sed 's/ n=[0-9].*//' | sort -u | wc -l)
  ((seen >= $2)) || { echo "$seen of $2 loops logged $1"; cat "$work/log"; return 1; }
}

# loops: how many loops out.c has outlined
loops() { grep -ac '^#define REDUX_WHERE' "$work/out.c"; }

# runs_on_cpu FILE COMPILER: with and without the library in the way of short loops
runs_on_cpu() {
  local cflags
  read -ra cflags <<<"$(header "$1" cflags)"
  # shellcheck disable=SC2086
  timeout --verbose 300 $2 -O2 "${strict[@]}" "${cflags[@]}" "$work/out.c" -o "$work/fast" "${redux_flags[@]}" || return
  REDUX_DEVICE=cpu "$work/fast" | diff "$work/want" - &&
    REDUX_DEVICE=cpu REDUX_LOG=1 "$work/fast" 2>"$work/log" | diff "$work/want" - &&
    logs_each_loop on=cpu "$(loops)"
}

runs_on_gpu() {
  REDUX_DEVICE=gpu REDUX_LOG=1 "$work/fast" 2>"$work/log" | diff "$work/want" - || { cat "$work/log"; return 1; }
  [[ $(header "$1" gpu) == no* ]] ||
    logs_each_loop '(on=gpu|n=0 )' $(($(loops) - $(grep -ac 'REDUX_PREFER_CPU' "$work/out.c")))
}

# count_kernels FILE: leaves them in loops.ptx
count_kernels() {
  local flags cflags
  read -ra flags <<<"$(header "$1" flags)"
  read -ra cflags <<<"$(header "$1" cflags)"
  redux-annotate --emit-ptx "${flags[@]}" "$1" -o "$work/loops.ptx" -- "${cflags[@]}" &&
    awk '/^\.visible \.entry/ { count++ } END { print count + 0 }' "$work/loops.ptx"
}

assembles() {
  [[ $(count_kernels "$1") -gt 0 ]] || { echo "no GPU code; if that is right, say 'gpu: none'"; return 1; }
  "$PTXAS" -O0 -arch=sm_75 "$work/loops.ptx" -o "$work/loops.cubin"
}

has_no_kernel() { [[ $(count_kernels "$1") == 0 ]]; }

# is_refused FILE WORD; FLAGS may hold an option for the compiler
is_refused() {
  local status=0
  rm -f "$work/out.c"
  redux-annotate "$1" -o "$work/out.c" ${FLAGS:+-- "$FLAGS"} 2>"$work/messages" || status=$?
  cat "$work/messages"
  [[ $status == 1 && ! -e $work/out.c ]] && sed -nE 's/^.*:[0-9]+:[0-9]+: error: //p' "$work/messages" | grep -qw -- "$2"
}

# lacks_openmp FILE COMPILER: clang's run-time library is a package of its own
lacks_openmp() {
  local compiler
  read -ra compiler <<<"$2"
  [[ $(header "$1" cflags) == *-fopenmp* ]] &&
    ! "${compiler[@]}" -fopenmp -xc - -o "$work/probe" <<<'int main(void) { return 0; }' 2>/dev/null
}

# test_program FILE: all the checks that its header calls for
test_program() {
  local name word
  name=$(basename "$1" .c)
  word=$(header "$1" refuse)
  if [[ $word ]]; then
    check "$name is refused, for '$word'" is_refused "$1" "$word"
    return
  fi
  check "$name is rewritten" rewrites "$1"
  if [[ ! ${CLANG:-} ]]; then
    skip "$name runs, built by clang" "no clang"
  elif lacks_openmp "$1" "$CLANG"; then
    skip "$name runs, built by clang" "clang has no OpenMP library"
  else
    check "$name runs, built by clang" runs_on_cpu "$1" "$CLANG"
  fi
  check "$name runs, built by $CC" runs_on_cpu "$1" "$CC"
  if [[ ${CLANG:-} && $(header "$1" gpu) == none* ]]; then
    check "$name has no GPU code" has_no_kernel "$1"
  elif [[ ${PTXAS:-} && ${CLANG:-} ]]; then
    check "$name assembles" assembles "$1"
  else
    skip "$name assembles" "no ptxas or clang"
  fi
  if [[ $gpu ]]; then check "$name runs on the GPU" runs_on_gpu "$1"; else skip "$name runs on the GPU" "no GPU"; fi
}

gpu=$(if have_gpu; then echo yes; fi)
if ! command -v redux-annotate >/dev/null; then
  echo "1..0 # SKIP redux-annotate is not built"
  exit 0
fi
