/* Which code gets a version for data regions, and what keeps some from having one. */
#include "config.h"

#include "check.h"
#include "rules.h"
#include "versions.h"

void obstruct(struct version *version, const struct token *at, const char *reason)
{
    struct diagnostic *obstacle = NEW(struct diagnostic);
    *obstacle = (struct diagnostic){at, reason, NULL};
    version->obstacle = version->obstacle ? version->obstacle : obstacle;
}

static struct version *add_version(struct versioner *v, const struct node *code)
{
    struct version *version = NEW(struct version);
    *version = (struct version){.code = code, .number = v->versions.count + 1};
    PUSH(v->versions, version);
    return version;
}

struct version *version_of(struct versioner *v, const struct symbol *function)
{
    struct version *version = (struct version *)map_get(&v->functions, function);
    if (!version) {
        map_put(&v->functions, function, version = add_version(v, function->definition));
        version->function = function;
        version->is_replaceable = is_replaceable(v->program, function);
    }
    return version;
}

bool sets_options(const struct pragma *pragma)
{
    const struct token *words = pragma->words.items;
    return !pragma->hash->system &&
           (among(words->text, "STDC float_control") ||
            (among(words->text, "GCC clang") && among(words[1].text, "optimize target fp attribute")));
}

/* The version's head is the function's, without its attributes, and it lies at the end of the file. */
static void check_head(const struct versioner *v, struct version *version)
{
    const struct token *body = last_child(version->code)->first;
    EACH (pragma, v->program->source.pragmas)
        if (sets_options(pragma) && !function_around(v->program, pragma->position))
            obstruct(version, pragma->hash, "a pragma sets its file's options");
    if (v->program->chooses_instructions)
        obstruct(version, body, "its file chooses instruction sets");
    for (const struct token *at = version->code->first; at < body; at++)
        if (among(at->text,
                  "{ ; target __target__ optimize __optimize__ ms_abi __ms_abi__ naked __naked__") ||
            (token_is(at, "[") && token_is(at + 1, "[")))
            obstruct(version, at, "its function is declared in a way that a copy could not be");
}

static void check_declarations(const struct versioner *v, struct version *version)
{
    enum { SMALL = 16 << 20 }; /* the dead copy may still take up addresses */
    EACH_NODE (node, version->code) {
        const struct symbol *variable = node->kind == NODE_VARIABLE ? node->symbol : NULL;
        if (variable && has_identity(variable) &&
            (version->region || variable->type->size >= SMALL || variable->has_section))
            obstruct_by_static(version, variable);
        else if (variable && has_identity(variable))
            version->static_variable = variable;
        else if (variable && variable->has_cleanup)
            obstruct(version, variable->at, format("'%s' has a cleanup function", variable->name));
        else if (node->kind == NODE_FIELD && v->program->source.has_packing)
            obstruct(version, node->first, "it defines a struct, in a file that has '#pragma pack'");
    }
}

/* A clause's macros are expanded where the version is printed. */
static bool means_the_same(const struct versioner *v, const struct version *version,
                           const struct token *first, const struct token *end, const struct token *there,
                           const struct token *here, struct map *seen)
{
    for (const struct token *at = first; at < end; at++) {
        if (at->kind != TOKEN_NAME || !map_put(seen, at->text, at))
            continue;
        const struct macro *macro = source_macro(&v->program->source, at->text, there);
        if (macro != source_macro(&v->program->source, at->text, here) ||
            (macro && list_has(&version->macros, at->text)) ||
            (macro && !means_the_same(v, version, macro->body, macro->end, there, here, seen)))
            return false;
    }
    return true;
}

static const struct construct *construct_of(const struct versioner *v, const struct pragma *pragma)
{
    EACH (c, *v->foreign)
        if (c->directive->pragma == pragma)
            return c;
    return NULL;
}

static const struct loop *loop_around(const struct versioner *v, const struct node *node)
{
    while (node && !map_get(&v->loops, node))
        node = node->parent;
    return node ? map_get(&v->loops, node) : NULL;
}

static bool is_for_runtime(const struct construct *c)
{
    return c && c->is_enabled && (c->outcome == OUTCOME_LEFT || c->outcome == OUTCOME_KEPT);
}

static void check_construct(struct versioner *v, struct version *version, struct repeated *repeated)
{
    const struct construct *c = repeated->construct;
    const struct pragma *pragma = repeated->pragma;
    const struct node *statement = c->directive->statement;
    repeated->is_printed = is_for_runtime(c) && !c->has_loop;
    if (!repeated->is_printed || c->guard ||
        (is_for_runtime(c->outer) && !c->outer->guard && !(c->traits & DECLARES)) ||
        (c->outcome == OUTCOME_KEPT && loop_around(v, statement)))
        return;
    if (statement)
        map_put(&v->constructs, statement, pragma);
    else
        obstruct(version, pragma->hash,
                 format("it holds '#pragma %s'",
                        spell_tokens(pragma->words.items, pragma->words.items + pragma->words.count)));
}

