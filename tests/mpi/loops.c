/* The comm clause. Each loop runs over this rank's share, and again over everything on MPI_COMM_SELF or as
 * plain C, and the two must agree. Prints what is wrong, and exits with 1. */
#include <complex.h>
#include <math.h>
#include <mpi.h>
#include <redux.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { N = 40000, K = 6 };

static int rank, ranks, failures, v[N], key[N];
static double x[N];

static void expect(const char *what, bool holds)
{
    if (holds)
        return;
    printf("rank %d of %d: %s\n", rank, ranks, what);
    failures++;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

struct results {
    long sum, table[K][3];
    unsigned product, all, any, odd;
    int least, peaks[K], first_at, last_at, first, last, positive, found;
    double most, halves, scale;
    double complex wave;
};

/* The same loop twice: with the directive, and without. */
#define EVERY_OPERATOR                                                                                       \
    for (int i = from; i < to; i++) {                                                                        \
        r->sum += v[i];                                                                                      \
        r->table[key[i]][i % 2] += v[i];                                                                     \
        r->product *= (unsigned)v[i] | 1;                                                                    \
        r->all &= i % 9001 ? ~0U : ~(1U << i % 32);                                                          \
        r->any |= i % 9001 ? 0 : 1U << i % 32;                                                               \
        r->odd ^= (unsigned)v[i];                                                                            \
        r->least = v[i] < r->least ? v[i] : r->least;                                                        \
        r->peaks[key[i]] = i > r->peaks[key[i]] ? i : r->peaks[key[i]];                                      \
        if (v[i] > r->first)                                                                                 \
            r->first = v[i], r->first_at = i;                                                                \
        if (v[i] <= r->last)                                                                                 \
            r->last = v[i], r->last_at = i;                                                                  \
        r->positive = r->positive && i != N - 2;                                                             \
        r->found = r->found || i == N / 2;                                                                   \
        r->most = fmax(r->most, x[i]);                                                                       \
        r->halves += 0.5 * v[i];                                                                             \
        r->scale *= i % 1000 ? 1 : -2;                                                                       \
        r->wave += 1.0 * v[i] + I;                                                                           \
    }

static void reduce_share(struct results *r, int from, int to, MPI_Comm comm)
{
// clang-format off
#pragma redux sum(r->sum, r->table[0:K][0:2], r->halves, r->wave) prod(r->product, r->scale) \
    bitand(r->all) bitor(r->any) bitxor(r->odd) min(r->least) max(r->peaks[0:K], r->most) \
    argmax(r->first, r->first_at) argmin(r->last, r->last_at) and(r->positive) or(r->found) comm(comm)
    // clang-format on
    EVERY_OPERATOR
}

static void reduce_plainly(struct results *r, int from, int to)
{
    EVERY_OPERATOR
}

static void every_operator(int from, int to, int n, int extreme)
{
    static struct results got, want;
    memset(&want, 0, sizeof want);
    want.sum = 1000, want.table[1][0] = 7, want.table[1][2] = rank, want.product = 3, want.all = 0xfffffffe;
    want.any = 64, want.odd = 5, want.first = extreme, want.last = -extreme,
    want.first_at = want.last_at = -1;
    want.positive = 1, want.halves = 0.25, want.scale = 3, want.wave = 2 * I;
    memcpy(&got, &want, sizeof got);
    reduce_share(&got, from, to, MPI_COMM_WORLD);
    reduce_plainly(&want, 0, n);
    expect("every operator agrees with the plain loop", same_bytes(&got, &want, sizeof got));
}

/* Only the last rank makes an update, to flags that start as neither 0 nor 1. */
static void late_flags(void)
{
    int state = 1, sound = 5;
#pragma redux or (state) and (sound) comm(MPI_COMM_WORLD)
    for (int i = 0; i < (rank == ranks - 1); i++) {
        state = 2;
        sound = sound && i == 0;
    }
    expect("flags take the value that an update gives them", state == 2 && sound == 1);
}

struct totals {
    double sum, bins[K];
    float complex wave;
};

static struct totals sum_exactly(int from, int to, MPI_Comm comm)
{
    double sum = 0.1, bins[K] = {0.3};
    float complex wave = 1;
#pragma redux sum(sum, bins, wave) exact comm(comm)
    for (int i = from; i < to; i++) {
        sum += x[i];
        bins[key[i]] -= x[i];
        wave += (float)x[i] * I + 0.1F;
    }
    struct totals t = {.sum = sum, .wave = wave};
    memcpy(t.bins, bins, sizeof bins);
    return t;
}

static void exact_sums(int from, int to, int n)
{
    const struct totals got = sum_exactly(from, to, MPI_COMM_WORLD), want = sum_exactly(0, n, MPI_COMM_SELF);
    expect("exact sums have one rank's bits", same_bytes(&got, &want, sizeof got));
}

static void known_totals(void)
{
    const double terms[] = {1e308, 1e308, 0x1p-53, -1e308, -1e308, 0x1p-106};
    double s = rank == 0 ? 1 : 99;
#pragma redux sum(s) exact comm(MPI_COMM_WORLD)
    for (int i = rank; i < 6; i += ranks)
        s += terms[i];
    expect("rank 0's starting value is one more term", s == 1 + 0x1p-52);
}

/* In order all is in range, but the third and fourth ranks' values are not when they meet. */
static void partial_results(void)
{
    const double terms[] = {0, -1.5e308, 1.5e308, 1.5e308};
    const float factors[] = {1e30F, 1, 1e-30F, 1e-30F};
    const int to = rank == ranks - 1 || rank > 3 ? 4 : rank + 1;
    double s = 0, cells[2] = {0};
    float p = 1;
    if (ranks == 3) /* the last rank would overflow alone */
        return;
#pragma redux sum(s, cells) prod(p) comm(MPI_COMM_WORLD)
    for (int i = rank; i < to; i++) {
        s += terms[i];
        cells[i > 0] += terms[i];
        p *= i < 2 || ranks > 3 ? factors[i] : 1;
    }
    expect("sums stay in range across ranks", s == 1.5e308 && cells[1] == s);
    expect("so do products", fabsf(p / (ranks > 3 ? 1e-30F : 1e30F) - 1) < 1e-6F);
}

static jmp_buf escape;
static char cause[400];

static void note_failure(const char *where, redux_status status, const char *text)
{
    (void)where, (void)status;
    snprintf(cause, sizeof cause, "%s", text);
    longjmp(escape, 1);
}

static void count(int n, int bins, int last_key)
{
    static int h[K + 1], total;
    key[n - 1] = last_key;
// clang-format off
#pragma redux sum(total, h[0:bins]) comm(MPI_COMM_WORLD)
    // clang-format on
    for (int i = 0; i < n; i++)
        h[key[i]]++, total++;
}

static bool fails_with(const char *text, int n, int bins, int last_key)
{
    cause[0] = '\0';
    if (!setjmp(escape))
        count(n, bins, last_key);
    key[n - 1] = 0;
    return strstr(cause, text) != NULL;
}

static void failures_reach_all(void)
{
    char text[80];
    redux_set_handler(note_failure);
    for (int bad = 0; bad < ranks; bad += 2) {
        snprintf(text, sizeof text, "rank %d: an index of h is outside", bad);
        for (int n = 4; n <= N; n *= 100)
            expect("one rank's failure is everyone's",
                   fails_with(rank == bad ? strchr(text, ':') + 2 : text, n, K, rank == bad ? K : 0));
    }
    if (ranks > 1)
        expect("sections must have one size", fails_with("section's size", 100, K + (rank == 1), 0));
    redux_set_handler(NULL);
}

/* Even; growing from a first share that is tiny; and empty for every second rank. */
static int boundary(int split, int r, int n)
{
    return r == ranks   ? n
           : split == 0 ? n * r / ranks
           : split == 1 ? (int)(n * pow((double)r / ranks, 4))
                        : n * (r / 2 * 2) / ranks;
}

/* A NaN resets the maximum for the earlier ranks too. Nothing updates the absent accumulator. */
static void resets(int from, int to, int n, int nan_at, long *absent)
{
    double most = 50, want = 50, cells[2] = {50, 50}, wanted[2] = {50, 50};
#pragma redux max(most) sum(*absent) comm(MPI_COMM_WORLD)
    for (int i = from; i < to; i++) {
        const double term = i == nan_at ? NAN : i < nan_at ? 1000 : 0.25 * v[i];
        most = most > term ? most : term;
        if (absent)
            ++*absent;
    }
#pragma redux max(cells) comm(MPI_COMM_WORLD)
    for (int i = from; i < to; i++) {
        const double term = i == nan_at ? NAN : i < nan_at ? 1000 : 0.25 * v[i];
        cells[i % 2] = cells[i % 2] > term ? cells[i % 2] : term;
    }
    for (int i = 0; i < n; i++) {
        const double term = i == nan_at ? NAN : i < nan_at ? 1000 : 0.25 * v[i];
        want = want > term ? want : term;
        wanted[i % 2] = wanted[i % 2] > term ? wanted[i % 2] : term;
    }
    expect("a maximum that a NaN resets", same_bytes(&most, &want, sizeof most));
    expect("a section that a NaN resets", same_bytes(cells, wanted, sizeof cells));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (unsigned i = 0; i < N; i++) {
        const unsigned random = i * 2654435761U >> 7;
        v[i] = (int)(random % 201) - 100;
        key[i] = (int)(random / 201 % K);
        x[i] = ldexp(v[i] + 0.1, (int)(random % 97) - 48);
    }
    failures_reach_all();
    known_totals();
    partial_results();
    late_flags();
    for (int split = 0; split < 3; split++)
        for (int n = N; n >= 0; n = n ? n / 100 : -1) {
            const int from = boundary(split, rank, n), to = boundary(split, rank + 1, n);
            every_operator(from, to, n, 0);
            every_operator(from, to, n, 100);
            exact_sums(from, to, n);
            resets(from, to, n, n / 2, NULL);
            resets(from, to, n, n - 1, NULL);
        }
    MPI_Finalize();
    return failures != 0;
}
