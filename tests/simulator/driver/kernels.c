/* Modules, their kernels, and launches within the card's limits. */
#include "config.h"

#include "driver.h"

/* The clock is slow, so that the tuner, which gives itself a few milliseconds of it, tries little. */
static const double launch_us = 2, instruction_us = 0.04;

static struct program **modules;
static size_t module_count;

/* If STANDIN_KERNEL_FILE is set, the program ends with its first kernel saved there. */
static void save_and_exit(const char *text)
{
    const char *path = getenv("STANDIN_KERNEL_FILE");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (path)
        _Exit(!file || fputs(text, file) < 0 || fclose(file) != 0);
}

/* SIMULATE_EDIT=OLD=>NEW plants a fault. Gives the new text, or null if there is no edit. */
static char *edited(const char *text)
{
    const char *edit = getenv("SIMULATE_EDIT"), *arrow = edit ? strstr(edit, "=>") : NULL,
               *end = text + strlen(text);
    char *result;
    size_t size;
    if (!arrow || arrow == edit)
        return NULL;
    FILE *out = must(open_memstream(&result, &size));
    for (const char *old; (old = memmem(text, (size_t)(end - text), edit, (size_t)(arrow - edit)));) {
        fprintf(out, "%.*s%s", (int)(old - text), text, arrow + 2);
        text = old + (arrow - edit);
    }
    fputs(text, out);
    return must(fclose(out) == 0 ? result : NULL);
}

static struct program *read_module(const char *text, char cause[MESSAGE_SIZE])
{
    const int card = current_context()->card;
    save_and_exit(text);
    if (standin.kernel)
        return NEW(struct program);
    char *other = edited(text);
    struct program *program = program_load(other ? other : text, card, cards[card].capability, cause);
    free(other);
    return program;
}

static int refuse(const char *cause, unsigned count, const int *options, void **values)
{
    enum { ERROR_LOG = 5, ERROR_LOG_SIZE = 6 };
    char *log = NULL;
    size_t size = 0;
    for (unsigned i = 0; i < count; i++) {
        log = options[i] == ERROR_LOG ? values[i] : log;
        size = options[i] == ERROR_LOG_SIZE ? (uintptr_t)values[i] : size;
    }
    if (log)
        snprintf(log, size, "%s", cause);
    else
        complain("%s", cause);
    return INVALID_PTX;
}

/* A text that was made to fail is refused again when it is offered with a log. */
int load_module(struct program **module, const char *text, unsigned count, const int *options, void **values)
{
    char cause[MESSAGE_SIZE] = "the assembler's log";
    if ((count > 0 && standin.failed) || !(*module = read_module(text, cause)))
        return refuse(cause, count, options, values);
    (*module)->context = current_context();
    APPEND(modules, module_count, *module);
    return SUCCESS;
}

/* The linker takes one text, and its image is a copy of that. */
int link_text(char **linker, int type, const char *text, size_t size)
{
    enum { INPUT_PTX = 1 };
    if (*linker || type != INPUT_PTX || size != strlen(text) + 1)
        return INVALID_VALUE;
    *linker = must(strdup(text));
    return SUCCESS;
}

static size_t index_of(const struct program *module)
{
    size_t i = module_count;
    while (i-- > 0 && modules[i] != module)
        continue;
    return i;
}

int unload_module(struct program *module)
{
    const size_t i = index_of(module);
    if (i >= module_count)
        return INVALID_HANDLE;
    finish_context(module->context);
    modules[i] = NULL;
    program_free(module);
    return SUCCESS;
}

void unload_modules_of(const struct context *context)
{
    for (size_t i = 0; i < module_count; i++)
        if (modules[i] && modules[i]->context == context)
            unload_module(modules[i]);
}

/* A scripted module has whatever is asked for. */
int find_kernel(struct function **kernel, struct program *module, const char *name)
{
    if (!module || index_of(module) >= module_count)
        return INVALID_HANDLE;
    for (size_t i = 0; i < module->function_count; i++)
        if ((*kernel = module->functions[i])->is_kernel && strcmp((*kernel)->name, name) == 0)
            return SUCCESS;
    if (!standin.kernel)
        return NOT_FOUND;
    *kernel = NEW(struct function);
    **kernel = (struct function){
        .name = must(strdup(name)), .program = module, .is_kernel = true, .max_threads = MAX_THREADS};
    APPEND(module->functions, module->function_count, *kernel);
    return SUCCESS;
}

enum { KERNEL_THREADS = 0, KERNEL_STATIC_SHARED = 1, KERNEL_DYNAMIC_SHARED = 8 };

static uint32_t dynamic_shared_limit(const struct function *kernel)
{
    return kernel->max_dynamic_shared ? kernel->max_dynamic_shared
                                      : USUAL_SHARED_BYTES - static_shared_bytes(kernel);
}

