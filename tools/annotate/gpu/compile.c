/* Compiles a loop for the GPU, and cuts the PTX into the blocks that the library splices into its kernel. */
#include "config.h"

#include "common/process.h"
#include "front/preprocess.h"
#include "mend.h"
#include "source.h"

#include <string.h>
#include <unistd.h>

static void add_words(string_list *command, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        PUSH(*command, substring(words, length));
    }
}

struct job {
    struct loop *loop;
    struct gpu_source source;
};

/* Jobs for one run of clang, which takes about as long to start as to compile a loop. */
struct batch {
    const struct job *jobs;
    int count;
    struct process compiler;
    bool has_started;
};

static string_list command_for(const struct job *job)
{
    const struct dialect *dialect = &job->loop->program->source.dialect;
    string_list command = {0};
    PUSH(command, clang_program());
    add_words(&command,
              "--target=nvptx64-nvidia-cuda -march=sm_60 -Xclang -target-feature -Xclang +ptx63 -nostdinc "
              "-w -O2 -ffp-contract=off -fno-math-errno -fno-strict-aliasing -fno-verbose-asm -S -o - -xc -");
    /* With them, each jump out of a test of an address would go through a switch at the end of every block.
     */
    if (job->loop->stopped)
        add_words(&command, "-Xclang -disable-lifetime-markers");
    PUSH(command, strstr(dialect->standard, "2x") ? "-std=gnu2x" : "-std=gnu11");
    list_append(&command, &dialect->flags);
    if (job->source.libdevice) {
        add_words(&command, "-Xclang -mlink-builtin-bitcode -Xclang");
        PUSH(command, job->source.libdevice);
    }
    return command;
}

/* clang's front end takes further inputs, each as a file of its own, ahead of the driver's. */
static void start_batch(struct batch *batch)
{
    string_list command = command_for(batch->jobs);
    FILE **inputs = allocate(sizeof(FILE *) * (size_t)batch->count);
    int opened = 0;
    for (; opened < batch->count - 1 && (inputs[opened] = unnamed_file(batch->jobs[opened].source.text));
         opened++) {
        PUSH(command, "-Xclang");
        PUSH(command, format("/dev/fd/%d", fileno(inputs[opened])));
    }
    batch->has_started = opened == batch->count - 1 &&
                         process_start(&batch->compiler, &command, batch->jobs[opened].source.text);
    while (opened)
        fclose(inputs[--opened]);
}

/* The lines, without comments and spare white space. */
static string_list tidy_lines(const char *ptx)
{
    string_list lines = {0};
    for (size_t length; *ptx; ptx += length + (ptx[length] == '\n')) {
        length = strcspn(ptx, "\n");
        struct text line = {0};
        bool gap = false;
        for (const char *at = ptx; at < ptx + length && !starts_with(at, "//"); at++) {
            if (*at != ' ' && *at != '\t')
                put(&line, "%s%c", gap && line.length ? " " : "", *at);
            gap = *at == ' ' || *at == '\t';
        }
        if (line.length)
            PUSH(lines, line.bytes);
    }
    return lines;
}

/* Takes a function from the line of its name on, and returns the index of its last line. */
static int cut_block(const string_list *lines, int at, const char **block)
{
    struct text out = {0};
    while (!equal(lines->items[at], "{"))
        at++;
    for (int depth = 0;; at++) {
        const char *line = lines->items[at];
        for (const char *c = line; *c; c++)
            depth += (*c == '{') - (*c == '}');
        if (!depth)
            break;
        put(&out, "%s\n", equal(line, "ret;") ? "bra REDUX_BLOCK_END;" : line);
    }
    *block = format("%sREDUX_BLOCK_END:\n}\n", text_string(&out));
    return at;
}

static int block_defined_by(const char *line)
{
    for (int block = 0; block < BLOCKS; block++)
        if (strstr(line, ".func") && strstr(line, format(" redux_block_%s(", block_names[block])))
            return block;
    return -1;
}

