/* Decides what becomes of each directive, and edits the original text. */
#include "config.h"

#include "rewrite.h"

#include "emit.h"
#include "limit.h"
#include "neighbours.h"

#include "redux-loop.h"

#include <stdlib.h>
#include <string.h>

static const char banner[] = "/* Written by redux-annotate. Edit the original instead. */\n";
static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* Replaces the original from `start` up to `end`. */
struct splice {
    size_t start, end;
    int line; /* of `end` */
    const char *text;
};

struct rewriter {
    const struct program *program;
    const struct source *source;
    const struct options *options;
    LIST(struct loop *) loops;
    LIST(struct splice) splices;
    int regions;
};

static size_t mark_length(const struct text *text)
{
    return starts_with(text_string(text), byte_order_mark) ? strlen(byte_order_mark) : 0;
}

bool is_rewritten(const struct text *text)
{
    return strncmp(text_string(text) + mark_length(text), banner, strlen(banner) - 1) == 0;
}

static bool is_wanted(const struct pragma *pragma, const struct options *options)
{
    const struct token *word = pragma->words.items;
    return token_is(word, "redux") || (options->openmp && token_is(word, "omp")) ||
           (options->openacc && token_is(word, "acc"));
}

bool has_directives(const struct source *source, const struct options *options)
{
    EACH (pragma, source->pragmas)
        if (is_wanted(pragma, options))
            return true;
    return false;
}

static void replace(struct rewriter *r, const struct range *range, const char *text)
{
    struct splice splice = {range->first->offset, range->last->end, range->last->line, text};
    if (range->has_more)
        splice = (struct splice){splice.start, splice.start, range->first->line, text};
    PUSH(r->splices, splice);
}

static void append(struct rewriter *r, const struct token *token, const char *text)
{
    struct splice splice = {token->end, token->end, token->line, text};
    PUSH(r->splices, splice);
}

/* Whether the result depends on more than the loop's own text. */
static bool needs_redux(const struct directive *d)
{
    return d->exact || d->comm || d->device_pointers.count;
}

static const struct problem *find_unsupported(const struct program *program, const struct directive *d)
{
    const struct pragma *pragma = program->unknown_pragma;
    struct problem *problem = NEW(struct problem);
    problem->at = place_of(d);
    if (program->flags->unsupported)
        problem->message = format("redux cannot keep the meaning of %s", program->flags->unsupported);
    else if (pragma && pragma->hash < d->pragma->hash)
        problem->message =
            format("redux cannot keep the meaning of '#pragma %s'",
                   spell_tokens(pragma->words.items, pragma->words.items + pragma->words.count));
    return problem->message ? problem : NULL;
}

/* Anything unclear in the function, or in the file if the function itself has been lost. */
static const struct problem *unclear_around(const struct program *program, const struct directive *d)
{
    const struct node *function = function_around(program, d->pragma->position);
    const struct token *code = program->source.code.items;
    if (function)
        return first_unclear(program, function->first, function->last);
    for (const struct token *at = d->pragma->position; at-- > code;)
        if (!at->system && first_unclear(program, at, at))
            return first_unclear(program, at, at);
    return NULL;
}

/* The tree may lack a label that a goto leads to. */
static const struct problem *find_obstacle(const struct program *program, const struct directive *d)
{
    const struct problem *near = unclear_around(program, d);
    if (!near || !d->statement || d->problems.count)
        return near;
    const struct node *function = enclosing(d->statement, NODE_FUNCTION);
    for (const struct token *at = function->first; at < function->last; at++)
        if (token_is(at, "goto"))
            return near;
    const struct problem *in_head = first_unclear(program, function->first, last_child(function)->first);
    return in_head ? in_head : first_unclear(program, d->statement->first, end_of_statement(d->statement));
}

