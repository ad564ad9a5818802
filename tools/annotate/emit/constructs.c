/* What takes the place of OpenMP's and OpenACC's directives, other than a loop's site. */
#include "config.h"

#include "front/library.h"
#include "front/merge.h"
#include "parts.h"

/* The variable starts as the identity, and is then merged into what it was. A directive that is kept does
 * that for its team. */
static void emit_own_copy(struct text *out, const struct construct *c, const struct reduction *reduction,
                          const char *once)
{
    const char *name = reduction->target->name, *original = original_of(name),
               *is_ours = c->guard && c->outcome == OUTCOME_KEPT ? guard_test(c) : "1",
               *identity = reduction->identity                 ? reduction->identity
                           : reduction->operation == OP_BITAND ? "-1"
                                                               : format("(__typeof__(%s)){0}", name),
               *combiner = reduction->combiner                 ? reduction->combiner
                           : reduction->operation == OP_BITAND ? "omp_out &= omp_in"
                                                               : "omp_out |= omp_in";
    put(out,
        "for (__typeof__(%s) %s; __extension__({ if (%s && %s) { %s = %s; %s = %s; } %s; }); "
        "__extension__({\n"
        "    if (%s) { __typeof__(%s) omp_out = %s, omp_in = %s; %s; %s = omp_out; } %s = 0; }))\n",
        name, original, once, is_ours, original, name, name, identity, once, is_ours, name, original, name,
        combiner, name, once);
}

/* The test of a `for` that runs once is evaluated before its statement and after it. The elements of a
 * reduction's section are contiguous. */
static void emit_flag(struct text *out, const struct flag *flag, const char *once, int window)
{
    const struct operand *target = flag->target;
    const char *first = format("(%s)", target->text), *last = first, *cell = target->name, *filled = "1";
    if (flag->variable->type->name) {
        put(out, "for (; __extension__({ if (%s != 0 && %s != 1) %s = 1; %s; }); %s = 0)\n", first, first,
            first, once, once);
        return;
    }
    for (const struct type *type = flag->variable->type; !type->name; type = type->element)
        cell = format("%s[0]", cell);
    for (int i = 0; i < target->section.count; i++) {
        const struct dimension *side = &target->section.items[i];
        first = format("%s[%s]", first, side->low);
        last = format("%s[(%s) + (%s) - 1]", last, side->low, side->length);
        filled = format("%s && (%s) > 0", filled, side->length);
    }
    const char *touch = window == NO_WINDOW
                            ? ""
                            : format("redux_touch((__UINTPTR_TYPE__)redux_low, (redux_u64)(redux_high - "
                                     "redux_low) * sizeof *redux_low, 1, %d); ",
                                     window);
    put(out,
        "for (__typeof__(%s) *redux_low = %s ? (__typeof__(redux_low))&%s : 0,\n"
        "    *redux_high = redux_low ? (__typeof__(redux_low))(&%s + 1) : 0, *redux_at; __extension__({\n"
        "    %sfor (redux_at = redux_low; redux_at != redux_high; redux_at++)\n"
        "        if (*redux_at != 0 && *redux_at != 1) *redux_at = 1;\n    %s; }); %s = 0)\n",
        cell, filled, first, last, touch, once, once);
}

/* `for` declares a variable for a statement, and needs no closing text. No jump may leave a construct. */
const char *construct_prefix(const struct construct *c, int window)
{
    if (!c || (!c->copies.count && !c->flags.count && !c->merged.count && !c->needs_own_team))
        return "";
    const char *once = format("redux_once%d", (int)c->directive->pragma->hash->offset),
               *rest = format("; %s; %s = 0)\n", once, once);
    struct text out = {0};
    put(&out, "/* redux: the construct below has its own %s. */\n", c->needs_own_team ? "team" : "variables");
    put(&out, "for (int %s = __extension__({\n#pragma GCC diagnostic push\n#include <redux/quiet.h>\n1; })%s",
        once, rest);
    if (c->needs_own_team)
        put(&out, "for (int redux_team __attribute__((__cleanup__(redux_end_team))) = redux_begin_team()%s",
            rest);
    EACH (copy, c->copies) {
        const char *name = copy->variable->name;
        if (copy->is_initialised)
            put(&out, "for (__typeof__(%s) redux_first = %s%s", name, name, rest);
        put(&out, "for (__typeof__(%s) %s%s%s", name, name, copy->is_initialised ? " = redux_first" : "",
            rest);
    }
    EACH (reduction, c->merged)
        emit_own_copy(&out, c, reduction, once);
    EACH (flag, c->flags)
        emit_flag(&out, flag, once, window);
    put(&out, "REDUX_FOR (; __extension__({\n#pragma GCC diagnostic pop\n%s; }); %s = 0)\n", once, once);
    return out.bytes;
}

const char *guard_test(const struct construct *c)
{
    return !c || !c->guard                 ? NULL
           : c->guard == GUARD_TEAM_OF_ONE ? "REDUX_TEAM_IS_ONE()"
                                           : "REDUX_IS_ONLY_THREAD()";
}

/* The runtime's default device is the host, where the data is. */
const char *pragma_line(const struct pragma *pragma, const struct construct *c)
{
    const bool has_device =
        c && c->is_wanted && c->directive->dialect == DIALECT_OPENMP && c->traits & (OFFLOADS | MAPS_DATA);
    return format("\n#pragma %s\n",
                  has_device ? words_without(pragma, "device")
                             : spell_tokens(pragma->words.items, pragma->words.items + pragma->words.count));
}

