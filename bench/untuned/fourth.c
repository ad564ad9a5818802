/* Loops with conditions, records and mixed types, from hydrodynamics, particles, images and tables. */
#define SET "fourth"
#include "loops.h"

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

struct particle {
    double position[3], mass;
};

struct pixel {
    unsigned char red, green, blue, alpha;
};

LOOP(wet_volume, 12)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (int i = 0; i < (int)n; i++)
        if (k[i] & 1)
            s += x[i];
    return s;
}

LOOP(masked_update, 17)
{
    FLAT()
    for (long i = 0; i < n; i++)
        if (b[i] > 100)
            out[i] = 0.5 * x[i] + 1;
    return 0;
}

LOOP(masked_extreme, 9)
{
    double most = 0;
    FLAT(reduction(max : most))
    for (long i = 0; i < n; i++)
        if (b[i] < 128 && x[i] > most)
            most = x[i];
    return most;
}

LOOP(mean_of_valid, 4)
{
    double s = 0;
    int count = 0;
    FLAT(reduction(+ : s, count))
    for (int i = 0; i < (int)n; i++) {
        if (isnan(f[i]) || f[i] < 0.3F)
            continue;
        s += f[i];
        count++;
    }
    return s / count;
}

LOOP(selected_revenue, 14)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        if (h[i] >= 0 && h[i] < 20000 && f[i] > 0.3F)
            s += x[i] * f[i];
    return s;
}

LOOP(two_classes, 5)
{
    float inside = 0, outside = 0;
    FLAT(reduction(+ : inside, outside))
    for (long i = 0; i < n; i++)
        if (b[i] & 4)
            inside += f[i];
        else
            outside += f[i];
    return inside + 2.0 * outside;
}

LOOP(rectifier_gradient, 12)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = f[i] > 0.5F ? g[i] : 0;
    return 0;
}

LOOP(limiter, 16)
{
    FLAT()
    for (int i = 1; i < (int)n - 1; i++) {
        const double left = x[i] - x[i - 1], right = x[i + 1] - x[i];
        out[i] = left * right > 0 ? copysign(fmin(fabs(left), fabs(right)), left) + 1 : 1;
    }
    return 0;
}

LOOP(equation_of_state, 16)
{
    FLAT()
    for (long i = 0; i < n / 2; i++) {
        const double density = x[i] + 0.1, pressure = 0.4 * density * y[i];
        out[i] = pressure;
        out[n / 2 + i] = sqrt(1.4 * pressure / density);
    }
    return 0;
}

LOOP(viscosity, 32)
{
    FLAT()
    for (long i = 0; i < n - 1; i++) {
        const double jump = x[i + 1] - x[i];
        if (jump >= 0)
            out[i] = 0;
        else
            out[i] = 2 * y[i] * jump * jump - 0.5 * z[i] * jump;
    }
    return 0;
}

LOOP(donor_cell, 24)
{
    FLAT()
    for (int i = 1; i < (int)n; i++) {
        const int donor = y[i] > 0.5 ? i - 1 : i;
        out[i] = y[i] * x[donor];
    }
    return 0;
}

LOOP(drift, 24)
{
    const struct particle *from = (const struct particle *)x, *speed = (const struct particle *)y;
    struct particle *to = (struct particle *)out;
    FLAT()
    for (long i = 0; i < n / 4; i++) {
        for (int j = 0; j < 3; j++)
            to[i].position[j] = from[i].position[j] + 0.01 * speed[i].position[j];
        to[i].mass = from[i].mass;
    }
    return 0;
}

LOOP(wrap_around, 16)
{
    FLAT()
    for (long i = 0; i < n; i++) {
        double at = 3 * x[i] - 1;
        if (at < 0)
            at += 1;
        else if (at >= 1)
            at -= 1;
        out[i] = at;
    }
    return 0;
}

LOOP(nearest_image, 0)
{
    double energy = 0;
    OUTER(reduction(+ : energy))
    for (int i = 0; i < (int)m; i++) {
        INNER(reduction(+ : energy))
        for (int j = 0; j < (int)m; j++) {
            double dx = x[i] - x[j], dy = y[i] - y[j];
            dx -= rint(dx);
            dy -= rint(dy);
            if (i != j && dx * dx + dy * dy < 0.1)
                energy += 1 / (dx * dx + dy * dy + 0.01);
        }
    }
    return energy;
}

