/* What takes a directive's place. For a loop it is `switch (({ ... })) case 0:`, which makes the loop below
 * it the fallback, needs no closing text, and cannot capture a following `else`. */
#include "config.h"

#include "parts.h"

#include "redux/loop.h"

#include <stdlib.h>

static const char *step_of(const struct loop *loop, const struct induction *induction)
{
    int64_t step;
    return constant_step(induction, &step) ? format("%d", (int)step)
                                           : format("(%s)", capture_value(loop, induction->step));
}

static const char *advanced(const struct loop *loop, const struct induction *induction, const char *trips)
{
    const char *name = induction->variable->name, *step = step_of(loop, induction);
    const char *distance = equal(step, "1") ? trips : format("(redux_u64)%s * %s", step, trips);
    if (induction->variable->type->kind == TYPE_POINTER)
        return format("%s + (redux_i64)(%s)", name, distance);
    return format("(%s)((redux_u64)%s + %s)", induction->variable->type->name, name, distance);
}

static const char *tested(const struct header *header, const char *index)
{
    const char *sum = header->offset ? format("(%s + %lld)", index, (long long)header->offset) : index;
    bool converts = header->bound->type->kind != TYPE_POINTER &&
                    !equal(header->bound->type->name, header->index.variable->type->name);
    return converts ? format("(%s)%s", header->bound->type->name, sum) : sum;
}

static const char *count_trips(const struct loop *loop, const struct header *header, const char *bound)
{
    const char *index = tested(header, header->index.variable->name), *step = step_of(loop, &header->index);
    int64_t constant;
    bool known = constant_step(&header->index, &constant), unequal = equal(header->relation, "!=");
    bool down = unequal ? (known ? constant < 0 : header->index.subtracts) : header->relation[0] == '>';
    const bool inclusive = among(header->relation, "<= >=");
    const char *name = header->index.variable->name;
    const int64_t size = header->index.variable->type->size;
    const char *high = down ? index : bound, *low = down ? bound : index;
    const char *distance = format("(redux_u64)%s - (redux_u64)%s", high, low);
    if (header->bound->type->kind == TYPE_POINTER) /* which may lie within an element */
        distance =
            format("(((redux_u64)(__UINTPTR_TYPE__)%s - (redux_u64)(__UINTPTR_TYPE__)%s%s) / sizeof *%s)",
                   high, low, inclusive ? "" : format(" + sizeof *%s - 1", name), name);
    else if (unequal && size < 8) /* the index may get there by wrapping around */
        distance = format("(redux_u64)(unsigned%s)(%s)",
                          size == 1   ? " char"
                          : size == 2 ? " short"
                                      : "",
                          distance);
    const char *stride = known ? format("%d", abs((int)constant)) : format("%s%s", down ? "-" : "", step);
    const char *trips = equal(stride, "1")
                            ? format("%s%s", distance, inclusive ? " + 1" : "")
                            : format("(%s%s) / (redux_u64)%s + 1", distance, inclusive ? "" : " - 1", stride);
    if (header->bound->type->kind == TYPE_FLOAT)
        trips = format("redux_real_steps(((double)%s - (double)%s) / (double)%s, %d)", high, low, stride,
                       inclusive);
    return format("%s %s %s%s ? %s : 0", index, header->relation, bound,
                  known ? "" : format(" && %s > 0", stride), trips);
}

/* The count is right only if the index ends the loop without wrapping around on the way. */
static const char *regular_test(const struct loop *loop, const struct header *header, const char *trips)
{
    const char *name = header->index.variable->name,
               *last = advanced(loop, &header->index, format("(%s - 1)", trips));
    const char *stops = format("!(%s %s redux_bound)", tested(header, "redux_end"), header->relation);
    if (header->second)
        stops = format("(%s || !(%s %s redux_bound2))", stops, tested(header->second, "redux_end"),
                       header->second->relation);
    if (header->bound->type->kind == TYPE_POINTER)
        return stops;
    if (header->bound->type->kind == TYPE_FLOAT) /* rounding may have put the count out */
        stops = format("%s && %s %s redux_bound", stops, tested(header, last), header->relation);
    return format("%s &&\n                    (%s == %s || (%s > %s) == (%s > 0))", stops, last, name, last,
                  name, step_of(loop, &header->index));
}

/* Whether the loop may be nearly all of its function, and the compiler loses nothing by not knowing where its
 * pointers point. An earlier call could be to setjmp. */
static bool stands_alone(const struct loop *loop)
{
    EACH_NODE (node, enclosing(loop->statement, NODE_FUNCTION))
        if (node->first < loop->statement->first &&
            (node->kind == NODE_CALL || (is_loop(node) && contains(node, loop->statement))))
            return false;
    EACH (a, loop->accumulators)
        if (!a->is_hidden && (!a->variable || a->variable->file_scope))
            return false;
    return !has_stores(loop) && !loop->first_exit && !loop->binned.count && !loop->needs_library;
}