static void check_pragma(struct versioner *v, struct version *version, const struct pragma *pragma,
                         const struct token *printed_at)
{
    const struct token *words = pragma->words.items;
    const struct node *statement = statement_after(v->program, pragma);
    const struct loop *loop = loop_around(v, statement);
    struct repeated *repeated = NEW(struct repeated);
    struct map seen = {0};
    *repeated = (struct repeated){pragma, .construct = construct_of(v, pragma)};
    EACH (d, *v->data)
        repeated->directive = d->pragma == pragma ? d : repeated->directive;
    if (loop && loop->statement != statement &&
        !(repeated->construct && repeated->construct->outcome == OUTCOME_KEPT))
        return;
    const bool is_site = loop && loop->directive->pragma == pragma;
    if (token_is(words, "pack") || sets_options(pragma))
        obstruct(version, pragma->hash,
                 format("it holds '#pragma %s'", spell_tokens(words, words + pragma->words.count)));
    if (repeated->construct)
        check_construct(v, version, repeated);
    if ((is_site || repeated->is_printed || repeated->directive) &&
        !means_the_same(v, version, words + 1, words + pragma->words.count, pragma->position, printed_at,
                        &seen))
        obstruct(version, pragma->hash, "a directive uses a macro that is defined again");
    for (const struct node *above = repeated->directive ? statement : NULL; above; above = above->parent)
        if (repeated->directive->kind == DIRECTIVE_DATA && map_get(&v->constructs, above))
            obstruct(version, pragma->hash, "it has a data region within another runtime's construct");
    if (repeated->directive || repeated->construct)
        PUSH(version->pragmas, repeated);
}

static void check_version(struct versioner *v, struct version *version)
{
    const struct source *source = &v->program->source;
    const struct token *first = version->code->first, *last = end_of_statement(version->code),
                       *printed_at = version->function ? source->code.items + source->code.count : first;
    version->obstacle = version->obstacle ? version->obstacle : first_unclear(v->program, first, last);
    if (version->obstacle)
        return;
    if (version->function)
        check_head(v, version);
    check_declarations(v, version);
    for (const struct token *at = first; at <= last; at++) {
        if (would_expand(source, at, printed_at))
            list_add_once(&version->macros, at->text);
        if (token_is(at, "__builtin_FUNCTION") || (token_is(at, "...") && token_is(at - 2, "[")))
            obstruct(version, at, format("it uses '%s'", at->text));
    }
    EACH (pragma, source->pragmas)
        if (is_inside(pragma, version->code) ||
            (version->region && pragma->position == first && pragma->hash > version->region->pragma->hash))
            check_pragma(v, version, pragma, printed_at);
    if (!version->obstacle)
        find_notices(v, version);
}

/* Whether a notice makes the version differ from the original. */
static bool is_an_edit(const struct notice *notice)
{
    switch (notice->kind) {
    case NOTICE_CALL: return notice->callee->differs || notice->callee->obstacle;
    case NOTICE_LOOP:
        return notice->reading != READS_NOTHING || notice->evaluated_ahead.count || notice->assigned.count;
    case NOTICE_KNOWN_CALL: return *notice->reach != '\0';
    case NOTICE_OWN_NAME: return false;
    default: return true;
    }
}

static bool has_notices(const struct construct *c)
{
    return c->guard || c->copies.count || c->flags.count || c->merged.count;
}

/* Returns whether it has learnt anything. */
static bool learn_from_callees(struct version *version)
{
    const bool launched = version->launches, differed = version->differs;
    EACH (notice, version->notices) {
        notice->launches |=
            notice->kind == NOTICE_CALL && notice->callee->launches && !notice->callee->obstacle;
        version->launches |= notice->launches;
        version->differs |= is_an_edit(notice);
    }
    EACH (repeated, version->pragmas)
        version->differs |= (repeated->directive && repeated->directive->kind == DIRECTIVE_DATA) ||
                            (repeated->construct && has_notices(repeated->construct));
    return version->launches != launched || version->differs != differed;
}

static const struct node *whole_expression(const struct node *node)
{
    while (node->parent->kind <= NODE_TYPEOF)
        node = node->parent;
    return node;
}

/* A wrapper's braces would end the life of a compound literal. */
static void check_wrapping(struct version *version, const struct node *wrapped)
{
    const struct node *literal = addressed_literal(wrapped);
    if (literal)
        obstruct(version, literal->first, "it passes on the address of a compound literal");
}

void mark_with_ancestors(struct map *marked, const struct node *node)
{
    while (node && map_put(marked, node, node))
        node = node->parent;
}

/* An object that has been touched may go back to the GPU before it is used. */
static void find_launches_nearby(struct version *version)
{
    struct map launching = {.by_address = true};
    EACH (notice, version->notices)
        if (notice->launches)
            mark_with_ancestors(&launching, notice->node);
    EACH (notice, version->notices) {
        notice->launching = (node_list){0};
        if (notice->kind == NOTICE_ACCESS || notice->kind == NOTICE_ASSIGNMENT)
            notice->is_beside_launch = map_get(&launching, whole_expression(notice->node)) != NULL;
        if (notice->kind != NOTICE_ACCESS && notice->node->kind <= NODE_TYPEOF)
            EACH (part, notice->node->children)
                if (part->position > 0 && map_get(&launching, part))
                    PUSH(notice->launching, part);
    }
}

