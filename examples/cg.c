/* Conjugate gradients for Poisson's equation on a square grid. Each step is three loops, two of which
 * reduce in the same pass, and on a large grid the vectors stay on the GPU, if there is one, until the
 * solver returns. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The grid has a border of zeros, so the stencil needs no conditions. */
enum { SIDE = 66, POINTS = SIDE * SIDE, MAX_STEPS = 1000 };

/* q = A p; returns p . q */
static double apply(double *q, const double *p)
{
    double pq = 0;
#pragma redux sum(pq)
    for (int i = 1; i < SIDE - 1; i++)
        for (int j = 1; j < SIDE - 1; j++) {
            const int k = i * SIDE + j;
            q[k] = 4 * p[k] - p[k - 1] - p[k + 1] - p[k - SIDE] - p[k + SIDE];
            pq += p[k] * q[k];
        }
    return pq;
}

/* Moves x along p; returns r . r */
static double advance(double *x, double *r, const double *p, const double *q, double alpha)
{
    double rr = 0;
#pragma redux sum(rr)
    for (int k = 0; k < POINTS; k++) {
        x[k] += alpha * p[k];
        r[k] -= alpha * q[k];
        rr += r[k] * r[k];
    }
    return rr;
}

/* p = r + beta p */
static void turn(double *p, const double *r, double beta)
{
#pragma redux
    for (int k = 0; k < POINTS; k++)
        p[k] = r[k] + beta * p[k];
}

/* Starts from x = 0, with the right-hand side in r. Returns the number of steps. */
static int solve(double *x, double *r)
{
    static double p[POINTS], q[POINTS];
    int steps = 0;
#pragma redux data
    {
        double rr = 0, beta = 0;
#pragma redux
        for (int k = 0; k < POINTS; k++)
            rr += r[k] * r[k];
        for (; rr > 1e-21 && steps < MAX_STEPS; steps++) {
            turn(p, r, beta);
            const double next = advance(x, r, p, q, rr / apply(q, p));
            beta = next / rr;
            rr = next;
        }
    }
    return steps;
}

int main(void)
{
    static double solution[POINTS], x[POINTS], b[POINTS];
    for (int i = 1; i < SIDE - 1; i++)
        for (int j = 1; j < SIDE - 1; j++)
            solution[i * SIDE + j] = sin(0.1 * i) * cos(0.003 * i * j);
    apply(b, solution);
    const int steps = solve(x, b);
    double error = 0;
    for (int k = 0; k < POINTS; k++)
        error += fabs(x[k] - solution[k]) / POINTS;
    printf("%d steps, mean error %.2e\n", steps, error);
    return steps < MAX_STEPS && error < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