/* The functions of these runtimes that the file names. */
static string_list routines_in(const struct program *program, bool openmp, bool openacc)
{
    string_list names = {0};
    EACH (declaration, program->declarations)
        EACH_NODE (node, declaration->first->system ? NULL : declaration) {
            const struct symbol *function = node->kind == NODE_NAME ? node->symbol : NULL;
            if (function && function->kind == SYMBOL_FUNCTION && function->is_system &&
                !function->definition &&
                (starts_with(function->name, "omp_") ? openmp
                                                     : openacc && starts_with(function->name, "acc_")))
                list_add_once(&names, function->name);
        }
    return names;
}

static void replace_construct(struct output *output, const struct construct *c)
{
    const struct directive *d = c->directive;
    const bool ends_block = c->is_enabled && !d->statement && token_is(d->pragma->position, "}");
    if (c->outcome == OUTCOME_DROPPED && !c->has_loop && !c->is_implied)
        replace_range(output, &d->range, ends_block ? ";" : construct_prefix(c, NO_WINDOW));
    else if (c->outcome == OUTCOME_LEFT && c->is_enabled && d->dialect == DIALECT_OPENMP &&
             is_named(c, "target") && has_clause(d->pragma, "device") && can_replace(c))
        replace_range(output, &d->range, pragma_line(d->pragma, c));
}

static bool is_only_set(const struct symbol *variable)
{
    EACH (use, variable->uses)
        if (!may_change(use) || takes_address(use))
            return false;
    return true;
}

/* Where an attribute can follow the variable's declarator, in the text as written; or null. */
static const struct token *after_declarator(const struct source *source, const struct symbol *variable)
{
    const struct token *at =
        token_is(variable->at, variable->name) ? source_find_token(source, variable->at) : NULL;
    if (!at || at->in_directive)
        return NULL;
    for (at++; token_is(at, "[") || (token_is(at, ")") && token_is(at + 1, "["));)
        at = token_is(at, "[") && token_is(closing_bracket(at), "]") ? closing_bracket(at) + 1 : at + 1;
    return among(at->text, ", ; =") || (token_is(at, ")") && token_is(at + 1, "{")) ? at : NULL;
}

/* The compiler would warn of a variable that only the clauses used. */
static void excuse_variables(struct output *output, const struct construct *c, struct map *seen)
{
    const struct program *program = output->program;
    const struct pragma *pragma = c->directive->pragma;
    int depth = 0;
    for (const struct token *at = pragma->words.items; at->kind != TOKEN_END; at++) {
        depth += token_is(at, "(") - token_is(at, ")");
        const struct symbol *variable =
            depth && at->kind == TOKEN_NAME ? look_up(program, pragma->position, at->text) : NULL;
        if (!variable || variable->kind != SYMBOL_VARIABLE || variable->is_external ||
            !is_only_set(variable) || !map_put(seen, variable, variable))
            continue;
        const struct token *end = after_declarator(&program->source, variable);
        if (end)
            replace_range(output, &(struct range){end, end, true}, " __attribute__((__unused__))");
    }
}

/* redux/constructs.h says what the macros mean. */
void emit_constructs(struct output *output, const construct_list *constructs, bool openmp, bool openacc)
{
    static const char *const dialects[] = {[DIALECT_OPENMP] = "OPENMP", [DIALECT_OPENACC] = "OPENACC"};
    const struct program *program = output->program;
    const string_list routines = routines_in(program, openmp, openacc);
    string_list macros = {0};
    struct map excused = {.by_address = true};
    bool has_any = false;
    if (!program->source.dialect.has_library)
        return;
    EACH (c, *constructs) {
        const enum directive_dialect dialect = c->directive->dialect;
        if (!c->is_wanted)
            continue;
        has_any = true;
        if (shows_device_addresses(c))
            list_add_once(&macros, format("SHOWS_ADDRESSES_%s", dialects[dialect]));
        if (program->keeps_own_device)
            continue;
        if (c->traits & (OFFLOADS | MAPS_DATA) || dialect == DIALECT_OPENACC)
            list_add_once(&macros, format("OFFLOADS_%s", dialects[dialect]));
        replace_construct(output, c);
        if (c->is_enabled && (c->outcome == OUTCOME_DROPPED || c->outcome == OUTCOME_REGION))
            excuse_variables(output, c, &excused);
    }
    EACH (name, routines) {
        const char *dialect = dialects[starts_with(name, "omp_") ? DIALECT_OPENMP : DIALECT_OPENACC];
        if (among(name, "acc_deviceptr acc_malloc acc_map_data acc_get_cuda_stream acc_set_cuda_stream "
                        "omp_target_alloc omp_get_mapped_ptr omp_target_associate_ptr"))
            list_add_once(&macros, format("SHOWS_ADDRESSES_%s", dialect));
        if (program->keeps_own_device || !is_device_routine(name))
            continue;
        list_add_once(&macros, "OFFLOADS_ROUTINES");
        put(&output->top, "#pragma redefine_extname %s redux_%s\n", name, name);
    }
    EACH (macro, macros)
        put(&output->top, "#define REDUX_%s\n", macro);
    if (has_any || macros.count)
        put(&output->top, "#include <redux/constructs.h>\n");
}
