/* generate SEED: prints a random program, in whose data regions annotated loops mix with the host's reads and
 * writes, library calls and other files. All its values are small whole numbers, so sums are exact. */
#include "frame.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (unsigned)(sizeof(array) / sizeof *(array))
#define LOOP "\n#pragma redux\nfor "

enum { FUNCTIONS = 3, DEEPEST = 2 };

/* X and Y are different arrays; J is an index, L one in the lower half, H one in the upper, and K a small
 * number. */
static const char *const loops[] = {
    LOOP "(int i = L; i < H; i++) X[i] = floor(Y[i] / 2) + K;",
    LOOP "(int i = 0; i < N; i++) X[i] = floor((X[i] + Y[i]) / 2) + i % K;",
    LOOP "(int i = L; i < H; i += 3) X[i] += K;",
    LOOP "(int i = 0; i < N; i++) if (Y[i] > K) X[i] = Y[i] - 1;",
    LOOP "(int i = 1; i < N - 1; i++) X[i] = floor((Y[i - 1] + Y[i + 1]) / 2);",
    LOOP "(int i = 7; i < 7 + K; i++) X[i] += Y[i];",
    LOOP "(int i = 0; i < N; i++) { records[i].weight = X[i]; records[i].count = (int)Y[i] % 900; }",
    LOOP "(int i = 0; i < N; i++) keys[i] = (int)X[i] % 8;",
    LOOP "(int i = keys[J]; i < records[J].count + 40; i++) X[i] += 1;",
    LOOP "(int i = 0; i < N && i < 99 * keys[J]; i++) X[i] += 1;",
    "{ double s = 0;" LOOP "(int i = L; i < H; i++) s += X[i]; t += s; }",
    "\n#pragma redux sum(X[J])\nfor (int i = 0; i < 300; i++) X[=] += keys[i];",
    "\n#pragma redux sum(X[0:8])\nfor (int i = 0; i < N; i++) X[keys[i]] += i % 2;",
    ("\n#pragma redux in(Y[0:keys[3] + 1])\n"
     "for (int i = 0; i < N; i++) X[i] = Y[keys[i] % (keys[3] + 1)] + i % 7;"),
    "scale(X, L, H, K);",
    "X[J] = fmod(total(Y, H), 97) + X[J];",
    "{ struct field f = {X, 0, H}; blend(&f, Y); t += f.total; }"};

static const char *const host_code[] = {
    "t += X[J];",
    "X[J] = Y[J] + K;",
    "X[J]++, *(Y + J) += 2;",
    "printf(\"%g %g\\n\", X[J], t);",
    "for (int i = L; i < H; i++) t += X[i];",
    "for (double *p = X + H; p > X + L; p -= K) *p = p[-1] + 1;",
    "records[J].flag = K; t += records[J].weight + records[J].flag;",
    "{ struct record r = records[J]; r.count++; records[J] = r; }",
    "memcpy(X + L, Y + L, N / 2 * sizeof(double));",
    "memset(X + L, 0, K * sizeof(double));",
    "rewind(file); fwrite(X, sizeof(double), N, file); rewind(file); t += fread(Y, sizeof(double), H, file);",
    "qsort(X + L, 100, sizeof(double), by_value);",
    "t += poke_watched(J);",
    "t += call_back(halve, X);",
    "{ double *other = heap; heap = cleared; cleared = other; }",
    "free(heap); heap = calloc(N, sizeof *heap);",
    "heap = realloc(heap, K * N * sizeof *heap);",
    "t += on_the_stack(X);",
    "\n#pragma redux update host(X[0:N]) device(Y[0:N])\n"};

static const char opening[] =
    "#include \"frame.h\"\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "static double fixed[N], grid[2][N], *heap, *cleared, t;\nstatic struct record records[N];\n"
    "static int keys[N];\nstatic FILE *file;\n"
    "static double halve(double *x) { scale(x, 0, N, 2); return x[9]; }\n"
    "static double on_the_stack(const double *x) { double own[N] = {1};" LOOP
    "(int i = 1; i < N; i++) own[i] = x[i - 1];\nreturn own[0] + own[N / 3]; }\n";

static uint64_t state;

static unsigned below(unsigned limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % limit;
}

/* = repeats the last index. */
static void print_filled(const char *pattern)
{
    static const char *const arrays[] = {"fixed", "grid[1]", "heap", "cleared", "local"};
    const unsigned x = below(COUNT(arrays)), y = (x + 1 + below(COUNT(arrays) - 1)) % COUNT(arrays);
    unsigned index = 0;
    for (const char *at = pattern; *at; at++) {
        if (*at == 'X' || *at == 'Y')
            fputs(arrays[*at == 'X' ? x : y], stdout);
        else if (*at == 'J' || (*at == '=' && at[1] == ']'))
            printf("%u", *at == 'J' ? index = below(N) : index);
        else if (*at == 'L' || *at == 'H' || *at == 'K')
            printf("%u", *at == 'K' ? 1 + below(4) : 1 + below(N / 2 - 1) + (*at == 'H' ? N / 2 : 0));
        else
            putchar(*at);
    }
    putchar('\n');
}

static void print_statements(unsigned count, unsigned depth, unsigned functions)
{
    static const char *const blocks[] = {"for (int round = 0; round < 2; round++) {", "if (X[J] > K) {",
                                         "\n#pragma redux data\n{", "\n#pragma redux data inout(X[0:N])\n{"};
    while (count--) {
        const unsigned kind = below(12);
        if (kind == 0 && depth < DEEPEST) {
            print_filled(blocks[below(COUNT(blocks))]);
            print_statements(1 + below(4), depth + 1, functions);
            puts("}");
        } else if (kind == 1 && functions) {
            printf("part%u(local);\n", below(functions));
        } else {
            print_filled(kind < 7 ? loops[below(COUNT(loops))] : host_code[below(COUNT(host_code))]);
        }
    }
}

int main(int argc, char **argv)
{
    state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    below(1);
    fputs(opening, stdout);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        printf("static void part%u(double *local) {\n", i);
        print_statements(4, 1, i);
        puts("}");
    }
    puts("int main(void) {\ndouble local[N];\nheap = malloc(N * sizeof *heap), cleared = calloc(N, sizeof "
         "*cleared);\n"
         "for (int i = 0; i < N; i++) heap[i] = i % 13, local[i] = i % 50, fixed[i] = i % 9;\n"
         "file = tmpfile();\nwatch(fixed);");
    print_filled(below(2) ? "#pragma redux data\n{" : "#pragma redux data in(X[0:N], local)\n{");
    print_statements(20, 0, FUNCTIONS);
    puts("}\nfor (int i = 0; i < N; i++) t += records[i].weight + records[i].count + records[i].flag + "
         "keys[i];\n"
         "printf(\"%.17g %u %u %u %u %u\\n\", t, digest(fixed, sizeof fixed), digest(grid, sizeof grid),\n"
         "digest(heap, sizeof fixed), digest(cleared, sizeof fixed), digest(local, sizeof local));\nreturn "
         "0;\n}");
    return 0;
}
