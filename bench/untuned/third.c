/* Loops from dense algebra, grids, learning, finance, signals and graphs. */
#define SET "third"
#include "loops.h"

#include <math.h>
#include <stdlib.h>

LOOP(matrix_product, 0)
{
    const long e = (long)cbrt((double)n) * 2;
    OUTER()
    for (long i = 0; i < e; i++)
        for (long j = 0; j < e; j++) {
            double t = 0;
            for (long l = 0; l < e; l++)
                t += x[i * e + l] * y[l * e + j];
            out[i * e + j] = t;
        }
    return 0;
}

LOOP(distance_table, 0)
{
    const long d = 16 + (m < 0), points = m / 2;
    OUTER()
    for (long i = 0; i < points; i++)
        for (long j = 0; j < points; j++) {
            float t = 0;
            INNER(reduction(+ : t))
            for (long l = 0; l < d; l++)
                t += fabsf(f[i * d + l] - g[j * d + l]);
            outf[i * points + j] = t;
        }
    return 0;
}

LOOP(blur, 0)
{
    const long width = 5 + (m < 0);
    OUTER()
    for (long i = 0; i < m - width; i++)
        for (long j = 0; j < m - width; j++) {
            float t = 0;
            for (long p = 0; p < width; p++)
                for (long q = 0; q < width; q++)
                    t += g[p * width + q] * f[(i + p) * m + j + q];
            outf[i * m + j] = t;
        }
    return 0;
}

LOOP(small_products, 8)
{
    OUTER()
    for (long i = 0; i < n / 16; i++)
        for (int p = 0; p < 4; p++)
            for (int q = 0; q < 4; q++) {
                float t = 0;
                for (int l = 0; l < 4; l++)
                    t += g[4 * p + l] * f[16 * i + 4 * l + q];
                outf[16 * i + 4 * p + q] = t;
            }
    return 0;
}

LOOP(red_black, 24)
{
    OUTER()
    for (long i = 1; i < m - 1; i++)
        for (long j = 1 + i % 2; j < m - 1; j += 2)
            out[i * m + j] = 0.25 * (out[i * m + j - 1] + out[i * m + j + 1] + out[(i - 1) * m + j] +
                                     out[(i + 1) * m + j] + x[i * m + j]);
    return 0;
}

LOOP(restriction, 10)
{
    OUTER()
    for (long i = 0; i < m / 2; i++)
        for (long j = 0; j < m / 2; j++)
            out[i * (m / 2) + j] = 0.25 * (x[2 * i * m + 2 * j] + x[2 * i * m + 2 * j + 1] +
                                           x[(2 * i + 1) * m + 2 * j] + x[(2 * i + 1) * m + 2 * j + 1]);
    return 0;
}

LOOP(upwind, 24)
{
    FLAT()
    for (long i = 1; i < n - 1; i++)
        out[i] = x[i] - (y[i] - 0.5) * (y[i] > 0.5 ? x[i] - x[i - 1] : x[i + 1] - x[i]);
    return 0;
}

LOOP(periodic_difference, 16)
{
    FLAT()
    for (long i = 0; i < n; i++)
        out[i] = x[(i + 1) % n] - x[(i + n - 1) % n];
    return 0;
}

LOOP(divergence, 16)
{
    double most = 0;
    OUTER(reduction(max : most))
    for (long i = 0; i < m - 1; i++) {
        INNER(reduction(max : most))
        for (long j = 0; j < m - 1; j++) {
            const double d = fabs(x[i * m + j + 1] - x[i * m + j] + y[(i + 1) * m + j] - y[i * m + j]);
            most = d > most ? d : most;
        }
    }
    return most;
}

LOOP(life, 5)
{
    OUTER()
    for (long i = 1; i < m - 1; i++)
        for (long j = 1; j < m - 1; j++) {
            int near_by = 0;
            for (int p = -1; p <= 1; p++)
                for (int q = -1; q <= 1; q++)
                    near_by += b[(i + p) * m + j + q] & 1;
            outi[i * m + j] = near_by == 3 || (near_by == 4 && b[i * m + j] & 1);
        }
    return 0;
}

LOOP(rank_one_update, 16)
{
    OUTER()
    for (long i = 0; i < m; i++)
        for (long j = 0; j < m; j++)
            out[i * m + j] += 0.5 * x[i] * y[j];
    return 0;
}

