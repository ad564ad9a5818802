/* Parses OpenMP's and OpenACC's directives. */
#include "config.h"

#include "construct.h"
#include "parser.h"

#include <string.h>

/* A construct's name is a chain of these. */
struct part {
    const char *names;
    const char *next; /* the words that may go on with the name */
    unsigned traits;
    int teams;
};

static const struct part openmp_parts[] = {
    {"target", "teams parallel simd loop data enter exit update", OFFLOADS, 0},
    {"teams", "distribute loop", STARTS_TEAM, 1},
    {"parallel", "for loop sections master masked", STARTS_TEAM, 1},
    {"distribute", "parallel simd", TAKES_LOOP, -1},
    {"for", "simd", TAKES_LOOP, -1},
    {"loop", "", TAKES_LOOP, -1},
    {"taskloop", "simd", TAKES_LOOP, 0},
    {"simd", "", TAKES_LOOP, 0},
    {"single", "", RUNS_ONCE, -1},
    {"master masked", "taskloop", RUNS_ONCE, -1},
    {"critical atomic", "", EXCLUDES, 0},
    {"barrier flush taskwait", "", STANDS_ALONE, 0},
    {"data", "", MAPS_DATA, 0},
    {"enter exit update", "data", MAPS_DATA | STANDS_ALONE, 0},
    {"begin end", "declare", DECLARES | STANDS_ALONE, 0},
    {"declare", "target simd reduction mapper variant", DECLARES | STANDS_ALONE, 0},
    {"requires assumes nothing", "", DECLARES | STANDS_ALONE, 0},
    {"reduction", "", DECLARES | STANDS_ALONE, 0},
    {"scan", "", STANDS_ALONE, 0},
    {"threadprivate allocate variant", "", DECLARES | STANDS_ALONE | NEEDS_RUNTIME, 0},
    {"mapper", "", 0, 0},
    {"taskyield cancel cancellation depobj interop error", "", STANDS_ALONE | NEEDS_RUNTIME, 0},
    {0}};

static const struct part openacc_parts[] = {
    {"parallel kernels serial", "loop", OFFLOADS, 0},
    {"loop", "", TAKES_LOOP, 0},
    {"atomic", "", EXCLUDES, 0},
    {"data host_data", "", MAPS_DATA, 0},
    {"enter exit", "data", MAPS_DATA | STANDS_ALONE, 0},
    {"update wait cache init shutdown set", "", MAPS_DATA | STANDS_ALONE, 0},
    {"routine declare", "", DECLARES | STANDS_ALONE | COMPILES_FOR_DEVICE, 0},
    {0}};

/* Returns the first token after the name. */
static const struct token *parse_name(struct construct *c, const struct token *first)
{
    const struct token *at = first;
    for (const char *next = at->text; at->kind == TOKEN_NAME && among(at->text, next); at++) {
        const struct part *part = c->directive->dialect == DIALECT_OPENMP ? openmp_parts : openacc_parts;
        while (part->names && !among(at->text, part->names))
            part++;
        c->traits |= part->names ? part->traits : NEEDS_RUNTIME;
        c->teams += part->teams;
        PUSH(c->parts, at->text);
        next = part->names ? part->next : "";
    }
    c->name = spell_tokens(first, at);
    if (at == first)
        c->traits = NEEDS_RUNTIME | STANDS_ALONE;
    if (c->traits & DECLARES && c->traits & OFFLOADS)
        c->traits |= COMPILES_FOR_DEVICE;
    if (c->traits & (DECLARES | MAPS_DATA))
        c->traits &= ~(unsigned)(OFFLOADS | TAKES_LOOP);
    return token_is(at, "(") && token_is(closing_bracket(at), ")") ? closing_bracket(at) + 1 : at;
}

