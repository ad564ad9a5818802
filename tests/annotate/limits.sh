#!/usr/bin/env bash
# Large input: well within a limit it is rewritten, and beyond it is refused by name.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"
export REDUX_CLANG=/nonexistent # GPU code would only add clang's time
ulimit -t 120                   # far more than any case needs, unless its cost explodes

# each COUNT TEXT: the text once for each number from 1, with that number for @ and the one before for ~
each() { seq "$1" | awk -v text="$2" '{ t = text; gsub(/@/, $1, t); gsub(/~/, $1 - 1, t); printf "%s", t }'; }

# loop CLAUSES BODY [DECLARATIONS]
loop() {
  printf '%b\ndouble f(int n, const double *x, double *y) {\ndouble s = 0;\n#pragma redux sum(s) %s\n' "${3:-}" "$1"
  printf 'for (int i = 0; i < n; i++) {\n%s\n}\nreturn s;\n}\n' "$2"
}

condition() { loop "if(n $(each "$1" '+ n'))" 's += x[i];'; }
macros() { loop 'collapse(M7)' 's += x[i];' "#define M0 1 $(each 7 "\\\\n#define M@ $(printf ' M~%.0s' $(seq "$1"))")"; }
dimensions() { loop "in(z$(each "$1" '[0:1]'))" "s += x[i] + z$(each "$1" '[0]');" "double z$(each "$1" '[1]');"; }
sums() { loop "$(each "$1" 'sum(a@)')" "s += x[i]; $(each "$1" 'a@ += x[i];')" "$(each "$1" 'static double a@;')"; }
products() { loop "$(each "$1" 'prod(a@)')" "s += x[i]; $(each "$1" 'a@ *= x[i];')" "$(each "$1" 'static double a@;')"; }
arrays() { loop '' "$(each "$1" 's += a@[i];')" "$(each "$1" 'double *a@;')"; }
statements() { loop '' "$(each "$1" 's += x[i];')"; }
stores() { loop '' "s += x[i]; $(each "$1" "y[i + 100000 * ~] = 0;")"; }
fields() { loop '' "s += x[i]; $(each "$1" "y[2 * $1 * i + 2 * ~] = 0;")"; }
branches() { loop '' "$(each "$1" 'if (x[i] < @) s += @; else ') s += x[i];"; }
nests() { loop '' "$(each "$1" 'for (int j@ = 0; j@ < n; j@++) ') s += x[i];"; }
calls() { loop '' "s += g$1(x[i]);" "double g0(double v) { return v; } $(each "$1" 'double g@(double v) { return g~(v); }')"; }
operators() { loop '' 's += g(i);' "int g(int a) { return a $(each "$1" '+ a'); }"; }
stencil() { loop '' "y[i] = 0 $(each "$1" '+ x[i + @ / 13 * n + @ % 13]'); s += y[i];"; }
row() { loop '' "s += x[i]; $(each "$1" "y[$1 * i + ~] = x[$1 * i + ~];")"; }
function_() { loop '' 't = x[i]; s += t;' 'static double t;' | sed "s/^return s;/$(each "$1" 'for (int j = 0; j < n; j++) { t = x[j]; y[j] += t; } ')&/"; }
unreached() { loop '' 's += x[i];' "int g(int a) { return a $(each "$1" '+ a'); }"; }
quotients() { loop '' "int t0 = n; $(each "$1" 'int t@ = t~ / 3 + t~ / 5;') s += x[i + t$1];"; }

is_taken() { "$1" "$2" >"$work/in.c" && redux-annotate "$work/in.c" -o "$work/out.c" && (($(loops) == 1)); }
is_beyond() { "$1" "$2" >"$work/in.c" && is_refused "$work/in.c" limit >"$work/why" && grep "limit.* $3\b" "$work/why"; }
is_left() { "$1" "$2" >"$work/in.c" && redux-annotate "$work/in.c" -o "$work/out.c" 2>&1 | grep "as written.*limit.* $3\b"; }

while read -r kind within beyond limit; do
  check "$kind: $within are taken" is_taken "$kind" "$within"
  check "$kind: $beyond are refused" is_beyond "$kind" "$beyond" "$limit"
done <<'END'
condition   2000  2100  4096
macros         1    20  4096
dimensions    16    17    16
sums         127   128   128
products      60    64   128
arrays       250   520   512
statements   400  5000 32768
stores        60   200 16384
branches     255   256   256
nests         50   256   256
calls         60    70    64
END
check "a chain of quotients does not double at each step" is_taken quotients 100
check "a stencil of 1500 reads is taken" is_taken stencil 1500
check "1500 neighbouring stores are taken" is_taken row 1500
check "so are 200 with gaps, in an iteration's own record" is_taken fields 200
check "a function of 2000 loops is taken" is_taken function_ 2000
check "operators: 4000 are taken" is_taken operators 4000
check "operators: 10000 leave the loop as written" is_left operators 10000 4096
check "code that no loop reaches has no limit" is_taken unreached 10000
done_testing
