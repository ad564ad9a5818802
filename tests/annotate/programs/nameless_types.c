/* gpu: no */
/* Structs without a name, whose layout has more to it than their members. */
#include <stdio.h>

enum { N = 3000 };

static struct { long value; } __attribute__((aligned(64))) padded[N];
static struct __attribute__((packed)) { char tag; long value; } tight[N];
#pragma pack(push, 2)
static struct { char tag; long value; } squeezed[N];
#pragma pack(pop)
// clang-format off
static struct { int x; } nodes[N]; static struct { char tag; long x; } cells[N];
// clang-format on

typedef struct { int length, *values; } *vector;
typedef struct { int *values; } grid;

static int element(vector v, int i) { return v->values[i % v->length]; }

static long through_typedefs(int n, vector v, const grid *other, const grid *grid)
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += grid[i / N].values[i] * other[i / N].values[i] + element(v, i);
    return s;
}

static long layouts(int n)
{
#pragma pack(push, 1)
    struct record { char tag; long value; };
#pragma pack(pop)
    const struct record *records = (const void *)tight;
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += padded[i].value + 2 * tight[i].value + 3 * squeezed[i].value + nodes[i].x * cells[i].x + records[i].value;
    return s;
}

static long walked(int n)
{
    __typeof__(nodes[0]) *node, first = {3}, copy;
    const grid whole = {&nodes[0].x}, *grid;
    long s = 0;
#pragma redux sum(s)
    for (node = nodes; node < nodes + n; node++) {
        copy = first;
        s += node->x * copy.x + nodes[0].x;
    }
#pragma redux sum(s)
    for (grid = &whole; grid < &whole + 1; grid++)
        s += grid->values != NULL;
    return s;
}

int main(void)
{
    static int x[N];
    const grid g = {x};
    __typeof__(*(vector)0) v = {N, x};
    for (int i = 0; i < N; i++)
        padded[i].value = tight[i].value = squeezed[i].value = cells[i].x = nodes[i].x = x[i] = i * 7 % 101;
    for (int n = N; n > 0; n /= 7)
        printf("%ld %ld %ld\n", walked(n), layouts(n), through_typedefs(n, &v, &g, &g));
    return 0;
}