static void add_listed(struct parser *p, enum sharing_clause sharing, const struct operand *operand,
                       const char *step)
{
    struct listed *listed = NEW(struct listed);
    *listed = (struct listed){sharing, operand, step};
    PUSH(p->construct->listed, listed);
}

static void parse_sharing(struct parser *p, unsigned sharing)
{
    take_modifiers(p);
    const operand_list operands = parse_operands(p);
    EACH (operand, operands) {
        if (sharing != IS_SHARED && (operand->section.count || !equal(operand->key, operand->name)))
            complain(&p->directive->refusals, operand->at, NULL, "'%s' names only a part of '%s'",
                     p->name->text, operand->name);
        add_listed(p, sharing, operand, NULL);
    }
}

static void parse_linear(struct parser *p, unsigned unused)
{
    (void)unused;
    const struct token *end = p->end, *colon = p->first ? find_outer(p->first, end, ":") : NULL;
    const token_list step = colon != end ? expanded(p, colon + 1, end) : lex("1", 1, "");
    p->end = colon;
    const operand_list operands = parse_operands(p);
    EACH (operand, operands)
        add_listed(p, IS_LINEAR, operand, designator_key(step.items, step.items + step.count));
}

/* Data moves when it is needed, so a clause that cannot be parsed does no harm. */
static void parse_mapped(struct parser *p, unsigned unused)
{
    (void)unused;
    const diagnostic_list refusals = p->directive->refusals;
    take_modifiers(p);
    const operand_list operands = parse_operands(p);
    const bool is_clear = p->directive->refusals.count == refusals.count;
    p->directive->refusals.count = refusals.count;
    EACH (operand, operands) {
        if (!operand->section.count && equal(operand->key, operand->name))
            add_listed(p, IS_MAPPED, operand, NULL);
        if (is_clear && !token_is(p->name, "present"))
            PUSH(p->directive->arrays, operand);
    }
}

/* OpenMP's sets each thread's copy, which later regions see even if this one does not name it. */
static void parse_copyin(struct parser *p, unsigned unused)
{
    if (p->directive->dialect == DIALECT_OPENMP && p->construct->is_enabled)
        reject(p, p->name, NULL, "it needs its team, for 'copyin'");
    else
        parse_mapped(p, unused);
}

static void parse_foreign_reduction(struct parser *p, unsigned unused)
{
    const int before = p->directive->reductions.count;
    const bool is_scanned = p->first && token_is(p->first, "inscan") && token_is(p->first + 1, ",");
    if (p->first && among(p->first->text, "default task inscan") && token_is(p->first + 1, ","))
        p->first += 2;
    parse_operator_reduction(p, unused);
    for (int i = before; i < p->directive->reductions.count; i++) {
        struct reduction *reduction = p->directive->reductions.items[i];
        add_listed(p, IS_REDUCED, reduction->target, NULL);
        reduction->is_scanned = is_scanned;
        if (is_scanned && (reduction->merge || reduction->target->section.count))
            reject(p, p->name, NULL, "redux has no scan of a section, or by a declared reduction");
    }
}

/* A runtime's own functions only answer questions, and do not exist without it. */
static bool calls(const struct parser *p, bool runtime)
{
    for (const struct token *at = p->first; at < p->end; at++)
        if (at->kind == TOKEN_NAME && token_is(at + 1, "(") && !among(at->text, "sizeof strict") &&
            (starts_with(at->text, "omp_") || starts_with(at->text, "acc_")) == runtime &&
            !source_macro(&p->program->source, at->text, p->directive->pragma->position))
            return true;
    return false;
}

/* A clause that only steers speed. It is dropped, which its expression must not mind. */
static void parse_hint(struct parser *p, unsigned unused)
{
    (void)unused;
    bool has_effect = calls(p, false);
    for (const struct token *at = p->first; at < p->end; at++)
        has_effect |= among(at->text, "++ -- = += -=");
    if (has_effect && p->construct->is_enabled)
        reject(p, p->name, NULL, format("the argument of '%s' may have side effects", p->name->text));
}

