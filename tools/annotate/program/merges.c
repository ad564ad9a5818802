/* OpenMP's `declare reduction` gives its combiner as an expression, which the analysis wants as a function.
 */
#include "config.h"

#include "front/merge.h"
#include "respell.h"

struct program *with_declared_merges(struct program *program)
{
    struct text text = {0};
    struct declaration parts;
    for (int i = 0; i < program->source.pragmas.count; i++) {
        const struct pragma *pragma = program->source.pragmas.items[i];
        const struct node *function = function_around(program, pragma->position);
        if (!split_declaration(pragma, &parts) ||
            (function && function->first < pragma->position && find_kind(function, NODE_TYPE)))
            continue;
        if (!text.length)
            text_append(&text, program->source.preprocessed.bytes, program->source.preprocessed.length);
        for (int k = 0; k < parts.types.count; k++)
            put(&text,
                "\n# %d %s\nstatic void %s(__typeof__(%s) *redux_a, __typeof__(%s) *redux_b) { "
                "__typeof__(%s) "
                "omp_out = *redux_a, omp_in = *redux_b; %s; *redux_a = omp_out; }\n",
                pragma->hash->line, quoted(pragma->hash->file), declared_merge_name(i, k),
                parts.types.items[k], parts.types.items[k], parts.types.items[k],
                spell_tokens(parts.combiner, parts.end));
    }
    return text.length ? parse_again(program, text) : program;
}
