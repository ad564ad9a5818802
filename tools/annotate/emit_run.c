/* A loop's run function: completes the captures, works out the shape and the extents, tests the hazards, and
 * then runs a small loop itself or calls the library. It returns 0 if the loop is to run in place. */
#include "config.h"

#include "emit.h"
#include "table.h"

#include "redux-loop.h"

#include <stdlib.h>

bool has_device_pointers(const struct loop *loop)
{
    EACH (capture, loop->captures)
        if (capture->on_device)
            return true;
    return false;
}

/* The terms of an exact sum must not depend on the caller's floating-point mode, nor on the loop's length. */
bool needs_library(const struct loop *loop)
{
    return has_device_pointers(loop) || has_exact_sums(loop);
}

bool uses_capture(const char *code, const struct capture *capture)
{
    return has_word(code, format("redux_c->%s", capture->name));
}

bool is_set_at_site(const struct capture *capture)
{
    return capture->kind == CAPTURE_GIVEN || (capture->variable && !is_global(capture->variable));
}

const char *capture_source(const struct capture *capture)
{
    const char *value = format("%s%s", capture->kind == CAPTURE_ADDRESS ? "&" : "", capture->text);
    return capture->type->kind == TYPE_POINTER ? format("(void *)(__UINTPTR_TYPE__)%s", value) : value;
}

/* The bytes that an access can reach, from its root. */
static const char *bytes_of(const struct access *access)
{
    const struct capture *root = access->root;
    const char *limits = NULL;
    if (root->kind == CAPTURE_ADDRESS && root->type->element->size > 0)
        limits = format("redux_range(0, %lld)", (long long)root->type->element->size - 1);
    if (root->given_low && (!access->offset || poly_has(access->offset, ATOM_LOOSE)))
        limits = format("redux_range(redux_c->%s, redux_c->%s - 1)", root->given_low->name,
                        root->given_high->name);
    if (!access->offset)
        return limits;
    const char *bytes = format("redux_bytes(%s, %lld)", poly_span(access->offset), (long long)access->size);
    return limits && access->guarded ? format("redux_clip(%s, %s)", bytes, limits) : bytes;
}

static const char *addresses_of(const struct access *access)
{
    return format("redux_from(redux_c->%s, %s)", access->root->name, bytes_of(access));
}

static const char *block_of(const struct access *access, const struct poly *rest)
{
    return format("redux_from(redux_c->%s, redux_bytes(%s, %lld))", access->root->name, poly_span(rest),
                  (long long)access->size);
}

/* Two accesses that move alike along every axis meet only within a term, if the block that they span never
 * covers a byte twice. Inner loops are either part of the block, as for rows, or axes too, as for columns. */
static const char *in_step(const struct loop *loop, const struct hazard *hazard, bool inner_axes)
{
    const struct poly *a = hazard->store->offset, *b = hazard->other->offset;
    struct text axes = {0}, alike = {0};
    int count = 0, inner = 0;
    EACH (atom, loop->atoms) {
        const struct poly *stride = poly_coefficient(a, atom), *other = poly_coefficient(b, atom);
        bool shared = atom->kind == ATOM_INNER && stride->terms.count && other->terms.count;
        if (atom->kind != ATOM_PARALLEL && !(inner_axes && shared))
            continue;
        int64_t difference;
        if (!poly_is_constant(poly_subtract(stride, other), &difference))
            put(&alike, "%s == %s && ", poly_text(stride), poly_text(other));
        else if (difference)
            return NULL;
        put(&axes, "%s{%s, {%s.redux_low, %s.redux_high}}", count++ ? ", " : "", poly_text(stride),
            atom->text, atom->text);
        inner += shared;
        a = poly_without(a, atom);
        b = poly_without(b, atom);
    }
    if (inner_axes && !inner)
        return NULL;
    return format("(%sredux_never_twice(redux_hull(%s,\n              %s),\n              (const struct "
                  "redux_axis[]){%s}, %d))",
                  text_string(&alike), block_of(hazard->store, a), block_of(hazard->other, b), axes.bytes,
                  count);
}

