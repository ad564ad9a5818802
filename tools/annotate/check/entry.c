/* Functions whose original passes its calls on to the version: main, and those with static variables. */
#include "config.h"

#include "versions.h"

bool has_identity(const struct symbol *variable)
{
    const struct type *type = innermost_element(variable->type);
    return variable->is_static && !is_global(variable) &&
           (!type->is_const || address_is_taken(variable) || variable->has_section);
}

void obstruct_by_static(struct version *version, const struct symbol *variable)
{
    obstruct(version, variable->at, format("it has the static variable '%s'", variable->name));
}

/* The opening brace of the function's body, if the file spells it out and a call can follow it. */
static const struct token *find_entry(const struct versioner *v, const struct version *version)
{
    const struct token *brace = last_child(version->code)->first;
    int namings = 0;
    for (const struct token *at = version->code->first; at < brace; at++)
        if (among(at->text, "... _Noreturn noreturn __noreturn__") ||
            (token_is(at, version->function->name) && ++namings > 1))
            return NULL;
    for (const struct token *at = brace; at-- > v->program->source.code.items && at->line == brace->line;)
        if (token_is(at, "{"))
            return NULL;
    for (const struct token *at = v->program->source.written.items; at->kind != TOKEN_END; at++)
        if (at->line == brace->line && equal(at->file, brace->file) && !at->in_directive && token_is(at, "{"))
            return token_is(at - 1, ")") && !token_is(brace + 1, "__label__") ? at : NULL;
    return NULL;
}

/* The original's variables take their room on the stack too, though they are never used. */
static void check_frame(struct version *version)
{
    enum { LARGEST = 256 << 10 };
    int64_t bytes = 0;
    EACH_NODE (node, version->code)
        if (node->kind == NODE_VARIABLE && !node->symbol->is_static && node->symbol->type->size > 0 &&
            (bytes += node->symbol->type->size) > LARGEST)
            obstruct(version, node->first,
                     format("the stack may have no room for a second '%s'", node->symbol->name));
}

void make_program_region(const struct versioner *v, struct version *main)
{
    main->differs = main->is_program = true;
    if (!(main->entry = find_entry(v, main)) || !token_is(main->function->at - 1, "int"))
        obstruct(main, main->code->first, "it starts in an unusual way");
    check_frame(main);
}

bool is_only_called(const struct symbol *function)
{
    EACH (use, function->uses)
        if (!token_is(use->last + 1, "("))
            return false;
    return !function->has_hidden_uses;
}

/* Only one copy of a function with a static variable may ever run, so the original passes its calls on. It
 * must not be a signal handler, which could interrupt the library. */
bool check_static_variable(const struct versioner *v, struct version *version)
{
    if (!version->static_variable || !version->differs || version->obstacle || version->entry)
        return false;
    if (version->launches && is_only_called(version->function))
        version->entry = find_entry(v, version);
    if (!version->entry)
        obstruct_by_static(version, version->static_variable);
    check_frame(version);
    return version->obstacle != NULL;
}
