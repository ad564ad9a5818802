/* Modules: kernel text, expanded and loaded once for each context. */
#ifndef RDX_CUDA_MODULE_H
#define RDX_CUDA_MODULE_H

#include "expand.h"
#include "queue.h"

#include <stdatomic.h>

enum { RDX_SIZE_CLASSES = 256, RDX_MODULE_KERNELS = 24 };

/* Says how to get a module's text. The part (by its address) and the key identify it. */
struct rdx_module_source {
    const char *part; /* "FILE:PART" */
    uint64_t key;
    /* Sets the variables, `name` among them: a label for the cache file and for messages. */
    void (*bind)(struct rdx_variables *variables, const void *context);
    const void *context;
    bool has_company; /* other threads may be compiling, so this must not make them wait */
};

struct rdx_kernel {
    const char *stem;
    unsigned number;
    CUfunction function;
    unsigned max_block; /* a power of two; registers may keep it below 1024 */
};

struct rdx_module {
    struct rdx_module *next;
    const char *part;
    uint64_t key, text_hash;
    char name[64], prefix[72]; /* the second goes before the name of each entry */
    CUmodule handle;
    atomic_uint kernel_count;
    struct rdx_kernel kernels[RDX_MODULE_KERNELS];
    /* The members below belong to the tuner. */
    pthread_mutex_t tuning_lock;
    _Atomic uint64_t settled[RDX_SIZE_CLASSES];
};

/* The text as it is loaded on the oldest GPUs. The caller frees it. */
redux_status rdx_module_text(const struct rdx_module_source *source, char **text);

redux_status rdx_module_get(const struct rdx_queue *queue, const struct rdx_module_source *source,
                            struct rdx_module **module);

/* The same for a module that takes the cached tuning of another, if that is not NULL, without loading it. */
redux_status rdx_module_get_tuned_as(const struct rdx_queue *queue, const struct rdx_module_source *source,
                                     const struct rdx_module_source *tuned_as, struct rdx_module **module);

/* The entry named `stem`, a string constant, followed by `number` unless that is 0. */
redux_status rdx_module_kernel(const struct rdx_queue *queue, struct rdx_module *module, const char *stem,
                               unsigned number, const struct rdx_kernel **kernel);

redux_status rdx_launch(const struct rdx_queue *queue, const struct rdx_kernel *kernel, uint64_t grid,
                        unsigned block, unsigned shared_bytes, void **arguments);
/* As rdx_launch, but overlaps the launch with the end of the stream's last kernel, where the GPU can. Only
 * for a kernel that, if ${hopper}, runs griddepcontrol.wait before it touches memory. */
redux_status rdx_launch_early(const struct rdx_queue *queue, const struct rdx_kernel *kernel, uint64_t grid,
                              unsigned block, unsigned shared_bytes, void **arguments);

#endif
