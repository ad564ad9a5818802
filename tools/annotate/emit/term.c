/* The term function: the loop's body, with its indices worked out from a position. */
#include "config.h"

#include "running.h"

#include <stdlib.h>

static void flatten_subscripts(struct edits *body, const struct loop *loop)
{
    EACH (row, loop->variable_rows) {
        const char *count = "1";
        for (const struct type *object = row->type->kind == TYPE_POINTER ? row->type->element : row->type;
             object->kind == TYPE_ARRAY && object->size < 0; object = object->element)
            count = object->length >= 0 ? format("%s * %lld", count, (long long)object->length)
                                        : format("%s * redux_c->%s", count,
                                                 length_name(subscripted(row)->symbol, rank_of(object)));
        edit_pair(body, row, format("($ + (redux_i64)(#) * %s)", count));
    }
}

static const char *step_text(const struct induction *induction)
{
    int64_t step;
    return constant_step(induction, &step) ? format("%d", (int)step)
                                           : format("redux_c->%s", induction->step->name);
}

/* The lane's offset is added last, in the variable's own type, so compilers see consecutive elements. */
static const char *stepped(const struct type *type, const char *lengths, const char *first,
                           const struct induction *induction, const char *base, bool by_lane, bool in_range)
{
    enum {
        WIDEST_STEP = 1 << 16
    }; /* times an offset in the longest tile, a wider one might not fit an int */
    const char *step = step_text(induction);
    int64_t constant;
    const bool captured = !constant_step(induction, &constant); /* and so of any size */
    if (by_lane && !captured && llabs(constant) > WIDEST_STEP)
        return stepped(type, lengths, first, induction, format("(%s + (redux_u64)redux_offset)", base), false,
                       false);
    const char *name = declare(type, "", lengths), *times = equal(step, "1") ? "" : format("%s * ", step);
    if (type->kind == TYPE_POINTER)
        return format("(%s)%s + %s(redux_i64)%s%s", name, first, times, base,
                      by_lane ? format(" + %s(redux_i64)redux_offset", times) : "");
    const char *start = format("(%s)((redux_u64)%s + %s%s)", name, first, times, base);
    if (by_lane && in_range && (type->size == 4 || type->size == 8))
        return format("REDUX_INDEX(%s, %s, %sredux_offset)", name, start, times);
    return by_lane ? format("%s + (%s)(%s%sredux_offset)", start, name, times, captured ? "(redux_u64)" : "")
                   : start;
}

/* Whether a 32-bit index gives the same address if it is 64 bits wide. */
static bool may_widen(const struct node *use)
{
    const struct node *part = use->parent;
    if (!part->is_implicit)
        return false;
    while (part->parent->kind == NODE_PARENS ||
           (part->parent->kind == NODE_CAST && is_integer(part->parent->type) &&
            part->parent->type->size == 8) ||
           (is_operator(part->parent, NODE_BINARY, "+ - *") &&
            (part->type->is_signed || part->type->size == 8) &&
            equal(part->parent->type->name, part->type->name)))
        part = part->parent;
    part = part->parent;
    return part->kind == NODE_SUBSCRIPT ||
           (is_operator(part, NODE_BINARY, "+ -") && part->type->kind == TYPE_POINTER);
}

/* gcc cannot tell that addresses are consecutive if a condition guards 32-bit arithmetic, or if that may
 * wrap. */
static void widen_subscripts(struct edits *body, const struct loop *loop)
{
    const struct symbol *index = loop->headers.items[loop->headers.count - 1]->index.variable;
    if (loop->form == FORM_HEAVY || index->type->kind != TYPE_INTEGER || index->type->size != 4 ||
        loop->program->flags->wraps || loop->headers.items[0]->steps_in_body)
        return;
    EACH (use, index->uses)
        if (contains(loop->body, use) && may_widen(use))
            add_edit(body, use, "redux_index");
}

/* The subscript is still evaluated, for whatever a call in it does. */
static void spell_out_offsets(struct edits *body, const struct loop *loop)
{
    struct map seen = {.by_address = true};
    EACH (access, loop->accesses)
        if (access->is_spelled_out && map_put(&seen, access->node, access))
            edit_pair(body, access->node,
                      format("(*(%s *)(redux_in_order ? (char *)($ + (#)) : ((void)($), (void)(#), (char "
                             "*)redux_c->%s + (%s))))",
                             access->type->name, access->root->name, poly_text(access->offset)));
}

static void hide_quotients(struct edits *edits, const struct node *code)
{
    EACH_NODE (node, code) {
        if (!(is_operator(node, NODE_BINARY, "/ %") ||
              (is_operator(node, NODE_ASSIGN, "/= %=") && assigned_variable(node))) ||
            node->type->kind != TYPE_INTEGER || !is_integer(child(node, 1)->type) ||
            child(node, 1)->is_constant)
            continue;
        edit_pair(edits, node,
                  node->kind == NODE_BINARY ? "((@) ^ REDUX_HIDING_ZERO)" : "(@, $ ^= REDUX_HIDING_ZERO)");
    }
}