/* Where a loop runs is for redux to choose, so a condition for offloading is only a hint. */
static void parse_foreign_condition(struct parser *p, unsigned unused)
{
    const char *modifier = take_modifiers(p);
    if (p->construct->traits & TAKES_LOOP && p->directive->dialect == DIALECT_OPENMP &&
        !equal(modifier, "target") && (*modifier || !(p->construct->traits & OFFLOADS)) &&
        (p->construct->is_enabled || !calls(p, true)))
        parse_condition(p, unused);
    else
        parse_hint(p, unused);
}

static void parse_threads(struct parser *p, unsigned unused)
{
    take_modifiers(p);
    parse_hint(p, unused);
    if (has_arguments(p) && (p->construct->is_enabled || !calls(p, true)))
        p->directive->threads = parse_expression(p, p->first, find_outer(p->first, p->end, ","));
}

static void parse_schedule(struct parser *p, unsigned unused)
{
    take_modifiers(p);
    parse_hint(p, unused);
    p->construct->has_chunks |=
        p->first && token_is(p->first + 1, ",") &&
        (token_is(p->first, "static") || !token_is(p->first + 2, "1") || p->first + 3 != p->end);
}

static void parse_default(struct parser *p, unsigned is_for_maps)
{
    struct construct *c = p->construct;
    const char *what = p->first ? p->first->text : "",
               *category = p->first && token_is(p->first + 1, ":") ? p->first[2].text : "all";
    const bool copies = among(what, "private firstprivate");
    if (copies && (!is_for_maps || among(category, "all aggregate")))
        reject(p, p->name, NULL, format("redux has nothing like '%s(%s)'", p->name->text, what));
    c->shares_all |= equal(what, "shared");
    c->maps_scalars |= is_for_maps && !copies && !equal(what, "default") && among(category, "all scalar");
    c->maps_pointers |= is_for_maps && !copies && !equal(what, "default") && among(category, "all pointer");
}

static void parse_word(struct parser *p, unsigned unused)
{
    (void)unused;
    p->construct->is_sequential |= token_is(p->name, "seq");
    p->directive->independent |= token_is(p->name, "independent");
    if (token_is(p->name, "bind") && p->first && !token_is(p->first, "parallel") && !p->construct->outer)
        reject(p, p->name, NULL, "its loop is bound to something that redux cannot see");
    p->construct->teams += token_is(p->name, "bind") && p->first && token_is(p->first, "thread");
}

static void parse_tile(struct parser *p, unsigned unused)
{
    (void)unused;
    for (const struct token *at = p->first; at && at < p->end; at = find_outer(at, p->end, ",") + 1)
        p->directive->collapse++;
}

/* A clause without a parser says nothing that analysis does not find. */
static const struct clause clauses[] = {
    {"reduction", parse_foreign_reduction, 0},
    {"collapse", parse_collapse, 0},
    {"tile", parse_tile, 0},
    {"private", parse_sharing, IS_PRIVATE},
    {"firstprivate", parse_sharing, IS_FIRSTPRIVATE},
    {"lastprivate copyprivate", parse_sharing, IS_LASTPRIVATE},
    {"shared", parse_sharing, IS_SHARED},
    {"linear", parse_linear, 0},
    {"default", parse_default, 0},
    {"defaultmap", parse_default, 1},
    {"if", parse_foreign_condition, 0},
    {"num_threads", parse_threads, 0},
    {"schedule dist_schedule", parse_schedule, 0},
    {"is_device_ptr deviceptr", parse_variables, 1},
    {"seq independent bind", parse_word, 0},
    {"copyin", parse_copyin, 0},
    {"map has_device_addr copy copyout create no_create present pcopy pcopyin pcopyout pcreate "
     "present_or_copy present_or_copyin present_or_copyout present_or_create",
     parse_mapped, 0},
    {"device device_num default_async self num_teams thread_limit grainsize num_tasks priority final async "
     "wait "
     "gang worker vector num_gangs num_workers vector_length",
     parse_hint, 0},
    {"nowait proc_bind order safelen simdlen aligned nontemporal untied mergeable nogroup hint auto "
     "device_type "
     "dtype read write update capture compare weak fail seq_cst acq_rel acquire release relaxed to from host "
     "delete attach detach finalize if_present use_device use_device_ptr use_device_addr inclusive exclusive",
     NULL, 0},
    {0}};

