/* What `redux bench` needs of the CPU or of one GPU. */
#ifndef REDUX_TOOL_BENCH_H
#define REDUX_TOOL_BENCH_H

#include "cuda/module.h"
#include "model/recipe.h"

/* Every size that is measured is a multiple of this. */
enum { BENCH_GRAIN = 1 << 16 };

/* The data: random words, whose parts are finite numbers of any type. */
uint32_t bench_word(uint64_t index);

struct bench_device;

/* Work on the first `bytes` of the data. Without a recipe, it only reads them. */
struct bench_work {
    const struct rdx_recipe *recipe;
    size_t bytes;
    const char *variant;
};

struct bench_device {
    char label[16], name[96];
    char *data;
    size_t bytes;
    /* The seconds that `calls` turns of the work take. */
    redux_status (*time)(struct bench_device *device, const struct bench_work *work, unsigned calls,
                         double *seconds);
    void (*close)(struct bench_device *device);

    /* A GPU's own. */
    struct rdx_queue queue;
    CUevent began, ended;
};

/* Each fills at most `bytes` of data. Whatever the status, the caller ends with device->close. */
redux_status bench_open_cpu(struct bench_device *device, size_t bytes);
redux_status bench_open_gpu(struct bench_device *device, int ordinal, size_t bytes);

/* Replaces a GPU's data with f32 ones, whose sum is the same in any order. */
redux_status bench_fill_ones(const struct bench_device *device);

/* Reduces once. A map of two arrays takes half of the bytes for each. */
redux_status bench_reduce(const struct bench_device *device, const struct bench_work *work,
                          redux_options options, void *result);

#endif
