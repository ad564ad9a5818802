/* The tests that a loop makes each time, of all that the check could not settle. */
#include "config.h"

#include "parts.h"

const char *addresses_of(const struct access *access)
{
    return format("redux_from(redux_c->%s, %s)", access->root->name, bytes_of(access));
}

static const char *block_of(const struct access *access, const struct poly *rest)
{
    return format("redux_from(redux_c->%s, redux_bytes(%s, %lld))", access->root->name, poly_span(rest),
                  (long long)access->size);
}

static const char *limits_of(const struct atom *atom, bool has_margin)
{
    return has_margin ? format("{%1$s.redux_low - %2$d, %1$s.redux_high + %3$d}", span_name(atom),
                               atom->margin[0], atom->margin[1])
                      : format("{%1$s.redux_low, %1$s.redux_high}", span_name(atom));
}

static const char *lockstep_test(const struct hazard *hazard, const struct lockstep *lockstep)
{
    struct text axes = {0}, alike = {0};
    EACH (axis, lockstep->axes) {
        if (!poly_equal(axis->stride, axis->other_stride))
            put(&alike, "%s == %s && ", poly_text(axis->stride), poly_text(axis->other_stride));
        const char *span =
            axis->at ? format("redux_hull(%s, %s)", poly_span(axis->at), poly_span(axis->other_at)) : NULL;
        put(&axes, "%s{%s, %s}", axes.length ? ", " : "", poly_text(axis->stride),
            span ? format("{%1$s.redux_low, %1$s.redux_high}", span)
                 : limits_of(axis->atom, hazard->store == hazard->other && hazard->store->has_margin));
    }
    if (lockstep->needs_apart)
        put(&alike, "redux_apart(%s,\n              %s) &&\n          ",
            block_of(hazard->store, lockstep->rest), block_of(hazard->other, lockstep->other_rest));
    return format("(%sredux_never_twice(redux_hull(%s,\n              %s),\n              (const struct "
                  "redux_axis[]){%s}, %d, %d))",
                  text_string(&alike), block_of(hazard->store, lockstep->rest),
                  block_of(hazard->other, lockstep->other_rest), axes.bytes, lockstep->axes.count,
                  lockstep->inner_axes);
}

static void emit_test(struct text *out, const char *failure, bool in_order)
{
    put(out, "    if (%s)\n        redux_flags |= REDUX_CALL_IN_%s;\n", failure,
        in_order ? "ORDER" : "PLACE");
}

static void emit_hazard(struct text *out, const struct hazard *hazard)
{
    struct text safe = {0};
    if (hazard->store != hazard->other)
        put(&safe, "redux_apart(%s,\n              %s)", addresses_of(hazard->store),
            addresses_of(hazard->other));
    EACH (lockstep, hazard->locksteps)
        put(&safe, "%s(%s%s)", safe.length ? " ||\n          " : "",
            hazard->needs_survey ? "redux_stage && " : "", lockstep_test(hazard, lockstep));
    emit_test(out, format("!(%s)", safe.length ? safe.bytes : "0"), hazard->is_between_terms);
}

static const struct poly *with_constant_as(const struct poly *offset, const struct access *access,
                                           const char *local)
{
    struct atom *atom = NEW(struct atom);
    *atom = (struct atom){ATOM_INVARIANT, VALUE_LOCAL, .key = local};
    return poly_add(poly_subtract(offset, poly_constant(poly_constant_part(access->offset))),
                    poly_atom(atom));
}

/* Its test, with the constant parts of the two offsets taken from a table. */
static const char *general_test(const struct hazard *given)
{
    const char *first = "redux_parts[redux_k][0]", *second = "redux_parts[redux_k][1]";
    struct access store = *given->store, other = *given->other;
    struct hazard hazard = *given;
    struct text out = {0};
    store.offset = with_constant_as(store.offset, given->store, first);
    other.offset = with_constant_as(other.offset, given->other, second);
    hazard.store = &store;
    hazard.other = given->other == given->store ? &store : &other;
    hazard.locksteps = (struct hazard){0}.locksteps;
    EACH (one, given->locksteps) {
        struct lockstep *lockstep = NEW(struct lockstep);
        *lockstep = *one;
        lockstep->rest = with_constant_as(one->rest, given->store, first);
        lockstep->other_rest = with_constant_as(one->other_rest, given->other, second);
        PUSH(hazard.locksteps, lockstep);
    }
    emit_hazard(&out, &hazard);
    return out.bytes;
}

/* Hazards are pairs, so there may be thousands. Those that differ only by constants share their code. */
static void emit_hazards(struct text *out, const struct loop *loop)
{
    enum { FEW = 3 };
    struct family {
        const char *test;
        LIST(const struct hazard *) members;
    };
    LIST(struct family *) families = {0};
    struct map by_test = {0};
    EACH (hazard, loop->hazards) {
        if (!hazard->store->offset || !hazard->other->offset) {
            emit_hazard(out, hazard);
            continue;
        }
        const char *test = general_test(hazard);
        struct family *family = (struct family *)map_get(&by_test, test);
        if (!family) {
            map_put(&by_test, test, family = NEW(struct family));
            PUSH(families, family);
        }
        family->test = test;
        PUSH(family->members, hazard);
    }
    EACH (family, families) {
        if (family->members.count <= FEW) {
            EACH (hazard, family->members)
                emit_hazard(out, hazard);
            continue;
        }
        put(out, "    {\n    static const redux_i64 redux_parts[][2] = {\n");
        EACH (hazard, family->members)
            put(out, "        {%lld, %lld},\n", (long long)poly_constant_part(hazard->store->offset),
                (long long)poly_constant_part(hazard->other->offset));
        put(out,
            "    };\n    int redux_k;\n    REDUX_AS_LOOP for (redux_k = 0; redux_k < %d; redux_k++)\n%s    "
            "}\n",
            family->members.count, family->test);
    }
}

