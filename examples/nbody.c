/* The energy of a system of bodies: an array of structs, a triangular nest over the pairs, and calls to the
 * program's own functions. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 1000 };

struct vector {
    double x, y, z;
};

struct body {
    struct vector position, velocity;
    double mass;
};

static double squared(struct vector v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

static double distance(struct vector a, struct vector b)
{
    return sqrt(squared((struct vector){a.x - b.x, a.y - b.y, a.z - b.z}));
}

static double kinetic_energy(const struct body *bodies, int n)
{
    double energy = 0;
#pragma redux sum(energy)
    for (int i = 0; i < n; i++)
        energy += bodies[i].mass * squared(bodies[i].velocity) / 2;
    return energy;
}

static double potential_energy(const struct body *bodies, int n, double *closest)
{
    double energy = 0, least = INFINITY;
#pragma redux sum(energy) min(least)
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) {
            const double r = distance(bodies[i].position, bodies[j].position);
            energy -= bodies[i].mass * bodies[j].mass / r;
            if (r < least)
                least = r;
        }
    *closest = least;
    return energy;
}

static int agrees(const char *name, double value, double expected)
{
    printf("%-13s %20.12f, expected %20.12f\n", name, value, expected);
    return fabs(value - expected) <= 1e-10 * fabs(expected);
}

/* Unit masses go round a unit circle, so every body is as far from the rest as the first is. */
int main(void)
{
    static struct body ring[BODIES];
    double potential = 0, closest;
    for (int i = 0; i < BODIES; i++) {
        const double angle = 2 * M_PI * i / BODIES;
        ring[i] = (struct body){{cos(angle), sin(angle), 0}, {-sin(angle), cos(angle), 0}, 1};
        potential -= i ? BODIES / (4 * sin(angle / 2)) : 0;
    }
    int right = agrees("kinetic", kinetic_energy(ring, BODIES), BODIES / 2.0);
    right &= agrees("potential", potential_energy(ring, BODIES, &closest), potential);
    right &= agrees("closest pair", closest, 2 * sin(M_PI / BODIES));
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
