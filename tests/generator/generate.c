/* generate accept|refuse FIRST COUNT: prints a C program with one random annotated loop for each seed from
 * FIRST.
 *
 * `accept` loops are reductions and scans whose floats are all small multiples of a half, so every order
 * gives the same bits and the rewritten program must print what the plain one does. `refuse` loops are the
 * same with one dependence planted. Loop k of a program, from 1, has the line numbers from 1000 k. See
 * frame.h for the data. */
#include "config.h"

#include "grammar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct loop {
    struct text before, clauses, after;
    int accumulators;
    bool has_label, is_packed;
    enum { REDUCES, SCANS, MERGES } kind;
};

static void emit(struct text *to, const char *pattern)
{
    put(to, "%s", expand(pattern));
}

/* A leaf is at most 9 in magnitude, and a term at most 100. */
static void define_terms(void)
{
    define("at", "i@i@i@i + 1@2 * i@n + 2 - i@i * step@i / 2@i % 7");
    define("leaf",
           "a[$at]@a[$at]@a[$at]@bytes[$at]@*(a + i)@records[$at].id@held->values[$at]@table[i & 7]@step@"
           "LIMIT@(int)(i % 9)@clamp(a[$at])@AT(a, $at)@(i > 0 ? a[i - 1] : 0)@(absent ? absent[i] : 1)");
    define("realleaf", "f[$at]@f[$at]@g[$at]@g[$at]@records[$at].weight@held->scale@half(a[$at])@0.5f@$leaf");
    define("test",
           "$leaf > $leaf@$leaf != 0@$realleaf <= $realleaf@$leaf & 1@i % 3 == 0@$leaf < 3 && $leaf > -5@"
           "$leaf == 2 || $realleaf > 1");
    define("int",
           "$leaf@$leaf@$leaf + $leaf@$leaf * $leaf@$leaf - 2 * $leaf@abs($leaf)@($test ? $leaf : $leaf)@"
           "MAX($leaf, $leaf)@SQUARE($leaf)@($leaf ^ $leaf)@$leaf / 2@(int)$realleaf");
    define("real",
           "$realleaf@$realleaf@$realleaf * $leaf@$realleaf - $realleaf@fabs($realleaf)@floor($realleaf)@"
           "($test ? $realleaf : -$realleaf)@sqrt(SQUARE($realleaf))@fmin($realleaf, $realleaf)@$int");
    define("inttype", "int@int@long@unsigned@unsigned long@short@unsigned char@long long@count_t");
    define("realtype", "double@double@double@float@float@float@real_t@real_t@long double");
    define("guard", "@@@if ($test) ");
    if (choose(6) == 0)
        extend("leaf", "a[order[i]]@rows[i & 3][i]");
}

/* Sets $header; the index i stays within 0 to n + 1. */
static void choose_header(struct loop *loop, bool simple)
{
    fix("index", "int@int@int@long@unsigned@size_t@short@long long");
    define("start", "$index i");
    define("up", "i++@++i@i += 1@i = i + 1");
    define("down", "i--@--i@i -= 1");
    if (choose(3) == 0) {
        emit(&loop->before, "    $index i = 77;\n");
        emit(&loop->after, "    SHOW(i);\n");
        define("start", "i");
    }
    define("plain", "for ($start = 0; i < n; $up)");
    fix("header", simple ? "$plain"
                         : "$plain@$plain@$plain@for ($start = 1; i <= n; $up)@for ($start = 0; i != n; $up)@"
                           "for ($start = 0; n > i; $up)@for ($start = 1; i < n; i += 3)@"
                           "for ($start = 0; i < held->count; i += step)@for ($start = 0; i + 1 < n; i += 2)@"
                           "for ($start = n / 3; i < n - n / 4; $up)@EACH($start, i, n)@"
                           "for ($start = n; i > 0; $down)@for ($start = n; i != 0; $down)@"
                           "for ($start = n; i >= 2; i -= 2)");
    if (!simple && choose(8) == 0) { /* a first part that must run only once */
        emit(&loop->before, "    int ticks[2] = {0, 1};\n");
        emit(&loop->after, "    SHOW(ticks[0]); SHOW(ticks[1]);\n");
        fix("header", "for ($start = ticks[0]++; i < n; $up)@for ($start = (ticks[1] *= 2) / 2; i < n; $up)");
    }
}

