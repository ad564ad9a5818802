/* Monte Carlo integration. A generator such as rand() carries state from one iteration to the next, so redux
 * refuses it. A counter-based one computes each number from its position, and so gives the same samples on
 * any number of threads and on the GPU. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 1 << 20 };

/* In [0, 1); SplitMix64's mixing function, applied to a counter. */
static double uniform(uint64_t seed, uint64_t counter)
{
    uint64_t z = seed + counter * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static int is_plausible(const char *name, double mean, double variance, double expected)
{
    const double error = sqrt(variance / SAMPLES);
    printf("%-22s %.5f +- %.5f, expected %.5f\n", name, mean, error, expected);
    return error < 1e-3 && fabs(mean - expected) < 4 * error;
}

int main(void)
{
    const uint64_t seed = 2024;
    long inside = 0;
    double sum = 0, squares = 0;
#pragma redux sum(inside, sum, squares)
    for (uint64_t i = 0; i < SAMPLES; i++) {
        const double x = uniform(seed, 2 * i), y = uniform(seed, 2 * i + 1);
        const double r2 = x * x + y * y, f = exp(-r2);
        if (r2 < 1)
            inside++;
        sum += f;
        squares += f * f;
    }
    const double area = (double)inside / SAMPLES, mean = sum / SAMPLES;
    int right = is_plausible("a quarter circle", area, area * (1 - area), M_PI / 4);
    right &=
        is_plausible("exp(-x^2 - y^2)", mean, squares / SAMPLES - mean * mean, M_PI / 4 * erf(1) * erf(1));
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
