/* It has no directive, and private names that main.c uses for other things. */
#include "model.h"

typedef float real;
static const real offsets[] = {1, 2, 4};
double stiffness = 2;

static double shifted(double x) { return x + offsets[(int)x % 3]; }

double force(const struct point *p) { return stiffness * shifted(p->x) * p->weight; }

double probe(const double *values, int at) { return values[at] + values[at + 1]; }