LOOP(inertia, 8)
{
    const struct particle *p = (const struct particle *)x;
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n / 4; i++)
        s += p[i].mass * (p[i].position[0] * p[i].position[0] + p[i].position[1] * p[i].position[1]);
    return s;
}

LOOP(grey, 2)
{
    const struct pixel *p = (const struct pixel *)b;
    FLAT()
    for (long i = 0; i < n / 4; i++)
        outi[i] = (77 * p[i].red + 150 * p[i].green + 29 * p[i].blue) >> 8;
    return 0;
}

LOOP(saturating_sum, 3)
{
    unsigned char *to = (unsigned char *)outi;
    FLAT()
    for (long i = 0; i < n; i++) {
        const int sum = b[i] + c[i];
        to[i] = (unsigned char)(sum > 255 ? 255 : sum);
    }
    return 0;
}

LOOP(look_up, 5)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outf[i] = g[b[i]];
    return 0;
}

LOOP(pooling, 5)
{
    OUTER()
    for (int i = 0; i < (int)m / 2; i++)
        for (int j = 0; j < (int)m / 2; j++) {
            float most = 0;
            for (int p = 0; p < 2; p++)
                for (int q = 0; q < 2; q++)
                    most = fmaxf(most, f[(2 * i + p) * m + 2 * j + q]);
            outf[i * (m / 2) + j] = most;
        }
    return 0;
}

LOOP(clamped_edges, 8)
{
    const int w = (int)m;
    OUTER()
    for (int i = 0; i < w; i++)
        for (int j = 0; j < w; j++)
            outf[i * w + j] = f[i * w + (j > 0 ? j - 1 : 0)] + f[i * w + (j < w - 1 ? j + 1 : j)];
    return 0;
}

LOOP(fixed_border, 16)
{
    OUTER()
    for (long i = 0; i < m; i++)
        for (long j = 0; j < m; j++)
            if (i == 0 || j == 0 || i == m - 1 || j == m - 1)
                out[i * m + j] = x[i * m + j];
            else
                out[i * m + j] =
                    0.25 * (x[i * m + j - 1] + x[i * m + j + 1] + x[(i - 1) * m + j] + x[(i + 1) * m + j]);
    return 0;
}

LOOP(obstacle_speed, 17)
{
    double s = 0;
    long cells = 0;
    OUTER(reduction(+ : s, cells))
    for (int i = 0; i < (int)m; i++) {
        INNER(reduction(+ : s, cells))
        for (int j = 0; j < (int)m; j++)
            if (b[i * m + j] > 40) {
                s += sqrt(x[i * m + j] * x[i * m + j] + y[i * m + j] * y[i * m + j]);
                cells++;
            }
    }
    return s / (double)cells;
}

LOOP(relaxation, 8)
{
    FLAT()
    for (long i = 0; i < n / 9; i++) {
        float density = 0;
        for (int q = 0; q < 9; q++)
            density += f[9 * i + q];
        for (int q = 0; q < 9; q++)
            outf[9 * i + q] = f[9 * i + q] + 0.6F * (g[q] * density - f[9 * i + q]);
    }
    return 0;
}

LOOP(complex_axpy, 24)
{
    const double complex *u = (const double complex *)x, *v = (const double complex *)y, a = z[0] + z[1] * I;
    double complex *w = (double complex *)out;
    FLAT()
    for (long i = 0; i < n / 2; i++)
        w[i] = a * u[i] + v[i] + 2;
    return 0;
}

LOOP(cross_products, 24)
{
    FLAT()
    for (long i = 0; i < n / 3; i++) {
        const double *u = x + 3 * i, *v = y + 3 * i;
        out[3 * i] = 1 + u[1] * v[2] - u[2] * v[1];
        out[3 * i + 1] = 1 + u[2] * v[0] - u[0] * v[2];
        out[3 * i + 2] = 1 + u[0] * v[1] - u[1] * v[0];
    }
    return 0;
}

LOOP(relative_error, 16)
{
    double worst = 0;
    FLAT(reduction(max : worst))
    for (long i = 0; i < n; i++)
        if (y[i] != 0)
            worst = fmax(worst, fabs((x[i] - y[i]) / y[i]));
    return worst;
}