int kernel_attribute(int *value, int attribute, const struct function *kernel)
{
    switch (attribute) {
    case KERNEL_THREADS: *value = (int)kernel->max_threads; return SUCCESS;
    case KERNEL_STATIC_SHARED: *value = (int)static_shared_bytes(kernel); return SUCCESS;
    case KERNEL_DYNAMIC_SHARED: *value = (int)dynamic_shared_limit(kernel); return SUCCESS;
    default: complain("it does not know the function attribute %d", attribute); return INVALID_VALUE;
    }
}

int set_kernel_attribute(struct function *kernel, int attribute, int value)
{
    const struct context *context = kernel->program->context;
    if (attribute != KERNEL_DYNAMIC_SHARED || value < 0 ||
        (uint32_t)value + static_shared_bytes(kernel) > cards[context->card].shared_kib << 10)
        return INVALID_VALUE;
    kernel->max_dynamic_shared = (uint32_t)value;
    return SUCCESS;
}

static int refuse_launch(const struct function *kernel, const char *cause, int error)
{
    complain("%s is launched %s", kernel->name, cause);
    return error;
}

static int check_launch(const struct launch_shape *shape, const struct function *kernel,
                        const struct context *context)
{
    enum { EARLY_START = 6 };
    static const unsigned most_blocks[] = {INT32_MAX, 65535, 65535},
                          most_threads[] = {MAX_THREADS, MAX_THREADS, 64};
    const uint64_t threads = (uint64_t)shape->block[0] * shape->block[1] * shape->block[2];
    if (kernel->program->context != context)
        return refuse_launch(kernel, "in another context", INVALID_HANDLE);
    for (unsigned axis = 0; axis < 3; axis++)
        if (shape->grid[axis] - 1 >= most_blocks[axis] || shape->block[axis] - 1 >= most_threads[axis])
            return refuse_launch(kernel, "with an impossible shape", INVALID_VALUE);
    if (threads > kernel->max_threads)
        return refuse_launch(kernel, "with too many threads",
                             threads > MAX_THREADS ? INVALID_VALUE : LAUNCH_OUT_OF_RESOURCES);
    if (shape->shared_bytes > dynamic_shared_limit(kernel))
        return refuse_launch(kernel, "with too much shared memory", INVALID_VALUE);
    for (unsigned i = 0; i < shape->attribute_count; i++)
        if (shape->attributes[i].id != EARLY_START || cards[context->card].capability < 90)
            return refuse_launch(kernel, "with an attribute that this GPU lacks", NOT_SUPPORTED);
    return SUCCESS;
}

static int run_launch(const struct work *work)
{
    struct launch launch = work->launch;
    struct outcome outcome;
    launch.parameters = work->data;
    launch.seed = (setting("SIMULATE_SEED", 1) + (work->number << 32)) * UINT64_C(0x9e3779b97f4a7c15);
    run_kernel(&launch, &outcome);
    clock_us += launch_us + (double)outcome.instructions * instruction_us;
    if (outcome.error)
        complain("%s", outcome.cause);
    return outcome.error;
}

static bool points_at_pinned_memory(const unsigned char *parameters, size_t size)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, parameters + at, sizeof word);
        const struct allocation *allocation = memory_find(word);
        if (allocation && allocation->kind >= MEMORY_PINNED)
            return true;
    }
    return false;
}

static struct work work_for(const struct launch_shape *shape, const struct function *kernel, void **arguments)
{
    const int card = ((const struct context *)kernel->program->context)->card;
    unsigned char *parameters = must(calloc(kernel->parameter_bytes + 1, 1));
    for (size_t i = 0; i < kernel->parameter_count; i++)
        memcpy(parameters + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].size);
    struct work work = {.run = run_launch,
                        .data = parameters,
                        .data_size = kernel->parameter_bytes,
                        .may_be_polled = points_at_pinned_memory(parameters, kernel->parameter_bytes),
                        .launch = {.kernel = kernel,
                                   .shared_bytes = shape->shared_bytes,
                                   .card = card,
                                   .multiprocessors = cards[card].multiprocessors}};
    memcpy(work.launch.grid, shape->grid, sizeof shape->grid);
    memcpy(work.launch.block, shape->block, sizeof shape->block);
    return work;
}

/* A script may be launched without a kernel. */
int launch(const struct launch_shape *shape, const struct function *kernel, void **arguments)
{
    struct stream *stream;
    int result = find_stream(shape->stream, &stream);
    if (result == SUCCESS)
        result = kernel           ? check_launch(shape, kernel, stream->context)
                 : standin.kernel ? SUCCESS
                                  : INVALID_HANDLE;
    if (result)
        return result;
    standin.launches++;
    if (!standin.kernel)
        return submit(shape->stream, work_for(shape, kernel, arguments));
    finish_stream(stream);
    clock_us += standin.kernel(
        &(struct standin_launch){kernel ? kernel->name : "", shape->grid[0], shape->block[0], arguments});
    return SUCCESS;
}
