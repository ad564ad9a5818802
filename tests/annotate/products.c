/* Float products against a plain model of the fixed order, bit for bit, with factors that keep a lane near 1
 * and factors that take it far beyond the range of its type. Exits 1 at the first difference. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LANES = 32, TILE = 1024, MOST = 3000 };

struct scaled {
    double factor;
    int exponent;
};

static double x[MOST];
static float narrow_x[MOST];

/* A product of two floats is exact as a double, so rounding it once more gives the float product. */
static struct scaled times(struct scaled a, struct scaled b, int narrow)
{
    const double product = a.factor * b.factor;
    int exponent;
    const double factor = frexp(narrow ? (float)product : product, &exponent);
    return (struct scaled){factor, a.exponent + b.exponent + exponent};
}

static struct scaled model(int first, int count, int narrow)
{
    int half = TILE;
    while (2 * half < count)
        half *= 2;
    if (count > TILE)
        return times(model(first, half, narrow), model(first + half, count - half, narrow), narrow);
    struct scaled lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = (struct scaled){1, 0};
    for (int i = first; i < first + count; i++)
        lanes[i % LANES] = times(lanes[i % LANES], (struct scaled){narrow ? narrow_x[i] : x[i], 0}, narrow);
    for (half = LANES / 2; half; half /= 2)
        for (int lane = 0; lane < half; lane++)
            lanes[lane] = times(lanes[lane], lanes[lane + half], narrow);
    return lanes[0];
}

static void expect(int n, double got, int narrow)
{
    const struct scaled total = times((struct scaled){3, 0}, model(0, n, narrow), narrow);
    const double wanted = ldexp(total.factor, total.exponent);
    if (got == (narrow ? (float)wanted : wanted))
        return;
    printf("%s product of %d: %a, not %a\n", narrow ? "float" : "double", n, got, wanted);
    exit(1);
}

static void check(int n)
{
    double p = 3;
    float q = 3;
#pragma redux prod(p)
    for (int i = 0; i < n; i++)
        p *= x[i];
#pragma redux prod(q)
    for (int i = 0; i < n; i++)
        q = narrow_x[i] * q;
    expect(n, p, 0);
    expect(n, q, 1);
}

/* Lane 2 sinks by `swing` in each of two rows and rises again; lane 3 does the opposite. */
static void fill(int swing)
{
    for (int i = 0; i < MOST; i++) {
        const int lane = i % LANES, way = (lane == 2 ? -1 : lane == 3) * (i / LANES % 4 < 2 ? 1 : -1);
        const double near_one = (i % 7 ? 1 : -1) * exp(sin(i) / 4);
        x[i] = ldexp(near_one, 8 * swing * way);
        narrow_x[i] = (float)ldexp(near_one, swing * way);
    }
}

int main(void)
{
    static const int counts[] = {33, 40, 48, 49, 64, 100, 128, 1024, 1060, MOST}, swings[] = {0, 20, 66, 110};
    for (size_t s = 0; s < sizeof swings / sizeof *swings; s++) {
        fill(swings[s]);
        for (size_t k = 0; k < sizeof counts / sizeof *counts; k++)
            check(counts[k]);
    }
    for (int edge = 496; edge < 510; edge++) { /* either side of where a lane counts as having strayed */
        fill(0);
        for (int i = 0; i < 4; i++) {
            const int at = 2 + i % 2 + i / 2 * LANES, times = (i % 2 ? 1 : -1) * (i < 2 ? 1 : -2);
            x[at] = ldexp(x[at], edge * times);
            narrow_x[at] = ldexpf(narrow_x[at], (edge - 447) * times);
        }
        check(64);
        check(128);
    }
    fill(0);
    x[35] = narrow_x[35] = 0;
    check(40);
    check(MOST);
    return 0;
}