static void step_in_body(struct text *body)
{
    fix("header", "for ($start = 0; i < n;)@for ($start = 0; i + 1 < n; i += 1)");
    emit(body, "        $up;\n");
}

/* Declares an accumulator somewhere, as $v of $type, and shows it after the loop. */
static void declare(struct loop *loop, const char *start)
{
    static const struct {
        const char *declaration, *lvalue;
    } places[] = {{"$type $name = $first;", "$name"},
                  {"struct { int pad; $type f; } $name = {0, $first};", "$name.f"},
                  {"struct { $type f; } $name[1] = {{$first}}, *$name_p = $name;", "$name_p->f"},
                  {"$type $name = $first, *$name_p = &$name;", "*$name_p"},
                  {"$type $name[3] = {0, $first, 0};", "$name[1]"},
                  {"static $type $name; $name = $first;", "$name"}};
    const int place = choose(3) ? 0 : choose(COUNT_OF(places));
    define("name", format("v%d", ++loop->accumulators));
    fix("first", start);
    emit(&loop->before, format("    %s\n", places[place].declaration));
    fix("v", places[place].lvalue);
    emit(&loop->after, "    SHOW($v);\n");
}

static bool choose_type(void)
{
    const bool real = choose(2);
    fix("type", real ? "$realtype" : "$inttype");
    define("term", real ? "$real" : "$int");
    return real;
}

static const char *sum(struct loop *loop)
{
    choose_type();
    declare(loop, "0@0@7");
    emit(&loop->clauses, " sum($v)@ sum($v)@ reduction(+:$v)");
    define("update", "$v += $term;@$v += $term;@$v -= $term;@$v = $v + ($term);@$v = ($term) + $v;@($v)++;@"
                     "$v = $v + $leaf - $leaf;@ADD($v, $term);");
    return expand("$guard$update@$guard$update@{ $update $guard$update }@if ($test) $update else $update@"
                  "switch ($leaf) { case 0: $update break; case 1: case -2: $update default: $update }");
}

static const char *product(struct loop *loop)
{
    const bool real = choose(2);
    fix("type", real ? "double@float" : "unsigned@unsigned long");
    define("term", real ? "($test ? -1 : 1)@(i == 4 ? 0.5f : 1)" : "(2 * $leaf + 1)");
    declare(loop, "1@3");
    emit(&loop->clauses, " prod($v)@ reduction(*:$v)");
    return expand("$guard$v *= $term;@$v = $v * $term;@$v = $term * $v;");
}

/* Sets $op, $better and $worse, and returns whether the type is real. */
static bool choose_extremum(struct loop *loop)
{
    const bool real = choose_type(), greatest = choose(2), ties = choose(3) == 0;
    if (real)
        extend("term", "holes[$at]@$real@$real");
    define("op", greatest ? "max" : "min");
    define("longop", greatest ? "fmaxl" : "fminl");
    define("macro", greatest ? "MAX" : "MIN");
    define("better", format("%c%s", greatest ? '>' : '<', ties ? "=" : ""));
    define("worse", format("%c%s", greatest ? '<' : '>', ties ? "=" : ""));
    declare(loop, real ? (greatest ? "-INFINITY@0@8@holes[n]" : "INFINITY@0@-8@holes[n]") : "0@5@100");
    return real;
}

static const char *extremum(struct loop *loop)
{
    const bool real = choose_extremum(loop);
    emit(&loop->clauses, " $op($v)@ reduction($op:$v)");
    fix("x", "($term)");
    define("update",
           "if (t $better $v) $v = t;@if ($v $worse t) $v = t;@$v = t $better $v ? t : $v;@"
           "$v = $v $better t ? $v : t;@$v = $macro($v, t);@if ($test) { if (t $better $v) $v = t; }");
    if (real)
        extend("update", equal(expand("$type"), "long double") ? "$v = $longop($v, t);"
                                                               : "$v = f$op($v, t);@$v = f$op(t, $v);");
    return expand("{ const $type t = $x; $update }@{ $type t = $x; $update }@"
                  "if (($type)$x $better $v) $v = ($type)$x;");
}

