/* What generated programs share: the data, the helpers that loops may use, and the calls of each loop at
 * several sizes, with its output apart from its input and overlapping it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LIMIT 6
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define SQUARE(x) ((x) * (x))
#define AT(array, index) (array)[index]
#define ADD(to, x) ((to) += (x))
#define EACH(start, index, count) for (start = 0; index < (count); index++)
/* fmin and fmax may give either zero, and a NaN's sign is not promised. */
#define SHOW(v) ((v) != (v) ? printf(" nan") : printf(" %.1Lf", (long double)(v) + 0))

typedef double real_t;
typedef unsigned short count_t;

struct record {
    short id;
    float weight;
};

struct holder {
    int count;
    const int *values;
    double scale;
};

#define PARAMETERS                                                                                           \
    int n, int m, int step, const int *a, const float *f, const double *g, const double *holes,              \
        const struct holder *held, const int *absent, int *out, double *reals

enum { SIZE = 36864, GRID_ROWS = 80, GRID_COLUMNS = 1100 };

static const int table[8] = {3, -1, 4, 1, -5, 9, 2, -6};
static signed char bytes[SIZE];
static struct record records[SIZE];
static int order[SIZE];
static const int *rows[4];
static float grid[GRID_ROWS][GRID_COLUMNS];

static int packed[SIZE];
static double running[SIZE];

struct hash {
    unsigned value, scale;
};
static const struct hash no_hash = {0, 1};

static inline void append(struct hash *into, const struct hash *next)
{
    into->value = into->value * next->scale + next->value;
    into->scale *= next->scale;
}

static inline int clamp(int x)
{
    return x < -2 ? -2 : MIN(x, 4);
}

static inline double half(int x)
{
    return x * 0.5;
}

/* From -9 to 9. */
static int digit(unsigned k)
{
    k *= 2654435761U;
    return (int)(((k ^ k >> 15) * 2246822519U >> 8) % 19) - 9;
}

static struct {
    int a[SIZE], values[SIZE], out[SIZE];
    float f[SIZE];
    double g[SIZE], holes[SIZE], reals[SIZE];
} data;

static void fill(unsigned salt, unsigned size)
{
    for (unsigned k = 0; k < size; k++) {
        const unsigned at = (salt * SIZE + k) * 8;
        data.a[k] = digit(at);
        data.values[k] = data.out[k] = digit(at + 1);
        data.f[k] = (float)half(digit(at + 2));
        data.g[k] = data.reals[k] = half(digit(at + 3));
        data.holes[k] = digit(at + 4) > 7 ? NAN : half(digit(at + 4));
        bytes[k] = (signed char)digit(at + 5);
        records[k] = (struct record){(short)digit(at + 6), (float)half(digit(at + 7))};
        running[k] = packed[k] = 0;
        order[k] = (int)(k * 37 % 1000);
        rows[k % 4] = data.values + k % 4 * 5;
    }
}

static void call(void (*loop)(PARAMETERS), int seed, int n, int m, int overlap)
{
    int *const outputs[] = {data.out, data.a, data.a + 1};
    const struct holder held = {n, data.values, 1.5};
    unsigned sum = 0;
    const int size = n > SIZE / 10 ? SIZE : 8192;
    fill((unsigned)(seed + n), (unsigned)size);
    printf("loop %d, n=%d m=%d overlap=%d:", seed, n, m, overlap);
    loop(n, m, 2, data.a, data.f, data.g, data.holes, &held, n % 2 ? NULL : data.values, outputs[overlap],
         data.reals);
    for (int k = 0; k < size; k++)
        sum = sum * 31 + (unsigned)(7 * packed[k]) + (unsigned)(long)(2 * running[k]) +
              (unsigned)(data.a[k] + 3 * data.out[k] + (int)(14 * data.reals[k]));
    printf(" memory %08x\n", sum);
}

/* Pairs of n and m, either side of a row of lanes, of a tile and of a span. */
enum { SIZES = 8 };
static const int flat[SIZES][2] = {{0}, {1}, {32}, {33}, {131}, {1024}, {1025}, {3100}};
static const int spanning[SIZES][2] = {{0}, {33}, {1024}, {1025}, {8192}, {8193}, {9000}, {17000}};
static const int nested[SIZES][2] = {{0, 3}, {3, 0}, {1, 1}, {5, 7}, {41, 5}, {3, 1100}, {70, 40}, {33, 33}};

static void run(void (*loop)(PARAMETERS), int seed, const int sizes[SIZES][2])
{
    for (unsigned k = 0; k < GRID_ROWS * GRID_COLUMNS; k++)
        grid[k / GRID_COLUMNS][k % GRID_COLUMNS] = (float)half(digit(k));
    for (int size = 0; size < SIZES; size++)
        call(loop, seed, sizes[size][0], sizes[size][1], 0);
    for (int overlap = 1; overlap <= 2; overlap++)
        call(loop, seed, sizes[4 + overlap][0], sizes[4 + overlap][1], overlap);
}

#define REGISTER(seed, sizes)                                                                                \
    static void run_##seed(void)                                                                             \
    {                                                                                                        \
        run(loop_##seed, seed, sizes);                                                                       \
    }