bool has_clause(const struct pragma *pragma, const char *words)
{
    for (int i = 1; i < pragma->words.count; i++)
        if (among(pragma->words.items[i].text, words))
            return true;
    return false;
}

bool is_enabled(const struct program *program, const struct pragma *pragma)
{
    const struct token *dialect = pragma->words.items;
    if (token_is(dialect, "omp"))
        return source_macro(&program->source, "_OPENMP", pragma->position) ||
               (program->flags->openmp_simd && has_clause(pragma, "simd loop"));
    return token_is(dialect, "acc") && source_macro(&program->source, "_OPENACC", pragma->position);
}

static bool encloses(const struct construct *outer, const struct pragma *pragma)
{
    const struct node *statement = outer->directive->statement;
    return statement && (statement->first == pragma->position || is_inside(pragma, statement));
}

struct construct *parse_construct(const struct program *program, const struct pragma *pragma,
                                  struct construct *earlier)
{
    struct parser p = start_directive(program, pragma);
    struct directive *d = p.directive;
    struct construct *c = p.construct = NEW(struct construct);
    *c = (struct construct){d, .outer = earlier, .is_enabled = is_enabled(program, pragma)};
    d->dialect = token_is(pragma->words.items, "omp") ? DIALECT_OPENMP : DIALECT_OPENACC;
    d->construct = c;
    while (c->outer && !encloses(c->outer, pragma))
        c->outer = c->outer->outer;
    if (c->outer)
        PUSH(c->outer->inner, c);
    const struct token *rest = parse_name(c, pragma->words.items + 1);
    if ((equal(c->name, "ordered") && has_clause(pragma, "depend doacross")) ||
        (c->traits & NEEDS_RUNTIME && d->statement && d->statement->kind == NODE_DECLARATIONS))
        c->traits |= STANDS_ALONE;
    if (c->traits & STANDS_ALONE)
        d->statement = NULL;
    if (d->statement && c->is_enabled && !(c->traits & MAPS_DATA))
        d->statement->is_construct = true;
    if (equal(c->name, "kernels") && d->statement && d->statement->kind == NODE_FOR)
        c->traits |= TAKES_LOOP;
    if (!(c->traits & (DECLARES | NEEDS_RUNTIME)))
        parse_clauses(&p, rest, clauses);
    return c;
}

construct_list parse_constructs(const struct program *program, bool wants_openmp, bool wants_openacc)
{
    construct_list all = {0};
    EACH (pragma, program->source.pragmas) {
        const struct token *dialect = pragma->words.items;
        const bool is_wanted =
            token_is(dialect, "omp") ? wants_openmp : token_is(dialect, "acc") && wants_openacc;
        if (pragma->hash->system || !(is_wanted || is_enabled(program, pragma)))
            continue;
        struct construct *c = parse_construct(program, pragma, all.count ? all.items[all.count - 1] : NULL);
        c->is_wanted = is_wanted;
        PUSH(all, c);
    }
    /* With a directive of its own, the loop is no longer the kernel's to choose. */
    EACH (c, all)
        if (c->outer && equal(c->outer->name, "kernels") &&
            c->directive->statement == c->outer->directive->statement)
            c->outer->traits &= ~(unsigned)TAKES_LOOP;
    return all;
}