static const char *position(struct loop *loop)
{
    choose_extremum(loop);
    emit(&loop->before, "    long $name_at = -1;\n");
    emit(&loop->after, "    SHOW($name_at);\n");
    emit(&loop->clauses, " arg$op($v, $name_at)");
    return expand("{ $type t = $term; if (t $better $v) { $v = t; $name_at = i; } }@"
                  "{ $type t = $term; if (($test) && $v $worse t) { $name_at = $where; $v = t; } }@"
                  "if (a[i] $better $v) { $name_at = i; $v = a[$name_at]; }@"
                  "if ($v $worse bytes[i + 1]) $v = bytes[$name_at = i + 1];");
}

static const char *logical(struct loop *loop)
{
    const bool any = choose(2);
    fix("type", "int@_Bool@char");
    declare(loop, any ? "0@0@0@1" : "1@1@1@0");
    emit(&loop->clauses, any ? " or($v)" : " and($v)");
    define("rare", "($test)@(i == 700)@($int > 70)");
    return expand(any ? "$v = $v || $rare;@if ($rare) $v = 1;@$v = $rare || $v;"
                      : "$v = $v && !$rare;@if ($rare) $v = 0;");
}

static const char *bitwise(struct loop *loop)
{
    static const char *const names[] = {"bitand", "bitor", "bitxor"}, *const signs[] = {"&", "|", "^"};
    const int which = choose(3);
    fix("type", "$inttype");
    declare(loop, which == 0 ? "-1" : "0@64");
    define("op", signs[which]);
    define("term", which == 0 ? "~(1u << (($int) & 31))" : "1u << (($int) & 31)@$int");
    emit(&loop->clauses, format(" %s($v)@ reduction($op:$v)", names[which]));
    return expand("$guard$v $op= $term;@$v = $v $op ($term);");
}

/* Later terms may not use the running value, so all that reads it comes after them, in `readers`. */
static void add_scan(struct loop *loop, struct text *body, struct text *readers)
{
    switch (choose(4)) {
    case 0:
        fix("type", "int@long@unsigned@size_t");
        declare(loop, "1@3");
        emit(body, "        if ($test) packed[$v++] = $int;\n@        if ($test) packed[++$v] = $int;\n@"
                   "        if ($test) { packed[$v] = $int; $v += 1; }\n@"
                   "        if ($test) { $v += 2; packed[$v - 1] = $leaf; packed[$v - 2] = (int)i; }\n@"
                   "        for (int r = 0; r < ($leaf & 1) + (i == 9); r++) packed[$v++] = r + $leaf;\n");
        emit(readers, "        running[i] = (double)$v;\n");
        loop->is_packed = true;
        break;
    case 1:
        choose_extremum(loop);
        define("update", "if (t $better $v) $v = t;@$v = t $better $v ? t : $v;@$v = $macro($v, t);");
        emit(body, "        { const $type t = $term; $update }\n");
        emit(readers, "        running[i] = $v == $v && fabs((double)$v) < 1000 ? $v : 1;\n");
        break;
    default:
        choose_type();
        declare(loop, "0@7");
        emit(body, "@        running[i] = (int)$v;\n");
        emit(body, "        $guard$v += $term;\n@        $v = $v - ($term);\n@"
                   "        if ($test) $v += $term; else ($v)--;\n");
        emit(readers,
             "        if ($v > 20) running[i] += (int)$v % 64;\n@        running[i] += (int)$v % 64;\n");
    }
    emit(&loop->clauses, " scan($v)");
}

/* A hash, whose terms keep their order. */
static const char *merged(struct loop *loop)
{
    define("name", format("v%d", ++loop->accumulators));
    emit(&loop->before, "    struct hash $name = {5, 1};\n");
    emit(&loop->after, "    SHOW($name.value); SHOW($name.scale);\n");
    emit(&loop->clauses,
         " reduction(append : $name) identity(no_hash)@ reduction(append : $name) identity({0, 1})");
    return expand("$guard{ $name.value = $name.value * 31 + (unsigned)($int); $name.scale *= 31; }@"
                  "$guard append(&$name, &(struct hash){(unsigned)($int), 33});");
}