LOOP(triangle_norm, 4)
{
    double s = 0;
    OUTER(reduction(+ : s))
    for (long i = 0; i < m; i++) {
        INNER(reduction(+ : s))
        for (long j = 0; j <= i; j++)
            s += x[i * m + j] * x[i * m + j];
    }
    return s;
}

LOOP(transposed_product, 4)
{
    OUTER()
    for (long j = 0; j < m; j++) {
        float t = 0;
        for (long i = 0; i < m; i++)
            t += f[i * m + j] * g[i];
        outf[j] = t;
    }
    return 0;
}

LOOP(banded_product, 40)
{
    FLAT()
    for (long i = 1; i < n - 1; i++)
        out[i] = x[i] * z[i - 1] + y[i] * z[i] + x[i + 1] * z[i + 1] - out[i] * 0.5;
    return 0;
}

LOOP(momentum_step, 12)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = 0.9F * outf[i] + 0.1F * f[i] / (sqrtf(f[i] * f[i] + 0.5F) + 1e-8F);
    return 0;
}

LOOP(layer_norm, 8)
{
    const long d = 256 + (m < 0);
    OUTER()
    for (long i = 0; i < n / d; i++) {
        float sum = 0, squares = 0;
        INNER(reduction(+ : sum, squares))
        for (long j = 0; j < d; j++) {
            sum += f[i * d + j];
            squares += f[i * d + j] * f[i * d + j];
        }
        const float scale = 1 / sqrtf(squares / (float)d - sum * sum / (float)(d * d));
        for (long j = 0; j < d; j++)
            outf[i * d + j] = f[i * d + j] * scale;
    }
    return 0;
}

LOOP(gelu, 8)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = 0.5F * f[i] * (1 + tanhf(0.8F * (f[i] + 0.04F * f[i] * f[i] * f[i])));
    return 0;
}

LOOP(log_loss, 5)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        s -= logf((b[i] & 1 ? f[i] : 1 - f[i]) + 1e-6F);
    return s;
}

LOOP(huber, 16)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++) {
        const double d = fabs(x[i] - y[i]);
        s += d < 0.3 ? 0.5 * d * d : 0.3 * (d - 0.15);
    }
    return s;
}

LOOP(cosine, 8)
{
    double both = 0, left = 0, right = 0;
    FLAT(reduction(+ : both, left, right))
    for (long i = 0; i < n; i++) {
        both += f[i] * g[i];
        left += f[i] * f[i];
        right += g[i] * g[i];
    }
    return both / sqrt(left * right);
}

LOOP(confusion, 8)
{
    long hits = 0, false_alarms = 0, misses = 0;
    FLAT(reduction(+ : hits, false_alarms, misses))
    for (long i = 0; i < n; i++) {
        hits += f[i] > 0.5F && g[i] > 0.5F;
        false_alarms += f[i] > 0.5F && g[i] <= 0.5F;
        misses += f[i] <= 0.5F && g[i] > 0.5F;
    }
    return (double)(hits + 2 * false_alarms + 4 * misses);
}

LOOP(best_class, 4)
{
    const long classes = 10 + (m < 0);
    OUTER()
    for (long i = 0; i < n / classes; i++) {
        int best = 0;
        for (int j = 1; j < classes; j++)
            best = f[i * classes + j] > f[i * classes + best] ? j : best;
        outi[i] = best;
    }
    return 0;
}

LOOP(option_prices, 0)
{
    FLAT()
    for (long i = 0; i < n; i++) {
        const double spread = 0.3 * sqrt(z[i] + 0.1), d = log((x[i] + 1) / (y[i] + 1)) / spread;
        out[i] = (x[i] + 1) * (1 + erf(d + spread)) - (y[i] + 1) * exp(-0.05 * z[i]) * (1 + erf(d - spread));
    }
    return 0;
}

LOOP(returns, 8)
{
    double sum = 0, squares = 0;
    FLAT(reduction(+ : sum, squares))
    for (long i = 1; i < n; i++) {
        const double change = (x[i] + 1) / (x[i - 1] + 1) - 1;
        sum += change;
        squares += change * change;
    }
    return sum + squares;
}

