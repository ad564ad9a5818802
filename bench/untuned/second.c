/* Loops from linear algebra, statistics, images, text and simulation. */
#define SET "second"
#include "loops.h"

#include <math.h>
#include <stdlib.h>

LOOP(triad, 24)
{
    FLAT()
    for (long i = 0; i < n; i++)
        out[i] = x[i] + 1.5 * y[i];
    return 0;
}

LOOP(clamp, 8)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = f[i] < 0.2F ? 0.2F : f[i] > 0.8F ? 0.8F : f[i];
    return 0;
}

LOOP(bytes_to_floats, 5)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = (float)b[i] * (1.0F / 255);
    return 0;
}

LOOP(transpose, 8)
{
    OUTER()
    for (long i = 0; i < m; i++)
        for (long j = 0; j < m; j++)
            outf[j * m + i] = f[i * m + j];
    return 0;
}

LOOP(filter, 8)
{
    FLAT()
    for (long i = 0; i < n; i++) {
        float t = 0;
        for (int j = 0; j < 7; j++)
            t += g[j] * f[i + j];
        outf[i] = t;
    }
    return 0;
}

LOOP(edges, 5)
{
    OUTER()
    for (long i = 1; i < m - 1; i++)
        for (long j = 1; j < m - 1; j++)
            outi[i * m + j] =
                abs(b[i * m + j + 1] - b[i * m + j - 1]) + abs(b[(i + 1) * m + j] - b[(i - 1) * m + j]);
    return 0;
}

LOOP(wave, 12)
{
    OUTER()
    for (long i = 1; i < m - 1; i++)
        for (long j = 1; j < m - 1; j++) {
            const long at = i * m + j;
            outf[at] = 2 * f[at] - g[at] + 0.1F * (f[at - 1] + f[at + 1] + f[at - m] + f[at + m] - 4 * f[at]);
        }
    return 0;
}

LOOP(outer_product, 8)
{
    OUTER()
    for (long i = 0; i < m; i++)
        for (long j = 0; j < m; j++)
            out[i * m + j] = x[i] * y[j];
    return 0;
}

LOOP(polynomial, 16)
{
    FLAT()
    for (long i = 0; i < n; i++)
        out[i] = (((0.1 * x[i] + 0.2) * x[i] + 0.3) * x[i] + 0.4) * x[i] + 0.5;
    return 0;
}

LOOP(sigmoid, 8)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = 1 / (1 + expf(-f[i]));
    return 0;
}

LOOP(unit_vectors, 8)
{
    FLAT()
    for (long i = 0; i < n / 3; i++) {
        const float length =
            sqrtf(f[3 * i] * f[3 * i] + f[3 * i + 1] * f[3 * i + 1] + f[3 * i + 2] * f[3 * i + 2] + 1e-9F);
        for (int j = 0; j < 3; j++)
            outf[3 * i + j] = f[3 * i + j] / length;
    }
    return 0;
}

LOOP(interpolate, 8)
{
    FLAT()
    for (long i = 0; i < n; i++) {
        const float t = f[i] * 255;
        const int at = (int)t;
        outf[i] = g[at] + (t - (float)at) * (g[at + 1] - g[at]);
    }
    return 0;
}

LOOP(regression, 16)
{
    double sx = 0, sy = 0, sxx = 0, sxy = 0, syy = 0;
    FLAT(reduction(+ : sx, sy, sxx, sxy, syy))
    for (long i = 0; i < n; i++) {
        sx += x[i];
        sy += y[i];
        sxx += x[i] * x[i];
        sxy += x[i] * y[i];
        syy += y[i] * y[i];
    }
    return sx + sy + sxx + sxy + syy;
}

LOOP(moments, 4)
{
    double second = 0, third = 0, fourth = 0;
    FLAT(reduction(+ : second, third, fourth))
    for (long i = 0; i < n; i++) {
        const double d = f[i] - 0.4;
        second += d * d;
        third += d * d * d;
        fourth += d * d * d * d;
    }
    return second + third + fourth;
}

LOOP(chi_squared, 16)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        if (y[i] > 0.1)
            s += (x[i] - y[i]) * (x[i] - y[i]) / y[i];
    return s;
}

LOOP(masked_mean, 5)
{
    double s = 0;
    long count = 0;
    FLAT(reduction(+ : s, count))
    for (long i = 0; i < n; i++)
        if (b[i] & 1) {
            s += f[i];
            count++;
        }
    return s / (double)count;
}

LOOP(autocorrelation, 8)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 17; i < n; i++)
        s += x[i] * x[i - 17];
    return s;
}

LOOP(simpson, 8)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 1; i < n - 1; i++)
        s += (i % 2 ? 4 : 2) * x[i];
    return s;
}

LOOP(path_length, 16)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 1; i < n; i++)
        s += sqrt((x[i] - x[i - 1]) * (x[i] - x[i - 1]) + (y[i] - y[i - 1]) * (y[i] - y[i - 1]));
    return s;
}

LOOP(time_step, 24)
{
    double step = INFINITY;
    FLAT(reduction(min : step))
    for (long i = 0; i < n; i++) {
        const double own = (z[i] + 1) / (fabs(x[i]) + y[i] + 0.1);
        if (own < step)
            step = own;
    }
    return step;
}

LOOP(bounding_box, 4)
{
    float left = INFINITY, right = -INFINITY, low = INFINITY, high = -INFINITY;
    FLAT(reduction(min : left, low) reduction(max : right, high))
    for (long i = 0; i < n / 2; i++) {
        left = f[2 * i] < left ? f[2 * i] : left;
        right = f[2 * i] > right ? f[2 * i] : right;
        low = f[2 * i + 1] < low ? f[2 * i + 1] : low;
        high = f[2 * i + 1] > high ? f[2 * i + 1] : high;
    }
    return (right - left) * (high - low);
}

