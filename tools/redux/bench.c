/* redux bench: how near this machine's own ceiling the library comes, and the ladder of classic kernels. */
#include "config.h"

#include "bench.h"
#include "commands.h"
#include "names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KERNELS = 1024 };

struct settings {
    bool ladder, csv, no_cpu, no_gpu;
    size_t most_bytes;
    struct rdx_recipe recipes[MOST_KERNELS];
    size_t count;
};

static const char *const main_kernels[] = {"sum.f32",     "sum.f64", "sum.i32",    "sum.u8",   "sum.f16",
                                           "sum.dot.f32", "max.f32", "argmax.f32", "norm.f64", "meanvar.f32"};

/* Each half is in [0.125, 2) as an f16, so the word is finite as a part of any type. */
uint32_t bench_word(uint64_t index)
{
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
    return ((uint32_t)(bits >> 32) & 0x0fff0fff) | 0x30003000;
}

redux_status bench_reduce(const struct bench_device *device, const struct bench_work *work,
                          redux_options options, void *result)
{
    const struct rdx_recipe *recipe = work->recipe;
    const size_t each = work->bytes / rdx_maps[recipe->map].arrays;
    options.size = sizeof options;
    options.flags |= recipe->flags;
    options.map = recipe->map;
    options.y = device->data + each;
    options.variant = work->variant;
    return redux_reduce(recipe->op, recipe->element, device->data, each / rdx_types[recipe->element].size,
                        result, &options);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median time of a call, over batches that each last about a millisecond or one call. */
static redux_status measure(struct bench_device *device, struct bench_work work, double *seconds)
{
    enum { SAMPLES = 7, MOST_CALLS = 200 };
    const double batch_seconds = 1e-3;
    double samples[SAMPLES], once = 0;
    redux_status status = device->time(device, &work, 1, &once); /* cold */
    status = status != REDUX_OK ? status : device->time(device, &work, 1, &once);
    const unsigned calls = (unsigned)fmin(batch_seconds / (once + 1e-9) + 1, MOST_CALLS);
    for (unsigned i = 0; i < SAMPLES && status == REDUX_OK; i++)
        status = device->time(device, &work, calls, &samples[i]);
    if (status != REDUX_OK)
        return status;
    qsort(samples, SAMPLES, sizeof *samples, compare);
    *seconds = samples[SAMPLES / 2] / calls;
    return REDUX_OK;
}

static double rate(size_t bytes, double seconds)
{
    return (double)bytes / seconds / 1e9;
}

/* A few sizes, 16 times apart, that end with all the data. */
static unsigned choose_sizes(size_t most, size_t sizes[4])
{
    unsigned count = 0;
    for (unsigned steps = 4; steps-- > 0;)
        if (most >> 4 * steps >= BENCH_GRAIN)
            sizes[count++] = (most >> 4 * steps) / BENCH_GRAIN * BENCH_GRAIN;
    return count;
}

static void print_heading(const struct bench_device *device, const size_t *sizes, unsigned count)
{
    printf("\n%s: %s\n%-16s", device->label, device->name, "GB/s");
    for (unsigned i = 0; i < count; i++) {
        const bool whole = sizes[i] % (1 << 20) == 0;
        printf(" %10zu %s", sizes[i] >> (whole ? 20 : 10), whole ? "MiB" : "KiB");
    }
    putchar('\n');
}

/* A row without a recipe is the ceiling's, and sets it. */
static redux_status show_row(struct bench_device *device, const struct rdx_recipe *recipe,
                             const size_t *sizes, unsigned count, double *ceiling, bool csv)
{
    const struct rdx_name name = recipe ? rdx_recipe_name(recipe) : (struct rdx_name){"ceiling"};
    if (!csv)
        printf("%-16s", name.text);
    for (unsigned i = 0; i < count; i++) {
        double seconds;
        const redux_status status = measure(device, (struct bench_work){recipe, sizes[i], "tile"}, &seconds);
        if (status != REDUX_OK)
            return status;
        ceiling[i] = recipe ? ceiling[i] : seconds;
        if (csv)
            printf("%s,%s,%zu,%.3f,%.3f,%.3f\n", device->label, name.text, sizes[i], seconds * 1e6,
                   rate(sizes[i], seconds), ceiling[i] / seconds);
        else
            printf(" %9.1f %3.0f%%", rate(sizes[i], seconds), 100 * ceiling[i] / seconds);
    }
    if (!csv)
        putchar('\n');
    fflush(stdout);
    return REDUX_OK;
}

static redux_status show_operators(struct bench_device *device, const struct settings *settings)
{
    const bool csv = settings->csv;
    size_t sizes[4];
    double ceiling[4];
    const unsigned count = choose_sizes(device->bytes, sizes);
    if (!csv)
        print_heading(device, sizes, count);
    redux_status status = show_row(device, NULL, sizes, count, ceiling, csv);
    for (size_t k = 0; k < settings->count && status == REDUX_OK; k++)
        status = show_row(device, &settings->recipes[k], sizes, count, ceiling, csv);
    return status;
}

/* The time of a wrong answer is worthless. */
static redux_status check_sum_of_ones(const struct bench_device *device, const struct bench_work *work)
{
    const size_t n = work->bytes / sizeof(float);
    float sum;
    const redux_status status = bench_reduce(device, work, (redux_options){0}, &sum);
    if (status == REDUX_OK && sum != (float)n)
        return rdx_fail(REDUX_ERROR_DATA, "%s summed %zu ones to %.9g", work->variant, n, sum);
    return status;
}

static redux_status show_ladder(struct bench_device *device, bool csv)
{
    struct rdx_recipe sum;
    double first = 0, seconds;
    redux_status status = parse_recipe("sum.f32", &sum);
    status = status != REDUX_OK ? status : bench_fill_ones(device);
    if (!csv)
        printf("\n%s: %s, the sum of %zu f32\n%-16s %10s %9s %9s\n", device->label, device->name,
               device->bytes / sizeof(float), "kernel", "us", "GB/s", "speed-up");
    for (unsigned rung = 0, last = false; !last && status == REDUX_OK; rung++) {
        const char *variant = redux_variant_name(rung), *name = variant ? variant : "tuned";
        const struct bench_work work = {&sum, device->bytes, variant ? variant : "tile"};
        last = !variant;
        if ((status = check_sum_of_ones(device, &work)) != REDUX_OK ||
            (status = measure(device, work, &seconds)) != REDUX_OK)
            break;
        first = rung == 0 ? seconds : first;
        if (csv)
            printf("%s,%s,%zu,%.3f,%.3f,%.3f\n", device->label, name, work.bytes, seconds * 1e6,
                   rate(work.bytes, seconds), first / seconds);
        else
            printf("%-16s %10.1f %9.1f %8.2fx\n", name, seconds * 1e6, rate(work.bytes, seconds),
                   first / seconds);
    }
    return status;
}

/* Ordinal -1 is the CPU. */
static int show_device(const struct settings *settings, int ordinal)
{
    struct bench_device device;
    redux_status status = ordinal < 0 ? bench_open_cpu(&device, settings->most_bytes)
                                      : bench_open_gpu(&device, ordinal, settings->most_bytes);
    if (status == REDUX_OK)
        status = settings->ladder ? show_ladder(&device, settings->csv) : show_operators(&device, settings);
    const int outcome = status == REDUX_OK
                            ? EXIT_SUCCESS
                            : complain(EXIT_FAILURE, "%s: %s", device.label, redux_last_error());
    device.close(&device);
    return outcome;
}

static int add_kernel(struct settings *settings, const char *name)
{
    if (settings->count == MOST_KERNELS)
        return complain(EXIT_USAGE, "bench takes at most %d kernels", MOST_KERNELS);
    if (parse_recipe(name, &settings->recipes[settings->count++]) != REDUX_OK)
        return complain(EXIT_USAGE, "%s", redux_last_error());
    return EXIT_SUCCESS;
}

static void add_every_kernel(struct settings *settings)
{
    for (unsigned op = 0; op < RDX_OPS; op++)
        for (unsigned type = 0; type < RDX_TYPES && settings->count < MOST_KERNELS; type++)
            settings->count +=
                rdx_recipe_make(&settings->recipes[settings->count], op, type, REDUX_MAP_NONE, 0) == REDUX_OK;
}

static int parse(int argc, char **argv, struct settings *settings)
{
    enum { MOST_MIB = 1 << 20 };
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--ladder") == 0) {
            settings->ladder = true;
        } else if (strcmp(argv[i], "--csv") == 0) {
            settings->csv = true;
        } else if (strcmp(argv[i], "--no-cpu") == 0) {
            settings->no_cpu = true;
        } else if (strcmp(argv[i], "--no-gpu") == 0) {
            settings->no_gpu = true;
        } else if (strcmp(argv[i], "--all") == 0) {
            add_every_kernel(settings);
        } else if (strcmp(argv[i], "--max-mib") == 0) {
            char *end = NULL;
            const unsigned long mib = ++i < argc ? strtoul(argv[i], &end, 10) : 0;
            if (mib < 1 || mib > MOST_MIB || *end)
                return complain(EXIT_USAGE, "--max-mib needs a number from 1 to %d", MOST_MIB);
            settings->most_bytes = (size_t)mib << 20;
        } else if (*argv[i] == '-') {
            return complain(EXIT_USAGE, "bench has no option '%s'; see redux bench --help", argv[i]);
        } else if (add_kernel(settings, argv[i]) != EXIT_SUCCESS) {
            return EXIT_USAGE;
        }
    }
    if (settings->ladder && settings->count > 0)
        return complain(EXIT_USAGE, "the ladder is always of sum.f32, so it takes no kernels");
    if (settings->no_gpu && (settings->ladder || settings->no_cpu))
        return complain(EXIT_USAGE, "--no-gpu leaves nothing to measure");
    const size_t defaults = settings->count == 0 ? RDX_COUNT(main_kernels) : 0;
    for (size_t k = 0; k < defaults; k++)
        add_kernel(settings, main_kernels[k]);
    return EXIT_SUCCESS;
}

int command_bench(int argc, char **argv)
{
    struct settings settings = {.most_bytes = (size_t)1 << 30};
    int gpus = 0, outcome = parse(argc, argv, &settings);
    if (outcome != EXIT_SUCCESS)
        return outcome;
    const bool found = !settings.no_gpu && rdx_cuda_start() == REDUX_OK &&
                       rdx_cuda_check(rdx_cu.device_count(&gpus), "counting GPUs") == REDUX_OK;
    const bool gpus_only = settings.ladder || settings.no_cpu;
    if (gpus_only && !found)
        return complain(EXIT_FAILURE, "%s needs a GPU: %s", settings.ladder ? "the ladder" : "--no-cpu",
                        redux_last_error());
    if (settings.csv)
        printf("device,kernel,bytes,us,gb_per_s,%s\n", settings.ladder ? "speed_up" : "share_of_ceiling");
    else if (!settings.ladder)
        puts("Each speed is followed by its share of the ceiling: code that only reads as many bytes.");
    for (int ordinal = gpus_only ? 0 : -1; ordinal < gpus; ordinal++)
        outcome |= show_device(&settings, ordinal);
    return outcome;
}