static void check_wrappers(struct version *version)
{
    EACH (notice, version->notices)
        if (notice->kind == NOTICE_ACCESS || notice->kind == NOTICE_FOREIGN_CALL ||
            notice->kind == NOTICE_INDIRECT_CALL || notice->kind == NOTICE_UNSEEN ||
            (notice->kind == NOTICE_KNOWN_CALL && *notice->reach) ||
            (notice->kind == NOTICE_ASSIGNMENT && notice->is_beside_launch) ||
            (notice->kind == NOTICE_CALL && notice->callee->obstacle))
            check_wrapping(version, notice->node);
}

static void use(struct version *version)
{
    if (version->is_used || version->obstacle)
        return;
    version->is_used = true;
    EACH (notice, version->notices)
        if (notice->callee && notice->kind == NOTICE_CALL)
            use(notice->callee);
}

static bool can_export(const struct node *node)
{
    return node->kind == NODE_FUNCTION && node->symbol->definition == node && node->symbol->is_external &&
           !node->first->included && !is_declared_inline(node->symbol);
}

static bool can_point_to(const struct program *program, const struct node *node)
{
    const struct symbol *function = node->kind == NODE_FUNCTION ? node->symbol : NULL;
    return function && function->definition == node && !node->first->included && !is_only_called(function) &&
           !is_replaceable(program, function) && !equal(function->name, "main") &&
           !(function->is_external && is_declared_inline(function));
}

/* A list of functions keeps them in the program. One that would have been dropped may name something that
 * does not exist. */
static bool may_keep_alive(const struct program *program, const struct node *function)
{
    bool is_needed = function->symbol->is_external, names_others = false;
    EACH (use, function->symbol->uses)
        is_needed |= !enclosing(use, NODE_FUNCTION) || enclosing(use, NODE_FUNCTION)->symbol->is_external ||
                     enclosing(use, NODE_FUNCTION)->symbol->uses.count;
    EACH_NODE (node, function)
        names_others |= node->kind == NODE_NAME && node->symbol->is_static && !node->symbol->is_system;
    return !names_others || (is_needed && !program->flags->splits_sections);
}

/* Whether an annotated loop is in the function, or in one of this file's that it calls. */
static bool reaches_loop(const struct versioner *v, const struct node *function, struct map *seen)
{
    if (!map_put(seen, function, function))
        return false;
    EACH_NODE (node, function) {
        const struct symbol *callee = called_function(node);
        if (map_get(&v->loops, node) ||
            (callee && callee->definition && !callee->is_system && reaches_loop(v, callee->definition, seen)))
            return true;
    }
    return false;
}

static void learn_all(const struct versioner *v)
{
    for (bool learnt = true; learnt;) {
        learnt = false;
        for (int i = v->versions.count; i-- > 0;) {
            struct version *version = v->versions.items[i];
            if (version->obstacle)
                continue;
            learnt |= learn_from_callees(version);
            find_launches_nearby(version);
            check_wrappers(version);
            learnt |= version->obstacle != NULL;
        }
        if (!learnt)
            EACH (version, v->versions)
                learnt |= check_static_variable(v, version);
    }
}

version_list check_versions(const struct program *program, const loop_list *loops, const directive_list *data,
                            const construct_list *constructs, bool is_whole_program)
{
    struct versioner v = {
        program, data, constructs, {.by_address = true}, {.by_address = true}, {.by_address = true}, {0}};
    EACH (loop, *loops)
        map_put(&v.loops, loop->statement, loop);
    EACH (d, *data) {
        d->reading = clauses_reading(program, d);
        if (d->kind == DIRECTIVE_DATA)
            add_version(&v, d->statement)->region = d;
    }
    EACH (node, program->declarations)
        if (can_export(node) && equal(node->symbol->name, "main")) {
            if (is_whole_program)
                make_program_region(&v, version_of(&v, node->symbol));
        } else if (can_export(node) &&
                   (is_whole_program || reaches_loop(&v, node, &(struct map){.by_address = true})))
            version_of(&v, node->symbol)->is_exported = true;
    EACH (node, program->declarations)
        if (can_point_to(program, node) && ((is_whole_program && may_keep_alive(program, node)) ||
                                            reaches_loop(&v, node, &(struct map){.by_address = true})))
            version_of(&v, node->symbol)->is_pointed_to = true;
    for (int i = 0; i < v.versions.count; i++)
        check_version(&v, v.versions.items[i]);
    learn_all(&v);
    EACH (version, v.versions)
        if (version->region || version->is_program || version->is_exported || version->is_pointed_to)
            use(version);
    EACH (version, v.versions)
        if (version->is_used)
            find_plain_loops(&v, version);
    return v.versions;
}
