#include "config.h"

#include "front/construct.h"
#include "match/match.h"
#include "respell.h"

/* The text for the tokens from one up to `last`. */
struct change {
    const struct token *last;
    const char *text;
};

void add_change(struct map *changes, const struct token *first, const struct token *last, const char *text)
{
    struct change *change = NEW(struct change);
    *change = (struct change){last, text};
    changes->by_address = true;
    map_put(changes, first, change);
}

const char *changed_text(const struct map *changes, const struct token *first, const struct token *last)
{
    struct text out = {0};
    for (const struct token *at = first; at <= last; at++) {
        const struct change *change = map_get(changes, at);
        put(&out, " %s", change ? change->text : at->text);
        at = change ? change->last : at;
    }
    return text_string(&out);
}

bool has_changes(const struct map *changes, const struct token *first, const struct token *last)
{
    while (first <= last && !map_get(changes, first))
        first++;
    return first <= last;
}

/* Each token keeps its line. */
static struct text apply_changes(const struct respelling *in)
{
    const struct source *source = &in->program->source;
    const char *bytes = source->preprocessed.bytes;
    struct text out = {0};
    size_t done = 0;
    for (const struct token *at = source->code.items; at->kind != TOKEN_END; at++) {
        const struct change *change = map_get(&in->changes, at);
        if (!change)
            continue;
        text_append(&out, bytes + done, at->offset - done);
        put(&out, "%s ", change->text);
        for (; at < change->last; at++)
            text_append(&out, bytes + at->end, at[1].offset - at->end);
        done = at->end;
    }
    text_append(&out, bytes + done, source->preprocessed.length - done);
    return out;
}

/* `while (n--)` is `for (; n--;)`. */
static void respell_while(struct respelling *in, const struct node *loop)
{
    const struct token *close = closing_bracket(loop->first + 1);
    add_change(&in->changes, loop->first, loop->first + 1, "for (;");
    add_change(&in->changes, close, close, ";)");
}

/* `for (; i < n && x[i];) body` is `for (; i < n;) { if (!x[i]) break; body }`. */
static void respell_condition(struct respelling *in, const struct node *loop)
{
    const struct node *test = bare(child(loop, FOR_CONDITION)), *body = child(loop, FOR_BODY);
    if (!is_operator(test, NODE_BINARY, "&&") || has_effects(child(test, 1)))
        return;
    bool varies = false;
    EACH_NODE (node, child(test, 1))
        varies |= node->kind == NODE_NAME && node->symbol->kind == SYMBOL_VARIABLE && !is_fixed(loop, node) &&
                  (enclosing(node, NODE_SUBSCRIPT) || enclosing(node, NODE_CALL) ||
                   enclosing(node, NODE_MEMBER) || is_operator(node->parent->parent, NODE_UNARY, "*"));
    EACH (pragma, in->program->source.pragmas)
        varies &= pragma->position != body->first;
    const struct token *close = closing_bracket(loop->first + 1), *end = end_of_statement(body);
    if (!varies || has_changes(&in->changes, end, end)) /* an outer loop may end there too */
        return;
    add_change(&in->changes, child(test, 0)->last + 1, test->last, "");
    add_change(&in->changes, close, close, format(") { if (!(%s)) break;", spell(child(test, 1))));
    add_change(&in->changes, end, end, format("%s }", end->text));
}

/* Whether a test reads a running value: one from outside the loop, which only later statements set. */
static bool tests_running_value(const struct node *loop, const struct node *guard)
{
    EACH_NODE (node, child(guard, 0)) {
        const struct symbol *variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
        bool before = false, after = false;
        for (int i = 0; variable && !declared_in(variable, loop) && i < variable->uses.count; i++) {
            const struct node *use = variable->uses.items[i];
            *(use->first > guard->last && contains(guard->parent, use) ? &after : &before) |=
                contains(loop, use) && may_change(use);
        }
        if (after && !before)
            return true;
    }
    return false;
}

/* `if (skip) continue; rest` is `if (!skip) { rest }`, where the match can see what the test controls. */
static void respell_skip(struct respelling *in, const struct node *loop, const struct node *guard)
{
    const struct node *block = guard->parent, *test = bare(child(guard, 0));
    const node_list skipped = flatten(child(guard, 1));
    if (guard->children.count != 2 || skipped.count != 1 || skipped.items[0]->kind != NODE_CONTINUE ||
        guard == last_child(block) || find_kind(block, NODE_LABEL) || !tests_running_value(loop, guard))
        return;
    EACH (pragma, in->program->source.pragmas)
        if (is_inside(pragma, block))
            return;
    const char *opposite =
        is_operator(test, NODE_UNARY, "!") ? spell(child(test, 0)) : format("!(%s)", spell(test));
    const struct node *next = child(block, guard->position + 1);
    if (next == last_child(block) && next->kind == NODE_IF && next->children.count == 2 &&
        is_operator(test, NODE_UNARY, "!")) {
        const struct token *close = closing_bracket(next->first + 1);
        add_change(&in->changes, guard->first, next->first + 1, format("if (%s && (", opposite));
        add_change(&in->changes, close, close, "))");
    } else {
        add_change(&in->changes, guard->first, end_of_statement(guard), format("if (%s) {", opposite));
        add_change(&in->changes, block->last, block->last, "} }");
    }
}

static void respell_skips(struct respelling *in, const struct node *loop)
{
    const struct node *body = child(loop, FOR_BODY);
    const size_t before = in->changes.count;
    for (int i = 0; body->kind == NODE_BLOCK && token_is(body->last, "}") && i < body->children.count; i++)
        if (child(body, i)->kind == NODE_IF && in->changes.count == before)
            respell_skip(in, loop, child(body, i));
}

static void respell_all_skips(struct respelling *in, const struct node *loop)
{
    EACH_NODE (inner, loop)
        if (inner->kind == NODE_FOR && (inner == loop || !find_kind(child(inner, FOR_BODY), NODE_FOR)) &&
            !map_get(&in->changes, child(inner, FOR_BODY)->last))
            respell_skips(in, inner);
}

/* Each step sees what the one before has made. */
struct program *respell(struct program *program, const char *dialects)
{
    static const struct {
        void (*respell)(struct respelling *, const struct node *);
        enum node_kind kind;
        bool is_for_any_dialect;
    } steps[] = {{respell_while, NODE_WHILE, false},          {respell_condition, NODE_FOR, false},
                 {respell_compensated_sums, NODE_FOR, false}, {inline_helpers, NODE_FOR, true},
                 {respell_positions, NODE_FOR, false},        {respell_all_skips, NODE_FOR, true}};
    for (size_t step = 0; step < COUNT_OF(steps) && program; step++) {
        struct respelling in = {program, {.by_address = true}, 0};
        EACH (pragma, program->source.pragmas) {
            const struct token *words = pragma->words.items;
            const bool is_own = token_is(words, "redux"),
                       takes_loop = is_own
                                        ? is_loop_directive(pragma)
                                        : steps[step].is_for_any_dialect &&
                                              has_clause(pragma, "for simd loop distribute taskloop kernels");
            const struct node *loop =
                among(words->text, dialects) && takes_loop ? statement_after(program, pragma) : NULL;
            if (loop && loop->kind == steps[step].kind && !first_unclear(program, loop->first, loop->last))
                steps[step].respell(&in, loop);
        }
        program = in.changes.count ? parse_again(program, apply_changes(&in)) : program;
    }
    return program && among("omp", dialects) ? with_declared_merges(program) : program;
}