/* As in `double x[const]`, which the parameter's type does not show. */
static bool is_const_in_brackets(const struct symbol *parameter)
{
    const struct token *at = parameter->at + 1;
    while (among(at->text, ") [ static restrict __restrict __restrict__ volatile"))
        at++;
    return among(at->text, "const __const __const__");
}

static bool may_set_aside(const struct loop *loop, const struct symbol *variable)
{
    const struct type *type = variable->type;
    return variable->is_parameter && !type->is_const && !type->is_volatile &&
           !is_const_in_brackets(variable) &&
           (is_integer(type) || (type->kind == TYPE_POINTER && type->element->size > 0)) &&
           look_up(loop->program, child(loop->statement, FOR_BODY)->first, variable->name) == variable &&
           !is_read_after(variable, loop->statement);
}

/* The parameters that, after the call, only the loop as written needs. */
static string_list names_to_set_aside(const struct loop *loop)
{
    string_list names = {0};
    if (stands_alone(loop))
        EACH_NODE (node, loop->statement)
            if (node->kind == NODE_NAME && node->symbol && may_set_aside(loop, node->symbol))
                list_add_once(&names, node->symbol->name);
    return names;
}

/* Another thread may store to a variable that the loop turns out to leave alone. */
static void emit_result(struct text *out, const struct accumulator *a, const struct program *program)
{
    const char *indent = "                ";
    if (a->start && a->type->kind != TYPE_POINTER &&
        (a->variable->is_static || address_is_taken(a->variable) ||
         source_macro(&program->source, "_OPENMP", a->variable->at)))
        put(out, "%s{\n%s    const %s redux_value = %s;\n%s    if (%s)\n%s        %s = redux_value;\n%s}\n",
            indent, indent, a->type->name, final_value(a), indent,
            has_changed(a, "redux_value", format("redux_c.%s", a->start->name)), indent, a->text, indent);
    else
        put(out, "%s%s%s = %s;\n", indent,
            final_condition(a) ? format("if (%s)\n%s    ", final_condition(a), indent) : "", a->text,
            final_value(a));
}

static void emit_call(struct text *out, const struct loop *loop)
{
    const struct header *header = loop->headers.items[0];
    const string_list aside = names_to_set_aside(loop);
    int n = loop->number;
    EACH (name, aside)
        put(out, "            REDUX_SET_ASIDE(%s);\n", name);
    put(out, "            struct redux_%d_captures redux_c;\n            union redux_word redux_words[%d];\n",
        n, loop->words);
    put(out,
        "            const __typeof__(%s) redux_end = %s;\n            redux_c.redux_trips = redux_trips;\n",
        header->index.variable->name, advanced(loop, &header->index, "redux_trips"));
    put(out, "            if (redux_trips) {\n");
    EACH (capture, loop->captures)
        if (is_set_at_site(capture) && capture->is_needed)
            put(out, "                redux_c.%s = %s;\n", capture->name, capture_value(loop, capture));
    put(out, "            }\n");
    /* With nothing to add up, the iterations before an exit need not run again. */
    put(out,
        "            redux_done = %sredux_%d_run(&redux_c, %s\n                ? %s : REDUX_CALL_IN_PLACE, "
        "redux_words);\n",
        loop->first_exit && loop->accumulators.count == 1 ? "redux_knows ? 1 : " : "", n,
        loop->first_exit ? "redux_is_regular" : regular_test(loop, header, "redux_c.redux_trips"),
        loop->directive->condition ? "(redux_wanted ? 0 : REDUX_CALL_IF_FALSE)" : "0");
    if (loop->first_exit)
        put(out, "            if (redux_done == 2)\n                redux_exit = %s;\n            else\n",
            final_value(loop->first_exit));
    put(out, "            if (redux_done) {\n");
    for (int i = loop->inductions.count - 1; i >= 0; i--) {
        const struct induction *induction = loop->inductions.items[i];
        if (!declared_in(induction->variable, loop->statement) || loop->first_exit)
            put(out, "                %s = %s;\n", induction->variable->name,
                i ? advanced(loop, induction, "redux_trips")
                : header->counts_down_first && !loop->first_exit
                    ? advanced(loop, induction, "(redux_trips + 1)")
                    : "redux_end");
    }
    EACH (a, loop->accumulators)
        if (a->variable)
            emit_result(out, a, loop->program);
    EACH (a, loop->accumulators)
        if (a->was_reset)
            put(out, "                *redux_%s_was_reset = (unsigned char)%s;\n", a->name,
                final_value(a->was_reset));
    if (aside.count)
        put(out, "            } else {\n");
    EACH (name, aside)
        put(out, "                REDUX_TAKE_BACK(%s);\n", name);
    put(out, "            }\n");
}

static const char *bound_type(const struct header *header)
{
    return header->bound->type->kind == TYPE_POINTER ? format("__typeof__(%s)", header->index.variable->name)
                                                     : header->bound->type->name;
}

