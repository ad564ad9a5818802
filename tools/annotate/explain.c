#include "config.h"

#include "explain.h"

#include <stdio.h>

static void print_item(const char *heading, const string_list *items)
{
    for (int i = 0; i < items->count; i++)
        printf("  %-14s%s\n", i ? "" : heading, items->items[i]);
}

static const char *describe_accumulator(const struct accumulator *a)
{
    if (a->leader)
        return format("%s (%s), which goes with %s", a->text, type_name(a->type), a->leader->text);
    if (a->merger)
        return format("%s (%s), merged in order by %s", a->text, type_name(a->type),
                      starts_with(a->merger->clause->merge->name, "redux_") ? "its declared reduction"
                                                                            : a->merger->clause->merge->name);
    struct text out = {0};
    put(&out, "%s", a->scan ? "running " : "");
    put(&out, "%s%s of %s%s (%s)", a->bins && (a->bins->exact || a->bins->is_summed) ? "exact " : "",
        operators[a->operation].name, is_section(a) ? "each element of section " : "", a->text,
        type_name(a->type));
    if (is_ranked(a))
        put(&out, "; the %s of equal terms wins", a->updates.items[0]->ties_replace ? "last" : "first");
    if (a->ordered)
        put(&out,
            "; a NaN term resets it, so terms combine in order, which is slower than with 'if' or fmax");
    else if (is_unscaled_product(a))
        put(&out, "; runs again in order if a part of it leaves the range");
    else if (may_need_rerun(a))
        put(&out, "; runs again in order if a term is NaN or does not fit");
    else if (is_extremum(a) && a->type->kind == TYPE_FLOAT)
        put(&out, "; NaN terms are skipped");
    return out.bytes;
}

static const char *describe_root(const struct loop *loop, const struct capture *root)
{
    bool reads = false, writes = false, bounded = true, inferred = true;
    EACH (access, loop->accesses) {
        if (access->root != root || access->kind != ACCESS_ELEMENT)
            continue;
        reads |= !access->writes;
        writes |= access->writes;
        bounded &= is_bounded(access);
        inferred &= access->offset || !root || !root->given_low;
    }
    if ((!reads && !writes) || root->label)
        return NULL;
    return format("%s: %s, %s", root->text,
                  !writes ? "read"
                  : reads ? "read and written"
                          : "written",
                  root->on_device ? "in device memory"
                  : !bounded      ? "extent unknown"
                  : inferred      ? "extent inferred"
                                  : "extent given");
}

static string_list describe_gpu(const struct loop *loop)
{
    string_list lines = {0};
    EACH (reason, loop->off_gpu)
        if (!loop->gpu)
            PUSH(lines, format("%s: %s (line %d)", lines.count ? "also" : "no, CPU only", reason->message,
                               reason->at->line));
    if (loop->avoids_gpu)
        PUSH(lines,
             format("%sonly for data in device memory, since %s (line %d)", lines.count ? "also: " : "",
                    loop->avoids_gpu->message, loop->avoids_gpu->at->line));
    EACH (access, loop->accesses)
        if (loop->gpu && access->kind == ACCESS_ELEMENT && !is_bounded(access) && !access->is_guessed &&
            !access->root->on_device)
            list_add_once(
                &lines,
                format("only if '%s' is there already, since the extent of '%s' is unknown; give it with "
                       "in(%s[0:length])",
                       access->root->text, spell(access->node), access->root->text));
    if (!lines.count)
        PUSH(lines, loop->views
                        ? "yes, in a data region or when asked; it finds the unknown extents as it runs"
                        : "yes");
    return lines;
}

void explain(const struct loop *loop)
{
    static const char *const forms[] = {"light: each iteration is a term",
                                        "heavy: each iteration is a row with its own total",
                                        "nest: the innermost loop's iterations are the terms"};
    const struct token *at = loop->directive->pragma->hash;
    string_list accumulators = {0}, own = {0}, arrays = {0}, checks = {0};
    EACH (a, loop->accumulators)
        if (a->operation != OP_LAST && !a->is_hidden)
            PUSH(accumulators, describe_accumulator(a));
    EACH (a, loop->binned)
        PUSH(accumulators, describe_accumulator(a));
    if (loop->directive->comm)
        PUSH(accumulators, format("all combined across the ranks of %s", loop->directive->comm));
    EACH (induction, loop->inductions)
        PUSH(own, format("%s, which advances by a fixed step", induction->variable->name));
    EACH (temporary, loop->temporaries) {
        bool kept = temporary->original, is_merged = false;
        EACH (a, loop->accumulators)
            *(a->merger ? &is_merged : &kept) |= a->variable == temporary->variable;
        if (!is_merged)
            PUSH(own, format("%s%s", temporary->variable->name, kept ? ", whose last value is kept" : ""));
    }
    EACH (capture, loop->captures)
        if (describe_root(loop, capture))
            PUSH(arrays, describe_root(loop, capture));
    EACH (hazard, loop->hazards)
        list_add_once(&checks, hazard->store->root == hazard->other->root
                                   ? format("the uses of %s do not collide", hazard->store->root->text)
                                   : format("%s does not overlap %s", hazard->store->root->text,
                                            hazard->other->root->text));
    EACH (path, loop->inspected)
        if (path->access->writes && path->access->table)
            list_add_once(&checks, format("the rows of %s overlap nothing else", path->root->text));
    EACH (store, loop->watched)
        list_add_once(&checks,
                      format("no load of unknown extent is from %s, term by term", store->root->text));
    printf("%s:%d: loop over '%s'\n  %-14s%s\n", at->file, at->line,
           loop->inductions.items[0]->variable->name, "form:",
           loop->form == FORM_HEAVY && loop->headers.count > 1
               ? format("heavy: each iteration of the outer %d loops is a row", loop->headers.count)
               : forms[loop->form]);
    print_item("accumulators:", &accumulators);
    print_item("private:", &own);
    print_item("arrays:", &arrays);
    print_item("checks:", &checks);
    EACH (branch, loop->directive->exits)
        printf("  %-14son line %d\n", "may end:", branch->first->line);
    if (loop->in_order)
        printf("  %-14salways as written: %s\n", "order:", loop->in_order->message);
    const string_list gpu = describe_gpu(loop);
    print_item("GPU:", &gpu);
}