static void emit_path(struct text *out, const struct loop *loop, const struct inspected *path)
{
    const int last = path->offsets.count - 1;
    const struct poly *rest = path->offsets.items[last];
    const bool has_column = loop->column && path->owning >= 0;
    struct text walk = {0}, steps = {0};
    EACH (atom, path->walked) {
        put(&walk, "%s, ", limits_of(atom, path->access->has_margin));
        rest = poly_without(rest, atom);
    }
    for (int level = 0; level <= last; level++) {
        const struct poly *offset = path->offsets.items[level];
        put(&steps, "{%s", level < last ? poly_text(poly_invariant_part(offset)) : "0");
        EACH (atom, path->walked)
            put(&steps, ", %s", poly_text(poly_coefficient(offset, atom)));
        put(&steps, "}, ");
    }
    const char *all = poly_span(rest), *one = has_column ? poly_span(poly_without(rest, loop->column)) : all;
    if (has_column && path->access->has_margin)
        all = format("redux_sweep(%s, redux_range(-%d, %d), %s)", all, loop->column->margin[0],
                     loop->column->margin[1], poly_text(poly_coefficient(rest, loop->column)));
    put(out,
        "            {(redux_i64)(__UINTPTR_TYPE__)redux_c->%s, %d, %d, %d, %d, %lld, %s,\n"
        "             {%s.redux_low, %s.redux_high},\n             {%s.redux_low, %s.redux_high},\n          "
        "   {%s}, {%s}},\n",
        path->root->name, path->access->writes, last, path->walked.count, path->owning, (long long)path->size,
        has_column ? poly_text(poly_coefficient(rest, loop->column)) : "0", all, all, one, one,
        walk.length ? walk.bytes : "{0}", steps.bytes);
}

static void emit_inspection(struct text *out, const struct loop *loop)
{
    if (!loop->inspected.count)
        return;
    put(out, "    if (!redux_flags) {\n        const struct redux_path redux_paths[] = {\n");
    EACH (path, loop->inspected)
        emit_path(out, loop, path);
    put(out,
        "        };\n        if (!redux_loop_rows_apart(redux_paths, %d, %d))\n"
        "            redux_flags |= REDUX_CALL_IN_PLACE;\n    }\n",
        loop->inspected.count, loop->column != NULL);
}

static void emit_start_tests(struct text *out, const struct accumulator *a)
{
    const char *start = format("redux_c->%s", a->start->name);
    if (a->bad_starts & START_CROSSED)
        emit_test(out, format("!(redux_c->%s <= %s)", a->else_partner->start->name, start), true);
    if (a->bad_starts & START_NAN)
        emit_test(out, format("%s != %s", start, start), true);
    if (a->bad_starts & START_FAR_BELOW)
        emit_test(out, starts_far_below(a), true);
    if (a->bad_starts & START_NOT_FLAG)
        emit_test(out, format("%s != 1 && (%s != 0 || __builtin_signbit(%s))", start, start, start), false);
    if (a->bad_starts & START_DECIDED)
        emit_test(out, format("%s%s", a->operation == OP_OR ? "" : "!", start), true);
}

void emit_conditions(struct text *out, const struct loop *loop)
{
    struct map seen = {0};
    EACH (assumption, loop->assumptions) {
        const char *high =
            assumption->high == INT64_MAX ? "__INT64_MAX__" : format("%lld", (long long)assumption->high);
        const char *test = format("!redux_within(%s, %lld, %s)", poly_span(assumption->value),
                                  (long long)assumption->low, high);
        if (map_put(&seen, test, test))
            emit_test(out, test, false);
    }
    EACH (function, loop->replaceable)
        emit_test(out,
                  format("redux_differ((void (*)(void))%s, (void (*)(void))redux_%d_own_%s)", function->name,
                         loop->number, function->name),
                  false);
    if (loop->fallback_clauses)
        put(out, "    const unsigned redux_earlier = redux_flags;\n");
    emit_hazards(out, loop);
    emit_inspection(out, loop);
    if (loop->fallback_clauses)
        put(out, "    if (redux_flags && !redux_earlier) {\n        redux_flags = REDUX_CALL_IN_PLACE;\n"
                 "        redux_loop_swap_team(1);\n    }\n");
    EACH (a, loop->accumulators)
        if (a->bad_starts)
            emit_start_tests(out, a);
    EACH (a, loop->binned)
        if (a->bins->has_row_pointers)
            emit_test(out, format("!redux_c->%s.redux_cells", a->bins->storage->name), false);
    if (loop->in_order)
        put(out, "    redux_flags |= REDUX_CALL_IN_%s;\n", loop->has_device_pointers ? "ORDER" : "PLACE");
    emit_probes(out, loop);
    if (loop->first_exit) /* its own code would not stop at the exit */
        emit_test(out, "redux_flags", false);
    emit_watched(out, loop);
}
