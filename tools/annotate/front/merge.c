/* Reductions by a function: `reduction(merge : v) identity(e)`, and those that OpenMP's `declare reduction`
 * defines. For each type of the latter, program/respell.c has given the file a function that does what the
 * combiner says. */
#include "config.h"

#include "construct.h"
#include "merge.h"

struct symbol *function_named(const struct program *program, const char *name)
{
    EACH (node, program->declarations)
        if (node->symbol && node->symbol->kind == SYMBOL_FUNCTION && equal(node->symbol->name, name))
            return node->symbol;
    return NULL;
}

/* Without a body it is of no use, and the analysis says so. */
bool merges_type(const struct symbol *function, const struct type *type)
{
    int count = 0;
    if (!function->definition)
        return true;
    EACH (parameter, function->definition->children) {
        const struct type *given = parameter->kind == NODE_VARIABLE ? parameter->symbol->type : NULL;
        if (given && (given->kind != TYPE_POINTER || !equal(given->element->name, type->name) ||
                      given->element->declared != type->declared || (!count && given->element->is_const)))
            return false;
        count += given != NULL;
    }
    return count == 2 && !is_variadic(function->definition);
}

bool split_declaration(const struct pragma *pragma, struct declaration *parts)
{
    const struct token *words = pragma->words.items;
    if (pragma->words.count < 4 || !token_is(words, "omp") || !token_is(words + 1, "declare") ||
        !token_is(words + 2, "reduction") || !token_is(words + 3, "(") ||
        !token_is(closing_bracket(words + 3), ")"))
        return false;
    const struct token *end = closing_bracket(words + 3), *first = find_outer(words + 4, end, ":"),
                       *second = first < end ? find_outer(first + 1, end, ":") : end;
    if (second == end)
        return false;
    *parts = (struct declaration){designator_key(words + 4, first), {0}, second + 1, end, NULL};
    for (const struct token *at = first + 1, *comma; at < second; at = comma + 1)
        PUSH(parts->types, spell_tokens(at, comma = find_outer(at, second, ",")));
    if (token_is(end + 1, "initializer") && token_is(end + 2, "("))
        parts->initializer = spell_tokens(end + 3, closing_bracket(end + 2));
    return true;
}

const char *declared_merge_name(int pragma, int type)
{
    return format("redux_declared_%d_%d", pragma, type);
}

const char *original_of(const char *variable)
{
    return format("redux_original_%s", variable);
}

/* An initializer either sets omp_priv or passes its address. */
static const char *identity_from(const char *initializer, const char *original)
{
    const bool sets = starts_with(initializer, "omp_priv");
    return format(
        "__extension__({ __typeof__(%s) omp_orig __attribute__((__unused__)) = %s, %s%s; omp_priv; })",
        original, original, sets ? "" : "omp_priv = omp_orig; ", initializer);
}

static bool is_in_scope(const struct parser *p, const struct pragma *pragma)
{
    const struct token *here = p->directive->pragma->position;
    const struct node *block = function_around(p->program, pragma->position);
    if (!block || pragma->position <= last_child(block)->first)
        return pragma->hash < p->directive->pragma->hash;
    EACH_NODE (node, function_around(p->program, pragma->position))
        block = node->kind == NODE_BLOCK && node->first < pragma->position && pragma->position <= node->last
                    ? node
                    : block;
    return pragma->hash < p->directive->pragma->hash && here <= block->last;
}

static bool declares_enumerator(const struct token *first, const struct token *end, const char *name)
{
    const struct token *list_end = first;
    for (const struct token *at = first + 1; at < end; at++) {
        if (token_is(at, "{") && (token_is(at - 1, "enum") || token_is(at - 2, "enum")))
            list_end = closing_bracket(at);
        if (at < list_end && token_is(at, name) && among(at[-1].text, "{ ,"))
            return true;
    }
    return false;
}

/* The text of a declaration is repeated at the loop. Returns a name that means something else there, or null.
 */
static const char *hidden_name(const struct parser *p, const struct pragma *declared,
                               const struct declaration *parts)
{
    const struct token *here = p->directive->pragma->position;
    const struct node *function = function_around(p->program, here);
    const struct token *since =
        function && function->first > declared->position ? function->first : declared->position;
    for (const struct token *at = parts->combiner; at < declared->words.items + declared->words.count; at++)
        if (at->kind == TOKEN_NAME && !among(at[-1].text, ". ->") &&
            (look_up(p->program, declared->position, at->text) != look_up(p->program, here, at->text) ||
             declares_enumerator(since, here, at->text)))
            return at->text;
    return NULL;
}

/* The last declaration in scope with this name, for the variable's type. */
static void find_declared(struct parser *p, const char *name, struct reduction *reduction)
{
    const struct symbol *variable =
        look_up(p->program, p->directive->pragma->position, reduction->target->name);
    const char *original =
        p->construct->is_enabled ? original_of(reduction->target->name) : reduction->target->name;
    struct declaration parts;
    for (int i = 0; variable && i < p->program->source.pragmas.count; i++) {
        const struct pragma *pragma = p->program->source.pragmas.items[i];
        if (!split_declaration(pragma, &parts) || !equal(parts.name, name) || !is_in_scope(p, pragma))
            continue;
        for (int k = 0; k < parts.types.count; k++) {
            struct symbol *function = function_named(p->program, declared_merge_name(i, k));
            if (!function || !function->definition || !merges_type(function, variable->type))
                continue;
            const char *hidden = hidden_name(p, pragma, &parts);
            if (hidden)
                reject(p, p->name, NULL,
                       format("another '%s' hides the one that the declaration of '%s' uses", hidden, name));
            reduction->operation = OP_MERGE;
            reduction->merge = function;
            reduction->initializer = parts.initializer;
            reduction->combiner = spell_tokens(parts.combiner, parts.end);
            reduction->identity = parts.initializer ? identity_from(parts.initializer, original) : NULL;
        }
    }
}

void parse_merged(struct parser *p, const char *name, enum operation builtin)
{
    struct directive *d = p->directive;
    struct symbol *function = p->construct ? NULL : function_named(p->program, name);
    const int before = d->reductions.count;
    parse_reduction(p, builtin);
    for (int i = before; i < d->reductions.count; i++) {
        struct reduction *reduction = d->reductions.items[i];
        if (p->construct && p->construct->traits & TAKES_LOOP)
            find_declared(p, name, reduction);
        else if (builtin == OP_MERGE)
            reduction->merge = function;
        if (reduction->operation == OP_MERGE && !reduction->merge) {
            reject(
                p, p->name,
                "write reduction(OP:variable), where OP is one of + - * min max && || & | ^, or a function",
                p->construct ? format("redux takes a declared reduction such as '%s' only on a loop, and "
                                      "only of a whole variable whose type is declared at file scope",
                                      name)
                             : format("unknown reduction operator '%s'", name));
            return;
        }
    }
}

/* It goes with the variables of the `reduction` before it. */
void parse_identity(struct parser *p, unsigned unused)
{
    (void)unused;
    const struct directive *d = p->directive;
    const char *value = has_arguments(p) ? parse_expression(p, p->first, p->end) : "0";
    int last = d->reductions.count - 1;
    while (last >= 0 && d->reductions.items[last]->operation != OP_MERGE)
        last--;
    if (last < 0 || d->reductions.items[last]->identity)
        reject(p, p->name, NULL, "each 'identity' must follow its own reduction(function : variable)");
    for (int i = last; i >= 0 && d->reductions.items[i]->clause == d->reductions.items[last]->clause; i--)
        d->reductions.items[i]->identity = value;
}
