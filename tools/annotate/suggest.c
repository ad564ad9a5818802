/* The outermost loops are each given a directive, and analysed like any others. Where one will not do, the
 * loops within it get their turn in the next round. */
#include "config.h"

#include "analyse.h"
#include "check/check.h"
#include "front/construct.h"
#include "program/respell.h"
#include "suggest.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN_LENGTH "LENGTH"

struct retry {
    const char *clause;
    const char *first_verdict;
};

struct finding {
    const struct node *loop;
    const char *text;
    bool is_suggestion;
};

struct search {
    const struct program *program;
    node_list waiting;  /* in the order of the file */
    struct map retries; /* by loop */
    LIST(struct finding *) findings;
};

static void add_finding(struct search *s, const struct node *loop, bool is_suggestion, const char *text)
{
    struct finding *finding = NEW(struct finding);
    *finding = (struct finding){loop, text, is_suggestion};
    PUSH(s->findings, finding);
}

static const struct pragma *directive_on(const struct program *program, const struct node *loop)
{
    EACH (pragma, program->source.pragmas)
        if (pragma->position == loop->first &&
            (is_loop_directive(pragma) || (among(pragma->words.items->text, "omp acc") &&
                                           has_clause(pragma, "for simd loop distribute kernels"))))
            return pragma;
    return NULL;
}

static bool holds_directive(const struct program *program, const struct node *loop)
{
    EACH (pragma, program->source.pragmas)
        if (token_is(pragma->words.items, "redux") && is_inside(pragma, loop))
            return true;
    return false;
}

static void find_loops(struct search *s, const struct node *code)
{
    EACH (node, code->children) {
        const bool is_candidate = is_loop(node) && !runs_once(node);
        const struct pragma *pragma = is_candidate ? directive_on(s->program, node) : NULL;
        if (pragma && !is_loop_directive(pragma))
            add_finding(s, node, false,
                        format("has a directive that %s would take",
                               token_is(pragma->words.items, "omp") ? "--openmp" : "--openacc"));
        else if (pragma)
            add_finding(s, node, false, "has a directive already");
        else if (!is_candidate || holds_directive(s->program, node))
            find_loops(s, node);
        else if (!source_find_token(&s->program->source, node->first))
            add_finding(s, node, false,
                        "no: the loop is inside a macro, which would need _Pragma(\"redux\")");
        else
            PUSH(s->waiting, node);
    }
}

/* What a statement of its own adds to, or null. */
static const struct node *added_to(const struct node *node)
{
    const struct node *target = assigned_by(node);
    return target && among(node->text, "+= -= ++ --") && is_discarded(node) ? bare(target) : NULL;
}

static bool is_only_added_to(const struct symbol *variable, const struct node *loop)
{
    int others = 0;
    EACH_NODE (node, loop)
        others += (node->kind == NODE_NAME && node->symbol == variable) -
                  (added_to(node) && base_variable(added_to(node)) == variable);
    return !others && !declared_in(variable, loop);
}

static bool is_blamed(const struct directive *d, const struct node *update)
{
    EACH (refusal, d->refusals)
        if (refusal->at >= update->first && refusal->at <= update->last)
            return true;
    return false;
}

static const char *as_section(const struct symbol *array)
{
    const char *text = array->name;
    for (const struct type *type = array->type; type == array->type || type->kind == TYPE_ARRAY;
         type = type->element)
        text = format("%s[0:%s]", text,
                      type->kind == TYPE_ARRAY && type->length > 0 ? format("%lld", (long long)type->length)
                                                                   : UNKNOWN_LENGTH);
    return text;
}

/* Scans and sections are never inferred. Returns the clauses that would name those that there seem to be, or
 * null. */
static const char *guess_clause(const struct directive *d)
{
    string_list items = {0};
    struct text clause = {0};
    bool has_section = false;
    if (d->better_clauses)
        return format(" %s", d->better_clauses);
    EACH_NODE (node, d->statement) {
        const struct node *target = added_to(node);
        const struct symbol *variable = target ? base_variable(target) : NULL;
        if (!variable || !is_only_added_to(variable, d->statement))
            continue;
        const bool is_section =
            target->kind == NODE_SUBSCRIPT && variable->type->element && is_blamed(d, node);
        has_section |= is_section;
        if (is_section || target->kind == NODE_NAME)
            list_add_once(&items, is_section ? as_section(variable) : variable->name);
    }
    EACH (item, items)
        put(&clause, "%s%s", clause.length ? ", " : " sum(", item);
    return has_section ? format("%s)", clause.bytes) : NULL;
}

static const char *clause_for(const struct search *s, const struct node *loop)
{
    const struct retry *retry = map_get(&s->retries, loop);
    return retry ? retry->clause : "";
}

static const char *for_trial(const char *clause)
{
    static const char blank[] = ":" UNKNOWN_LENGTH "]";
    const char *at = strstr(clause, blank);
    return at ? format("%.*s:1024]%s", (int)(at - clause), clause, for_trial(at + strlen(blank))) : clause;
}