static void emit_trips(struct text *out, const struct loop *loop, const struct header *header)
{
    const struct header *second = header->second;
    const char *type = bound_type(header), *index = header->index.variable->name;
    put(out, "        const %s redux_bound = (%s)(%s);\n", type, type, spell(header->bound));
    put(out, "        const redux_u64 redux_trips%s = %s;\n", second ? "1" : "",
        count_trips(loop, header, "redux_bound"));
    if (!second)
        return;
    type = bound_type(second);
    put(out, "        const %s redux_bound2 = %s %s redux_bound ? (%s)(%s) : (%s)%s;\n", type,
        tested(header, index), header->relation, type, spell(second->bound), type, index);
    struct header bounded = *second;
    bounded.index = header->index; /* whose step has been traced */
    put(out, "        const redux_u64 redux_trips2 = %s;\n", count_trips(loop, &bounded, "redux_bound2"));
    put(out,
        "        const redux_u64 redux_trips = redux_trips1 < redux_trips2 ? redux_trips1 : redux_trips2;\n");
}

static void emit_search_site(struct text *out, const struct loop *loop)
{
    const struct header *header = loop->headers.items[0];
    struct text trips = {0}, call = {0};
    if (loop->in_order) { /* it always runs as written */
        put(out, "    (void)redux_%d_run;\n    if (!REDUX_DIRECT())\n        redux_loop_as_written(%s);\n",
            loop->number, where_is(loop->directive));
        if (loop->has_own_copy)
            emit_whole_search(out, loop);
        return;
    }
    emit_trips(&trips, loop, header);
    put(&trips,
        "            const int redux_is_regular = __extension__({\n                const __typeof__(%s) "
        "redux_end = %s;\n"
        "                %s;\n            });\n",
        header->index.variable->name, advanced(loop, &header->index, "redux_trips"),
        regular_test(loop, header, "redux_trips"));
    put(&call, "            {\n            const redux_u64 redux_trips = redux_some;\n");
    emit_call(&call, loop);
    put(&call, "            }\n");
    put(out, "#pragma GCC diagnostic push\n#include <redux/quiet.h>\n");
    emit_search(out, loop, trips.bytes, call.bytes);
    put(out, "#pragma GCC diagnostic pop\n");
}

static void emit_whole_site(struct text *out, const struct loop *loop)
{
    const struct node *amount = loop->headers.items[0]->index.amount;
    open_site(out, loop);
    put(out, "        if (%s", short_test(loop) ? format("!(%s)", short_test(loop)) : "1");
    if (amount && !cannot_fail(amount)) /* without trips it is not evaluated */
        put(out, " && redux_trips");
    put(out, ") {\n");
    emit_call(out, loop);
    put(out, "        }\n");
    emit_short_copy(out, loop);
    close_site(out, loop);
}

static void emit_comment(struct text *out, const struct loop *loop)
{
    const char *separator = ", for";
    put(out, "/* redux: redux_%d_run, at the end of this file, runs the loop below on all cores or a GPU",
        loop->number);
    EACH (reduction, loop->directive->reductions) {
        put(out, "%s %s(%s)", separator, operators[reduction->operation].name, reduction->target->name);
        separator = ",";
    }
    put(out, ".\n   If the loop is short, or a test there fails, it runs here as written. */\n");
}

const char *emit_site(const struct loop *loop, struct guards guards)
{
    struct text out = {0};
    const struct header *header = loop->headers.items[0];
    const struct node *init = child(loop->statement, FOR_INIT);
    emit_comment(&out, loop);
    const struct construct *construct = loop->directive->construct;
    const char *guard = guard_test(construct);
    put(&out, "REDUX_SWITCH (%s__extension__({\n    int redux_done = 0;\n",
        guard ? format("!%s ? 0 : ", guard) : "");
    if (loop->directive->condition)
        put(&out, "    const int redux_wanted = (%s) ? 1 : 0;\n", loop->directive->condition);
    if (init->kind != NODE_EMPTY)
        put(&out, "    %s\n", spell_tokens(init->first, end_of_statement(init) + 1));
    put(&out, "    {\n");
    if (!loop->first_exit)
        emit_trips(&out, loop, header);
    const char *head = without_macros(&loop->recursive_macros, out.bytes);
    out = (struct text){0};
    put(&out, "%s", guards.types);
    (loop->first_exit ? emit_search_site : emit_whole_site)(&out, loop);
    put(&out, "    }\n    redux_done;\n})) case 0:");
    if (loop->has_own_copy && loop->frame > SMALL_FRAME &&
        !guard) /* so that the original takes no room on the stack */
        put(&out, " REDUX_SWITCH (0) case 1:");
    const char *fallback =
        loop->fallback_clauses
            ? format("\n#pragma omp parallel for if(redux_loop_swap_team(0))%s\n", loop->fallback_clauses)
            : "";
    return format("%s%s%s%s", head, guards.macros, without_macros(&loop->recursive_macros, out.bytes),
                  construct && construct->outcome == OUTCOME_KEPT
                      ? pragma_line(loop->directive->pragma, construct)
                      : fallback);
}
