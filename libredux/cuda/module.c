#include "config.h"

#include "base/hash.h"
#include "model/tables.h"
#include "module.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Hopper or later, where a kernel can be launched before the one ahead of it has ended. */
static bool is_hopper(const struct rdx_gpu *gpu)
{
    return gpu && gpu->device.major >= 9;
}

static redux_status expand(const struct rdx_gpu *gpu, const struct rdx_module_source *source, char **text,
                           char *name, size_t name_size)
{
    struct rdx_variables variables = {0};
    rdx_set(&variables, "hopper=%d", is_hopper(gpu));
    source->bind(&variables, source->context);
    for (size_t i = 0; i < variables.count; i++)
        if (strncmp(variables.entries[i], "name=", 5) == 0)
            snprintf(name, name_size, "%s", variables.entries[i] + 5);
    const redux_status status = rdx_expand(source->part, &variables, text);
    rdx_variables_free(&variables);
    return status;
}

redux_status rdx_module_text(const struct rdx_module_source *source, char **text)
{
    char name[64];
    return expand(NULL, source, text, name, sizeof name);
}

/* A profiler shows the names of entries, so each starts with the module's: redux_solver_c_31_tile16. */
static void make_prefix(struct rdx_module *module)
{
    snprintf(module->prefix, sizeof module->prefix, "redux_%s_", module->name);
    for (char *at = module->prefix; *at; at++)
        *at = (char)(isascii(*at) && isalnum(*at) ? *at : '_');
}

/* Null if memory has run out. */
static char *with_prefix(const char *text, const char *prefix)
{
    static const char keyword[] = ".entry ";
    size_t size = strlen(text) + 1;
    for (const char *at = text; (at = strstr(at, keyword)); at++)
        size += strlen(prefix);
    char *named = malloc(size), *end = named;
    if (!named)
        return NULL;
    for (const char *at; (at = strstr(text, keyword)); text = at + strlen(keyword))
        end = stpcpy(mempcpy(end, text, (size_t)(at - text) + strlen(keyword)), prefix);
    stpcpy(end, text);
    return named;
}

/* The driver compiles the PTX of one module at a time, but its linker that of any number. */
static CUresult link_and_load(CUmodule *handle, const char *text)
{
    enum { INPUT_PTX = 1 };
    CUlinkState linker;
    void *image;
    size_t size;
    CUresult result = rdx_cu.link_create(0, NULL, NULL, &linker);
    if (result != CUDA_SUCCESS)
        return result;
    result = rdx_cu.link_add(linker, INPUT_PTX, text, strlen(text) + 1, "redux", 0, NULL, NULL);
    result = result ? result : rdx_cu.link_complete(linker, &image, &size);
    result = result ? result : rdx_cu.module_load(handle, image);
    rdx_cu.link_destroy(linker);
    return result;
}

/* Only a failure is worth compiling again for the assembler's log. */
static redux_status compile(struct rdx_module *module, const char *text, bool has_company)
{
    enum { ERROR_LOG = 5, ERROR_LOG_SIZE = 6 };
    const redux_status status = rdx_cuda_check(has_company ? link_and_load(&module->handle, text)
                                                           : rdx_cu.module_load(&module->handle, text),
                                               "loading a kernel");
    if (status == REDUX_OK)
        return REDUX_OK;
    char log[600] = "";
    int options[] = {ERROR_LOG, ERROR_LOG_SIZE};
    void *values[] = {log, rdx_pointer(sizeof log - 1)};
    if (rdx_cu.module_load_logged(&module->handle, text, RDX_COUNT(options), options, values) == CUDA_SUCCESS)
        return REDUX_OK;
    return rdx_fail(status, "%s: %s%s%s", module->name, redux_last_error(), *log ? "\n" : "", log);
}

/* Sets the module's name and hash from the source's text, which the caller frees. */
static redux_status identify(const struct rdx_gpu *gpu, const struct rdx_module_source *source,
                             struct rdx_module *module, char **text)
{
    const redux_status status = expand(gpu, source, text, module->name, sizeof module->name);
    if (status == REDUX_OK)
        module->text_hash = rdx_hash(*text, strlen(*text));
    return status;
}

static redux_status load(struct rdx_gpu *gpu, const struct rdx_module_source *source,
                         const struct rdx_module_source *tuned_as, struct rdx_module **loaded)
{
    char *text, *other = NULL;
    struct rdx_module *module = calloc(1, sizeof *module);
    if (!module)
        return rdx_out_of_memory();
    redux_status status = identify(gpu, source, module, &text);
    if (status == REDUX_OK && tuned_as)
        status = identify(gpu, tuned_as, module, &other);
    if (status == REDUX_OK) {
        make_prefix(module);
        char *named = with_prefix(text, module->prefix);
        const int mode = rdx_capture_relax();
        status = named ? compile(module, named, source->has_company) : (redux_status)rdx_out_of_memory();
        rdx_capture_restore(mode);
        free(named);
    }
    free(text);
    free(other);
    if (status != REDUX_OK) {
        free(module);
        return status;
    }
    module->part = source->part;
    module->key = source->key;
    pthread_mutex_init(&module->tuning_lock, NULL);
    *loaded = module;
    module->next = atomic_load(&gpu->modules);
    while (!atomic_compare_exchange_weak(&gpu->modules, &module->next, module))
        continue;
    return REDUX_OK;
}