static struct program *with_directives(const struct search *s, const node_list *loops)
{
    const struct program *program = s->program;
    const struct text *old = &program->source.preprocessed;
    struct text text = {0};
    size_t done = 0;
    EACH (loop, *loops) {
        const char *marker = format("# %d %s\n", loop->first->line, quoted(loop->first->file));
        text_append(&text, old->bytes + done, loop->first->offset - done);
        put(&text, "\n%s#pragma redux%s\n%s", marker, for_trial(clause_for(s, loop)), marker);
        done = loop->first->offset;
    }
    text_append(&text, old->bytes + done, old->length - done);
    return respell(parse_again(program, text), "redux");
}

static bool is_too_short(const struct loop *loop)
{
    const struct header *header = loop->headers.items[0];
    int64_t start, bound, step;
    if (!header->start || !constant_value(header->start, &start) || !constant_value(header->bound, &bound) ||
        !constant_step(&header->index, &step))
        return false;
    const uint64_t distance =
        step < 0 ? (uint64_t)start - (uint64_t)bound : (uint64_t)bound - (uint64_t)start;
    return distance / (uint64_t)llabs(step) <= SHORT_LOOP;
}

static void name_accumulators(string_list *to, const accumulator_list *accumulators)
{
    EACH (a, *accumulators)
        if (a->operation != OP_LAST && !a->is_hidden && !a->leader)
            PUSH(*to, format("%s of %s", operators[a->operation].name, a->text));
}

static const char *describe(const struct loop *loop, const char *clause)
{
    string_list parts = {0};
    struct text out = {0};
    name_accumulators(&parts, &loop->accumulators);
    name_accumulators(&parts, &loop->binned);
    if (!parts.count)
        PUSH(parts, loop->first_exit ? "a search" : "independent iterations");
    for (int i = 0; i < parts.count; i++)
        put(&out, "%s%s", i ? ", " : "", parts.items[i]);
    const struct diagnostic *cpu_only = loop->cpu_only ? loop->cpu_only : loop->avoids_gpu;
    return format("add '#pragma redux%s': %s%s%s%s", clause, out.bytes,
                  for_trial(clause) != clause ? "; put in the length" : "",
                  cpu_only ? "; CPU only, since " : "", cpu_only ? cpu_only->message : "");
}

static const char *describe_obstacle(const struct diagnostic *obstacle, const struct node *loop)
{
    const struct token *at = obstacle->at;
    return format("no: %s%s%s%s", obstacle->message,
                  at->included                    ? format(" (%s:%d)", at->file, at->line)
                  : at->line != loop->first->line ? format(" (line %d)", at->line)
                                                  : "",
                  obstacle->advice ? "; " : "", obstacle->advice ? obstacle->advice : "");
}

static void judge(struct search *s, const struct node *original, const struct program *trial,
                  struct directive *d)
{
    check_obstacles(trial, d);
    const struct loop *loop = d->obstacle || d->refusals.count ? NULL : analyse_loop(trial, d, 1);
    const struct diagnostic *obstacle = loop          ? loop->in_order
                                        : d->obstacle ? d->obstacle
                                                      : d->refusals.items[0];
    if (loop && !obstacle && !(is_too_short(loop) && loop->form != FORM_NEST)) {
        add_finding(s, original, true, describe(loop, clause_for(s, original)));
        return;
    }
    const struct retry *last = map_get(&s->retries, original);
    const struct retry next = {last || !d->statement ? NULL : guess_clause(d),
                               obstacle ? describe_obstacle(obstacle, original)
                                        : "no: too few iterations to gain"};
    if (next.clause) {
        map_put(&s->retries, original, memcpy(NEW(struct retry), &next, sizeof next));
        PUSH(s->waiting, (struct node *)original);
        return;
    }
    add_finding(s, original, false, last ? last->first_verdict : next.first_verdict);
    find_loops(s, original);
}

/* The directives that have been added are those that the file does not have. */
static bool take_round(struct search *s)
{
    const node_list loops = s->waiting;
    const struct program *trial = with_directives(s, &loops);
    int next = 0;
    s->waiting = (node_list){0};
    if (!trial)
        return false;
    EACH (pragma, trial->source.pragmas) {
        struct directive *d =
            is_loop_directive(pragma) && !pragma->hash->included ? parse_directive(trial, pragma) : NULL;
        if (d && !d->range.first && next < loops.count &&
            pragma->hash->line == loops.items[next]->first->line)
            judge(s, loops.items[next++], trial, d);
    }
    return true;
}

static int by_place(const void *left, const void *right)
{
    const struct token *a = (*(struct finding *const *)left)->loop->first,
                       *b = (*(struct finding *const *)right)->loop->first;
    return (a > b) - (a < b);
}

bool suggest(const struct program *program, struct text *out)
{
    struct search s = {.program = program, .retries.by_address = true};
    int suggested = 0;
    EACH (declaration, program->declarations)
        if (declaration->kind == NODE_FUNCTION && !declaration->last->included)
            find_loops(&s, declaration);
    while (s.waiting.count)
        if (!take_round(&s))
            return false;
    if (s.findings.count)
        qsort(s.findings.items, (size_t)s.findings.count, sizeof(struct finding *), by_place);
    EACH (finding, s.findings) {
        put(out, "%s:%d: %s\n", finding->loop->first->file, finding->loop->first->line, finding->text);
        suggested += finding->is_suggestion;
    }
    put(out, "%s: %d of %d loops could take a directive\n", program->source.path, suggested,
        s.findings.count);
    return true;
}