static void add_updates(struct loop *loop, struct text *body)
{
    static const char *(*const kinds[])(struct loop *) = {sum,      sum,      sum,      sum,     product,
                                                          extremum, extremum, position, logical, bitwise};
    for (int count = choose(2) ? 1 : 2 + choose(2); count > 0; count--)
        put(body, "        %s\n", kinds[choose(COUNT_OF(kinds))](loop));
}

/* Temporaries, skips and stores, which later terms may use. $where is this iteration's own element. */
static void add_preamble(struct loop *loop, struct text *body)
{
    if (choose(4) == 0) {
        emit(&loop->before, "    int kept = 4;\n");
        emit(&loop->after, "@    SHOW(kept);\n");
        emit(body, "        kept = $int;\n@        if ($test) kept = $leaf; else kept = 1;\n");
        emit(body, "        kept %= 9;\n");
        extend("leaf", "kept@kept@kept@kept");
    }
    if (choose(8) == 0)
        emit(body, "        if ($test) continue;\n");
    if (choose(8) == 0) {
        emit(body, "        int pair[2] = {$leaf, $leaf};\n");
        extend("leaf", "pair[0]@pair[i & 1]@pair[1]");
    }
    if (choose(3) == 0) {
        emit(body,
             "        $guard out[$where] = ($int) % 9;\n@        out[$where] = (out[$where] + $leaf) % 9;\n");
        extend("leaf", "out[$where]@out[$where]@out[$where]");
    } else if (choose(8) == 0) { /* an accumulator that some calls also read as a[5] */
        emit(&loop->clauses, " bitxor(out[5])");
        emit(body, "        out[5] ^= ($int) & 7;\n");
    }
    if (choose(8) == 0)
        emit(body, "        reals[$where] += $realleaf;\n@        reals[$where] = $real;\n");
}

/* Each loop has its own, so that an error in one falls among that loop's lines. */
static const char culprits[] = "static int ticket$seed(void) { static int next; return next++; }\n"
                               "static long peek$seed(const long *at) { return *at & 3; }\n"
                               "static void bump$seed(int *at) { *at = *at * 3 % 7 + 1; }\n";

/* Each of these reads a running value where no order of the terms could give it. */
static void add_running_dependence(struct loop *loop, struct text *body)
{
    if (loop->kind == MERGES) {
        emit(&loop->before, "    struct hash own = {0, 1}; long other = 0; unsigned seen = 0;\n");
        emit(&loop->after, "    SHOW(own.value); SHOW(other); SHOW(seen);\n");
        emit(&loop->clauses, " reduction(append : own) identity(no_hash) sum(other)");
        emit(body, "        own.value = own.value * 3 + 1; own.scale *= 3; other++;\n");
        define(
            "plant",
            "running[i] = own.value;@other += own.value & 1;@if (own.scale > 9) other++;@seen = own.value;@"
            "{ const struct hash *p = &own; running[i] = p->value; }@"
            "{ unsigned t = 0, *p = &t; *p = own.value; other += t; }@"
            "if (own.value & 1) continue; running[i] = 1;");
    } else {
        emit(&loop->before, "    long total = 1, other = 0;\n");
        emit(&loop->after, "    SHOW(total); SHOW(other);\n");
        emit(&loop->clauses, " scan(total, other)");
        define("plant",
               "if (total < 50) total += $leaf;@total += total & 1;@total = 2 * total + $leaf;@"
               "total += other;@total += $leaf; if (total > 9) continue;@"
               "{ long t = total; total += t % 3; }@{ long t = 0, *p = &t; *p = other; total += t; }@"
               "running[i] = other; total += (long)running[i];@total += $leaf; if ($test) total = 0;@"
               "packed[total] = (int)i; total += $leaf & 1;@if ($test) total++; packed[total] = (int)i;@"
               "if ($test) { packed[total] = 1; packed[total + 1] = 2; total++; }@"
               "if ($test) packed[total++ / 2] = (int)i;@for (int r = 0; r < total % 3; r++) total++;@"
               "if ($test) packed[total++] = 1; else { total += 2; packed[total] = 2; }");
    }
    emit(body, loop->kind == SCANS ? "        $plant other++;\n" : "        $plant\n");
}

