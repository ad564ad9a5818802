/* See data.h. */
#include "data.h"

enum { MOST_LOOPS = 256 };
struct loop loops[MOST_LOOPS];
int loop_count;

void add_loop(enum contender contender, const char *set, const char *name, double bytes, loop_function *run)
{
    int at = 0;
    while (at < loop_count && strcmp(loops[at].name, name) != 0)
        at++;
    bench_require(at < MOST_LOOPS, "too many loops");
    if (at == loop_count)
        loops[loop_count++] = (struct loop){set, name, bytes, {0}};
    loops[at].run[contender] = run;
}

static void fill_matrix(const struct data *d)
{
    const long rows = d->n / 8;
    for (long i = 0; i < rows; i++) {
        const int swing = (int)(bench_random((uint64_t)i / 2) % 8);
        d->start[i + 1] = d->start[i] + 8 + (i % 2 ? -swing : swing);
        for (int j = d->start[i]; j < d->start[i + 1]; j++)
            d->near[j] = (int)((i + (j - d->start[i]) * 5L) % rows);
    }
}

struct data make_data(long n)
{
    struct data d = {.n = n, .m = (long)sqrt((double)n)};
#define ALLOCATE(type, name)                                                                                 \
    bench_require((d.name = calloc((size_t)n + SPARE, sizeof(type))) != NULL, "no memory");
    INPUTS(ALLOCATE)
    OUTPUTS(ALLOCATE)
    for (long i = 0; i < n + SPARE; i++) {
        const uint64_t at = 4 * (uint64_t)i, bits = bench_random(at);
        d.x[i] = bench_uniform(at + 1);
        d.y[i] = bench_uniform(at + 2);
        d.z[i] = bench_uniform(at + 3);
        d.f[i] = (float)(bits >> 40) * 0x1p-24F;
        d.g[i] = (float)(bits & 0xffffff) * 0x1p-24F;
        d.k[i] = (int)(d.z[i] * (double)n);
        d.h[i] = (short)(bits >> 16);
        d.b[i] = (unsigned char)(bits >> 32);
        d.c[i] = (unsigned char)(bits >> 24);
    }
    fill_matrix(&d);
    return d;
}

void free_data(struct data *data)
{
#define FREE(type, name) free(data->name);
    INPUTS(FREE)
    OUTPUTS(FREE)
}

double run_loop(loop_function *run, const struct data *data)
{
#define ARGUMENT(type, name) , data->name
    return run(data->n, data->m INPUTS(ARGUMENT) OUTPUTS(ARGUMENT));
}

double answer_of(loop_function *run, const struct data *data)
{
    const size_t length = (size_t)data->n + SPARE;
#define CLEAR(type, name) memset(data->name, 0, length * sizeof(type));
    OUTPUTS(CLEAR)
    double answer = run_loop(run, data);
    for (size_t i = 0; i < length; i++)
        answer += (double)(1 + i % 7) * (data->out[i] + data->outf[i] + data->outi[i]);
    return answer;
}

void require_agreement(const struct loop *loop, double got, double wanted)
{
    bench_require(fabs(got - wanted) <= 1e-4 * fabs(wanted), loop->name);
}

int is_wanted(const struct loop *loop, char **arguments)
{
    int found = !*arguments;
    for (; *arguments; arguments++)
        found |= !strcmp(*arguments, loop->name) || !strcmp(*arguments, loop->set);
    return found;
}

void while_resident(void (*work)(void *), void *context)
{
#pragma redux data independent
    {
        work(context);
    }
}