bool may_rerun(const struct loop *loop)
{
    EACH (a, loop->tables)
        if (may_need_rerun(a))
            return loop->repeatable;
    EACH (a, loop->accumulators)
        if (may_need_rerun(a) || (!is_integer(a->type) && a->operation >= OP_PROD && a->operation <= OP_MAX))
            return loop->repeatable;
    return false;
}

static bool must_be_apart(const struct loop *loop, const struct hazard *hazard)
{
    if (!hazard->same_term_allowed)
        return true;
    if (hazard->other->writes || hazard->other->root == hazard->store->root)
        return false;
    EACH (access, loop->accesses)
        if (access->root == hazard->other->root && access->after_store && access->is_preloaded)
            return true;
    return may_rerun(loop);
}

static void emit_hazard(struct text *out, const struct loop *loop, const struct hazard *hazard)
{
    string_list tests = {0};
    if (hazard->store != hazard->other)
        PUSH(tests, format("redux_apart(%s,\n              %s)", addresses_of(hazard->store),
                           addresses_of(hazard->other)));
    for (int inner_axes = 0; inner_axes < 2 && !must_be_apart(loop, hazard); inner_axes++)
        if (in_step(loop, hazard, inner_axes))
            PUSH(tests, in_step(loop, hazard, inner_axes));
    put(out, "    if (!(%s", tests.count ? "" : "0");
    for (int i = 0; i < tests.count; i++)
        put(out, "%s%s", i ? " ||\n          " : "", tests.items[i]);
    bool elements = hazard->store->kind == ACCESS_ELEMENT && hazard->other->kind == ACCESS_ELEMENT &&
                    !hazard->other->once_per_row;
    put(out, "))\n        redux_flags |= REDUX_CALL_IN_%s;\n", elements ? "ORDER" : "PLACE");
}

/* As a balanced tree, since there may be thousands. */
static const char *hull_of(const char *const *spans, int count)
{
    if (count < 2)
        return count ? spans[0] : "redux_point(0)";
    return format("redux_hull(%s,\n            %s)", hull_of(spans, count / 2),
                  hull_of(spans + count / 2, count - count / 2));
}

/* Lanes read on where the loop would have stopped, so one test for each array shows that it goes that far. */
static void emit_probe(struct text *out, const struct loop *loop, const struct capture *root)
{
    string_list spans = {0};
    EACH (access, loop->accesses) {
        if (access->root != root || root->on_device || access->kind != ACCESS_ELEMENT ||
            !access->speculative || !access->offset || access->is_certain)
            continue;
        PUSH(spans, format("redux_bytes(%s, %lld)", poly_span(access->offset), (long long)access->size));
    }
    if (!spans.count)
        return;
    const char *span = hull_of(spans.items, spans.count);
    put(out, "    if (!redux_flags");
    if (root->kind == CAPTURE_ADDRESS && root->type->element->size > 0)
        put(out, " && !redux_within(%s, 0, %lld)", span, (long long)root->type->element->size - 1);
    put(out,
        " && !redux_can_read(redux_c->%s, %s, redux_level))\n        redux_flags |= REDUX_CALL_IN_ORDER;\n",
        root->name, span);
}

