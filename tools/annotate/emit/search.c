/* A loop that may end early. Its site gives the library ever longer runs of iterations. A run that meets an
 * exit says where; the iterations before that are run again by themselves, and the loop goes on in place. */
#include "config.h"

#include "parts.h"

static const char *note_exit(const struct loop *loop)
{
    const char *name = loop->first_exit->name;
    return format("redux_a->%s = (unsigned)redux_position < redux_a->%s ? (unsigned)redux_position : "
                  "redux_a->%s; goto redux_exit;",
                  name, name, name);
}

void edit_exits(struct edits *body, const struct loop *loop)
{
    EACH (branch, loop->directive->exits)
        add_edit(body, branch,
                 format(end_of_statement(branch) == branch->last ? "{ %s }" : "do { %s } while (0)",
                        note_exit(loop)))
            ->is_literal = true;
    EACH (divisor, loop->tested_divisors)
        add_edit(body, divisor,
                 format("__extension__({ const %s redux_d = @; if (redux_d == 0 || redux_d == (%s)-1) { %s } "
                        "redux_d; })",
                        divisor->type->name, divisor->type->name, note_exit(loop)));
}

/* The site may be in a version, whose function has another name. */
static void emit_in_place(struct text *out, const struct loop *loop, bool counts, bool tests)
{
    const struct node *statement = loop->statement, *step = child(statement, FOR_STEP),
                      *body = child(statement, FOR_BODY);
    struct printer p = {loop, .edits = NEW(struct edits), .line = body->first->line};
    put(out, "        {\n");
    EACH_NODE (node, statement) {
        if (node->kind == NODE_LABEL)
            put(out, "            __label__ %s;\n", node->text);
        if (node->kind == NODE_STRING && node->first->kind == TOKEN_NAME)
            add_edit(p.edits, node, quoted(enclosing(statement, NODE_FUNCTION)->symbol->name))->is_literal =
                true;
    }
    put(out, "%s", suspension_in_place(loop));
    print_node(&p, body);
    const char *test = spell(child(statement, FOR_CONDITION)),
               *stepping = step->kind == NODE_EMPTY ? "(void)0" : spell(step);
    put(out, "            for (; %s; %s%s)\n%s{ %s }%s\n        }\n",
        !counts ? test
        : tests ? format("redux_left && (%s)", test)
                : "redux_left",
        counts ? "redux_left--, " : "", stepping, line_directive(body->first), p.out.bytes,
        pin_at(loop->program, statement->first));
}

void emit_whole_search(struct text *out, const struct loop *loop)
{
    put(out, "    redux_done = 1;\n#pragma GCC diagnostic push\n#include <redux/quiet.h>\n");
    emit_in_place(out, loop, false, true);
    put(out, "#pragma GCC diagnostic pop\n");
}

static bool has_static_variable(const struct node *code)
{
    EACH_NODE (node, code)
        if (node->kind == NODE_VARIABLE && node->symbol->is_static)
            return true;
    return false;
}

/* A second test for each iteration would double the time of a simple loop. So one copy runs to the end, and
 * another for a number of iterations that are known to exist. */
static void emit_copies(struct text *out, const struct loop *loop)
{
    const struct header *header = loop->headers.items[0];
    const bool is_single = has_static_variable(loop->statement);
    if (!is_single) {
        put(out, "        if (redux_left >= redux_trips) {\n");
        emit_in_place(out, loop, false, true);
        put(out, "        break;\n        }\n");
    }
    emit_in_place(out, loop, true, is_single || header->counts_down_first);
}

/* Where the bits depend on the order or on whose libm it is, so would they on whether the first iterations
 * run in place. Where they do not, and each run may cost a launch, the first goes as far as the last call
 * did. */
void emit_search(struct text *out, const struct loop *loop, const char *trips, const char *call)
{
    enum { IN_PLACE = 2048, FIRST_RUN = 4096, LONGEST_RUN = 1 << 30 };
    const bool is_free = loop->groups_freely && !loop->has_own_libm;
    put(out,
        "    static redux_u64 redux_went;\n"
        "    const int redux_recalls = %d && !REDUX_DIRECT();\n"
        "    redux_u64 redux_gone = 0;\n",
        is_free);
    put(out,
        "    const redux_u64 redux_few = %d && !redux_recalls ? %d : 0;\n"
        "    redux_u64 redux_most = redux_few ? 0 : %d + (redux_recalls ? __atomic_load_n(&redux_went, "
        "__ATOMIC_RELAXED) : 0), redux_left;\n"
        "    unsigned redux_exit = 0;\n    int redux_knows = 0;\n    for (;;) {\n%s"
        "        redux_left = redux_most || !redux_is_regular ? ~(redux_u64)0 : redux_few;\n"
        "        if (redux_most && redux_trips > redux_few) {\n"
        "            const redux_u64 redux_some = redux_trips < redux_most ? redux_trips : redux_most;\n%s"
        "            if (redux_recalls && !redux_knows) {\n"
        "                redux_gone += redux_done == 2 ? redux_exit : redux_some;\n"
        "                __atomic_store_n(&redux_went, redux_gone < %d ? redux_gone : %d, "
        "__ATOMIC_RELAXED);\n            }\n"
        "            if (redux_done == 1 && !redux_knows) {\n"
        "                redux_most *= redux_most < %d ? 2 : 1;\n                continue;\n            }\n"
        "            if ((redux_knows = redux_done == 2 && redux_exit)) {\n"
        "                redux_most = redux_exit;\n                continue;\n            }\n"
        "            if (redux_done)\n                redux_left = 1;\n"
        "            if (redux_done && !REDUX_DIRECT())\n                redux_loop_as_written(%s);\n        "
        "}\n",
        is_free, IN_PLACE, FIRST_RUN, trips, call, LONGEST_RUN, LONGEST_RUN, LONGEST_RUN,
        where_is(loop->directive));
    emit_copies(out, loop);
    put(out,
        "        if (redux_left)\n            break;\n        redux_most = %d;\n    }\n    redux_done = 1;\n",
        FIRST_RUN);
}
