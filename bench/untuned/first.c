/* Loops on which release 0.1 was slow. */
#define SET "first"
#include "loops.h"

#include <math.h>
#include <stdlib.h>

LOOP(sparse_product, 14.5)
{
    double s = 0;
    OUTER(reduction(+ : s))
    for (long i = 0; i < n / 8; i++) {
        double t = 0;
        for (int j = start[i]; j < start[i + 1]; j++)
            t += x[j] * y[near[j]];
        out[i] = t;
        s += t * y[i];
    }
    return s;
}

LOOP(jacobi_3d, 16)
{
    const long e = (long)cbrt((double)n);
    double s = 0;
    OUTER(reduction(+ : s))
    for (long i = 1; i < e - 1; i++)
        for (long j = 1; j < e - 1; j++) {
            INNER(reduction(+ : s))
            for (long l = 1; l < e - 1; l++) {
                const long at = (i * e + j) * e + l;
                out[at] =
                    (x[at - 1] + x[at + 1] + x[at - e] + x[at + e] + x[at - e * e] + x[at + e * e]) * 0.16;
                s += (out[at] - x[at]) * (out[at] - x[at]);
            }
        }
    return s;
}

LOOP(pair_forces, 0)
{
    double energy = 0;
    OUTER(reduction(+ : energy))
    for (long i = 0; i < m; i++) {
        double u = 0, v = 0, w = 0, own = 0;
        INNER(reduction(+ : u, v, w, own))
        for (long j = 0; j < m; j++) {
            const double dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
            const double square = dx * dx + dy * dy + dz * dz + 0.02, q = 0.01 / square;
            const double cube = square < 0.5 ? q * q * q : 0, force = cube * q * (2 * cube - 1);
            u += force * dx;
            v += force * dy;
            w += force * dz;
            own += cube * (1 - cube);
        }
        out[i] = u * u + v * v + w * w;
        energy += own;
    }
    return energy;
}

LOOP(dense_product, 8)
{
    double s = 0;
    OUTER(reduction(+ : s))
    for (long i = 0; i < m; i++) {
        double t = 0;
        INNER(reduction(+ : t))
        for (long j = 0; j < m; j++)
            t += x[i * m + j] * y[j];
        out[i] = t;
        s += t * t;
    }
    return s;
}

LOOP(greatest_row_sum, 8)
{
    double most = 0;
    OUTER(reduction(max : most))
    for (long i = 0; i < m; i++) {
        double t = 0;
        INNER(reduction(+ : t))
        for (long j = 0; j < m; j++)
            t += fabs(x[i * m + j]);
        most = t > most ? t : most;
    }
    return most;
}

LOOP(k_means, 0)
{
    const int centres = 8 + (m < 0), d = 4 + (m < 0);
    double cost = 0;
    OUTER(reduction(+ : cost, out [0:centres * d], outi [0:centres]))
    for (long i = 0; i < n / d; i++) {
        float least = INFINITY;
        int nearest = 0;
        for (int q = 0; q < centres; q++) {
            float square = 0;
            for (int j = 0; j < d; j++)
                square += (f[i * d + j] - g[q * d + j]) * (f[i * d + j] - g[q * d + j]);
            if (square < least) {
                least = square;
                nearest = q;
            }
        }
        cost += least;
        outi[nearest]++;
        for (int j = 0; j < d; j++)
            out[nearest * d + j] += f[i * d + j];
    }
    return cost;
}

LOOP(few_column_sums, 8)
{
    const long columns = 10 + (m < 0);
    OUTER(reduction(+ : out [0:columns]))
    for (long i = 0; i < n / columns; i++)
        for (long j = 0; j < columns; j++)
            out[j] += x[i * columns + j];
    return 0;
}

LOOP(column_sums, 8)
{
    OUTER(reduction(+ : out [0:m]))
    for (long i = 0; i < m; i++)
        for (long j = 0; j < m; j++)
            out[j] += x[i * m + j];
    return 0;
}

LOOP(covariance, 8)
{
    double moment[3][3] = {{0}};
    OUTER(reduction(+ : moment))
    for (long i = 0; i < n / 3; i++)
        for (int p = 0; p < 3; p++)
            for (int q = 0; q < 3; q++)
                moment[p][q] += x[3 * i + p] * x[3 * i + q];
    return moment[0][0] + moment[1][2] + moment[2][1];
}

LOOP(byte_histogram, 1)
{
    OUTER(reduction(+ : outi [0:256]))
    for (long i = 0; i < n; i++)
        outi[b[i]]++;
    return 0;
}

LOOP(float_histogram, 4)
{
    const int bins = 4096 - (m < 0);
    OUTER(reduction(+ : outi [0:bins]))
    for (long i = 0; i < n; i++) {
        const int bin = (int)(f[i] * (float)bins);
        if (bin >= 0 && bin < bins)
            outi[bin]++;
    }
    return 0;
}

LOOP(scatter, 0)
{
    OUTER(reduction(+ : out [0:n / 64]))
    for (long i = 0; i < n; i++)
        out[k[i] / 64] += x[i];
    return 0;
}

LOOP(group_maxima, 9)
{
    OUTER(reduction(max : out [0:256]))
    for (long i = 0; i < n; i++)
        if (x[i] > out[b[i]])
            out[b[i]] = x[i];
    return 0;
}

LOOP(byte_dot, 2)
{
    const signed char *p = (const signed char *)b, *q = (const signed char *)c;
    int s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        s += p[i] * q[i];
    return s;
}

LOOP(byte_distance, 2)
{
    unsigned s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        s += (unsigned)abs(b[i] - c[i]);
    return s;
}

LOOP(lines, 1)
{
    long count = 0;
    FLAT(reduction(+ : count))
    for (long i = 0; i < n; i++)
        count += b[i] == '\n';
    return (double)count;
}

LOOP(colours, 1)
{
    unsigned long red = 0, green = 0, blue = 0;
    FLAT(reduction(+ : red, green, blue))
    for (long i = 0; i < n / 3; i++) {
        red += b[3 * i];
        green += b[3 * i + 1];
        blue += b[3 * i + 2];
    }
    return (double)(red + 2 * green + 4 * blue);
}

LOOP(long_double_dot, 0)
{
    long double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        s += (long double)x[i] * y[i];
    return (double)s;
}

LOOP(is_sorted, 0.5)
{
    int holds = 1;
    FLAT(reduction(&& : holds))
    for (long i = 1; i < n / 8; i++)
        holds = holds && start[i - 1] <= start[i];
    return holds;
}

LOOP(least_with_label, 4)
{
    float least = INFINITY;
    int label = -1;
    NOT_OPENMP()
    for (long i = 0; i < n; i++)
        if (f[i] < least) {
            least = f[i];
            label = k[i];
        }
    return label;
}

LOOP(entropy, 0)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        s -= x[i] * log(x[i] + 1e-9);
    return s;
}