static void emit_conditions(struct text *out, const struct loop *loop)
{
    struct map seen = {0};
    EACH (assumption, loop->assumptions) {
        const char *high =
            assumption->high == INT64_MAX ? "__INT64_MAX__" : format("%lld", (long long)assumption->high);
        const char *test = format("redux_within(%s, %lld, %s)", poly_span(assumption->value),
                                  (long long)assumption->low, high);
        if (map_put(&seen, test, test))
            put(out, "    if (!%s)\n        redux_flags |= REDUX_CALL_IN_PLACE;\n", test);
    }
    EACH (hazard, loop->hazards)
        emit_hazard(out, loop, hazard);
    EACH (a, loop->accumulators) {
        const char *start = a->start ? format("redux_c->%s", a->start->name) : NULL;
        if (a->rival && seeks_maximum(a))
            put(out, "    if (!(redux_c->%s <= %s))\n        redux_flags |= REDUX_CALL_IN_ORDER;\n",
                a->rival->start->name, start);
        if (start && is_extremum(a) && a->type->kind == TYPE_FLOAT && !loop->repeatable)
            put(out, "    if (%s != %s)\n        redux_flags |= REDUX_CALL_IN_ORDER;\n", start, start);
        if (a->only_grows)
            put(out, "    if (%s)\n        redux_flags |= REDUX_CALL_IN_ORDER;\n", could_hide_overflow(a));
        if (tests_own_flag(a)) /* then a flag that starts out decided keeps its exact value */
            put(out, "    if (%s%s)\n        redux_flags |= REDUX_CALL_IN_ORDER;\n",
                a->operation == OP_OR ? "" : "!", start);
    }
    if (loop->in_order)
        put(out, "    redux_flags |= REDUX_CALL_IN_%s;\n", has_device_pointers(loop) ? "ORDER" : "PLACE");
    EACH (capture, loop->captures)
        emit_probe(out, loop, capture);
}

static void emit_shape(struct text *out, const struct loop *loop)
{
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
        if (level + 1 < loop->headers.count) {
            put(out, "    redux_c->redux_rows *= redux_c->redux_trips%d = %s;\n", level, trips);
            continue;
        }
        bool keeps_last = false;
        EACH (a, loop->accumulators)
            keeps_last |= a->operation == OP_LAST;
        EACH (temporary, loop->temporaries)
            keeps_last |= temporary->original != NULL;
        put(out, "    redux_c->redux_length = %s;\n", trips);
        put(out,
            "    if (!redux_c->redux_rows || %s.redux_%s <= 0)\n        redux_flags |= "
            "REDUX_CALL_IN_PLACE;\n",
            span, keeps_last ? "low" : "high");
    }
}

static bool covers_extent(const struct loop *loop, const struct access *store)
{
    int64_t stride;
    atom_list atoms = poly_varying(store->offset);
    EACH (other, loop->accesses)
        if (other != store && other->root == store->root && other->kind == ACCESS_ELEMENT)
            return false;
    return !store->guarded && !store->node->is_bit_field && atoms.count == 1 &&
           atoms.items[0]->kind == ATOM_PARALLEL &&
           poly_is_constant(poly_coefficient(store->offset, atoms.items[0]), &stride) &&
           llabs(stride) == store->size;
}

/* Whether each term's offset is a few bytes past the last one's, from one row to the next as well. */
static bool advances_evenly(const struct loop *loop, const struct poly *offset)
{
    enum { WIDEST_STRIDE = 16 };
    const struct poly *along = NULL, *across = NULL;
    int64_t stride;
    atom_list atoms = poly_varying(offset);
    if (loop->form == FORM_HEAVY || loop->headers.count > 2 || atoms.count != loop->headers.count)
        return false;
    EACH (atom, atoms) {
        if (!atom->value)
            return false;
        *(equal(atom->value, "redux_place") ? &along : &across) = poly_coefficient(offset, atom);
    }
    return along && poly_is_constant(along, &stride) && stride > 0 && stride <= WIDEST_STRIDE &&
           (!across || poly_equal(across, poly_scale(loop->headers.items[1]->count, stride)));
}

static bool is_streamed(const struct loop *loop, const struct capture *root)
{
    const struct poly *first = NULL;
    int64_t gap;
    EACH (access, loop->accesses) {
        if (access->root != root || access->kind != ACCESS_ELEMENT)
            continue;
        first = first ? first : access->offset;
        if (!access->offset || !access->is_certain ||
            !poly_is_constant(poly_subtract(access->offset, first), &gap))
            return false;
    }
    return first && advances_evenly(loop, first);
}

