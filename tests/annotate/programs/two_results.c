/* cflags: -D_GNU_SOURCE -fno-math-errno */
/* Library functions that return a second result through a pointer. */
#include <math.h>
#include <stdio.h>

enum { N = 5000 };

static struct { double x, weight; } point[N];

int main(void)
{
    double parts = 0, single = 0, circle = 0;
    long exponents = 0;
    for (int i = 0; i < N; i++) {
        point[i].x = (i % 97 - 40) * 0.375;
        point[i].weight = i % 5;
    }
#pragma redux sum(parts)
    for (int i = 0; i < N; i++) {
        double whole;
        const double part = modf(point[i].x, &whole);
        parts += whole * point[i].weight + part;
    }
#pragma redux sum(single, exponents)
    for (int i = 0; i < N; i++) {
        float whole;
        int exponent;
        single += modff((float)point[i].x, &whole) + frexp(point[i].weight, &exponent);
        exponents += exponent * (long)whole;
    }
#pragma redux sum(circle)
    for (int i = 0; i < N; i++) {
        double sine, cosine;
        sincos(point[i].x, &sine, &cosine);
        circle += sine * point[i].weight + cosine;
    }
    printf("%.3f %.3f %ld %.5f\n", parts, single, exponents, circle);
    return 0;
}