/* What a region is, or may be, suspended around. */
struct suspension {
    const struct token *at;
    const char *what;
    bool is_foreign, is_repeated;
};

typedef LIST(struct suspension *) suspension_list;

static bool is_in_loop(const struct node *node, const struct node *code)
{
    for (; node && node != code->parent; node = node->parent)
        if (is_loop(node) && !runs_once(node))
            return true;
    return false;
}

static void find_suspensions(const struct version *version, bool is_repeated, struct map *seen,
                             suspension_list *found)
{
    if (!map_put(seen, version, version))
        return;
    EACH (notice, version->notices) {
        const struct symbol *callee = called_function(notice->node);
        struct suspension here = {
            notice->node->first,
            callee
                ? callee->name
                : format("%sline %d", notice->kind == NOTICE_INDIRECT_CALL ? "the function called at " : "",
                         notice->node->first->line),
            notice->kind == NOTICE_FOREIGN_CALL || notice->kind == NOTICE_INDIRECT_CALL,
            !notice->always_suspends && (is_repeated || is_in_loop(notice->node->parent, version->code))};
        if (notice->kind == NOTICE_CALL && !notice->callee->obstacle) {
            find_suspensions(notice->callee, here.is_repeated, seen, found);
        } else if (notice->kind == NOTICE_CALL || here.is_foreign || notice->kind == NOTICE_UNSEEN ||
                   notice->kind == NOTICE_CONSTRUCT || notice->reading == RUNS_UNSEEN_CODE) {
            if (notice->kind == NOTICE_CALL)
                here.what = format("%s, since %s", here.what, notice->callee->obstacle->message);
            here.is_repeated &= !(callee && starts_with(callee->name, "__assert")) &&
                                !(callee && equal(callee->name, "abort"));
            PUSH(*found, NEW(struct suspension));
            *found->items[found->count - 1] = here;
        }
    }
}

static suspension_list suspensions_of(const struct version *region)
{
    suspension_list found = {0};
    find_suspensions(region, false, &(struct map){.by_address = true}, &found);
    return found;
}

void explain_region(const struct version *region, bool is_whole_program)
{
    const struct token *at = region->region ? region->region->pragma->hash : region->entry;
    const bool is_independent = region->region && region->region->independent;
    const suspension_list found = suspensions_of(region);
    string_list lines = {0};
    EACH (one, found)
        list_add_once(&lines, !one->is_foreign
                                  ? one->what
                                  : format("%s, unless its file %s", one->what,
                                           is_whole_program ? "is built with --whole-program"
                                                            : "has a directive that it reaches"));
    printf("%s:%d: %sdata region\n", at->file, at->line, is_independent ? "independent " : "");
    print_item(is_independent ? "unseen:" : "suspended by:", &lines);
}

/* Whether another file has a version of a function shows only when the program runs. */
void warn_of_suspensions(const struct source *source, const struct version *region)
{
    const suspension_list found = suspensions_of(region);
    string_list warned = {0};
    EACH (one, found)
        if (one->is_repeated && !one->is_foreign && list_add_once(&warned, one->what))
            report(source, "warning",
                   &(struct diagnostic){
                       one->at,
                       format("on each trip, the data region hands its arrays back to the host for %s",
                              one->what),
                       "move it out of the loop, or vouch for it with 'data independent'"});
}

void report_left(const struct source *source, const struct construct *c)
{
    const int line = c->directive->pragma->hash->line;
    const bool is_serial = c->traits & TAKES_LOOP && c->outcome == OUTCOME_DROPPED;
    EACH_CONSTRUCT (inner, c->is_implied ? c : NULL)
        if (inner->has_loop)
            return;
    report(source, "note",
           &(struct diagnostic){c->cause->at,
                                format(c->is_implied ? "the loop on line %d is left to one thread: %s"
                                       : is_serial
                                           ? "the loop of the directive on line %d is left to one thread: %s"
                                           : "the directive on line %d is left as it is: %s",
                                       line, c->cause->message),
                                NULL});
}

void explain_counts(const struct source *source, const construct_list *constructs)
{
    for (enum directive_dialect dialect = DIALECT_OPENMP; dialect <= DIALECT_OPENACC; dialect++) {
        int all = 0, taken = 0, reductions = 0, taken_reductions = 0;
        EACH (c, *constructs) {
            if (!c->is_wanted || c->is_implied || c->directive->dialect != dialect)
                continue;
            const bool reduces = has_clause(c->directive->pragma, "reduction in_reduction task_reduction") &&
                                 !(c->traits & DECLARES);
            all++;
            taken += !c->cause;
            reductions += reduces;
            taken_reductions += reduces && !c->cause;
        }
        if (all)
            printf("%s: %d of %d %s directives taken, and %d of the %d that have a reduction\n", source->path,
                   taken, all, dialect == DIALECT_OPENMP ? "OpenMP" : "OpenACC", taken_reductions,
                   reductions);
    }
}