static int emit_extent(struct text *out, const struct loop *loop, const struct capture *root, int index)
{
    string_list flags = {0}, spans = {0};
    struct map seen = {0};
    EACH (access, loop->accesses) {
        if (access->root != root || access->kind != ACCESS_ELEMENT)
            continue;
        list_add_once(&flags, access->writes ? "REDUX_WRITES" : "REDUX_READS");
        if (access->writes && covers_extent(loop, access))
            list_add_once(&flags, "REDUX_WRITES_ALL");
        if (!access->is_certain && !(root && root->kind == CAPTURE_ADDRESS && root->type->element->size > 0))
            list_add_once(&flags, "REDUX_GUARDED");
        const char *bytes = is_bounded(access) ? bytes_of(access) : NULL;
        if (!bytes)
            list_add_once(&flags, "REDUX_UNBOUNDED");
        else if (map_put(&seen, bytes, bytes))
            PUSH(spans, bytes);
    }
    if (!flags.count)
        return 0;
    if (!root)
        put(out, "        redux_c->redux_anywhere = redux_c;\n");
    if (root && root->on_device)
        PUSH(flags, "REDUX_DEVICE_PTR");
    else if (root && is_streamed(loop, root))
        PUSH(flags, "REDUX_STREAMED");
    const char *span = hull_of(spans.items, spans.count), *access = flags.items[0];
    for (int i = 1; i < flags.count; i++)
        access = format("%s | %s", access, flags.items[i]);
    put(out,
        "        redux_set_extent(&redux_extents[%d], %s, (unsigned)((char *)&redux_c->%s - (char "
        "*)redux_c),\n            %s, %s);\n",
        index,
        quoted(!root         ? "a computed pointer"
               : root->label ? root->label
                             : root->text),
        root ? root->name : "redux_anywhere", access, span);
    return 1;
}

/* Small loops skip the library, whose fixed costs would show. */
static const char *small_test(const struct loop *loop)
{
    enum { SMALL_WORK = REDUX_FEW_UPDATES };
    EACH (a, loop->tables)
        if (!is_direct(loop, a) || loop->form != FORM_LIGHT)
            return NULL;
    if (needs_library(loop) || equal(loop->directive->device, "GPU") ||
        (loop->form == FORM_HEAVY && !loop->inner_trips))
        return NULL;
    if (loop->form == FORM_LIGHT)
        return format("redux_c->redux_trips <= %u", SMALL_WORK / loop->cost);
    if (loop->form == FORM_NEST)
        return format("redux_c->redux_rows <= 32 && redux_c->redux_length <= 1024 &&\n        "
                      "redux_c->redux_rows * redux_c->redux_length <= %u",
                      SMALL_WORK / loop->cost);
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
    if (!loop->tables.count || needs_library(loop) || !state_groups_freely(loop) ||
        equal(loop->directive->device, "GPU"))
        return;
    const char *cost = equal(row_cost(loop), "0") ? format("%u", loop->cost) : row_cost(loop);
    put(out,
        "    if (redux_level && (double)redux_c->redux_rows * redux_c->redux_length * (%s) <= "
        "REDUX_FEW_UPDATES) {\n"
        "        redux_%d_serial(redux_c, redux_words);\n        goto redux_done;\n    }\n",
        cost, loop->number);
}

static const char *stack_bytes(const struct loop *loop)
{
    const long long fixed =
        loop->frame <= SMALL_FRAME ? 0 : loop->frame * (loop->frame > INLINED_FRAME ? 2 : INLINED_COPIES);
    return loop->variable_frame ? format("%lld + 2 * (%s)", fixed, loop->variable_frame)
                                : format("%lld", fixed);
}

