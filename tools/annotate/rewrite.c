/* Takes each directive through the passes: match, trace and check; then gpu and emit. */
#include "config.h"

#include "check/check.h"
#include "emit/emit.h"
#include "explain.h"
#include "gpu/gpu.h"
#include "match/match.h"
#include "program/summary.h"
#include "rewrite.h"
#include "trace/trace.h"

#include "redux/loop.h"

struct rewriter {
    const struct program *program;
    const struct source *source;
    loop_list loops;
    directive_list data; /* and `update` */
    struct output output;
    const struct options *options;
};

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

static struct loop *attempt(const struct rewriter *r, struct directive *d, enum form most)
{
    struct loop *loop = NEW(struct loop);
    *loop = (struct loop){r->program, d, d->statement, &d->refusals, .number = r->loops.count + 1};
    d->refusals = (diagnostic_list){0};
    if (!match_shape(loop, most))
        return loop;
    check_control(loop);
    if (!match_accumulators(loop))
        return loop;
    match_inductions(loop);
    trace_loop(loop);
    check_safety(loop);
    return loop;
}

/* Finds the most parallel form that is safe. A nest whose inner loop carries something from term to term may
 * still have independent rows. */
static struct loop *analyse(const struct rewriter *r, struct directive *d)
{
    match_reductions(r->program, d);
    struct loop *loop = attempt(r, d, FORM_NEST);
    if (loop->form == FORM_NEST && (d->refusals.count || (loop->in_order && d->independent)))
        loop = attempt(r, d, FORM_LIGHT);
    if (loop->needs_rows && !d->refusals.count)
        loop = attempt(r, d, FORM_HEAVY);
    d->obstacle = loop->unclear;
    if (!d->refusals.count && !d->obstacle)
        check_plan(loop);
    return loop;
}

static void warn(const struct rewriter *r, const char *effect, struct diagnostic cause)
{
    cause.message = format("%s: %s", effect, cause.message);
    report(r->source, "warning", &cause);
}

static void take_loop(struct rewriter *r, struct directive *d)
{
    if (!d->statement || d->statement->kind != NODE_FOR) {
        complain(&d->refusals, d->statement ? d->statement->first : directive_token(d), NULL,
                 "expected a 'for' loop after the directive");
        return;
    }
    check_neighbours(r->program, d);
    struct loop *loop = d->refusals.count || d->obstacle || !check_size(d) ? NULL : analyse(r, d);
    if (d->refusals.count && !d->obstacle) /* which may come of what is hidden */
        d->obstacle = unclear_around(r->program, d);
    if (!loop || d->refusals.count || d->obstacle)
        return;
    if (loop->in_order && d->dialect != DIALECT_REDUX) {
        complain(&d->refusals, loop->in_order->at, NULL, "%s", loop->in_order->message);
        return;
    }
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
    if (d->dialect != DIALECT_REDUX || needs_redux(d)) {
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
        if (token_is(pragma->words.items, "redux"))
            report(r->source, "note",
                   &(struct diagnostic){pragma->hash,
                                        "this loop runs as part of the annotated loop around it", NULL});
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

/* Another dialect's directive is only left as it is, and one reason is enough. */
static void report_refusals(const struct rewriter *r, const struct directive *d)
{
    EACH (refusal, d->refusals) {
        if (d->dialect != DIALECT_REDUX) {
            report(r->source, "note",
                   &(struct diagnostic){refusal->at,
                                        format("the directive on line %d is left as it is: %s",
                                               d->pragma->hash->line, refusal->message),
                                        NULL});
            return;
        }
        report(r->source, "error", refusal);
        if (is_in_other_function(r, d, refusal->at))
            report(r->source, "note",
                   &(struct diagnostic){directive_token(d), "called from the loop annotated here", NULL});
    }
}

static bool is_out_of_reach(const struct rewriter *r, const struct directive *d)
{
    const bool own = d->dialect == DIALECT_REDUX, included = d->pragma->hash->included;
    if (d->refusals.count || (d->range.first && (!d->range.has_more || (own && d->kind == DIRECTIVE_LOOP))))
        return false;
    report(r->source, own ? "warning" : "note",
           &(struct diagnostic){d->pragma->hash,
                                format("this directive is not rewritten, and has no effect: it is %s",
                                       included ? "in an included file" : "part of a larger macro"),
                                included
                                    ? "move the function to a source file, or run redux-annotate on that file"
                                    : "give the directive a line, or a macro, of its own"});
    return true;
}

static bool wait_for_link(struct rewriter *r, const struct directive *d)
{
    if (!r->options->summary || r->options->linking || d->kind != DIRECTIVE_LOOP || !d->range.first ||
        !missing_bodies(d->statement).count)
        return false;
    if (d->dialect == DIALECT_REDUX)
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
    const version_list versions = check_versions(r->program, &r->loops, &r->data,
                                                 options->whole_program && r->source->dialect.has_library &&
                                                     !r->program->flags->unsupported);
    EACH (version, versions) {
        if (version->region && (version->region->obstacle = version->obstacle))
            leave_as_written(r, version->region);
        if (version->function && equal(version->function->name, "main") && version->obstacle &&
            options->whole_program)
            warn(r, "main will not be a data region", *version->obstacle);
        if ((version->region || version->is_program) && !version->obstacle && options->explain)
            explain_region(version, options->whole_program);
        if (version->region && !version->obstacle && !version->region->independent)
            warn_of_suspensions(r->source, version);
    }
    emit_versions(&r->output, &versions);
}

/* Writes the file's summary, and brings in the functions that its loops call. */
static const struct program *with_other_files(const struct program *program, const struct options *options)
{
    string_list missing = {0};
    EACH (pragma, program->source.pragmas) {
        const struct node *statement = is_wanted(pragma, options) ? statement_after(program, pragma) : NULL;
        const string_list more = statement && is_loop(statement) && !token_is(pragma->words.items + 1, "data")
                                     ? missing_bodies(statement)
                                     : (string_list){0};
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

bool rewrite(const struct program *own, const struct options *options, struct text *out)
{
    const struct program *program = with_other_files(own, options);
    if (!program)
        return false;
    struct rewriter r = {program, &program->source, .output.program = program, .options = options};
    EACH (pragma, program->source.pragmas)
        if (is_wanted(pragma, options))
            take_pragma(&r, pragma);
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
    if (!options->emit_ptx)
        *out = finish_output(&r.output);
    return !error_count();
}