static void leave_as_written(struct rewriter *r, struct directive *d)
{
    struct problem problem = *d->obstacle;
    d->problems = (problem_list){0};
    if (d->dialect != DIALECT_REDUX || needs_redux(d)) {
        complain(&d->problems, problem.at, NULL, "%s", problem.message);
        return;
    }
    problem.message =
        format(d->kind == DIRECTIVE_LOOP ? "the loop on line %d will run as written, on one thread: %s"
                                         : "the directive on line %d will have no effect: %s",
               d->pragma->hash->line, problem.message);
    report(r->source, "warning", &problem);
    const bool has_site = d->kind == DIRECTIVE_LOOP && r->source->dialect.has_library && !d->is_on_device &&
                          token_is(d->pragma->position, "for");
    replace(r, &d->range, has_site ? emit_plain_site(d) : "");
}

static void take_loop(struct rewriter *r, struct directive *d)
{
    if (!d->statement || d->statement->kind != NODE_FOR) {
        complain(&d->problems, d->statement ? d->statement->first : place_of(d), NULL,
                 "expected a 'for' loop after the directive");
        return;
    }
    check_neighbours(r->program, d);
    struct loop *loop = d->problems.count || d->obstacle || !loop_within_limits(d)
                            ? NULL
                            : analyse_loop(r->program, d, r->loops.count + 1);
    if (loop) {
        check_meaning(r->program, d, loop);
        check_local_types(loop);
        check_recursive_macros(loop);
    }
    if (d->problems.count && !d->obstacle) /* which may come of what is hidden */
        d->obstacle = unclear_around(r->program, d);
    if (!loop || d->problems.count)
        return;
    prepare_loop(loop);
    if (!state_within_limits(loop))
        return;
    if (loop->in_order && d->dialect != DIALECT_REDUX) {
        complain(&d->problems, loop->in_order->at, NULL, "%s", loop->in_order->message);
        return;
    }
    if (loop->in_order) {
        struct problem slow = *loop->in_order;
        slow.message = format("the loop will run as written, on one thread: %s", slow.message);
        report(r->source, "warning", &slow);
    }
    PUSH(r->loops, loop);
}

static const struct token *skip_directives(const struct token *at)
{
    while (at->in_directive)
        at = next_line(at);
    return at;
}

/* The token of the original that ends a statement: the one with its spelling and rank on its line. A macro
 * call over several lines can put that out, and then something else follows. */
static const struct token *find_written_end(const struct rewriter *r, const struct token *last)
{
    int after = 0;
    for (const struct token *at = last + 1; at->line == last->line && at->kind != TOKEN_END; at++)
        after += token_is(at, last->text);
    for (const struct token *at = r->source->written.items + r->source->written.count;
         at-- > r->source->written.items;)
        if (at->line == last->line && !at->in_directive && token_is(at, last->text) && after-- == 0)
            return at[1].line > at->line || at[1].kind == TOKEN_END || token_is(at + 1, last[1].text) ? at
                                                                                                      : NULL;
    return NULL;
}

