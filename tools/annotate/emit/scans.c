/* A loop's scans: the two copies of its body, and the survey, which finds the scans' totals ahead of the
 * loop. */
#include "config.h"

#include "running.h"

#include <stdlib.h>

static void print_omission(struct printer *p, const struct edit *edit)
{
    const struct omission *omission = edit->subject;
    const struct node *node = omission->node;
    const bool is_braced = !is_scalar(node->type) && node->parent->kind == NODE_VARIABLE;
    if (is_loop(node) || is_braced) {
        put(&p->out, is_braced ? "{0}" : end_of_statement(node) == node->last ? "{}" : "(void)0");
        return;
    }
    put(&p->out, "(");
    EACH (update, omission->updates) {
        print_tokens(p, update->first, update->last);
        put(&p->out, ", ");
    }
    put(&p->out, node->type->kind == TYPE_POINTER ? "(void *)0)" : "0)");
}

static const char *is_odd(const char *value)
{
    return format("%s != %s || (%s == 0 && __builtin_signbit(%s))", value, value, value, value);
}

static const char *best_value(const struct accumulator *a)
{
    return seeks_maximum(a) ? "__builtin_inff()" : "-__builtin_inff()";
}

/* A term that would make the order matter shows in the survey, as the best value that there is. */
static void edit_share(struct edits *body, const struct accumulator *a)
{
    const char *value = format("redux_a->%s", a->name);
    EACH (update, a->scan->updates)
        if (a->scan->is_touchy)
            add_edit(body, update->assignment,
                     format("(@, %s = %s ? %s : %s)", value, is_odd(value), best_value(a), value));
}

/* The update is left in for what else it may do. */
static void edit_running(struct edits *body, const struct accumulator *a)
{
    const char *running = format("redux_%s_running", a->name);
    EACH (reference, a->references)
        add_edit(body, reference, running);
    EACH (update, a->scan->updates)
        if (a->scan->takes_prefix && update->assignment->kind == NODE_ASSIGN)
            add_edit(body, update->assignment,
                     format("(@, %s = redux_in_order ? %s : redux_%s_after)", running, running, a->name));
        else if (a->scan->takes_prefix && a->type->kind == TYPE_FLOAT)
            add_edit(body, update->assignment,
                     format("__extension__({ const %s redux_old = @; %s = redux_in_order ? %s : "
                            "redux_%s_after; %s; })",
                            a->type->name, running, running, a->name,
                            update->assignment->kind == NODE_POSTFIX ? "redux_old" : running));
}

void edit_scans(struct edits *body, const struct loop *loop, bool is_slice)
{
    EACH (a, loop->scans)
        (is_slice ? edit_share : edit_running)(body, a);
    EACH (omission, loop->omissions) {
        struct edit *edit = is_slice ? add_edit(body, omission->node, NULL) : NEW(struct edit);
        edit->print = print_omission;
        edit->subject = omission;
    }
}

const char *scan_locals(const struct loop *loop)
{
    struct text out = {0};
    for (int k = 0; k < loop->scans.count; k++) {
        const struct accumulator *a = loop->scans.items[k];
        const char *type = a->type->name, *work = work_type(a)->name;
        put(&out,
            "    %s redux_%s_running = (%s)(redux_in_order ? redux_a->%s : REDUX_PREFIX(%s, %d, 0));\n"
            "    const %s redux_%s_after = (%s)(redux_in_order ? 0 : REDUX_PREFIX(%s, %d, 1));\n",
            type, a->name, type, a->name, work, k, type, a->name, type, work, k);
    }
    return text_string(&out);
}

void emit_scan_end(struct text *out, const struct loop *loop)
{
    EACH (a, loop->scans)
        put(out, "    if (redux_in_order)\n        redux_a->%s = redux_%s_running;\n", a->name, a->name);
}

/* No part of a span can overflow if all its shares are this small. A larger one shows in the total. */
void emit_share_end(struct text *out, const struct loop *loop)
{
    enum { FOUR_SPANS = 4 * 8192 };
    EACH (a, loop->scans) {
        const char *share = format("redux_a->%s", a->name);
        if (a->scan->may_overflow)
            put(out, "    %s = __builtin_fabs%s(%s) > __%s_MAX__ / %d ? __builtin_nanf(\"\") : %s;\n", share,
                float_suffix(a->type), share, a->type->size == 4 ? "FLT" : "DBL", FOUR_SPANS, share);
    }
}

/* The stages are 0: without a survey, and with extents that hold all the claims which there could be; 1: the
 * survey; 2: the last. */
void emit_survey_start(struct text *out, const struct loop *loop)
{
    const char *first = "0";
    if (!has_survey(loop))
        return;
    EACH (a, loop->scans)
        first = a->scan->is_touchy || a->scan->needs_survey || (a->scan->reach && !a->scan->most_claims)
                    ? "1"
                    : first;
    put(out, "    const unsigned redux_given = redux_flags;\n    int redux_stage = %s;\nredux_again:\n",
        first);
    EACH (a, loop->scans)
        if (a->scan->reach)
            put(out,
                "    if (redux_stage < 2 || redux_flags)\n"
                "        redux_c->%s = redux_stage == 1 ? 0 : (redux_i64)(redux_c->redux_trips * %d - 1) * "
                "%d;\n",
                a->scan->reach->name, a->scan->most_claims, abs((int)a->scan->step));
}