/* Returns why the PTX cannot be used, or null. */
static const char *cut_ptx(struct gpu_code *gpu, const char *ptx)
{
    struct text shared = {0};
    string_list lines = tidy_lines(ptx);
    const char *fault = mend_ptx(&lines);
    if (fault)
        return fault;
    for (int at = 0; at < lines.count; at++) {
        const char *line = lines.items[at];
        int block = block_defined_by(line);
        if (starts_with(line, ".extern"))
            return format("the GPU has no '%s'", strrchr(line, ' ') + 1);
        if (block >= 0)
            at = cut_block(&lines, at, &gpu->blocks[block]);
        else if (!starts_with(line, ".version") && !starts_with(line, ".target") &&
                 !starts_with(line, ".address_size"))
            put(&shared, "%s\n", line + (starts_with(line, ".visible ") ? strlen(".visible ") : 0));
    }
    gpu->shared = shared.bytes;
    return gpu->blocks[BLOCK_SERIAL] ? NULL : "clang made no GPU code for it";
}

static void take_ptx(struct loop *loop, const char *ptx)
{
    struct gpu_code *gpu = NEW(struct gpu_code);
    const char *reason = cut_ptx(gpu, ptx);
    gpu->calls_libm = loop->gpu_differs;
    if (reason)
        keep_on_cpu(loop, loop->statement->first, reason);
    else
        loop->gpu = gpu;
}

static const char *describe_failure(const struct batch *batch)
{
    const char *errors = text_string(&batch->compiler.errors), *error = strstr(errors, "error: ");
    error = error ? error + strlen("error: ") : "it failed";
    return !batch->has_started ? "clang, which compiles for the GPU, was not found; set REDUX_CLANG"
           : strstr(errors, "has changed since")
               ? "a type that it uses is laid out differently on the GPU"
               : format("clang cannot compile it for the GPU: %.*s", (int)strcspn(error, "\n"), error);
}

/* Each module starts with its version. */
static string_list split_modules(const char *ptx)
{
    string_list modules = {0};
    for (const char *at = strstr(ptx, ".version "), *next; at; at = next) {
        next = strstr(at + 1, "\n.version ");
        PUSH(modules, next ? substring(at, (size_t)(next - at)) : at);
    }
    return modules;
}

/* If a batch fails, each of its loops is tried alone. */
static void finish_batch(struct batch *batch)
{
    const bool has_compiled = batch->has_started && process_finish(&batch->compiler);
    const string_list modules = split_modules(has_compiled ? text_string(&batch->compiler.output) : "");
    for (int i = 0; i < batch->count; i++) {
        struct loop *loop = batch->jobs[i].loop;
        struct batch single = {.jobs = &batch->jobs[i], .count = 1};
        if (modules.count == batch->count) {
            take_ptx(loop, modules.items[i]);
        } else if (batch->count == 1) {
            keep_on_cpu(loop, loop->statement->first, describe_failure(batch));
        } else {
            start_batch(&single);
            finish_batch(&single);
        }
    }
}

void compile_for_gpu(struct loop *const *loops, int count)
{
    enum { MOST_AT_ONCE = 8, LARGEST_BATCH = 25 };
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    const int at_once = cores < 1 || cores > MOST_AT_ONCE ? MOST_AT_ONCE : (int)cores,
              share = (count + at_once - 1) / at_once;
    struct job *jobs = allocate(sizeof *jobs * (size_t)count), *job = jobs;
    struct batch *batches = allocate(sizeof *batches * (size_t)count), *last = NULL;
    for (int i = 0; i < count; i++) {
        *job = (struct job){loops[i], loops[i]->cpu_only ? (struct gpu_source){0} : gpu_source(loops[i])};
        if (!job->source.text)
            continue;
        if (!last || last->count == share || last->count == LARGEST_BATCH || job->source.libdevice ||
            last->jobs->source.libdevice) {
            last = last ? last + 1 : batches;
            last->jobs = job;
        }
        last->count++;
        job++;
    }
    const int total = last ? (int)(last + 1 - batches) : 0;
    for (int i = 0; i < total + at_once; i++) {
        if (i >= at_once)
            finish_batch(&batches[i - at_once]);
        if (i < total)
            start_batch(&batches[i]);
    }
}