static const char *wide_index(const struct induction *index, const char *first)
{
    const char *step = step_text(index);
    if (index->variable->type->kind != TYPE_INTEGER || index->variable->type->size != 4)
        return "";
    return format(
        "    const redux_i64 redux_index = (redux_i64)%s + %s%s((redux_i64)redux_base + redux_offset);\n",
        first, equal(step, "1") ? "" : step, equal(step, "1") ? "" : " * ");
}

void declare_position(struct text *out, const struct loop *loop)
{
    put(out,
        "    const redux_i64 redux_column = (redux_i64)redux_base + redux_offset;\n"
        "    const redux_u64 redux_position = %s + (redux_u64)redux_offset;\n",
        loop->form == FORM_NEST   ? "redux_row->redux_number * redux_c->redux_length + redux_base"
        : loop->headers.count > 1 ? "redux_row->redux_number"
                                  : "redux_base");
}

void declare_inductions(struct text *out, struct printer *p)
{
    const struct loop *loop = p->loop;
    bool nest = loop->headers.count > 1;
    EACH (induction, loop->inductions) {
        const struct type *type = induction->variable->type;
        const char *lengths = lengths_of(induction->first->sized_like);
        struct type spelled = *type;
        if (has_identifier(type_name(type), induction->variable->name)) /* as in `grid *grid` */
            spelled.name = format("__typeof__(%s)", induction->variable->name);
        put(out, "%s    %s = %s;\n", define_unnamed(p, type),
            declare(type, induction->variable->name, lengths),
            stepped(&spelled, lengths, format("redux_c->%s", induction->first->name), induction,
                    nest ? "redux_row->redux_at[0]" : "redux_base", !nest,
                    induction == loop->inductions.items[0]));
    }
}

static void declare_own_variables(struct text *out, struct printer *p)
{
    const struct loop *loop = p->loop;
    declare_inductions(out, p);
    if (loop->form == FORM_LIGHT)
        put(out, "%s",
            wide_index(loop->inductions.items[0],
                       format("redux_c->%s", loop->inductions.items[0]->first->name)));
    EACH (temporary, loop->temporaries) {
        const struct symbol *variable = temporary->variable;
        put(out, "%s    %s;\n", define_unnamed(p, variable->type),
            declare(variable->type, variable->name, lengths_of(variable)));
    }
}

void print_statement(struct printer *p, const struct node *statement, const char *before, const char *after)
{
    put(&p->out, "%s    %s", line_directive(statement->first), before);
    p->line = statement->first->line;
    print_node(p, statement);
    p->line = 0;
    put(&p->out, "%s%s\n", after, count_line(p->loop->program, p->loop->directive->pragma->hash));
}

static void print_inner_header(struct printer *p, int level)
{
    const struct header *header = p->loop->headers.items[level];
    const struct symbol *index = header->index.variable;
    bool innermost = level == p->loop->headers.count - 1;
    const struct error_guard guard = guard_errors(p->loop, level);
    put(&p->out, "    {\n%s", guard.before);
    EACH (statement, p->loop->headers.items[level - 1]->preamble)
        print_statement(p, statement, "", "");
    put(&p->out, "%s", guard.after);
    put(&p->out, "%s    {\n    const %s redux_first%d = ", count_line(p->loop->program, header->loop->first),
        index->type->name, level);
    print_tokens(p, header->start->first, header->start->last);
    put(&p->out, ";\n    %s = %s;\n",
        declared_in(index, header->loop) ? declare(index->type, index->name, NULL) : index->name,
        stepped(index->type, NULL, format("redux_first%d", level), &header->index,
                innermost ? "redux_base" : format("redux_row->redux_at[%d]", level), innermost, true));
    if (innermost)
        put(&p->out, "%s", wide_index(&header->index, format("redux_first%d", level)));
}

void open_inner_headers(struct printer *p)
{
    for (int level = 1; level < p->loop->headers.count; level++)
        print_inner_header(p, level);
}

void close_inner_headers(struct printer *p)
{
    for (int level = 1; level < p->loop->headers.count; level++)
        put(&p->out, "    }}\n");
}

