/* A loop's run function: completes the captures, works out the shape and the extents, tests the hazards, and
 * then runs a small loop itself or calls the library. It returns 0 if the loop is to run in place, and 2 if a
 * search has met an exit. */
#include "config.h"

#include "running.h"

#include "redux/loop.h"

#include <stdlib.h>

static void emit_shape(struct text *out, const struct loop *loop)
{
    if (loop->run_length > 1) {
        put(out,
            "    redux_c->redux_rows = (redux_c->redux_trips - 1) / %d + 1;\n    redux_c->redux_length = "
            "%d;\n",
            loop->run_length, loop->run_length);
        return;
    }
    put(out, "    redux_c->redux_rows = %s;\n", loop->form == FORM_LIGHT ? "1" : "redux_c->redux_trips");
    if (loop->form != FORM_NEST)
        put(out, "    redux_c->redux_length = %s;\n",
            loop->form == FORM_LIGHT ? "redux_c->redux_trips" : "1");
    for (int level = 1; level < loop->headers.count; level++) {
        const struct header *header = loop->headers.items[level];
        int64_t step;
        constant_step(&header->index, &step);
        const char *span = poly_span(header->count),
                   *trips = format("redux_steps(%s.redux_high, %d)", span, abs((int)step));
        if (level < row_levels(loop))
            put(out, "    redux_c->redux_rows *= redux_c->redux_trips%d = %s;\n", level, trips);
        else
            put(out, "    redux_c->redux_length = %s;\n", trips);
        if (level + 1 < loop->headers.count)
            continue;
        put(out,
            "    if (!redux_c->redux_rows || %s.redux_%s <= 0)\n        redux_flags |= "
            "REDUX_CALL_IN_PLACE;\n",
            span, loop->keeps_last ? "low" : "high");
    }
}

/* Small loops skip the library, whose fixed costs would show. */
static const char *small_test(const struct loop *loop)
{
    enum { SMALL_WORK = REDUX_FEW_UPDATES };
    if (has_dense_sections(loop) && loop->form == FORM_LIGHT)
        return "redux_c->redux_trips <= REDUX_SHORTEST_RUN";
    if (has_dense_sections(loop))
        return format(
            "redux_c->redux_rows <= REDUX_SHORTEST_RUN && redux_c->redux_length <= %u / redux_c->redux_rows",
            SMALL_WORK / loop->cost);
    if (loop->form == FORM_LIGHT)
        return format("redux_c->redux_trips <= %u", SMALL_WORK / loop->cost);
    if (loop->form == FORM_NEST)
        return format("redux_c->redux_rows <= %d && redux_c->redux_length <= 1024 &&\n        "
                      "redux_c->redux_rows * redux_c->redux_length <= %u",
                      loop->traits & REDUX_ROWS_IN_TILES ? SMALL_WORK : 32, SMALL_WORK / loop->cost);
    return format("redux_c->redux_rows <= 32 && %s <= 128", poly_text(loop->inner_trips));
}

/* The static cost of a heavy term takes each inner loop to have GUESSED_TRIPS. */
static const char *row_cost(const struct loop *loop)
{
    int64_t constant;
    if (loop->form != FORM_HEAVY || !loop->inner_trips || poly_is_constant(loop->inner_trips, &constant))
        return "0";
    return format("redux_steps(%s, 1) * %u + 1", poly_text(loop->inner_trips),
                  loop->cost / GUESSED_TRIPS + 1);
}

/* The library would give so little work no private copies, and update the sections term by term. */
static void emit_small_sections(struct text *out, const struct loop *loop)
{
    const char *cost = equal(row_cost(loop), "0") ? format("%u", loop->cost) : row_cost(loop);
    put(out,
        "    if (redux_level && (double)redux_c->redux_rows * redux_c->redux_length * (%s) <= "
        "REDUX_FEW_UPDATES) {\n"
        "        redux_%d_serial(redux_c, redux_words);\n        goto redux_done;\n    }\n",
        cost, loop->number);
}