/* The functions and variables that a loop's shared text defines. */
static string_list shared_names(const char *shared)
{
    string_list names = {0}, lines = tidy_lines(shared ? shared : "");
    EACH (line, lines) {
        if (!starts_with(line, ".func") && !starts_with(line, ".global") && !starts_with(line, ".const"))
            continue;
        const char *rest = starts_with(line, ".func (") ? strchr(line, ')') : line;
        size_t length = strcspn(rest, "([=;");
        length -= rest[length - 1] == ' ';
        list_add_once(&names, strrchr(substring(rest, length), ' ') + 1);
    }
    return names;
}

/* Each loop is a module of its own when it runs, but here they share one. */
static const char *with_own_names(const struct loop *loop, const char *ptx)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
    const string_list names = shared_names(loop->gpu->shared);
    struct text out = {0};
    for (size_t length; ptx && *ptx; ptx += length) {
        length = strspn(ptx, letters);
        length = length ? length : strcspn(ptx, letters);
        put(&out, "%.*s", (int)length, ptx);
        EACH (name, names)
            if (strlen(name) == length && starts_with(ptx, name))
                put(&out, "_%d", loop->number);
    }
    return text_string(&out);
}

/* The library expands these. */
static const char *without_directives(const char *ptx)
{
    const string_list lines = tidy_lines(ptx);
    struct text out = {0};
    EACH (line, lines)
        put(&out, "%s%s\n", *line == '#' ? "// " : "", line);
    return text_string(&out);
}

void print_ptx(struct text *out, const struct loop *loop)
{
    const struct token *at = loop->directive->pragma->hash;
    const char *where = quoted(format("%s:%d", at->file, at->line));
    if (!out->length)
        put(out, ".version 6.3\n.target sm_60\n.address_size 64\n");
    if (!loop->gpu) {
        put(out, "// %s: CPU only\n", where);
        return;
    }
    put(out, "\n// %s\n%s", where, with_own_names(loop, loop->gpu->shared));
    for (int block = 0; block < BLOCKS; block++) {
        if (!loop->gpu->blocks[block])
            continue;
        struct text own = {0};
        for (int row = 0; row < 32 && loop->scans.count; row++)
            put(&own, ".reg .b64 %%redux_before%d_<%d>, %%redux_after%d_<%d>;\n", row, loop->scans.count, row,
                loop->scans.count);
        if (block >= BLOCK_MERGE)
            put(&own, ".reg .b64 %%redux_stopped, %%redux_next<%d>;\n", loop->words);
        put(out,
            "\n.visible .entry redux_%d_%s(.param .align 8 .b8 redux_captures[%d], .param .b64 "
            "redux_state)\n{\n"
            ".reg .b64 %%redux_row, %%redux_first, %%redux_out, %%redux_word<%d>;\n.reg .b32 %%redux_count;\n"
            ".reg .b64 %%redux_cells<%d>, %%redux_summed<%d>;\n"
            "ld.param.b64 %%redux_out, [redux_state];\nld.v2.b64 {%%redux_row, %%redux_first}, "
            "[%%redux_out];\n"
            "ld.b32 %%redux_count, [%%redux_out+16];\n%s%s",
            loop->number, block_names[block],
            16 * (loop->captures.count + loop->scans.count + 2 * loop->binned.count + MAX_NEST +
                  test_words(loop)),
            loop->words, loop->binned.count + 1, loop->binned.count + 1, text_string(&own),
            without_directives(with_own_names(loop, loop->gpu->blocks[block])));
        for (int word = 0; word < loop->words; word++)
            put(out, "st.b64 [%%redux_out+%d], %%redux_word%d;\n", 8 * word, word);
        put(out, "}\n");
    }
}
