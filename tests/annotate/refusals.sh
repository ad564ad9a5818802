#!/usr/bin/env bash
# Loops that look like reductions and are not, and directives that make no sense.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
# shellcheck source=tests/corpus/runner.sh
. "$top_srcdir/tests/corpus/runner.sh"

# refuses WORD CLAUSES LOOP; GLOBAL and LOCAL may hold a line for before the function, and before the directive, and
# FLAGS one for the compiler
refuses() {
  cat >"$work/loop.c" <<END
${GLOBAL:-}
struct bag { double total; int n; double *v; };
double shared, kept[100], **rows, fma(double, double, double);
long double wide;
int opaque(int), popcount(unsigned long), expect(int);
float absf(float), y1(float);
static double peek(void) { return shared; }
static int note(int i) { kept[i] = 1; return 1; }
static void bump(double *p) { *p += 1; }
static double scaled(double x) { extern double scale; return scale * x; }
static double larger_size(double a, double b) { return a > b * b ? a : b * b; }
static double grown(double a, double b) { return a + b > a ? a + b : a; }
__attribute__((weak)) double source(double x) { return x; }
#pragma weak sink
double sink(double x) { return x; }
double scale, modf(double, double *), fabs(double);
double f(int n, double *x, double *y, int *k, struct bag *b, double (*g)(double)) {
    double s = 0, m = 0, t = 0, d[3];
    register struct bag held = *b;
    struct bag scratch;
    int i, j = 0, at = 0, ok = 1;
${LOCAL:-}
#pragma redux $2
    $3
    return s + m + at + ok;
}
END
  check "'$2' on '$3' is refused" is_refused "$work/loop.c" "$1"
}

each='for (i = 0; i < n; i++)'
refuses s 'scan(s)' "$each { if (s < 9) s += x[i]; y[i] = s; }"
refuses m 'scan(m, j)' "$each if (x[i] > m) { m = x[i]; k[j++] = i; }"
refuses m 'scan(m)' "$each { if (x[i] > m) m = x[i]; else if (y[i] > m) m = y[i]; }"
refuses t 'scan(m)' "$each { t = x[i]; if (t > m) { t = 2 * t; m = t; } }"
refuses y 'scan(j)' "$each { y[j] = x[i]; j += x[i] > 0; }"
refuses exact 'scan(s) exact' "$each y[i] = s += x[i];"
refuses sections 'scan(d[0:3])' "$each d[i % 3] += x[i];"
refuses identity 'sum(s) identity(0)' "$each s += x[i];"
refuses bump 'reduction(bump : s)' "$each s += x[i];"
refuses nothing 'reduction(nothing : s)' "$each s += x[i];"
GLOBAL='void add(double *a, const double *b) { *a += *b; }' refuses s 'reduction(add : s)' "$each y[i] = s += x[i];"

# The correction is carried from term to term, unless the total is the loop's own accumulator.
kahan() { echo "for (j = 0; j < n; j++) { double u = x[j] - t, v = $1 + u; t = (v - $1) - u; $1 = v; }"; }
refuses t '' "$each { double own = 0; $(kahan own) y[i] = own; }"
refuses t '' "$each { s = 0; $(kahan s) y[i] = s; }"
refuses t '' "$each { scratch = held; $(kahan scratch.total) y[i] = scratch.total; }"
refuses t '' "$each $(kahan 'y[i]')"
LOCAL='float a = 0, c = 0;' refuses a '' \
  "$each { float v = a + x[i]; if (fabs(a) >= fabs(x[i])) c += (a - v) + x[i]; else c += (x[i] - v) + a; a = v; }"

# Functions and pointers that would mean something else if their objects were named outright.
moving='static double *next; static void skip(void) { next++; }'
GLOBAL="$moving static void add(double *p) { skip(); *p += 1; }" refuses next '' "$each add(next);"
GLOBAL='__attribute__((weak)) void add(double *p) { *p += 1; }' refuses s 'sum(s)' "$each add(&s);"
GLOBAL='enum { j = 3 }; static void add(double *p) { *p += j; { int j = 1; *p += j; } }' refuses s 'sum(s)' "$each add(&s);"
GLOBAL='static void add(double *p, volatile int *v) { *p += *v; }' refuses s 'sum(s)' "$each add(&s, k);"
refuses d 'sum(d[0])' "$each { enum { E }; double *p = &d[E]; { enum { E = 1 }; *p += x[i]; } }"
LOCAL='struct odd { int a; struct { int b; }; int c; } o;' refuses o 'argmax(m, o.a, o.c)' \
  "$each if (x[i] > m) { m = x[i]; o = (struct odd){i, 1}; }"

