/* Structs that are copied and then changed, and arrays that an accessor reaches by another name. */
#include <stdio.h>

enum { N = 3000 };

struct point {
    int x, y;
};

struct vector {
    int length;
    const int *values;
};

struct hits {
    int count, at[8];
};

static struct point points[N];
static struct hits hits[N];
static int few[16], many[N], picks[N];
static unsigned char bytes[N];

static struct point minus(struct point a, struct point b)
{
    a.x -= b.x;
    (a.y) -= b.y;
    return a;
}

static int element(const struct vector *v, int k) { return v->values[k]; }

static void run(int n, struct point centre, const struct point *base, const struct vector *u, const struct vector *v)
{
    long s = 0, t = 0, w = 0, last = 0, z = 0;
#pragma redux sum(s, t)
    for (int i = 0; i < n; i++) {
        const struct point d = minus(centre, points[i]);
        struct point scaled = *base;
        scaled.x *= points[i].y;
        scaled.y++;
        s += d.x * d.x + d.y * d.y;
        t += scaled.x + scaled.y;
    }
#pragma redux sum(w) in(u->values[0:u->length], v->values[0:v->length])
    for (int i = 0; i < n; i++)
        w += element(u, picks[i]) * element(v, picks[i] % 16);
#pragma redux sum(last)
    for (int i = 0; i < n; i++) {
        const int *end = &hits[i].at[hits[i].count];
        last += end[-1];
    }
#pragma redux sum(z)
    for (int i = 0; i < n; i++) {
        __auto_type narrow = bytes[i];
        narrow -= 50;
        z += narrow * (long)sizeof(long double);
    }
    printf("%ld %ld %ld %ld %ld\n", s, t, w, last, z);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        points[i] = (struct point){i % 11, i % 7};
        hits[i].count = 8 - (N - 1 - i) % 8;
        hits[i].at[hits[i].count - 1] = few[i % 16] = many[i] = bytes[i] = i * 7 % 101;
        picks[i] = i * 13 % N;
    }
    for (int n = N; n > 0; n /= 7)
        run(n, points[5], points + 3, &(struct vector){N, many}, &(struct vector){16, few});
    return 0;
}
