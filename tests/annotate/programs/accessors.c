// Arrays reached through accessor functions, struct copies, globals, and unnamed types.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

typedef struct { size_t rows, cols, stride; double *data; } matrix;
static struct { int n; float gain[4]; short *samples; } settings;
static struct { double re, im; } points[1200];

static inline double get(const matrix *m, size_t i, size_t j) { return m->data[i * m->stride + j]; }
static inline void set(matrix m, size_t i, size_t j, double v) { m.data[i * m.stride + j] = v; }
static float sample(int i) { static const float sign[] = {1, -1}; return settings.samples[i] * settings.gain[i & 3] * sign[i & 1]; }
static void split(double v, double *whole, double *part) { *part = modf(v, whole); }

int main(void) {
    matrix a = {40, 50, 56, malloc(40 * 56 * sizeof(double))}, b = {50, 40, 40, malloc(50 * 40 * sizeof(double))};
    double s = 0, t = 0, whole = 0, part, d[2];
    size_t i, j = 0;
    settings.n = 1200;
    settings.samples = malloc(1200 * sizeof(short));
    for (i = 0; i < 40 * 56; i++) a.data[i] = mix(i) % 100 * 0.25;
    for (i = 0; i < 1200; i++) { settings.samples[i] = mix(i) % 50; settings.gain[i % 4] = i % 4; points[i].re = i * 0.5; points[i].im = i % 9; }
#pragma redux sum(s)
    for (i = 0; i < a.rows; i++)
        for (j = 0; j < a.cols; j++) {
            set(b, j, i, get(&a, i, j));
            s += get(&a, i, j);
        }
    printf("%.2f %.2f %zu %zu\n", s, b.data[123], i, j);
#pragma redux sum(t)
    for (int k = 0; k < settings.n; k++) {
        split(points[k].re, &whole, &part);
        for (int c = 0; c < 2; c++) d[c] = c ? points[k].im : whole;
        t += sample(k) + d[0] * d[1] + part;
    }
    printf("%.2f %.1f\n", t, whole);
    free(a.data); free(b.data); free(settings.samples);
    return 0;
}