LOOP(darts, 0)
{
    long inside = 0;
    FLAT(reduction(+ : inside))
    for (long i = 0; i < n; i++) {
        unsigned long long r = (unsigned long long)i * 0x9e3779b97f4a7c15U;
        r = (r ^ r >> 30) * 0xbf58476d1ce4e5b9U;
        const float u = (float)(int)(r >> 40) * 0x1p-24F, v = (float)(int)(r >> 8 & 0xffffff) * 0x1p-24F;
        inside += u * u + v * v < 1;
    }
    return (double)inside;
}

LOOP(one_frequency, 0)
{
    double re = 0, im = 0;
    FLAT(reduction(+ : re, im))
    for (long i = 0; i < n; i++) {
        re += x[i] * cos(0.001 * (double)i);
        im += x[i] * sin(0.001 * (double)i);
    }
    return re * re + im * im;
}

LOOP(complex_product, 12)
{
    FLAT()
    for (long i = 0; i < n / 2; i++) {
        outf[2 * i] = f[2 * i] * g[2 * i] - f[2 * i + 1] * g[2 * i + 1];
        outf[2 * i + 1] = f[2 * i] * g[2 * i + 1] + f[2 * i + 1] * g[2 * i];
    }
    return 0;
}

LOOP(quantise, 8)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outi[i] = (int)floorf(f[i] * 1000 + 0.5F);
    return 0;
}

LOOP(mix_down, 4)
{
    FLAT()
    for (long i = 0; i < n / 2; i++)
        outf[i] = (float)(h[2 * i] + h[2 * i + 1] + 65536) * 0x1p-16F;
    return 0;
}

LOOP(image_error, 2)
{
    long s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        s += (b[i] - c[i]) * (b[i] - c[i]);
    return (double)s;
}

LOOP(mismatches, 2)
{
    int count = 0;
    FLAT(reduction(+ : count))
    for (long i = 0; i < n; i++)
        if ((b[i] & 3) != (c[i] & 3))
            count++;
    return count;
}

LOOP(integer_range, 4)
{
    int least = 1 << 30, most = 0;
    FLAT(reduction(min : least) reduction(max : most))
    for (long i = 0; i < n; i++) {
        least = k[i] < least ? k[i] : least;
        most = k[i] > most ? k[i] : most;
    }
    return most - least;
}

LOOP(polygon_area, 16)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 1; i < n; i++)
        s += (x[i - 1] + x[i]) * (y[i] + 0.1 - y[i - 1]);
    return s;
}

LOOP(kinetic_energy, 10.7)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n / 3; i++)
        s += y[i] * (x[3 * i] * x[3 * i] + x[3 * i + 1] * x[3 * i + 1] + x[3 * i + 2] * x[3 * i + 2]);
    return s;
}

LOOP(potential, 0)
{
    OUTER()
    for (long i = 0; i < m; i++) {
        double t = 0;
        INNER(reduction(+ : t))
        for (long j = 0; j < m; j++)
            t += z[j] / sqrt((x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]) + 0.01);
        out[i] = t;
    }
    return 0;
}

LOOP(newton_roots, 0)
{
    OUTER()
    for (long i = 0; i < n / 8; i++) {
        double root = 1;
        while (fabs(root * root * root - x[i] - 0.5) > 1e-9)
            root -= (root * root * root - x[i] - 0.5) / (3 * root * root);
        out[i] = root;
    }
    return 0;
}

LOOP(page_rank, 6.5)
{
    OUTER()
    for (long i = 0; i < n / 8; i++) {
        double t = 0;
        for (int j = start[i]; j < start[i + 1]; j++)
            t += x[near[j]];
        out[i] = 0.15 + 0.85 * t;
    }
    return 0;
}

LOOP(degrees, 0.5)
{
    OUTER(reduction(+ : outi [0:16]))
    for (long i = 0; i < n / 8; i++)
        outi[start[i + 1] - start[i]]++;
    return 0;
}

LOOP(joint_histogram, 8)
{
    OUTER(reduction(+ : outi [0:1024]))
    for (long i = 0; i < n; i++)
        outi[(int)(f[i] * 32) * 32 + (int)(g[i] * 32)]++;
    return 0;
}

LOOP(permute, 0)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = f[k[i]];
    return 0;
}
