/* Additions to a loop's model, and questions about the loop as a whole. */
#include "config.h"

#include "model.h"
#include "redux/loop.h"

#include <ctype.h>
#include <string.h>

const struct type wide_integer = {TYPE_INTEGER, "redux_i64", 8, .is_signed = true};

/* Makes `s->values[k]` into `s_values_k`. */
static const char *identifier_from(const char *text)
{
    enum { MAX_LENGTH = 32 };
    struct text name = {0};
    bool gap = false;
    const token_list tokens = lex(text, strlen(text), "");
    if (tokens.count == 1 && tokens.items->kind == TOKEN_NAME)
        return text;
    for (; *text && name.length < MAX_LENGTH; text++) {
        bool fits = isalnum((unsigned char)*text) || *text == '_';
        if (fits && (name.length || !isdigit((unsigned char)*text)))
            put(&name, "%s%c", gap && name.length ? "_" : "", *text);
        gap = !fits;
    }
    return name.length ? name.bytes : "value";
}

static bool name_is_taken(const struct loop *loop, const char *name, bool among_captures)
{
    EACH (capture, loop->captures)
        if (among_captures && equal(capture->name, name))
            return true;
    EACH (accumulator, loop->accumulators)
        if (!among_captures && equal(accumulator->name, name))
            return true;
    return false;
}

static const char *unique_name(const struct loop *loop, const char *text, bool among_captures)
{
    const char *stem = identifier_from(text), *name = stem;
    for (int suffix = 2; name_is_taken(loop, name, among_captures); suffix++)
        name = format("redux_%s_%d", stem, suffix);
    return name;
}

struct capture *add_capture(struct loop *loop, enum capture_kind kind, const char *stem,
                            const struct type *type)
{
    struct capture *capture = NEW(struct capture);
    *capture = (struct capture){kind, unique_name(loop, stem, true), stem, .type = type};
    PUSH(loop->captures, capture);
    return capture;
}

struct accumulator *add_accumulator(struct loop *loop, enum operation operation, const char *text,
                                    const struct type *type)
{
    struct accumulator *accumulator = NEW(struct accumulator);
    *accumulator = (struct accumulator){operation, text, unique_name(loop, text, false), .type = type};
    PUSH(loop->accumulators, accumulator);
    return accumulator;
}

struct accumulator *add_hidden(struct loop *loop, enum operation operation, const char *text,
                               const struct type *type)
{
    struct accumulator *accumulator = add_accumulator(loop, operation, text, type);
    accumulator->is_hidden = true;
    return accumulator;
}

struct accumulator *accumulator_at(const struct loop *loop, const struct node *node)
{
    return (struct accumulator *)map_get(&loop->references, node);
}

struct atom *add_atom(struct loop *loop, enum atom_kind kind, enum formula formula, const struct poly *a,
                      const struct poly *b)
{
    struct atom *atom = NEW(struct atom);
    *atom = (struct atom){kind,
                          formula,
                          a,
                          b,
                          .key = format("~span%d", loop->atoms.count + 1),
                          .number = loop->atoms.count + 1};
    PUSH(loop->atoms, atom);
    return atom;
}

static void keep_first(struct diagnostic **kept, struct diagnostic reason)
{
    if (!*kept)
        *(*kept = NEW(struct diagnostic)) = reason;
}

void run_in_order(struct loop *loop, const struct node *at, const char *reason, const char *advice)
{
    keep_first(&loop->in_order, (struct diagnostic){at->first, reason, advice});
}

void leave_loop(struct loop *loop, const struct token *at, const char *reason, const char *advice)
{
    struct diagnostic *cause = NULL;
    keep_first(&cause, (struct diagnostic){at, reason, advice});
    loop->unclear = loop->unclear ? loop->unclear : cause;
}

void keep_on_cpu(struct loop *loop, const struct token *at, const char *reason)
{
    keep_first(&loop->cpu_only, (struct diagnostic){at, reason, NULL});
    complain(&loop->off_gpu, at, NULL, "%s", reason);
}

void avoid_gpu(struct loop *loop, const struct token *at, const char *reason)
{
    keep_first(&loop->avoids_gpu, (struct diagnostic){at, reason, NULL});
}

bool constant_step(const struct induction *induction, int64_t *step)
{
    *step = 1;
    if (induction->repeats.count)
        return false;
    if (induction->amount &&
        (!constant_value(induction->amount, step) || *step > INT32_MAX || *step < -INT32_MAX))
        return false;
    *step = (induction->subtracts ? -*step : *step) + induction->further;
    return true;
}

const struct node *code_of(const struct loop *loop, const struct instance *instance)
{
    return instance->function ? instance->function->definition : loop->statement;
}

bool is_induction(const struct loop *loop, const struct symbol *variable)
{
    EACH (induction, loop->inductions)
        if (induction->variable == variable)
            return true;
    return false;
}

struct temporary *find_temporary(const struct loop *loop, const struct symbol *variable)
{
    EACH (temporary, loop->temporaries)
        if (temporary->variable == variable)
            return temporary;
    return NULL;
}

bool has_survey(const struct loop *loop)
{
    EACH (a, loop->scans)
        if (a->scan->reach || a->scan->is_touchy || a->scan->allows_survey)
            return true;
    return false;
}

bool has_merger(const struct loop *loop)
{
    EACH (a, loop->accumulators)
        if (a->merger)
            return true;
    return false;
}

bool has_dense_sections(const struct loop *loop)
{
    return loop->traits & REDUX_DENSE;
}

bool has_stores(const struct loop *loop)
{
    EACH (access, loop->accesses)
        if (access->writes && access->kind == ACCESS_ELEMENT)
            return true;
    return false;
}

static const struct poly *without_parities(const struct poly *poly)
{
    const atom_list atoms = poly_varying(poly);
    EACH (atom, atoms)
        if (atom->parity_of)
            poly = poly_add(poly_without(poly, atom),
                            poly_multiply(poly_coefficient(poly, atom), atom->parity_of));
    return poly_has(poly, ATOM_LOOSE) ? NULL : poly;
}

const struct poly *colour_of(const struct loop *loop)
{
    const struct header *header = loop->headers.items[loop->headers.count - 1];
    int64_t step;
    return loop->form == FORM_NEST && header->count && constant_step(&header->index, &step) &&
                   (step == 2 || step == -2) && poly_has(header->first, ATOM_LOOSE) &&
                   !poly_is_invariant(header->count) && without_parities(header->count)
               ? without_parities(header->first)
               : NULL;
}

int row_levels(const struct loop *loop)
{
    return loop->headers.count - (loop->form != FORM_HEAVY);
}

bool clauses_cover_terms(const struct loop *loop)
{
    EACH (header, loop->headers)
        if (header->preamble.count)
            return false;
    return loop->headers.count == 1 || loop->directive->collapse >= loop->headers.count;
}

bool is_vouched_for(const struct loop *loop)
{
    return loop->directive->independent && clauses_cover_terms(loop);
}
