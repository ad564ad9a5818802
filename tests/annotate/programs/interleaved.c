// An iteration may read any element's member, or place in a group, that no iteration stores to.
#include <stdio.h>
#include <stdlib.h>

enum { N = 600 };
struct pair { double x, y; };
struct body { struct pair at, speed; float charge[2], force[2]; };
static struct body bodies[N];
static double flat[4 * N + 4];
static int near[4 * N];

static void all_pairs(struct body *p, int n)
{
#pragma redux
    for (int i = 0; i < n; i++) {
        double pull = 0;
        for (int j = 0; j < n; j++) pull += p[j].at.x - p[i].at.x;
        p[i].speed.x += pull;
    }
}

static void listed(struct body *p, int n)
{
#pragma redux
    for (int i = 0; i < n; i++)
        for (int q = 0; q < 4; q++) {
            const struct body *other = &p[near[4 * i + q]];
            p[i].at.y += other->at.x + other->speed.x;
            p[i].force[q & 1] += other->charge[q & 1];
        }
}

static void in_groups(double *v, int n)
{
#pragma redux
    for (int i = 0; i < n; i++) v[4 * i + 3] += v[4 * (n - 1 - i)] + v[4 * (n - i) + 2];
}

int main(void)
{
    double hash = 0;
    for (int i = 0; i < N; i++) bodies[i] = (struct body){{i % 7, i % 3}, {1, 2}, {(float)(i % 5), 1}, {0, 0}};
    for (int i = 0; i < 4 * N; i++) near[i] = i * 7 % N, flat[i] = i % 11;
    all_pairs(bodies, N);
    listed(bodies, N);
    in_groups(flat, N);
    // Most neighbours lie far outside what is stored to.
    struct body *many = calloc(40 * N, sizeof *many);
    for (int i = 0; i < 40 * N; i++) many[i] = bodies[i % N];
    for (int i = 0; i < 4 * N; i++) near[i] = i % 3 ? i * 37 % (30 * N) - 10 * N : i / 4;
    listed(many + 10 * N, N / 2);
#pragma redux data
    for (int turn = 0; turn < 3; turn++) {
        near[turn] = 29 * N + turn;
        listed(many + 10 * N, N);
    }
    for (int i = 0; i < 40 * N; i++) hash += (i % 5) * (many[i].at.y + many[i].force[1]);
    free(many);
    for (int i = 0; i < N; i++)
        hash += (i % 13) * (bodies[i].at.y + bodies[i].speed.x + bodies[i].force[0] + 2 * bodies[i].force[1] + flat[4 * i + 3]);
    printf("%.0f\n", hash);
    return 0;
}