struct construct *imply_construct(const struct program *program, struct construct *outer, struct node *loop)
{
    static const char words[] = "acc loop";
    const struct token *written = source_find_token(&program->source, loop->first);
    EACH (other, program->source.pragmas)
        written = other->position == loop->first ? NULL : written;
    if (!written)
        return NULL;
    struct pragma *pragma = NEW(struct pragma);
    struct directive *d = NEW(struct directive);
    struct construct *c = NEW(struct construct);
    *pragma = (struct pragma){lex(words, strlen(words), ""), loop->first, loop->first};
    *d = (struct directive){DIRECTIVE_LOOP, DIALECT_OPENACC, pragma, {written, written, true},
                            loop,           .construct = c};
    *c = (struct construct){d,
                            "loop",
                            TAKES_LOOP,
                            .outer = outer,
                            .is_wanted = true,
                            .is_enabled = outer->is_enabled,
                            .is_implied = true};
    PUSH(c->parts, c->name);
    const construct_list siblings = outer->inner;
    outer->inner = (construct_list){0};
    EACH (other, siblings) {
        other->outer = is_inside(other->directive->pragma, loop) ? c : outer;
        PUSH(other->outer->inner, other);
    }
    PUSH(outer->inner, c);
    return c;
}

bool is_named(const struct construct *c, const char *words)
{
    EACH (part, c->parts)
        if (among(part, words))
            return true;
    return false;
}

unsigned sharing_of(const struct construct *c, const char *name)
{
    unsigned sharing = 0;
    EACH (listed, c->listed)
        sharing |= equal(listed->operand->name, name) ? listed->sharing : 0;
    return sharing;
}

bool shows_device_addresses(const struct construct *c)
{
    return c->is_enabled && has_clause(c->directive->pragma,
                                       "use_device use_device_ptr use_device_addr deviceptr is_device_ptr "
                                       "has_device_addr");
}

bool can_replace(const struct construct *c)
{
    return c->directive->range.first && (!c->directive->range.has_more || c->is_implied);
}

struct construct *next_construct(const struct construct *c, const struct construct *root)
{
    if (c->inner.count)
        return c->inner.items[0];
    for (; c != root; c = c->outer)
        for (int i = 0; i + 1 < c->outer->inner.count; i++)
            if (c->outer->inner.items[i] == c)
                return c->outer->inner.items[i + 1];
    return NULL;
}

bool is_declared_for_device(const struct program *program, const struct symbol *symbol)
{
    const struct token *at = symbol->definition ? symbol->definition->first : symbol->at;
    int depth = 0;
    EACH (pragma, program->source.pragmas) {
        const struct token *words = pragma->words.items;
        const bool is_openmp = token_is(words, "omp");
        if (!is_enabled(program, pragma) ||
            !(is_openmp ? has_clause(pragma, "declare") && has_clause(pragma, "target")
                        : among(words[1].text, "routine declare")))
            continue;
        const bool has_list =
            is_openmp ? has_clause(pragma, "(") : !token_is(words + 1, "routine") || token_is(words + 2, "(");
        if (has_list ? has_clause(pragma, symbol->name)
                     : !is_openmp && pragma->position <= symbol->at &&
                           !strchr(spell_tokens(pragma->position, symbol->at), '('))
            return true;
        if (is_openmp && !has_list && pragma->position <= at)
            depth += token_is(words + 1, "end") ? -1 : 1;
    }
    return depth > 0;
}

const char *words_without(const struct pragma *pragma, const char *clause)
{
    struct text out = {0};
    for (const struct token *at = pragma->words.items, *end; at->kind != TOKEN_END; at = end) {
        end = closing_bracket(token_is(at + 1, "(") ? at + 1 : at);
        end += end->kind != TOKEN_END;
        if (!token_is(at, clause) && !token_is(at, ","))
            put(&out, "%s%s", out.length ? " " : "", spell_tokens(at, end));
    }
    return text_string(&out);
}
