/* Has each directive analysed, and then takes the results through gpu and emit. */
#include "config.h"

#include "analyse.h"
#include "check/check.h"
#include "emit/emit.h"
#include "explain.h"
#include "foreign.h"
#include "gpu/gpu.h"
#include "program/respell.h"
#include "program/summary.h"
#include "rewrite.h"

#include "redux/loop.h"

struct rewriter {
    const struct program *program;
    const struct source *source;
    loop_list loops;
    directive_list data; /* and `update` */
    construct_list constructs;
    struct output output;
    const struct options *options;
};

static bool is_own(const struct pragma *pragma)
{
    return token_is(pragma->words.items, "redux");
}

bool has_directives(const struct source *source)
{
    EACH (pragma, source->pragmas)
        if (is_own(pragma))
            return true;
    return false;
}

static void warn(const struct rewriter *r, const char *effect, struct diagnostic cause)
{
    cause.message = format("%s: %s", effect, cause.message);
    report(r->source, "warning", &cause);
}

static void take_loop(struct rewriter *r, struct directive *d)
{
    struct loop *loop = analyse_loop(r->program, d, r->loops.count + 1);
    if (!loop)
        return;
    if (loop->in_order)
        warn(r, "the loop will run as written, on one thread", *loop->in_order);
    PUSH(r->loops, loop);
}

/* An `update` needs nothing from the code around it. */
static void take_data(struct rewriter *r, struct directive *d)
{
    if (!d->obstacle)
        check_data(r->program, d);
    else if (d->kind == DIRECTIVE_UPDATE && !d->unsupported)
        d->obstacle = NULL;
    if (d->obstacle || d->refusals.count)
        return;
    PUSH(r->data, d);
    if (d->kind == DIRECTIVE_UPDATE)
        emit_update(&r->output, d);
}

static void leave_as_written(struct rewriter *r, struct directive *d)
{
    d->refusals = (diagnostic_list){0};
    if (needs_redux(d)) {
        complain(&d->refusals, d->obstacle->at, NULL, "%s", d->obstacle->message);
        return;
    }
    warn(r,
         format(d->kind == DIRECTIVE_LOOP ? "the loop on line %d will run as written, on one thread"
                                          : "the directive on line %d will have no effect",
                d->pragma->hash->line),
         *d->obstacle);
    emit_as_written(&r->output, d);
}

