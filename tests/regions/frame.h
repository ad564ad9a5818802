/* What the random programs are made of. kernels.c has directives, and plain.c has none. */
#include <stddef.h>

enum { N = 2600 }; /* elements in each array */

struct record {
    double weight;
    int count;
    unsigned flag : 3;
};

struct field {
    double *values, total;
    int length;
};

/* kernels.c */
void scale(double *x, int from, int to, double k);
void blend(struct field *to, const double *from);
double total(const double *x, int n);

/* plain.c */
void watch(double *x);
double poke_watched(int at);
double call_back(double (*function)(double *), double *x);
int by_value(const void *a, const void *b);
unsigned digest(const void *bytes, size_t size);