LOOP(has_converged, 16)
{
    bool done = true;
    FLAT(reduction(&& : done))
    for (long i = 0; i < n; i++)
        if (fabs(x[i] - y[i]) > 2)
            done = false;
    return done;
}

LOOP(step_error, 24)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (size_t i = 0; i < (size_t)n; i++)
        s += pow(z[i] / (1e-3 + 0.1 * fmax(fabs(x[i]), fabs(y[i]))), 2);
    return s;
}

LOOP(reversed, 16)
{
    FLAT()
    for (long i = 0; i < n; i++)
        out[i] = x[n - 1 - i];
    return 0;
}

LOOP(convolved_at, 16)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (int i = 0; i < (int)n; i++)
        s += x[i] * y[(int)n - i];
    return s;
}

LOOP(unsigned_index, 12)
{
    const unsigned count = (unsigned)n - 1;
    FLAT()
    for (unsigned i = 1; i < count; i++)
        outf[i] = f[i - 1] + f[i + 1] + g[i];
    return 0;
}

LOOP(flat_index, 8)
{
    const int w = (int)m;
    FLAT()
    for (int i = 0; i < w * w; i++)
        outf[i] = f[i] * g[i % w] + g[i / w];
    return 0;
}

LOOP(rounded, 12)
{
    FLAT()
    for (long i = 0; i < n; i++)
        outi[i] = (int)round(100 * x[i]);
    return 0;
}

LOOP(ellpack_product, 12)
{
    const int width = 7 + (m < 0), rows = (int)n / 8;
    OUTER()
    for (int i = 0; i < rows; i++) {
        double t = 0;
        for (int j = 0; j < width; j++)
            t += x[j * rows + i] * y[near[j * rows + i]];
        out[i] = t;
    }
    return 0;
}

LOOP(column_maxima, 4)
{
    OUTER(reduction(max : outf [0:m]))
    for (long i = 0; i < m; i++)
        for (long j = 0; j < m; j++)
            if (f[i * m + j] > outf[j])
                outf[j] = f[i * m + j];
    return 0;
}

LOOP(row_ranges, 4)
{
    OUTER()
    for (long i = 0; i < m; i++) {
        int low = k[i * m], high = k[i * m];
        INNER(reduction(min : low) reduction(max : high))
        for (long j = 1; j < m; j++) {
            low = k[i * m + j] < low ? k[i * m + j] : low;
            high = k[i * m + j] > high ? k[i * m + j] : high;
        }
        outi[i] = high - low;
    }
    return 0;
}

LOOP(row_counts, 1)
{
    OUTER()
    for (long i = 0; i < m; i++) {
        int count = 0;
        INNER(reduction(+ : count))
        for (long j = 0; j < m; j++)
            count += b[i * m + j] > 99;
        outi[i] = count;
    }
    return 0;
}

LOOP(row_products, 0)
{
    const int e = (int)cbrt((double)n) * 2;
    OUTER()
    for (int i = 0; i < e; i++) {
        for (int j = 0; j < e; j++)
            out[i * e + j] = 0;
        for (int l = 0; l < e; l++)
            for (int j = 0; j < e; j++)
                out[i * e + j] += x[i * e + l] * y[l * e + j];
    }
    return 0;
}

LOOP(series, 0)
{
    const int terms = 12 + (m < 0);
    FLAT()
    for (long i = 0; i < n / 4; i++) {
        double t = 0;
        for (int j = 0; j < terms; j++)
            t = t * x[i] + y[j];
        out[i] = t;
    }
    return 0;
}

LOOP(by_material, 12)
{
    double s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n; i++)
        switch (k[i] & 3) {
        case 0: s += x[i]; break;
        case 1: s += 2 * x[i] * x[i]; break;
        default: s += 0.5;
        }
    return s;
}

LOOP(bit_distance, 2)
{
    const unsigned long *u = (const unsigned long *)b, *v = (const unsigned long *)c;
    long s = 0;
    FLAT(reduction(+ : s))
    for (long i = 0; i < n / 8; i++)
        s += __builtin_popcountl(u[i] ^ v[i]);
    return (double)s;
}

LOOP(fill, 8)
{
    FLAT()
    for (long i = 0; i < n; i++)
        out[i] = 1.5;
    return 0;
}
