/* Compiles a loop for the GPU, and cuts the PTX into the blocks that the library splices into its kernel. */
#include "config.h"

#include "common/process.h"
#include "front/preprocess.h"
#include "source.h"

#include <string.h>

static void add_words(string_list *command, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        PUSH(*command, substring(words, length));
    }
}

static void start_compiler(struct process *compiler, struct loop *loop)
{
    const struct dialect *dialect = &loop->program->source.dialect;
    const struct gpu_source source = loop->cpu_only ? (struct gpu_source){0} : gpu_source(loop);
    if (!source.text)
        return;
    string_list command = {0};
    PUSH(command, clang_program());
    add_words(&command,
              "--target=nvptx64-nvidia-cuda -march=sm_60 -Xclang -target-feature -Xclang +ptx63 -nostdinc "
              "-w -O2 -ffp-contract=off -fno-math-errno -fno-strict-aliasing -fno-verbose-asm -S -o - -xc -");
    PUSH(command, strstr(dialect->standard, "2x") ? "-std=gnu2x" : "-std=gnu11");
    list_append(&command, &dialect->flags);
    if (source.libdevice) {
        add_words(&command, "-Xclang -mlink-builtin-bitcode -Xclang");
        PUSH(command, source.libdevice);
    }
    if (!process_start(compiler, &command, source.text)) {
        keep_on_cpu(loop, loop->statement->first,
                    "clang, which compiles for the GPU, was not found; set REDUX_CLANG");
        return;
    }
    loop->gpu = NEW(struct gpu_code);
    loop->gpu->calls_libm = loop->gpu_differs;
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

static void finish_compiler(struct process *compiler, struct loop *loop)
{
    if (!loop->gpu)
        return;
    const char *reason;
    if (process_finish(compiler)) {
        reason = cut_ptx(loop->gpu, text_string(&compiler->output));
    } else {
        const char *error = strstr(text_string(&compiler->errors), "error: ");
        error = error ? error + strlen("error: ") : "it failed";
        reason = strstr(text_string(&compiler->errors), "has changed since")
                     ? "a type that it uses is laid out differently on the GPU"
                     : format("clang cannot compile it for the GPU: %.*s", (int)strcspn(error, "\n"), error);
    }
    if (!reason)
        return;
    loop->gpu = NULL;
    keep_on_cpu(loop, loop->statement->first, reason);
}

void compile_for_gpu(struct loop *const *loops, int count)
{
    enum { AT_ONCE = 8 };
    struct process *compilers = allocate(sizeof *compilers * (size_t)count);
    for (int i = 0; i < count + AT_ONCE; i++) {
        if (i >= AT_ONCE)
            finish_compiler(&compilers[i - AT_ONCE], loops[i - AT_ONCE]);
        if (i < count)
            start_compiler(&compilers[i], loops[i]);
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
        put(out,
            "\n.visible .entry redux_%d_%s(.param .align 8 .b8 redux_captures[%d], .param .b64 "
            "redux_state)\n{\n"
            ".reg .b64 %%redux_row, %%redux_first, %%redux_out, %%redux_word<%d>;\n.reg .b32 %%redux_count;\n"
            ".reg .b64 %%redux_cells<%d>, %%redux_mask<%d>;\n"
            "ld.param.b64 %%redux_out, [redux_state];\nld.v2.b64 {%%redux_row, %%redux_first}, "
            "[%%redux_out];\n"
            "ld.b32 %%redux_count, [%%redux_out+16];\n%s",
            loop->number, block_names[block],
            16 * (loop->captures.count + 2 * loop->binned.count + MAX_NEST + test_words(loop)), loop->words,
            loop->binned.count + 1, loop->binned.count + 1, with_own_names(loop, loop->gpu->blocks[block]));
        for (int word = 0; word < loop->words; word++)
            put(out, "st.b64 [%%redux_out+%d], %%redux_word%d;\n", 8 * word, word);
        put(out, "}\n");
    }
}