static bool is_within_taken_loop(struct rewriter *r, const struct pragma *pragma)
{
    struct range range;
    EACH (loop, r->loops) {
        if (!is_inside(pragma, loop->statement))
            continue;
        if (!pragma->hash->included && source_find_pragma(r->source, pragma, &range))
            emit_nothing(&r->output, &range);
        report(r->source, "note",
               &(struct diagnostic){pragma->hash, "this loop runs as part of the annotated loop around it",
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

static void report_refusals(const struct rewriter *r, const struct directive *d)
{
    EACH (refusal, d->refusals) {
        report(r->source, "error", refusal);
        if (is_in_other_function(r, d, refusal->at))
            report(r->source, "note",
                   &(struct diagnostic){directive_token(d), "called from the loop annotated here", NULL});
    }
}

static bool is_out_of_reach(const struct rewriter *r, const struct directive *d)
{
    const bool included = d->pragma->hash->included;
    if (d->refusals.count || (d->range.first && (!d->range.has_more || d->kind == DIRECTIVE_LOOP)))
        return false;
    report(r->source, "warning",
           &(struct diagnostic){d->pragma->hash,
                                format("this directive is not rewritten, and has no effect: it is %s",
                                       included ? "in an included file" : "part of a larger macro"),
                                included
                                    ? "move the function to a source file, or run redux-annotate on that file"
                                    : "give the directive a line, or a macro, of its own"});
    return true;
}

static bool may_wait(const struct rewriter *r, const struct node *statement)
{
    return r->options->summary && !r->options->linking && missing_bodies(statement).count;
}

static bool wait_for_link(struct rewriter *r, const struct directive *d)
{
    if (d->kind != DIRECTIVE_LOOP || !d->range.first || !may_wait(r, d->statement))
        return false;
    emit_as_written(&r->output, d);
    if (needs_redux(d))
        emit_link_error(&r->output, d);
    return true;
}

static void take_pragma(struct rewriter *r, const struct pragma *pragma)
{
    struct directive *d = is_within_taken_loop(r, pragma) ? NULL : parse_directive(r->program, pragma);
    if (!d || is_out_of_reach(r, d))
        return;
    check_obstacles(r->program, d);
    if (!d->refusals.count && d->kind != DIRECTIVE_LOOP)
        take_data(r, d);
    else if (!d->refusals.count && !d->obstacle)
        take_loop(r, d);
    if (d->refusals.count && wait_for_link(r, d))
        return;
    if (d->obstacle && d->range.first)
        leave_as_written(r, d);
    report_refusals(r, d);
}

static void take_versions(struct rewriter *r, const struct options *options)
{
    const bool is_whole =
        sees_all(options) && r->source->dialect.has_library && !r->program->flags->unsupported;
    if (r->program->flags
            ->counts_lines) { /* loops stay on the CPU, and a second copy of a line would count as missed */
        EACH (d, r->data)
            if (d->kind == DIRECTIVE_DATA)
                emit_nothing(&r->output, &d->range);
        if (options->summary) /* which only a rewritten file takes into its object */
            put(&r->output.top, "/* Under coverage there are no data regions. */\n");
        return;
    }
    const version_list versions = check_versions(r->program, &r->loops, &r->data, &r->constructs, is_whole);
    EACH (version, versions) {
        version->waits_for_offload = version->is_program && !options->whole_program;
        if (version->region && version->region->construct && version->obstacle)
            emit_nothing(&r->output, &version->region->range);
        else if (version->region && (version->region->obstacle = version->obstacle))
            leave_as_written(r, version->region);
        if (version->function && equal(version->function->name, "main") && version->obstacle &&
            options->whole_program && (!options->openacc || options->explain))
            warn(r, "main will not be a data region", *version->obstacle);
        if ((version->region || (version->is_program && options->whole_program)) && !version->obstacle &&
            options->explain)
            explain_region(version, options->whole_program);
        if (version->region && !version->obstacle && !version->region->independent &&
            !version->region->construct)
            warn_of_suspensions(r->source, version);
    }
    emit_versions(&r->output, &versions);
}

/* The statements that may be analysed as loops, or hold some. */
static node_list loop_statements(const struct program *program, const struct options *options)
{
    node_list statements = {0};
    EACH (pragma, program->source.pragmas) {
        struct node *statement = is_own(pragma) ? statement_after(program, pragma) : NULL;
        if (statement && is_loop(statement) && !token_is(pragma->words.items + 1, "data"))
            PUSH(statements, statement);
    }
    const construct_list constructs = parse_constructs(program, options->openmp, options->openacc);
    EACH (c, constructs)
        if (c->is_wanted && c->directive->statement && (c->traits & TAKES_LOOP || is_named(c, "kernels")))
            PUSH(statements, c->directive->statement);
    return statements;
}

/* Writes the file's summary, and brings in the functions that its loops call. */
static struct program *with_other_files(struct program *program, const struct options *options)
{
    const node_list statements = loop_statements(program, options);
    string_list missing = {0};
    EACH (statement, statements) {
        const string_list more = missing_bodies(statement);
        list_append(&missing, &more);
    }
    if (options->summary && !write_summary(program, missing.count > 0, options->summary))
        return NULL;
    return missing.count && options->imports.count ? import_functions(program, &missing, &options->imports)
                                                   : program;
}

static void report_no_gpu(const struct rewriter *r, const struct loop *loop)
{
    const struct diagnostic *cause = loop->gpu ? loop->avoids_gpu : loop->cpu_only;
    if (!loop->gpu && loop->has_device_pointers)
        report(r->source, "error",
               &(struct diagnostic){
                   cause->at,
                   format("the loop has device pointers, but cannot run on the GPU: %s", cause->message),
                   NULL});
    else if (cause && loop->directive->device == REDUX_PREFER_GPU && !loop->in_order &&
             !loop->has_device_pointers)
        warn(r, "the loop says device(gpu), but will run on the CPU", *cause);
}

static void finish_constructs(struct rewriter *r)
{
    absorb_constructs(&r->constructs, &r->loops);
    EACH (c, r->constructs) {
        const struct construct *root = c;
        while (root->outer && !(root->outer->traits & MAPS_DATA))
            root = root->outer;
        if (c->is_wanted && c->cause && !may_wait(r, root->directive->statement))
            report_left(r->source, c);
    }
    if (r->options->openmp || r->options->openacc)
        emit_constructs(&r->output, &r->constructs, r->options->openmp, r->options->openacc);
}

bool rewrite(struct program *own, const struct options *options, struct text *out)
{
    struct program *program = respell(own, wanted_dialects(options));
    if (!program || !(program = with_other_files(program, options)))
        return false;
    struct rewriter r = {program, &program->source, .output.program = program, .options = options};
    r.constructs = take_constructs(program, options->openmp, options->openacc, &r.loops, &r.data);
    EACH (pragma, program->source.pragmas)
        if (is_own(pragma))
            take_pragma(&r, pragma);
    finish_constructs(&r);
    compile_for_gpu(r.loops.items, r.loops.count);
    EACH (loop, r.loops) {
        report_no_gpu(&r, loop);
        if (options->explain)
            explain(loop);
        if (options->emit_ptx)
            print_ptx(out, loop);
        else
            emit_loop(&r.output, loop);
    }
    if (!error_count())
        take_versions(&r, options);
    if (options->explain)
        explain_counts(r.source, &r.constructs);
    if (!options->emit_ptx)
        *out = finish_output(&r.output);
    return !error_count();
}