LOOP(complex_dot, 16)
{
    double re = 0, im = 0;
    FLAT(reduction(+ : re, im))
    for (long i = 0; i < n / 2; i++) {
        re += x[2 * i] * y[2 * i] + x[2 * i + 1] * y[2 * i + 1];
        im += x[2 * i] * y[2 * i + 1] - x[2 * i + 1] * y[2 * i];
    }
    return re + im;
}

LOOP(gathered_dot, 0)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        s += x[i] * y[k[i]];
    return s;
}

LOOP(residual, 32)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++) {
        out[i] = x[i] - y[i] * z[i];
        s += out[i] * out[i];
    }
    return s;
}

LOOP(loudness, 2)
{
    long energy = 0;
    int peak = 0;
    FLAT(reduction(+ : energy) reduction(max : peak))
    for (long i = 0; i < n; i++) {
        energy += h[i] * h[i];
        peak = abs(h[i]) > peak ? abs(h[i]) : peak;
    }
    return (double)energy + peak;
}

LOOP(zero_crossings, 2)
{
    int count = 0;
    FLAT(reduction(+ : count))
    for (long i = 1; i < n; i++)
        count += (h[i] < 0) != (h[i - 1] < 0);
    return count;
}

LOOP(words, 1)
{
    int count = 0;
    FLAT(reduction(+ : count))
    for (long i = 1; i < n; i++)
        count += b[i] > ' ' && b[i - 1] <= ' ';
    return count;
}

LOOP(hash, 4)
{
    unsigned bits = 0;
    FLAT(reduction(^ : bits))
    for (long i = 0; i < n; i++) {
        const unsigned mixed = (unsigned)k[i] * 0x9e3779b1U;
        bits ^= mixed ^ mixed >> 15;
    }
    return bits;
}

LOOP(set_bits, 4)
{
    long count = 0;
    FLAT(reduction(+ : count))
    for (long i = 0; i < n; i++)
        count += __builtin_popcount((unsigned)k[i]);
    return (double)count;
}

LOOP(any_not_finite, 8)
{
    int found = 0;
    FLAT(reduction(| : found))
    for (long i = 0; i < n; i++)
        found |= !isfinite(x[i]);
    return found;
}

LOOP(pivot, 8)
{
    double most = 0;
    long at = 0;
    NOT_OPENMP()
    for (long i = 0; i < n; i++)
        if (fabs(x[i]) > most) {
            most = fabs(x[i]);
            at = i;
        }
    return (double)at;
}

LOOP(quadrature, 0)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++) {
        const double t = ((double)i + 0.5) / (double)n;
        s += 4 / (1 + t * t);
    }
    return s;
}

LOOP(escapes, 0)
{
    long steps = 0;
    OUTER(reduction(+ : steps))
    for (long i = 0; i < n / 16; i++) {
        double re = 0, im = 0;
        int step = 0;
        for (; step < 20 && re * re + im * im < 4; step++) {
            const double next = re * re - im * im + 2 * x[i] - 1.5;
            im = 2 * re * im + y[i];
            re = next;
        }
        steps += step;
    }
    return (double)steps;
}

LOOP(row_means, 4)
{
    OUTER()
    for (long i = 0; i < m; i++) {
        float t = 0;
        INNER(reduction(+ : t))
        for (long j = 0; j < m; j++)
            t += f[i * m + j];
        outf[i] = t / (float)m;
    }
    return 0;
}

LOOP(row_maxima, 4)
{
    OUTER()
    for (long i = 0; i < m; i++) {
        float most = -INFINITY;
        INNER(reduction(max : most))
        for (long j = 0; j < m; j++)
            most = f[i * m + j] > most ? f[i * m + j] : most;
        outf[i] = most;
    }
    return 0;
}

LOOP(nearest_distances, 4)
{
    const long d = 64 + (m < 0);
    OUTER()
    for (long i = 0; i < n / d; i++) {
        float t = 0;
        INNER(reduction(+ : t))
        for (long j = 0; j < d; j++)
            t += (f[i * d + j] - g[j]) * (f[i * d + j] - g[j]);
        outf[i] = t;
    }
    return 0;
}

LOOP(quadratic_form, 8)
{
    double s = 0;
    OUTER(reduction(+ : s))
    for (long i = 0; i < m; i++) {
        INNER(reduction(+ : s))
        for (long j = 0; j < m; j++)
            s += y[i] * x[i * m + j] * y[j];
    }
    return s;
}

LOOP(close_pairs, 0)
{
    long count = 0;
    OUTER(reduction(+ : count))
    for (long i = 0; i < m; i++) {
        INNER(reduction(+ : count))
        for (long j = i + 1; j < m; j++)
            count += (f[i] - f[j]) * (f[i] - f[j]) + (g[i] - g[j]) * (g[i] - g[j]) < 0.01F;
    }
    return (double)count;
}

LOOP(gradient, 4)
{
    const long d = 32 + (m < 0);
    OUTER(reduction(+ : out [0:d]))
    for (long i = 0; i < n / d; i++)
        for (long j = 0; j < d; j++)
            out[j] += g[i] * f[i * d + j];
    return 0;
}

LOOP(centre_of_mass, 8)
{
    double centre[3] = {0};
    OUTER(reduction(+ : centre))
    for (long i = 0; i < n / 4; i++)
        for (int j = 0; j < 3; j++)
            centre[j] += x[4 * i + 3] * x[4 * i + j];
    return centre[0] + centre[1] + centre[2];
}

LOOP(group_sums, 9)
{
    OUTER(reduction(+ : out [0:256]))
    for (long i = 0; i < n; i++)
        out[b[i]] += x[i];
    return 0;
}
