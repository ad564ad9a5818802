// Scans whose parts leave the range, though no prefix of the plain loop does; and a counter that wraps.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 9000 };
static float x[N], y[N], z[N];
static double wide[N];
static char marks[N];

static void show(const char *what, double total, const void *bytes, size_t size)
{
    unsigned long hash = 0;
    for (size_t i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)bytes)[i];
    printf("%s %g %lx\n", what, total, hash);
}

static void prefixes(float *out, const float *in)
{
    float s = 0;
#pragma redux scan(s)
    for (int i = 0; i < N; i++) out[i] = s += in[i];
    show("prefixes", s, out, sizeof x);
}

static void others(void)
{
    float s = 0;
    double d = 0;
    memset(marks, 0, sizeof marks);
#pragma redux scan(s)
    for (int i = 0; i < N; i++) {
        s += x[i];
        if (!(s < 0x1.8p127f)) marks[i] = 1;
    }
    show("marks", s, marks, sizeof marks);
#pragma redux scan(s)
    for (int i = 0; i < N; i++) {
        z[i] = -x[i];
        s += z[i];
        y[i] = s / 2;
    }
    show("stored", s, y, sizeof y);
    for (int i = 0; i < N; i++) wide[i] = x[i] * 0x1p896;
#pragma redux scan(d)
    for (int i = 0; i < N; i++) {
        d += wide[i];
        wide[i] = d;
    }
    show("in place", d, wide, sizeof wide);
}

/* After two rounds, the counter is a little past its start. */
static void go_round(unsigned char *out, int repeats)
{
    unsigned k = 0, sum = 0;
#pragma redux scan(k)
    for (int i = 0; i < 8200; i++)
        for (int j = 0; j < repeats; j++) {
            if (j == 0 && i % 64 == 0) out[k] = (unsigned char)(i / 64);
            k += 16384;
        }
    for (size_t at = 0; at >> 32 == 0; at += 1 << 26) sum = sum * 31 + out[at];
    printf("round %u %u\n", k, sum);
}

int main(void)
{
    static const int places[] = {-1, 1, 31, 1023, 8191}; /* the two large terms start a pair, row, tile or span */
    for (int p = 0; p < 5; p++) {
        const int at = places[p];
        for (int i = 0; i < N; i++) x[i] = at < 0 ? (float)(i % 3) : 0;
        if (at >= 0) x[at] = x[at + 4] = -0x1p127f, x[at + 1] = x[at + 2] = 0x1p127f;
        others();
        prefixes(y, x);
        prefixes(x, x);
    }
    unsigned char *out = mmap(NULL, (size_t)1 << 32, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (out == MAP_FAILED) return 1;
    go_round(out, 1);
    go_round(out, 64);
    return 0;
}