/* A term that stops short may have stored without making its claim. */
static void emit_findings(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *start = format("redux_c->%s", a->start->name), *total = final_value(a);
    const int step = abs((int)a->scan->step);
    if (a->scan->is_touchy)
        put(out, "            if (%s == %s || %s)\n                redux_flags |= REDUX_CALL_IN_ORDER;\n",
            total, best_value(a), is_odd(start));
    if (a->scan->may_overflow)
        put(out,
            "            if (!__builtin_isfinite(%s))\n                redux_flags |= REDUX_CALL_IN_ORDER;\n",
            total);
    if (!a->scan->reach)
        return;
    if (work_type(a)->size > a->type->size)
        total = format("redux_words[%d].redux_u", a->word);
    const char *work = work_type(a)->name, *reach = format("redux_c->%s", a->scan->reach->name);
    put(out, "            %s = (redux_i64)(%s)((%s)%s - (%s)%s);\n", reach, work, work,
        a->scan->step < 0 ? start : total, work, a->scan->step < 0 ? total : start);
    if (work_type(a)->size > a->type->size)
        put(out, "            if (%s >> 32)\n                redux_flags |= REDUX_CALL_IN_PLACE;\n", reach);
    if (!loop->stopped)
        put(out, "            %s -= %s ? %d : 0;\n", reach, reach, step);
}

void emit_survey(struct text *out, const struct loop *loop)
{
    bool is_bounded = true;
    if (!has_survey(loop))
        return;
    EACH (a, loop->scans) {
        is_bounded &= !a->scan->reach || a->scan->most_claims;
        if (a->scan->reach && a->type->size == 4) /* a survey could not tell how often it wraps */
            put(out,
                "    if (redux_c->redux_trips * %d >> 32)\n        redux_flags |= REDUX_CALL_IN_PLACE;\n",
                a->scan->most_claims * abs((int)a->scan->step));
    }
    put(out,
        "    if (redux_stage == 0 && redux_flags && !redux_given) {\n"
        "        redux_flags = 0;\n        redux_stage = 1;\n        goto redux_again;\n    }\n"
        "    if (redux_stage == 1) {\n        if (!redux_flags) {\n        struct redux_call redux_call;\n");
    emit_extents(out, loop);
    put(out,
        "            redux_call = (struct redux_call){redux_c, 1, redux_c->redux_trips, REDUX_CALL_SURVEY, "
        "%d, "
        "redux_extents, 0, %s, 0};\n"
        "            if (!redux_loop_run(&redux_%d_loop, &redux_call, redux_words))\n                return "
        "0;\n",
        loop->extents.count, stack_bytes(loop), loop->number);
    EACH (a, loop->scans)
        emit_findings(out, loop, a);
    put(out, "        }\n%s        redux_stage = 2;\n        goto redux_again;\n    }\n",
        is_bounded ? "" : "        redux_flags |= redux_flags ? REDUX_CALL_IN_PLACE : 0;\n");
}

static void emit_scanned(struct text *out, const struct loop *loop)
{
    put(out, "#define REDUX_SCANNED(REDUX_F)");
    for (int k = 0; k < loop->scans.count; k++)
        put(out, " REDUX_F(%s, %s, %d)", work_type(loop->scans.items[k])->name, loop->scans.items[k]->name,
            k);
    put(out, "\n#define REDUX_SCAN_COUNT %d\n#define REDUX_SCANS_EXACTLY %d\n", loop->scans.count,
        loop->scans_exactly);
}

/* The GPU keeps a batch's loads in registers, and has a copy of the body for each of its rows. */
static int batch_of(const struct loop *loop)
{
    enum { MOST_COST = 400 };
    int batch = 32;
    while (batch > 1 && batch * (int)loop->cost > MOST_COST)
        batch /= 2;
    return batch;
}

static void emit_registers(struct text *out, const struct loop *loop)
{
    put(out, "#define REDUX_ALL_WORDS(REDUX_F)");
    for (int word = 0; word < loop->words; word++)
        put(out, " REDUX_F(%d)", word);
    put(out, "\n#define REDUX_BATCHED(REDUX_F)");
    for (int i = 0; i < batch_of(loop) * loop->scans.count; i++)
        put(out, " REDUX_F(%d, %d)", i / loop->scans.count, i % loop->scans.count);
    put(out, "\n");
}

void emit_running_macros(struct text *out, const struct loop *loop)
{
    struct text mergers = {0};
    if (loop->scans.count || has_merger(loop))
        emit_registers(out, loop);
    if (loop->scans.count) {
        put(out, "#define REDUX_SHARES_LIBM %s\n", loop->libm_way == LIBM_SCALAR ? "0" : "REDUX_LIBM_LANES");
        emit_scanned(out, loop);
        put(out, "#define REDUX_BATCH %d\n#define REDUX_STOPPED(redux_a) %s\n", batch_of(loop),
            loop->stopped ? format("(redux_a)->%s", loop->stopped->name) : "0");
    }
    EACH (a, loop->accumulators)
        if (a->merger)
            put(&mergers, " REDUX_F(%s, %s, %d, %d)", a->type->name, a->name, a->word - 1, words_of(a->type));
    if (mergers.length)
        put(out, "#define REDUX_MERGED(REDUX_F)%s\n", mergers.bytes);
    put(out, "#define REDUX_RUN %d\n", loop->run_length ? loop->run_length : 1);
}