const char *stack_bytes(const struct loop *loop)
{
    enum { INLINED_COPIES = 16 }; /* each of which may have its own variables */
    const long long fixed =
        loop->frame <= SMALL_FRAME ? 0 : loop->frame * (loop->inlines_term ? INLINED_COPIES : 2);
    return loop->variable_frame ? format("%lld + 2 * (%s)", fixed, poly_text(loop->variable_frame))
                                : format("%lld", fixed);
}

/* The instruction set with which the file may run the loop by itself, or 0. */
static const char *direct_level(const struct loop *loop)
{
    if (!loop->runs_directly)
        return "0";
    const char *level =
        loop->traits & REDUX_USES_FLOATS ? "redux_mode_is_usual() ? REDUX_DIRECT() : 0" : "REDUX_DIRECT()";
    return loop->variable_frame
               ? format("%s > %d ? 0 : %s", poly_text(loop->variable_frame), SMALL_FRAME, level)
               : level;
}

static void emit_errno(struct text *out, const struct loop *loop)
{
    if (loop->error)
        put(out, "    REDUX_SET_ERRNO(%s %% (1 << REDUX_ERROR_BITS));\n", final_value(loop->error));
    if (loop->sets_errno_ahead)
        put(out,
            "    if (redux_loop_swap_errno(redux_errno))\n"
            "        return redux_run_in_place(&redux_%d_loop, redux_c, redux_c->redux_trips, "
            "redux_words);\n",
            loop->number);
}

/* The library would run the loop in order, unless told that it is to run in place. Both give the same bits if
 * it calls nothing of redux's libm. */
static void emit_direct_fallback(struct text *out, const struct loop *loop, const char *give_up)
{
    put(out, "    if (redux_level && redux_flags%s)\n        %s;\n",
        loop->has_own_libm ? " & REDUX_CALL_IN_PLACE" : "", give_up);
    if (loop->has_own_libm && !loop->may_undo)
        put(out,
            "    if (redux_level && redux_flags) {\n        redux_%d_serial(redux_c, redux_words);\n"
            "        goto redux_done;\n    }\n",
            loop->number);
}

static void emit_dispatch(struct text *out, const struct loop *loop)
{
    const int n = loop->number;
    const char *give_up =
        loop->sets_errno_ahead ? "return redux_loop_swap_errno(redux_errno), 0" : "return 0";
    put(out, "    redux_level = %s;\n", direct_level(loop));
    if (loop->sets_errno_ahead)
        put(out, "    redux_errno = redux_loop_swap_errno(0);\n");
    const bool fuses = loop->may_fuse || loop->has_own_libm;
    const bool has_rows = loop->form == FORM_NEST || loop->run_length > 1;
    if (has_rows || (loop->form == FORM_LIGHT && fuses)) {
        put(out, "    if (redux_c->redux_rows * redux_c->redux_length <= 32 && !redux_flags) {\n");
        if (fuses && !loop->needs_library && !loop->may_undo)
            put(out,
                "        if (%s && redux_level) {\n            redux_%d_serial(redux_c, "
                "redux_words);\n            goto redux_done;\n        }\n",
                loop->has_own_libm ? "1" : fusing_test(loop), n);
        put(out, "%s    }\n", has_rows ? "        redux_flags = REDUX_CALL_SHORT;\n" : "");
    }
    if (!loop->needs_library)
        emit_direct_fallback(out, loop, give_up);
    if (loop->runs_small_in_order)
        emit_small_sections(out, loop);
    put(out, "    ");
    if (loop->runs_small)
        put(out,
            "if (redux_level && %s%s) {\n        redux_%d_run_small(redux_c, redux_level, redux_words);\n    "
            "} else ",
            small_test(loop), loop->form == FORM_LIGHT ? " && redux_c->redux_trips > 32" : "", n);
    put(out, "{\n        struct redux_call redux_call;\n");
    emit_extents(out, loop);
    put(out,
        "        redux_call = (struct redux_call){redux_c, redux_c->redux_rows, redux_c->redux_length, "
        "redux_flags,\n"
        "            %d, redux_extents, %s, %s, %s};\n"
        "        if (!redux_loop_run(&redux_%d_loop, &redux_call, redux_words))\n            %s;\n    "
        "}\nredux_done:\n",
        loop->extents.count, row_cost(loop), stack_bytes(loop),
        loop->threads ? format("redux_c->%s", loop->threads->name) : "0", n, give_up);
    emit_errno(out, loop);
    if (can_stop(loop, false))
        put(out,
            "    if (%s)\n        return redux_run_in_place(&redux_%d_loop, redux_c, redux_c->redux_trips, "
            "redux_words);\n",
            final_value(loop->stopped), n);
}