# advises WORDS CLAUSES LOOP
advises() {
  refuses "${4:-s}" "$2" "$3"
  check "its note says '$1'" grep -qF "$1" "$work/messages"
}
advises 'scan(s) max(m),' 'sum(s) max(m)' "$each { s += x[i]; if (s > m) m = s; }"
advises 'scan(j),' '' "$each if (x[i] > 0) y[j++] = x[i];" j
advises 'reduction(function' '' "$each s = s * 0.5 + x[i];"

refuses shared 'sum(shared)' "$each shared += x[i] * peek();"
refuses half 'sum(s)' "$each { auto half = x[i] / 2; s += half; }"
refuses s 'sum(s)' "$each { s += x[i]; bump(&s + 0); }"
refuses s 'sum(s)' "$each y[i] = s += x[i];"
refuses s 'sum(s)' "$each s += s * x[i];"
refuses s 'sum(s)' "$each s = (float)s + x[i];"
refuses s 'sum(s)' "$each { s += x[i]; if (k[i]) s = 0; }"
refuses s 'sum(s) max(s)' "$each s += x[i];"
refuses s 'sum(s)' "for (i = 0; i < s; i++) s += x[i];"
refuses s 'sum(s, m)' "$each { s += x[i]; m += s; }"
refuses t 'sum(s)' "$each { s += x[i]; bump(&t); }"
refuses s 'sum(s)' "$each { s += x[i]; if (s > 9) break; }"
refuses break 'sum(s) exact' "$each { s += x[i]; if (x[i] > 9) break; }"
refuses t 'sum(s)' "$each { for (j = 0; j < k[i]; j++) t = x[j]; s += t; }"
refuses t 'sum(s)' "$each { if (k[i]) goto use; t = x[i]; use: s += t; }"
refuses t 'sum(s)' "$each { switch (k[i]) { case 0: t = 1; break; case 1: t = 2; } s += t; }"
refuses j 'sum(s)' "$each if (x[i] > 0) { y[j++] = x[i]; s += x[i]; }"
refuses d 'sum(s)' "$each { d[0] = x[i]; d[1] = y[i]; s += d[0] + d[2]; }"
refuses d 'sum(s)' "$each { double *p = x; j = 2; while (j--) { s += p[1]; d[0] = x[i]; p = d; } }"
refuses d 'sum(s)' "$each { double *p = x; j = 2; do { s += p[1]; d[0] = x[i]; p = d; } while (--j); }"
refuses d 'sum(s)' "$each { double *p = x; j = 2; again: s += p[1]; d[0] = x[i]; p = d; if (--j) goto again; }"
refuses t 'sum(s)' "$each { double *p = &t, *q = x, **either = k[i] ? &p : &q; s += **either; t = x[i]; }"
refuses d 'sum(s)' "$each for (j = 0; j < 2; j++) { double two[2]; d[j] = x[i]; __builtin_memcpy(two, d + j, sizeof two); s += two[1]; }"
refuses total 'sum(s)' "$each { b->total = x[i]; s += x[i]; }"
refuses total 'sum(b->total)' "$each { b->total += x[i]; y[i] = b[0].total; }"
refuses x 'sum(s)' "$each { x[i] = x[i + 1]; s += x[i]; }"
refuses x 'sum(s)' "$each { x[i] = x[k[i]]; s += x[i]; }"
refuses y 'sum(s)' "$each { y[i / 2] = x[i]; s += x[i]; }"
refuses y 'sum(s)' "$each for (j = 0; j < n; j++) { y[j] += x[i]; s += 1; }"
refuses x 'sum(s)' "$each for (j = 0; j < n; j++) s += x[i * n + j] = x[(i + 1) * n + j];"
refuses y 'sum(y[i])' "$each y[i] += x[i];"
refuses at 'max(m)' "$each if (x[i] > m) { m = x[i]; at = i; }"
refuses at 'argmax(m, at)' "$each { if (x[i] > m) m = x[i]; at = i; }"
refuses m 'max(m)' "$each if (x[i] > m) m = y[i];"
refuses m 'argmax(m, at)' "$each if (x[i] > m) { m = x[at]; at = i; }"
refuses m 'argmax(m, at)' "$each if (x[i] > m) { at = i + 1; m = x[at]; }"
refuses m 'argmax(m, at)' "$each if (x[i] > m) { at = i; m = y[at]; }"
refuses m 'argmax(m, at)' "$each if ((k[i] ? x[i] : 0) > m) m = k[i] ? x[at = i] : 0;"
refuses m 'argmax(m, at)' "$each if (x[i] > m) m = x[at = j++];"
refuses m 'argmax(m, at)' "$each if (y[i] * x[i] > m) { at = y[i]; m = at * x[i]; }"
refuses at 'argmax(m, at)' "$each if (x[i] > m) { at = i; m = x[at]; at = 0; }"
refuses at 'argmax(at)' "$each if (x[i] < x[at]) at = i;"
refuses at 'argmax(at)' "$each if (x[i] * i > x[at] * i) at = i;"
refuses at 'argmax(at)' "$each if (x[i] > y[at]) at = i;"
refuses at 'argmax(at)' "$each { y[i] = 1; if (x[i] > x[at]) at = i; }"
refuses at 'argmax(at) sum(s)' "$each { if (x[i] > x[at]) at = i; s += x[at]; }"
refuses ok 'and(ok)' "for (i = 0; i < n && ok; i++) ok = ok && k[i];"
refuses j 'sum(s)' "for (i = 0; i < n && i < j; i++) { j = k[i]; s += 1; }"
refuses m 'max(m)' "$each if (x[i] > m + 1) m = x[i];"
refuses m 'max(m) sum(s)' "$each if (x[i] > m) m = x[i]; else s += 1;"
refuses m 'max(m)' "$each if (x[i] > m && note(i)) m = x[i];"
refuses ok 'and(ok)' "$each ok = ok && note(i);"
refuses ok 'and(ok)' "$each ok = k[i] > 0;"
refuses s 'bitor(s)' "$each s += x[i];"
refuses opaque 'sum(s)' "$each s += opaque(i);"
refuses g 'sum(s)' "$each s += g(x[i]);"
refuses i 'sum(s)' "for (i = 0; i * i < n; i++) s += x[i];"
refuses i 'sum(s)' "for (i = 0; i < n; i--) s += x[i];"
refuses i 'sum(s)' "$each { s += x[i]; if (k[i]) i++; }"
refuses i 'sum(s)' "$each { if (k[i]) continue; s += x[++i]; }"
refuses i 'sum(s)' "$each { s += x[i++]; i--; }"
refuses i 'sum(s)' "$each { s += x[i++]; i *= 2; }"
refuses i 'sum(s)' "$each { s += x[i]; i += n / 9; }"
refuses i 'sum(s)' "$each { int *p = &i + 0; s += x[i++]; ++*p; }"
refuses i 'sum(s)' "$each for (j = 0; j < 3; j++) s += x[i++];"
refuses for 'sum(s)' "for (i = 0; i < n;) { int length = k[i]; s += x[i]; i += length; }"
refuses for 'sum(s)' "for (i = 0; i < n;) { j = k[i]; s += x[i]; i += j; }"
refuses x 'sum(s)' "for (i = 0; i < n;) { s += x[i++]; x[i] = 1; }"
refuses for 'sum(s)' "for (t = 0; t < 1; t += 0.1) s += t;"
refuses device 'sum(s) deviceptr(k)' "for (i = 0; i < k[0]; i++) s += k[i];"
refuses j 'sum(s)' "$each for (at = 0; at <= i; at++) s += x[j++];"
refuses j 'sum(s)' "$each for (at = 0; at < n; at++) { s += x[j++]; if (k[at]) break; }"
refuses j 'sum(s)' "$each if (k[i]) for (at = 0; at < n; at++) s += x[j++];"
refuses j 'sum(s)' "for (i = n; i--; j += i) s += x[j];"
refuses y 'max(y[0:2])' "$each if (i < 2 || x[i] > y[i & 1]) y[i & 1] = x[i];"
refuses else 'max(m) min(s)' "$each if (i == 0 || x[i] > m) m = x[i]; else if (x[i] < s) s = x[i];"
refuses m 'max(m)' "$each if (x[i] > m) { if (k[i]) m = x[i]; y[i] = 1; }"
refuses m 'max(m)' "$each if (m < 0 || x[i] > m) m = x[i];"
refuses m 'max(m)' "$each if ((i == 0 || x[i] > m) && k[i]) m = x[i];"
refuses m 'max(m)' "$each if (i == 0 || x[i] > m) { if (k[i]) m = x[i]; }"
refuses j 'sum(s)' "$each for (at = 0; at < n; at++, at++) s += x[j++];"
refuses j 'sum(s)' "$each for (at = 0, ok = at++; at < n; at++) s += x[j++];"
refuses j 'sum(s)' "$each for (ok ? (at = 0) : (at = 5); at < 8; at++) s += x[j++];"
refuses m 'argmax(m, at)' "$each { if (y[i] > m) { m = y[i]; at = i; } if (at < 0 || x[i] > m) { m = x[i]; at = i; } }"
refuses m 'max(m)' "$each if ((t = t + x[i], t) > m) m = (t = t + x[i], t);"
LOCAL='struct bag { double *v; } own = {x}; struct { __typeof__(b) all; } bags = {b};' refuses all 'sum(s)' "$each s += bags.all[i].n + own.v[i];"
refuses j 'sum(s)' "$each { at = j; for (j = 0; j < n + i; j++) s += at; }"
refuses scale 'sum(s)' "$each { scale = x[i]; s += scaled(y[i]); }"
refuses m 'max(m)' "$each m = larger_size(m, x[i]);"
refuses m 'max(m)' "$each m = grown(m, x[i]);"
refuses source 'sum(s)' "$each s += source(x[i]);"
refuses sink 'sum(s)' "$each s += sink(x[i]);"
refuses ok 'and(ok)' "$each ok = ok && modf(x[i], y + i) == 0;"
refuses scratch 'argmin(at)' "$each { scratch.total = y[i]; if (x[i] - scratch.total < x[at] - scratch.total) at = i; }"
refuses cleanup 'sum(s)' "$each { double own __attribute__((cleanup(bump))) = x[i]; s += own; }"
refuses held 'sum(s)' "$each s += held.total;"
refuses collapse 'sum(s) collapse(2)' "$each s += x[i];"
refuses comm 'sum(s) comm(n)' "$each s += x[i];"
GLOBAL='typedef int MPI_Comm;' refuses restart 'argmax(m, at) comm(n)' "$each if (at < 0 || x[i] > m) { m = x[i]; at = i; }"
GLOBAL='typedef int MPI_Comm;' refuses else 'max(m) min(s) comm(n)' "$each if (x[i] > m) m = x[i]; else if (x[i] < s) s = x[i];"
refuses within 'sum(s)' "$each { t = 0; _Pragma(\"redux sum(t) exact\") for (j = 0; j < n; j++) t += x[j]; s += t; }"
refuses y 'sum(y[0:n])' "$each { y[k[i]] += 1; x[i] = y[0]; }"
refuses y 'sum(y[0:n])' "$each y[k[i]] += y[i];"
refuses y 'sum(y[0:n])' "$each y[k[i]] = y[k[i] + 1] + 1;"
refuses y 'sum(y[0:n])' "$each y[k[i]] *= 2;"
refuses y 'sum(y[0:n])' "$each { y[k[i]] += 1; bump(y); }"
refuses y 'sum(y[0:n])' "$each { y[k[i]] += 1; y++; }"
refuses y 'sum(y[0:n]) max(y[0:n])' "$each y[k[i]] += 1;"
refuses k 'sum(k[0:n])' "$each x[i] = k[i % 4]++;"
refuses y 'max(y[0:n])' "$each if (x[i] > y[k[i]]) y[0] = x[i];"
refuses y 'sum(y[0:n])' "$each s += y[i];"
refuses k 'max(k[0:n])' "$each { j = 0; if (5 > k[j++]) k[j++] = 5; }"
refuses k 'or(k[0:n])' "$each { k[i % 4] = k[i % 4] || x[i] > 0; if (!k[i % 4] && y[i] > 0) k[i % 4] = 1; }"
refuses j 'sum(y[0:j])' "for (int j = 0; j < n; j++) y[k[j]] += 1;"
refuses i 'sum(s) in(x[0:i])' "$each s += x[k[i]];"
refuses same 'sum(rows[j][0:4])' "$each { for (int j = 1; j < 4; j++) rows[j][k[i]] += 1; rows[j][k[i]] += 2; }"
refuses length 'sum(y)' "$each y[k[i]] += 1;"
refuses dimensions 'sum(y[0:n][0:n])' "$each y[k[i]] += 1;"
refuses pointers 'sum(rows[0:n][0:n]) exact' "$each rows[k[i]][0] += 1;"
refuses element 'argmax(y[0:n], at)' "$each if (x[i] > y[k[i]]) { y[k[i]] = x[i]; at = i; }"
refuses product 'prod(s) exact' "$each s *= x[i];"
refuses exact 'sum(wide) exact' "$each wide += x[i];"
refuses exact 'sum(s) exact' "$each s += x[i] * wide;"
refuses term 'sum(s) exact' "$each s = fma(x[i], y[i], s);"
refuses exact 'sum(s) exact(s)' "$each s += x[i];"
refuses limit 'sum(s) if(n > limit)' "$each s += x[i];"
refuses sum 'sum(s' "$each s += x[i];"
refuses tpu 'sum(s) device(tpu)' "$each s += x[i];"
refuses update 'sum(s)' "_Pragma(\"redux update device(x[0:n])\") $each s += x[i];"
refuses update 'data in(x[0:n])' '{ if (n) s = 1; _Pragma("redux update host(x[0:n])") else s = 2; }'
refuses goto 'data in(x[0:n])' '{ inside: s += x[0]; } if (s < 1) goto inside;'
LOCAL='_Pragma("GCC unroll 4")' refuses hint 'sum(s)' "$each s += x[i];"
LOCAL='typedef double row[n];' refuses n 'sum(s)' "$each s += ((row *)x)[i][0];"
LOCAL='struct bag { int other; } own = {1};' refuses b 'sum(s)' "$each s += b[i].n + own.other;"
LOCAL='typedef double pair __attribute__((vector_size(16), aligned(8))); pair *p = (pair *)x;' refuses aligned 'sum(s)' "$each s += p[i][0];"
LOCAL='#define n (n - 1)' refuses itself 'sum(s) in(x[0:n])' "$each s += x[k[i]];"
refuses x 'data in(x)' '{ s = x[0]; }'
refuses x 'data in(x[0:n])' '{ s = x[0]; _Pragma("redux update device(x)") }'
refuses s '' "$each { s += x[i]; y[i] = s; }"
refuses s '' "$each s = 0.5 * s + x[i];"
refuses y '' "$each y[i] = y[i + 1];"
refuses y '' "$each y[k[i]] += x[i];"
refuses m 'sum(s)' "$each { s += x[i]; m += x[i]; }"
refuses n 'sum(s)' "$each { if (k[i]) { if (i > 5) { n = i + 2; continue; } break; } s += x[i]; }"
refuses i 'sum(s)' "$each { if (k[i]) { if (i > 5) { i = 1 << 28; goto next; } break; } s += x[i]; next:; }"
LOCAL='m = *y;' refuses s 'sum(s)' "$each { double a = x[i] - m, u = s + a; m = (u - s) - a; s = u; }"
check "a compensated sum is told of 'exact'" grep "note: .*'exact'" "$work/messages"
refuses pack 'sum(s)' 'for (i = j++; i < n; i++) { _Pragma("pack(1)") struct z { char a; int b; }; s += sizeof(struct z); }'
refuses opaque 'sum(s)' "$each s += opaque(i);"
check "a function of numbers may be pure" grep 'note: .*((pure))' "$work/messages"
GLOBAL='double next(int *);' refuses next 'sum(s)' "$each { int seed = i; s += next(&seed); }"
check "one that may write is not called pure" grep "note: .*each other, add 'independent'" "$work/messages"
LOCAL='struct { int a, b; } p = {0, 0};' refuses p 'argmax(m, p)' "$each if (x[i] > m) { m = x[i]; p = (__typeof__(p)){i, p.a}; }"
GLOBAL='static double hinted(double v) { double t = v; _Pragma("omp simd private(t)") for (int q = 0; q < 2; q++) t = q; return t; }' \
  FLAGS=-fopenmp refuses t 'sum(s)' "$each s += hinted(x[i]);"
for function in popcount expect absf y1; do
  refuses "$function" 'sum(s)' "$each s += $function(k[i]);"
done
done_testing
