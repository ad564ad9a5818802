#!/usr/bin/env bash
# The library as a guest in someone else's process: unloading, exit, locale, home and privileges.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"
cd "$work" || exit 1
read -ra cc <<<"$CC"

sums_twice() {
  local printed
  printed=$(REDUX_THREADS=4 timeout 60 "$top_builddir/tests/library/host" "$top_builddir/.libs/$1" "$2") &&
    [[ $printed == $'1572864\n1572864' ]]
}
for library in libredux.so libredux-preload.so; do
  check "$library can be closed and opened again" sums_twice "$library" dlclose
  check "$library works in an exit handler" sums_twice "$library" atexit
  check "$library works in a destructor" sums_twice "$library" destructor
done
check "the workers do not keep a process alive after its last thread" sums_twice libredux.so pthread_exit

cache_is() { env -u REDUX_CACHE -u XDG_CACHE_HOME "${@:2}" redux info | grep "^cache: $1"; }
check "the cache is under HOME" cache_is "$work/.cache/redux/tuning," HOME="$work"
check "XDG_CACHE_HOME comes before that" cache_is "$work/redux/tuning," HOME=/home XDG_CACHE_HOME="$work"
check "without a home there is no cache" cache_is none -u HOME

# The tools never set a locale, so a preloaded constructor does it for them.
with_comma() {
  ASAN_OPTIONS=verify_asan_link_order=0 LOCPATH=$work LC_ALL=de_DE LD_PRELOAD=$work/comma.so "$@"
}
same_with_comma() { "$@" >plain && with_comma "$@" | cmp - plain; }
same_kernels() {
  local family kernel
  for family in $(redux ptx --families); do
    case $family in
      exact*) kernel=sum.f64.exact ;;
      histogram) kernel=sum.u8 ;;
      queued* | second-pass) kernel=meanvar.sqrt.f64 ;;
      *) kernel=norm.f64 ;;
    esac
    same_with_comma redux ptx "$kernel" "$family" || return
  done
}
cat >comma.c <<'END'
#include <locale.h>
#include <stdlib.h>
__attribute__((constructor)) static void set(void)
{
    if (!setlocale(LC_ALL, "") || *localeconv()->decimal_point != ',')
        abort();
}
END
if localedef -i de_DE -f ISO-8859-1 "$work/de_DE" 2>/dev/null && "${cc[@]}" -shared -fPIC comma.c -o comma.so; then
  check "a decimal comma changes no kernel" same_kernels
  check "a decimal comma does not change the cache" same_with_comma "$top_builddir/tests/library/cache"
else
  skip "a decimal comma" "localedef cannot make de_DE"
fi

# A copy that is setgid to another group is as privileged as a setuid one, as far as the loader is concerned.
other_group=$(id -G | tr ' ' '\n' | grep -vxm1 "$(id -g)")
((EUID != 0)) || other_group=65534
privileged_copy() { cp "$(command -v "$1")" . && chgrp "$other_group" "$1" && chmod g+s "$1"; }
ignores_environment() {
  privileged_copy redux && REDUX_THREADS=251 REDUX_LOG=bad REDUX_CACHE=cache ./redux info >shown 2>&1
  cat shown
  grep -q '^cache: none' shown && ! grep -E '251 threads|ignoring' shown
}
if [[ $other_group ]] && privileged_copy id && [[ $(./id -g) == "$other_group" ]]; then
  check "a privileged program ignores the environment and the cache" ignores_environment
else
  skip "a privileged program ignores the environment and the cache" "no setgid program can be made here"
fi
check "the libraries never call plain getenv" eval \
  "nm -Du '$top_builddir'/.libs/libredux*.so >'$work/imports' && ! grep -w getenv '$work/imports'"
done_testing