/* A result that is what the loop started with is not written back: the loop might not have touched it. */
static void emit_results(struct text *out, const struct loop *loop)
{
    EACH (a, loop->accumulators) {
        if (!a->location)
            continue;
        const char *type = a->type->kind == TYPE_POINTER ? "redux_any_pointer" : a->type->name;
        put(out, "    %s{\n        %s redux_value = %s;\n",
            final_condition(a) ? format("if (%s) ", final_condition(a)) : "", type, final_value(a));
        if (a->start)
            put(out, "        if (%s)\n    ",
                has_changed(a, "redux_value", format("redux_c->%s", a->start->name)));
        put(out,
            "        redux_deliver(redux_c->%s, %s, &redux_value, sizeof redux_value, redux_level);\n    }\n",
            a->location->root->name, poly_text(a->location->offset));
    }
}

/* Vectors divide where the loop's condition would not have. A result that is not finite shows a real fault.
 */
static void emit_flag_repair(struct text *out, const struct loop *loop)
{
    put(out, "    if (!redux_flags");
    EACH (a, loop->accumulators)
        if (is_arithmetic(a) && !a->is_hidden && a->type->kind == TYPE_FLOAT)
            put(out, " && __builtin_isfinite(%s)", final_value(a));
    put(out, ")\n        redux_forget_faults(redux_raised);\n");
}

const char *emit_run(const struct loop *loop)
{
    struct text out = {0};
    const int n = loop->number;
    EACH (function, loop->replaceable)
        put(&out, "static __typeof__(%s) redux_%d_own_%s __attribute__((__alias__(\"%s\")));\n",
            function->name, n, function->name, function->name);
    put(&out,
        "static int redux_%d_run(struct redux_%d_captures *redux_c, unsigned redux_flags, union redux_word "
        "*redux_words)\n{\n"
        "    int redux_level = REDUX_DIRECT(), redux_errno;\n    struct redux_extent redux_extents[%d];\n",
        n, n, loop->extents.count ? loop->extents.count : 1);
    EACH (atom, loop->atoms)
        if (atom->is_needed)
            put(&out, "    struct redux_span %s;\n", span_name(atom));
    put(&out,
        "    if (!redux_c->redux_trips)\n        return redux_run_in_place(&redux_%d_loop, redux_c, 0, "
        "redux_words);\n",
        n);
    emit_survey_start(&out, loop);
    emit_fixed_values(&out, loop);
    emit_shape(&out, loop);
    emit_conditions(&out, loop);
    emit_survey(&out, loop);
    if (loop->hides_faults)
        put(&out, "    const redux_u64 redux_raised = redux_fp_status();\n");
    emit_dispatch(&out, loop);
    if (loop->hides_faults)
        emit_flag_repair(&out, loop);
    if (loop->first_exit)
        put(&out, "    if (%s != ~0u)\n        return 2;\n", final_value(loop->first_exit));
    emit_stray_test(&out, loop);
    emit_results(&out, loop);
    put(&out, "    return 1;\n}\n");
    return out.bytes;
}
