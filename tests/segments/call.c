/* Makes the call of call.h by each route, with its indices narrowed and its results poisoned. */
#include "call.h"
#include "gpu.h"

#include <stdlib.h>
#include <string.h>

const char *const route_names[ROUTES] = {"on the CPU", "copied to the GPU", "in device memory",
                                         "asynchronous"};

static void *stream;

bool calls_start(void)
{
    if (gpu_start())
        stream = gpu_stream();
    return stream != NULL;
}

void *allocate(size_t bytes)
{
    void *memory = malloc(bytes ? bytes : 1);
    if (!memory)
        abort();
    return memory;
}

bool is_poison(const void *memory, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (((const unsigned char *)memory)[i] != POISON)
            return false;
    return true;
}

int64_t *parents_of(const int64_t *offsets, size_t count)
{
    int64_t *parents = allocate((size_t)offsets[count] * sizeof *parents);
    for (size_t s = 0; s < count; s++)
        for (int64_t i = offsets[s]; i < offsets[s + 1]; i++)
            parents[i] = (int64_t)s;
    return parents;
}

static redux_status dispatch(const struct call *c, const char *memory, const void *indices, void *results,
                             redux_options options)
{
    const char *x = memory + c->x_at;
    options.map = c->r.map;
    options.flags |= c->r.flags;
    options.y = memory + c->y_at;
    if (c->form == BY_LENGTH)
        return redux_reduce_by_length(c->r.op, c->r.type, x, c->n, c->length, results, &options);
    return (c->form == BY_OFFSETS ? redux_reduce_by_offsets : redux_reduce_by_parents)(
        c->r.op, c->r.type, x, c->n, c->index_type, indices, c->count, results, &options);
}

static redux_status call_on_device(const struct call *c, bool queued, const void *indices, size_t index_bytes,
                                   void *results, size_t result_bytes)
{
    uint32_t word = UINT32_MAX;
    void *memory = gpu_copy(c->memory, c->memory_size), *device_indices = gpu_copy(indices, index_bytes);
    void *device_results = gpu_copy(results, result_bytes), *device_word = gpu_copy(&word, sizeof word);
    redux_options options = c->options;
    if (queued) {
        options.flags |= REDUX_ASYNC;
        options.stream = stream;
        options.status = device_word;
    }
    const redux_status status = dispatch(c, memory, device_indices, device_results, options);
    gpu_read(results, device_results, result_bytes);
    gpu_read(&word, device_word, sizeof word);
    gpu_free(memory);
    gpu_free(device_indices);
    gpu_free(device_results);
    gpu_free(device_word);
    return queued && status == REDUX_OK ? (redux_status)word : status;
}

redux_status make_call(const struct call *c, enum route route, void *results)
{
    const size_t total = c->form == BY_OFFSETS ? c->count + 1 : c->form == BY_PARENTS ? c->n : 0;
    const size_t width = redux_type_size(c->index_type);
    const size_t result_bytes = (c->count + 1) * reference_result_size(&c->r);
    void *indices = allocate(total * width);
    for (size_t i = 0; i < total; i++) {
        if (width == 4)
            ((uint32_t *)indices)[i] = (uint32_t)c->indices[i];
        else
            ((int64_t *)indices)[i] = c->indices[i];
    }
    memset(results, POISON, result_bytes);
    redux_options options = c->options;
    options.device = route == ON_CPU ? REDUX_DEVICE_CPU : REDUX_DEVICE_GPU;
    const redux_status status = route <= FROM_HOST ? dispatch(c, c->memory, indices, results, options)
                                                   : call_on_device(c, route == QUEUED, indices,
                                                                    total * width, results, result_bytes);
    free(indices);
    return status;
}
