/* The input is what follows `#pragma`. It is lexed, parsed, and reported on if it is refused. */
#include "config.h"

#include "annotate/front/construct.h"
#include "fuzz.h"

#include <stddef.h>

/* In place of the tools' arena, where the sanitizer could not tell one object from the next. */
static struct block {
    struct block *earlier;
    max_align_t bytes[];
} * blocks;

void *allocate(size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    insist(block != NULL);
    block->earlier = blocks;
    blocks = block;
    return block->bytes;
}

static void check(const struct source *source, const struct directive *d)
{
    EACH(refusal, d->refusals)
    report(source, "error", refusal);
    if (d->refusals.count)
        return;
    insist(d->kind != DIRECTIVE_UPDATE || d->arrays.count);
    EACH(reduction, d->reductions)
    insist(*reduction->target->name && *reduction->target->key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct program program = {.source.path = "fuzz.c", .flags = &(struct flags){0}};
    struct source *source = &program.source;
    put(&source->original, "#define ONE 1\n#define TWICE(a) a a\n#define SELF SELF SELF\n#define NONE\n"
                           "#define TOTAL (p->total)\nint s, k, n, *x, h[9][9], p, total;\n#pragma ");
    /* The preprocessor would have left one line, without comments. */
    for (size_t i = 0; i < size; i++) {
        const bool comment = i > 0 && data[i - 1] == '/' && (data[i] == '*' || data[i] == '/');
        put(&source->original, "%s%c", comment ? " " : "", data[i] == '\n' || !data[i] ? ' ' : data[i]);
    }
    put(&source->original, " \nfor (;;);\n");
    text_append(&source->preprocessed, source->original.bytes, source->original.length);
    source->written = lex(source->original.bytes, source->original.length, source->path);
    source_sort(source);
    EACH(pragma, source->pragmas)
    {
        const struct directive *d = parse_directive(&program, pragma);
        if (d)
            check(source, d);
    }
    const construct_list constructs = parse_constructs(&program, true, true);
    EACH(c, constructs)
    check(source, c->directive);
    for (struct block *block; (block = blocks); free(block))
        blocks = block->earlier;
    return 0;
}