static void check_arrays(const struct rewriter *r, struct directive *d)
{
    EACH (array, d->arrays) {
        const struct symbol *variable = look_up(r->program, d->pragma->position, array->name);
        const struct type *type = variable && equal(array->key, array->name) ? variable->type : NULL;
        if (type && type->kind == TYPE_POINTER && !array->section.count)
            complain(&d->problems, array->at, format("write %s[0:length]", array->text),
                     "the extent of '%s' is not known", array->text);
        else if (type && array->section.count && type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
            complain(&d->problems, array->at, NULL, "'%s' is not an array or a pointer", array->text);
        else if (type && array->section.count > 1 && type->element->kind != TYPE_ARRAY)
            complain(&d->problems, array->at, "name each row by itself",
                     "the rows of '%s' are not contiguous", array->text);
    }
}

static void take_data(struct rewriter *r, struct directive *d)
{
    const struct node *statement = d->statement;
    const char *text = emit_data(d, ++r->regions);
    check_arrays(r, d);
    if (d->kind == DIRECTIVE_UPDATE) {
        if (!function_around(r->program, d->pragma->position) ||
            (!statement && !token_is(d->pragma->position, "}")) ||
            (statement && statement->parent->kind != NODE_BLOCK && statement->parent->kind != NODE_CASE &&
             statement->parent->kind != NODE_LABEL))
            complain(&d->problems, place_of(d), "put braces around it",
                     "'update' must stand among the statements of a block");
        replace(r, &d->range, text);
        return;
    }
    const struct node *jump = statement ? jump_into(statement) : NULL;
    if (jump)
        complain(&d->problems, jump->first, NULL, "'%s' jumps into the data region", jump->first->text);
    const struct token *next = skip_directives(d->range.last + 1);
    if (statement && statement->kind == NODE_BLOCK && token_is(next, "{") &&
        next->line == statement->first->line) {
        replace(r, &d->range, "");
        append(r, next, text);
        return;
    }
    const struct token *end = statement && statement->kind != NODE_DECLARATIONS
                                  ? find_written_end(r, end_of_statement(statement))
                                  : NULL;
    if (!end) {
        complain(&d->problems, place_of(d), NULL, "expected a block after 'data'");
        return;
    }
    replace(r, &d->range, format("{\n%s", text));
    append(r, end, "}");
}

static bool is_within_taken_loop(struct rewriter *r, const struct pragma *pragma)
{
    struct range range;
    EACH (loop, r->loops) {
        if (!is_inside(pragma, loop->statement))
            continue;
        if (!pragma->hash->included && source_find_pragma(r->source, pragma, &range))
            replace(r, &range, "");
        if (token_is(pragma->words.items, "redux"))
            report(r->source, "note",
                   &(struct problem){pragma->hash, "this loop runs as part of the annotated loop around it",
                                     NULL});
        return true;
    }
    return false;
}

static bool is_in_other_function(const struct rewriter *r, const struct directive *d, const struct token *at)
{
    EACH (node, r->program->declarations)
        if (node->kind == NODE_FUNCTION && node->first <= at && at <= node->last)
            return !contains(node, d->statement);
    return false;
}

static void take_pragma(struct rewriter *r, const struct pragma *pragma)
{
    struct directive *d = is_within_taken_loop(r, pragma) ? NULL : parse_directive(r->program, pragma);
    if (!d)
        return;
    bool own = d->dialect == DIALECT_REDUX;
    if ((!d->range.first || (d->range.has_more && (!own || d->kind != DIRECTIVE_LOOP))) &&
        !d->problems.count) {
        struct problem problem = {
            pragma->hash, "this directive is not rewritten, and has no effect: it is part of a larger macro",
            "give the directive a line, or a macro, of its own"};
        if (pragma->hash->included)
            problem = (struct problem){
                pragma->hash, "this directive is not rewritten, and has no effect: it is in an included file",
                "move the function to a source file, or run redux-annotate on that file"};
        report(r->source, own ? "warning" : "note", &problem);
        return;
    }
    d->unsupported = find_unsupported(r->program, d);
    if (d->kind == DIRECTIVE_LOOP || !d->statement || d->problems.count)
        d->obstacle = find_obstacle(r->program, d);
    if (!d->obstacle && !d->problems.count && !(needs_redux(d) && r->source->dialect.has_library))
        d->obstacle = d->unsupported;
    if (!d->problems.count && d->kind == DIRECTIVE_UPDATE && d->obstacle && !d->unsupported)
        replace(r, &d->range, emit_data(d, ++r->regions)), d->obstacle = NULL;
    else if (!d->obstacle && !d->problems.count)
        (d->kind == DIRECTIVE_LOOP ? take_loop : take_data)(r, d);
    if (d->obstacle && d->range.first)
        leave_as_written(r, d);
    for (int i = 0; i < d->problems.count && (own || !i); i++) {
        const struct problem *problem = d->problems.items[i];
        struct problem note = {
            problem->at,
            format("the directive on line %d is left as it is: %s", pragma->hash->line, problem->message),
            NULL};
        report(r->source, own ? "error" : "note", own ? problem : &note);
        if (own && is_in_other_function(r, d, problem->at))
            report(r->source, "note",
                   &(struct problem){place_of(d), "called from the loop annotated here", NULL});
    }
}

static int compare_splices(const void *left, const void *right)
{
    const struct splice *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end < b->end ? -1 : a->end > b->end;
}

/* What follows a splice keeps its line and column. */
static void apply_splices(struct rewriter *r, struct text *out)
{
    const char *original = text_string(&r->source->original);
    size_t done = mark_length(&r->source->original);
    if (r->splices.count)
        qsort(r->splices.items, (size_t)r->splices.count, sizeof *r->splices.items, compare_splices);
    for (int i = 0; i < r->splices.count; i++) {
        const struct splice *splice = &r->splices.items[i];
        size_t end = splice->end, column = 0;
        while (column < end && original[end - column - 1] != '\n')
            column++;
        text_append(out, original + done, splice->start - done);
        size_t rest = strspn(original + end, "\r");
        bool ends_line = original[end + rest] == '\n';
        put(out, "%s\n#line %d\n%*s", splice->text, splice->line + ends_line, ends_line ? 0 : (int)column,
            "");
        done = end + (ends_line ? rest + 1 : 0);
    }
    text_append(out, original + done, r->source->original.length - done);
}

static void assemble(struct rewriter *r, struct text *out)
{
    struct text top = {0}, end = {0}, guards = {0};
    EACH (loop, r->loops) {
        struct loop_text text = emit_loop(loop);
        put(&top, "%s", text.top);
        put(&end, "%s", text.end);
        put(&guards, "%s", text.guards);
        replace(r, &loop->directive->range, text.site);
    }
    if (!r->splices.count) {
        *out = r->source->original;
        return;
    }
    put(out, "%s%s", mark_length(&r->source->original) ? byte_order_mark : "", banner);
    if (r->source->dialect.has_library)
        put(out, "#define REDUX_WRITTEN_FOR %d\n#include <redux-inline.h>\n", REDUX_LOOP_VERSION);
    put(out, "%s#line 1 %s\n", text_string(&top), quoted(r->source->path));
    apply_splices(r, out);
    if (r->loops.count)
        put(out, "\n\n#define REDUX_ENTER\n#include <redux-pragmas.h>\n%s%s%s%s", text_string(&guards),
            emit_prologue(r->program, end.bytes), end.bytes, emit_epilogue);
}

static void compile_for_gpu(struct rewriter *r)
{
    enum { AT_ONCE = 8 };
    for (int i = 0; i < r->loops.count + AT_ONCE; i++) {
        if (i >= AT_ONCE)
            finish_gpu_compiler(r->loops.items[i - AT_ONCE]);
        if (i < r->loops.count)
            start_gpu_compiler(r->loops.items[i]);
    }
    EACH (loop, r->loops)
        if (!loop->gpu && has_device_pointers(loop))
            report(r->source, "error",
                   &(struct problem){loop->cpu_only->at,
                                     format("the loop has device pointers, but cannot run on the GPU: %s",
                                            loop->cpu_only->message),
                                     NULL});
}

bool rewrite(const struct program *program, const struct options *options, struct text *out)
{
    struct rewriter r = {.program = program, .source = &program->source, .options = options};
    EACH (pragma, program->source.pragmas)
        if (is_wanted(pragma, options))
            take_pragma(&r, pragma);
    compile_for_gpu(&r);
    EACH (loop, r.loops) {
        if (options->explain)
            explain(loop);
        if (options->emit_ptx)
            print_ptx(out, loop);
    }
    if (!error_count() && !options->emit_ptx)
        assemble(&r, out);
    return !error_count();
}