static void add_dependence(struct loop *loop, struct text *body)
{
    emit(&loop->before, "    long total = 1, other = 0; int previous = 0;\n");
    emit(&loop->after, "    SHOW(total); SHOW(other); SHOW(previous);\n");
    emit(&loop->clauses, " sum(total)");
    define("plant", "total = 2 * total + $leaf;@total = $leaf - total;@total += total & 1;@total *= $leaf;@"
                    "if (total < 50) total += $leaf;@total += $leaf; out[$where] = (int)total;@"
                    "total += $leaf; if ($test) total = 0;@total += (other = total) > 0;@"
                    "total += previous; previous = $leaf;@if ($test) previous = $leaf; total += previous;@"
                    "previous = 1 - previous * 2; total += previous;@total++; other += $leaf;@"
                    "total += out[0] = out[0] * 3 + $leaf;@"
                    "total += ticket$seed();@total += rand();@total++; printf(\"%d\", $leaf);@total += "
                    "peek$seed(&total);@"
                    "total++; if (total > $leaf) return;@total++; if ($test) i++;@total += 0.5 * $leaf;@"
                    "total += $leaf; if (total < 0) goto done;@{ long *p = &total; total += *p; }@"
                    "total += $leaf; bump$seed(&previous); total += previous;");
    const char *header = expand("$header");
    if (strstr(header, "++") || strstr(header, "--")) /* a longer step would jump the dependence */
        extend("plant", "total += out[i + 1] = out[i] + 1;@out[i] = out[i + 1] + $leaf; total++;");
    emit(body, "        $plant\n");
}

static void add_terms(struct loop *loop, struct text *body, bool planted)
{
    add_preamble(loop, body);
    const bool early = choose(2);
    if (planted && early)
        add_dependence(loop, body);
    add_updates(loop, body);
    if (!planted && choose(5) == 0) {
        emit(body,
             "        if ($int > 70) break;\n@        if (i == 700 && ($test)) { SHOW($leaf); goto done; }\n@"
             "        if (i > 40 && ($test)) goto done;\n@        if (i == n - 2) return;\n");
        loop->has_label = true;
    }
    if (planted && !early)
        add_dependence(loop, body);
}

static void add_running_terms(struct loop *loop, struct text *body, bool planted)
{
    struct text readers = {0};
    define("realtype", "double@float");
    emit(body, "@@@        if ($test) continue;\n");
    if (choose(3) == 0) {
        emit(body,
             "        int pair[2] = {$leaf, $leaf}, *second = pair + 1;\n        *second -= *second / 2;\n");
        extend("leaf", "pair[0]@pair[i & 1]@pair[1]@*second");
    }
    if (loop->kind == MERGES)
        put(body, "        %s\n", merged(loop));
    for (int count = loop->kind == SCANS ? 1 + choose(2) : 0; count > 0 && !loop->is_packed; count--)
        add_scan(loop, body, &readers);
    put(body, "%s", text_string(&readers));
    if (planted)
        add_running_dependence(loop, body);
    else if (choose(2))
        put(body, "        %s\n", (choose(2) ? sum : choose(2) ? bitwise : position)(loop));
    emit(body, "@@        out[$where] = ($int) % 9;\n");
}

static void define_inner_loop(bool rectangular)
{
    fix("inner", rectangular
                     ? "for (int j = 0; j < m; j++)"
                     : "for (int j = 0; j < m; j++)@for (long j = m - 1; j >= 0; j--)@"
                       "for (int j = i; j < m; j++)@for (int j = 1; j < m; j += 2)@"
                       "for (int j = 0; j < MIN(m, 3); ++j)@for (int j = 0; j < m - (int)i % 4; j++)");
    extend("at", "j@j@i * m + j@i * m + j@i * m + j@j * n + i@i + j");
}

enum shape { FLAT, PERFECT_NEST, COLLAPSED_NEST, ROW_TOTAL, SHAPES };