static void emit_find_row(struct text *out, const struct loop *loop)
{
    int n = loop->number, last = loop->headers.count - 1;
    put(out,
        "REDUX_INLINE void redux_%d_find_row(const struct redux_%d_captures *redux_c, redux_u64 "
        "redux_number,\n"
        "    struct redux_row *redux_row)\n{\n    redux_row->redux_number = redux_number;\n"
        "    redux_row->redux_unscaled = 0;\n    redux_row->redux_libm = 0;\n",
        n, n);
    for (int level = row_levels(loop) - 1; level > 0; level--)
        put(out,
            "    redux_row->redux_at[%d] = redux_number %% redux_c->redux_trips%d;\n    redux_number /= "
            "redux_c->redux_trips%d;\n",
            level, level, level);
    put(out, "    redux_row->redux_at[0] = redux_number;\n    redux_row->redux_first = %s;\n",
        loop->form != FORM_HEAVY
            ? "0"
            : format("redux_row->redux_at[%d] * %d", last, loop->run_length > 1 ? loop->run_length : 1));
    const char *length = loop->form == FORM_LIGHT ? "redux_c->redux_trips" : "1";
    if (loop->form == FORM_NEST) {
        int64_t step;
        constant_step(&loop->headers.items[last]->index, &step);
        length = format("redux_steps(%s, %d)", poly_text(loop->headers.items[last]->count), abs((int)step));
    }
    if (loop->run_length > 1)
        length =
            format("redux_number + 1 < redux_c->redux_rows ? %d : redux_c->redux_trips - redux_number * %d",
                   loop->run_length, loop->run_length);
    put(out, "    redux_row->redux_length = %s;\n}\n\n", length);
}

/* On a GPU, it also defines the loads that are made ahead. */
static struct edits *edit_term(struct text *out, const struct loop *loop, bool for_gpu, bool is_slice)
{
    struct edits *instances = allocate(sizeof *instances * (size_t)loop->instances.count), *body = instances;
    EACH (instance, loop->instances)
        edit_uses(&instances[instance->number], loop, instance);
    edit_stops(instances, loop, for_gpu);
    edit_exits(body, loop);
    edit_updates(body, loop);
    edit_bins(body, loop);
    edit_library_calls(instances, loop, for_gpu);
    if (for_gpu) {
        flatten_subscripts(body, loop);
        emit_loads(out, body, loop);
        if (loop->has_groups)
            edit_for_groups(instances, loop);
    } else {
        EACH (instance, loop->instances)
            hide_quotients(&instances[instance->number], code_of(loop, instance));
        widen_subscripts(body, loop);
        spell_out_offsets(body, loop);
        emit_widened_loads(out, body, loop);
    }
    keep_operands(body, loop);
    edit_scans(body, loop, is_slice);
    return instances;
}

/* The term function, or the slice of it that finds the shares of scans. */
static void print_term(struct text *out, const struct loop *loop, struct edits *instances, bool for_gpu,
                       bool is_slice)
{
    struct text own = {0};
    const int n = loop->number;
    struct printer p = {loop, instances, instances, out, .flat = for_gpu};
    open_inner_headers(&p);
    print_statement(&p, loop->body, "do ", " while (0);");
    close_inner_headers(&p);
    if (!is_slice) {
        emit_term_end(&p.out, loop);
        emit_slots(&p.out, loop);
        emit_scan_end(&p.out, loop);
        emit_merged_end(&p.out, loop);
    } else {
        emit_share_end(&p.out, loop);
    }
    put(&p.out, "%s", loop->first_exit ? "redux_exit:;\n" : "");
    emit_stop_label(&p.out, loop, for_gpu);
    const char *locals = print_locals(&p);
    declare_own_variables(&own, &p);
    put(&own, "%s%s%s", slot_locals(loop), error_locals(loop), stop_locals(loop, for_gpu));
    put(&own, "%s%s", is_slice ? "" : scan_locals(loop), merged_locals(loop));
    if (!for_gpu)
        put(&own, "%s", shown_variables(loop, format("%s%s%s", locals, text_string(&own), p.out.bytes)));
    const char *code = format("%s%s%s", locals, text_string(&own), p.out.bytes);
    put(out, "%s", pin_at(loop->program, loop->directive->pragma->hash));
    put(out,
        "%s void redux_%d_%s(const struct redux_%d_captures *redux_c, struct redux_%d_state "
        "*redux_a,\n"
        "    const struct redux_row *redux_row, redux_u64 redux_base, int redux_offset, int "
        "redux_in_order,\n    const %s *redux_loads)\n{\n%s",
        for_gpu ? "REDUX_INLINE"
                : users_function(loop->program, loop->inlines_term
                                                    ? "REDUX_INLINE"
                                                    : "REDUX_STATIC __attribute__((__noinline__))"),
        n, is_slice ? "share" : "term", n, n, for_gpu ? format("struct redux_%d_loads", n) : "void",
        define_types(loop, code, false));
    put(out, "%s", count_line(loop->program, loop->statement->first));
    declare_position(out, loop);
    put(out, "%s}\n\n", code);
}

const char *emit_term(const struct loop *loop, bool for_gpu)
{
    struct text out = {0};
    struct edits *instances = edit_term(&out, loop, for_gpu, false);
    print_term(&out, loop, instances, for_gpu, false);
    if (!for_gpu && loop->side_by_side.rows)
        emit_side_by_side(&out, &(struct printer){loop, instances, instances, &out, .flat = false});
    emit_mergers(&out, loop, instances, for_gpu);
    if (loop->scans.count) { /* with the callees' copies that there are already */
        instances[0] = *edit_term(&(struct text){0}, loop, for_gpu, true);
        print_term(&out, loop, instances, for_gpu, true);
    }
    emit_find_row(&out, loop);
    return out.bytes;
}