static struct rdx_module *find_module(struct rdx_gpu *gpu, const struct rdx_module_source *source)
{
    struct rdx_module *module = atomic_load_explicit(&gpu->modules, memory_order_acquire);
    while (module && (module->key != source->key || module->part != source->part))
        module = module->next;
    return module;
}

redux_status rdx_module_get_tuned_as(const struct rdx_queue *queue, const struct rdx_module_source *source,
                                     const struct rdx_module_source *tuned_as, struct rdx_module **module)
{
    struct rdx_gpu *gpu = queue->gpu;
    if ((*module = find_module(gpu, source)))
        return REDUX_OK;
    pthread_mutex_t *const lock =
        &gpu->load_locks[rdx_hash(&source->key, sizeof source->key) % RDX_COUNT(gpu->load_locks)];
    pthread_mutex_lock(lock);
    const redux_status status =
        (*module = find_module(gpu, source)) ? REDUX_OK : load(gpu, source, tuned_as, module);
    pthread_mutex_unlock(lock);
    return status;
}

redux_status rdx_module_get(const struct rdx_queue *queue, const struct rdx_module_source *source,
                            struct rdx_module **module)
{
    return rdx_module_get_tuned_as(queue, source, NULL, module);
}

static const struct rdx_kernel *find_kernel(struct rdx_module *module, const char *stem, unsigned number)
{
    const unsigned count = atomic_load_explicit(&module->kernel_count, memory_order_acquire);
    for (const struct rdx_kernel *kernel = module->kernels; kernel < module->kernels + count; kernel++)
        if (kernel->number == number && strcmp(kernel->stem, stem) == 0)
            return kernel;
    return NULL;
}

static redux_status add_kernel(struct rdx_module *module, const char *stem, unsigned number,
                               const struct rdx_kernel **added)
{
    enum { MAX_THREADS_PER_BLOCK = 0 };
    const unsigned count = atomic_load(&module->kernel_count);
    if (count == RDX_MODULE_KERNELS)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "%s has too many kernels", module->name);
    struct rdx_kernel *kernel = &module->kernels[count];
    char name[sizeof module->prefix + 64];
    int threads = 0;
    snprintf(name, sizeof name, "%s%s%.0u", module->prefix, stem, number);
    const int mode = rdx_capture_relax();
    CUresult result = rdx_cu.module_function(&kernel->function, module->handle, name);
    result = result ? result : rdx_cu.function_attribute(&threads, MAX_THREADS_PER_BLOCK, kernel->function);
    rdx_capture_restore(mode);
    if (result != CUDA_SUCCESS)
        return rdx_cuda_check(result, "finding a kernel");
    kernel->stem = stem;
    kernel->number = number;
    kernel->max_block = 1U << (rdx_log2_up((uint64_t)RDX_MAX(threads, RDX_LANES) + 1) - 1);
    *added = kernel;
    atomic_store(&module->kernel_count, count + 1);
    return REDUX_OK;
}

redux_status rdx_module_kernel(const struct rdx_queue *queue, struct rdx_module *module, const char *stem,
                               unsigned number, const struct rdx_kernel **kernel)
{
    if ((*kernel = find_kernel(module, stem, number)))
        return REDUX_OK;
    pthread_mutex_lock(&queue->gpu->kernel_lock);
    const redux_status status =
        (*kernel = find_kernel(module, stem, number)) ? REDUX_OK : add_kernel(module, stem, number, kernel);
    pthread_mutex_unlock(&queue->gpu->kernel_lock);
    return status;
}

redux_status rdx_launch(const struct rdx_queue *queue, const struct rdx_kernel *kernel, uint64_t grid,
                        unsigned block, unsigned shared_bytes, void **arguments)
{
    if (grid > INT32_MAX)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "%" PRIu64 " blocks are more than one launch can have",
                        grid);
    return rdx_cuda_check(rdx_cu.launch(kernel->function, (unsigned)grid, 1, 1, block, 1, 1, shared_bytes,
                                        queue->stream, arguments, NULL),
                          "launching a kernel");
}

redux_status rdx_launch_early(const struct rdx_queue *queue, const struct rdx_kernel *kernel, uint64_t grid,
                              unsigned block, unsigned shared_bytes, void **arguments)
{
    enum { PROGRAMMATIC_STREAM_SERIALIZATION = 6 };
    if (!is_hopper(queue->gpu) || queue->capturing || grid > INT32_MAX)
        return rdx_launch(queue, kernel, grid, block, shared_bytes, arguments);
    const CUlaunchAttribute early = {.id = PROGRAMMATIC_STREAM_SERIALIZATION, .value = {1}};
    const CUlaunchConfig config = {{(unsigned)grid, 1, 1}, {block, 1, 1}, shared_bytes,
                                   queue->stream,          &early,        1};
    return rdx_cuda_check(rdx_cu.launch_configured(&config, kernel->function, arguments, NULL),
                          "launching a kernel");
}