/* A second variable that moves with the index. */
static void add_follower(struct loop *loop, struct text *body)
{
    if (choose(2)) {
        emit(&loop->before, "    const int *walker = a + 1;\n");
        emit(&loop->after, "    SHOW(walker - a);\n");
        emit(body,
             "        const int walked = *walker++;\n@        const int walked = *walker; walker += 2;\n");
        extend("leaf", "walked@walked@walked@walker[-1]");
    } else {
        emit(&loop->before, "    int k = 3;\n@    unsigned long k = 0;\n");
        emit(&loop->after, "    SHOW(k);\n");
        emit(body, "        k++;\n@        k += step;\n");
        emit(body, "        const int followed = a[k];\n");
        extend("at", "k@k - 1");
        extend("leaf", "followed@followed");
    }
}

static void write_body(struct loop *loop, struct text *body, enum shape shape, bool planted)
{
    fix("where", "i@i@i@i + 1@2 * i@n + 1 - i@i * step");
    if (shape == FLAT && choose(5) == 0)
        add_follower(loop, body);
    if (shape == ROW_TOTAL) {
        const char *outer = expand("$at");
        define_inner_loop(false);
        emit(body, "        int row = 0;\n        $inner\n            row += $int;\n        row %= 9;\n@"
                   "        int row = 0;\n        while (row < 9 && a[i + row] > -6)\n            row++;\n");
        define("at", format("i@%s", outer));
        extend("leaf", "row@row@row@row@row@row");
    }
    if (shape == FLAT || shape == ROW_TOTAL) {
        (loop->kind == REDUCES ? add_terms : add_running_terms)(loop, body, planted);
        return;
    }
    define_inner_loop(shape == COLLAPSED_NEST);
    fix("where", "i * m + j@i * m + j@i * m + j@j * (n + 2) + i");
    extend("realleaf", "grid[i][j]@grid[i][j]");
    emit(&loop->clauses, shape == COLLAPSED_NEST ? " collapse(2)" : "");
    emit(body, "      $inner {\n");
    add_terms(loop, body, planted);
    emit(body, "      }\n");
}

static void write_loop(long seed, long number, bool planted)
{
    struct loop loop = {0};
    struct text body = {0};
    grammar_start((uint64_t)seed);
    const enum shape shape = choose(2) ? FLAT : (enum shape)(1 + choose(SHAPES - 1));
    loop.kind = shape != FLAT || seed % 2 ? REDUCES : choose(4) ? SCANS : MERGES;
    define("seed", format("%ld", seed));
    define_terms();
    choose_header(&loop, shape == COLLAPSED_NEST);
    /* After a step, a short index has no known value, so stores through it would be refused. */
    if ((shape == FLAT || shape == ROW_TOTAL) && choose(8) == 0 && !equal(expand("$index"), "short"))
        step_in_body(&body);
    write_body(&loop, &body, shape, planted);
    emit(&loop.clauses, "@@@@@@@@@@ if(n > 40)@ device(gpu)");
    printf("#line %ld\n%s", 1000 * number, planted ? expand(culprits) : "");
    printf("static void loop_%ld(PARAMETERS)\n{\n%s", seed, text_string(&loop.before));
    printf(choose(8) ? "#pragma redux%s\n" : "    _Pragma(\"redux%s\")\n", loop.clauses.bytes);
    printf("    %s {\n%s    }\n%s%s}\n", expand("$header"), body.bytes,
           planted || loop.has_label ? "done:;\n" : "", loop.after.bytes);
    printf("REGISTER(%ld, %s)\n\n", seed,
           loop.kind == SCANS ? "spanning"
           : shape == FLAT    ? "flat"
                              : "nested");
}

int main(int argc, char **argv)
{
    if (argc != 4 || !among(argv[1], "accept refuse")) {
        fputs("usage: generate accept|refuse FIRST COUNT\n", stderr);
        return 2;
    }
    const long first = strtol(argv[2], NULL, 10), count = strtol(argv[3], NULL, 10);
    puts("#include \"frame.h\"\n");
    for (long i = 0; i < count; i++)
        write_loop(first + i, i + 1, equal(argv[1], "refuse"));
    puts("int main(void)\n{");
    for (long i = 0; i < count; i++)
        printf("    run_%ld();\n", first + i);
    puts("    return 0;\n}");
    return 0;
}