/* C for the instruction set with which the file may run the loop by itself, or 0. */
static const char *direct_level(const struct loop *loop)
{
    if (loop->frame > SMALL_FRAME || (loop->traits & REDUX_USES_FLOATS && loop->traits & REDUX_FLAGS_TESTED))
        return "0";
    const char *level =
        loop->traits & REDUX_USES_FLOATS ? "redux_mode_is_usual() ? REDUX_DIRECT() : 0" : "REDUX_DIRECT()";
    return loop->variable_frame ? format("%s > %d ? 0 : %s", loop->variable_frame, SMALL_FRAME, level)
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

static int emit_dispatch(struct text *out, const struct loop *loop)
{
    int n = loop->number, extents = 0;
    const char *give_up =
        loop->sets_errno_ahead ? "return redux_loop_swap_errno(redux_errno), 0" : "return 0";
    put(out, "    redux_level = %s;\n", direct_level(loop));
    if (loop->sets_errno_ahead)
        put(out, "    redux_errno = redux_loop_swap_errno(0);\n");
    const bool fuses = may_fuse(loop);
    if (loop->form == FORM_NEST || (loop->form == FORM_LIGHT && fuses)) {
        put(out, "    if (redux_c->redux_rows * redux_c->redux_length <= 32 && !redux_flags) {\n");
        if (fuses && !needs_library(loop))
            put(out,
                "        if (%s && redux_level) {\n            redux_%d_serial(redux_c, "
                "redux_words);\n            goto redux_done;\n        }\n",
                fusing_test(loop), n);
        put(out, "%s    }\n", loop->form == FORM_NEST ? "        redux_flags = REDUX_CALL_IN_ORDER;\n" : "");
    }
    if (!needs_library(loop))
        put(out, "    if (redux_level && redux_flags)\n        %s;\n", give_up);
    emit_small_sections(out, loop);
    put(out, "    ");
    if (small_test(loop))
        put(out,
            "if (redux_level && %s%s) {\n        redux_%d_run_small(redux_c, redux_level, redux_words);\n    "
            "} else ",
            small_test(loop), loop->form == FORM_LIGHT ? " && redux_c->redux_trips > 32" : "", n);
    put(out, "{\n        struct redux_call redux_call;\n");
    EACH (capture, loop->captures)
        extents += emit_extent(out, loop, capture, extents);
    extents += emit_extent(out, loop, NULL, extents);
    put(out,
        "        redux_call = (struct redux_call){redux_c, redux_c->redux_rows, redux_c->redux_length, "
        "redux_flags,\n"
        "            %d, redux_extents, %s, %s, %s};\n"
        "        if (!redux_loop_run(&redux_%d_loop, &redux_call, redux_words))\n            %s;\n    "
        "}\nredux_done:\n",
        extents, row_cost(loop), stack_bytes(loop),
        loop->threads ? format("redux_c->%s", loop->threads->name) : "0", n, give_up);
    emit_errno(out, loop);
    if (loop->alias_flag)
        put(out,
            "    if (%s)\n        return redux_run_in_place(&redux_%d_loop, redux_c, redux_c->redux_trips, "
            "redux_words);\n",
            final_value(loop->alias_flag), n);
    return extents;
}

/* C for whether a fixed value can be read, as far as the loop's other accesses show. */
static const char *surely_exists(const struct loop *loop, const struct access *access)
{
    enum { PAGE = 4096 };
    const char *sure = access->conditional ? "0" : access->entered ? access->entered : "1";
    int64_t offset, other_offset;
    const bool is_fixed = poly_is_constant(access->offset, &offset);
    if (is_fixed && access->root->kind == CAPTURE_ADDRESS && access->root->type->element->size < PAGE &&
        access->root->type->element->size > 0)
        return "1";
    EACH (other, loop->accesses) {
        if (other->root != access->root || other->conditional || other->entered)
            continue;
        if (poly_equal(other->offset, access->offset))
            return "1";
        if (equal(sure, "0") && is_fixed && poly_is_constant(other->offset, &other_offset))
            sure = format("redux_same_page(redux_c->%s, %lld, %lld)", access->root->name,
                          (long long)(offset < other_offset ? offset : offset + access->size - 1),
                          (long long)other_offset);
    }
    return sure;
}

static const char *fetch(const struct loop *loop, const struct capture *capture, const struct access *from)
{
    return format("    redux_fetch(&redux_c->%s, redux_c->%s, %s, %d, redux_level && %s);\n", capture->name,
                  from->root->name, poly_text(from->offset), (int)from->size, surely_exists(loop, from));
}

const char *has_changed(const struct accumulator *a, const char *value, const char *start)
{
    const int size = (int)a->type->size / parts_in(a->type);
    const char *test = format("__builtin_memcmp(&%s, &%s, REDUX_VALUE_BYTES(%d))", value, start, size);
    return parts_in(a->type) == 1 ? test
                                  : format("%s || __builtin_memcmp((const char *)&%s + %d, (const char *)&%s "
                                           "+ %d, REDUX_VALUE_BYTES(%d))",
                                           test, value, size, start, size, size);
}

/* A result that is what the loop started with is not written back: the loop might not have touched it. */
static void emit_results(struct text *out, const struct loop *loop)
{
    EACH (a, loop->accumulators) {
        if (!a->place)
            continue;
        const char *type = a->type->kind == TYPE_POINTER ? "redux_any_pointer" : a->type->name;
        put(out, "    %s{\n        %s redux_value = %s;\n",
            final_condition(a) ? format("if (%s) ", final_condition(a)) : "", type, final_value(a));
        if (a->start)
            put(out, "        if (%s)\n    ",
                has_changed(a, "redux_value", format("redux_c->%s", a->start->name)));
        put(out,
            "        redux_deliver(redux_c->%s, %s, &redux_value, sizeof redux_value, redux_level);\n    }\n",
            a->place->root->name, poly_text(a->place->offset));
    }
}

/* Each of these depends only on earlier ones, so working backwards finds all that are needed. */
static const char *with_spans(const struct loop *loop, const char *code, struct text *declarations)
{
    for (int i = loop->atoms.count - 1; i >= 0; i--) {
        const struct atom *atom = loop->atoms.items[i];
        if (!has_word(code, atom->text))
            continue;
        put(declarations, "    struct redux_span %s;\n", atom->text);
        code = format("    %s = %s;\n%s", atom->text, atom->span, code);
    }
    return code;
}

static const char *with_captures(const struct loop *loop, const char *code, const char *other_code)
{
    for (int i = loop->captures.count - 1; i >= 0; i--) {
        const struct capture *capture = loop->captures.items[i];
        if (is_set_at_site(capture) || (!uses_capture(code, capture) && !uses_capture(other_code, capture)))
            continue;
        if (capture->source)
            code = format("%s%s", fetch(loop, capture, capture->source), code);
        else if (capture->variable && !capture->variable->file_scope)
            code = format("    {\n        extern %s__typeof__(%s) %s;\n        redux_c->%s = %s;\n    }\n%s",
                          capture->variable->type->is_const ? "const " : "",
                          declare(capture->variable->type, "", NULL), capture->variable->name, capture->name,
                          capture_source(capture), code);
        else
            code = format("    redux_c->%s = %s;\n%s", capture->name, capture_source(capture), code);
    }
    return code;
}

const char *emit_run(const struct loop *loop, const char *other_code)
{
    struct text body = {0}, declarations = {0};
    int n = loop->number;
    emit_shape(&body, loop);
    emit_conditions(&body, loop);
    int extents = emit_dispatch(&body, loop);
    emit_stray_test(&body, loop);
    emit_results(&body, loop);
    const char *code = with_captures(loop, with_spans(loop, body.bytes, &declarations), other_code);
    return format(
        "static int redux_%d_run(struct redux_%d_captures *redux_c, unsigned redux_flags, union redux_word "
        "*redux_words)\n{\n"
        "    int redux_level = REDUX_DIRECT(), redux_errno;\n    struct redux_extent redux_extents[%d];\n%s"
        "    if (!redux_c->redux_trips)\n        return redux_run_in_place(&redux_%d_loop, redux_c, 0, "
        "redux_words);\n"
        "%s    return 1;\n}\n",
        n, n, extents ? extents : 1, text_string(&declarations), n, code);
}
