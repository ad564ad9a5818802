#!/usr/bin/env bash
# The REDUX_* variables, the log, and tuning from one process to the next.
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

client=$top_builddir/tests/library/client
export REDUX_CACHE=$work/cache
want=$(REDUX_THREADS=1 REDUX_ISA=generic "$client")

# logs FIRST LAST SETTING...: the client prints the usual bits, and its first and last log lines match the two patterns
logs() {
  [[ $(env REDUX_LOG=1 "${@:3}" "$client" 2>"$work/log") == "$want" ]] && cat "$work/log" &&
    sed -n 1p "$work/log" | grep -Eq "^redux: sum.f64 n=400009 $1\$" &&
    grep ^redux: "$work/log" | tail -n 1 | grep -Eq "^redux: sum.f64 n=400009 $2\$"
}
on_cpu() { logs "on=cpu $1" "on=cpu $1" "${@:2}"; }
on_gpu() {
  local shape='on=gpu variant=tile block=[0-9]+ unroll=[0-9]+'
  logs "$shape choice=$1" "$shape choice=$2" REDUX_DEVICE=gpu "${@:3}"
}
is_silent() { [[ $("$client" 2>&1) == "$want" && ! -e $REDUX_CACHE ]]; }
warns_once() {
  [[ $(env "$1" "$client" 2>"$work/log") == "$want" && $(wc -l <"$work/log") == 1 ]] && grep -F "ignoring $1: expected" "$work/log"
}
needs_gpu() {
  ! (ulimit -c 0 && CUDA_VISIBLE_DEVICES='' REDUX_DEVICE=gpu "$client") 2>"$work/log" && grep 'client.c:[0-9]*: redux: no usable GPU' "$work/log"
}
fails_with() { ! "${@:2}" 2>"$work/log" && grep -F "$1" "$work/log"; }

check "host data prints nothing, loads no CUDA and writes no cache" is_silent
check "REDUX_THREADS sets the threads" on_cpu 'isa=[a-z0-9]+ threads=3' REDUX_THREADS=3
check "REDUX_ISA limits the instruction set" on_cpu 'isa=generic threads=[0-9]+' REDUX_ISA=generic
check "the affinity mask limits the threads" on_cpu 'isa=[a-z0-9]+ threads=1' \
  taskset -c "$(sed -En 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)"
for setting in REDUX_DEVICE=tpu REDUX_THREADS=-1 REDUX_THREADS=4x REDUX_ISA=mmx REDUX_TUNE=maybe REDUX_BLOCK=48 REDUX_LOG=yes; do
  check "$setting gets one message" warns_once "$setting"
done
check "REDUX_DEVICE=gpu without a GPU is an error" needs_gpu
check "redux info shows the CPU and the cache" eval "redux info | grep -c -e '^cpu: [0-9]* threads' -e '^cache: $REDUX_CACHE, 0 ' | grep -x 2"
check "redux ptx prints a kernel" eval "redux ptx argmax.abs.f32 strided | grep -q '^.visible .entry tile8'"
check "redux ptx names a bad word" fails_with "'f31' is not" redux ptx sum.f31
check "redux names a bad command" fails_with "no command 'frob'" redux frob

# Such a library is loaded below the address that it was linked for, as some kernels' vDSO is.
# shellcheck disable=SC2086 # CC may hold arguments
if $CC -shared -xc - -Wl,-soname,libhigh.so,-Ttext-segment=0xffffffffff700000 -o "$work/libhigh.so" <<<'int high;'; then
  check "a library linked at a high address does no harm" on_cpu '.*' LD_PRELOAD="$work/libhigh.so"
else
  skip "a library linked at a high address" "the linker cannot make one"
fi

gpu_check() { if have_gpu; then check "$@"; else skip "$1" "no GPU"; fi; }
is_unchanged_by() { local before && before=$(ls -i "$REDUX_CACHE") && "$@" && [[ $(ls -i "$REDUX_CACHE") == "$before" ]]; }
after_damage() { sed -i 's/ 999 / 998 /' "$REDUX_CACHE" && "$@"; }

gpu_check "REDUX_TUNE=off takes the default" on_gpu default default REDUX_TUNE=off
gpu_check "the first use tunes" on_gpu tuned cached
gpu_check "a second process runs no trials" is_unchanged_by on_gpu cached cached
gpu_check "redux info lists the entry" eval "redux info | grep '^  sum.f64 .* block='"
gpu_check "REDUX_TUNE=force tunes again" on_gpu tuned cached REDUX_TUNE=force
gpu_check "a damaged entry is tuned again" after_damage on_gpu tuned cached
gpu_check "a cache that cannot be written does no harm" on_gpu tuned cached REDUX_CACHE="$client/cache"
gpu_check "REDUX_BLOCK and REDUX_UNROLL force a choice" logs '.* block=64 unroll=8 choice=forced' '.*forced' \
  REDUX_DEVICE=gpu REDUX_BLOCK=64 REDUX_UNROLL=8
SIMULATE_MIB=12 gpu_check "redux tune fills the cache at every size" eval \
  "redux tune --clear && redux tune max.f64 && ((\$(redux tune --list | grep -c '^  max.f64 ') >= 10))"
check "redux tune --clear empties the cache" eval "touch '$REDUX_CACHE' && redux tune --clear && [[ ! -e '$REDUX_CACHE' ]]"
done_testing
