/* The function that takes several rows of a heavy loop side by side. See model/rows.h. */
#include "config.h"

#include "parts.h"

/* A variable that is in scope. All rows share the index of a common loop. */
struct visible {
    const struct symbol *variable;
    bool is_shared;
};

struct weaver {
    struct printer *p;
    const struct side_by_side *plan;
    LIST(struct visible) scope; /* the outermost first */
};

static int number_of(const struct weaver *w, const struct symbol *variable)
{
    int k = w->plan->variables.count - 1;
    while (k >= 0 && w->plan->variables.items[k] != variable)
        k--;
    return k;
}

static const char *kept_name(const struct weaver *w, const struct symbol *variable)
{
    return format("redux_kept%d[redux_offset]", number_of(w, variable));
}

static const char *copy(const struct symbol *variable, const char *to, const char *from)
{
    return variable->type->kind == TYPE_ARRAY
               ? format("__builtin_memcpy(%s, %s, sizeof %s);\n", to, from, variable->name)
               : format("%s = %s;\n", to, from);
}

static const char *save(const struct weaver *w, const struct symbol *variable)
{
    return copy(variable, kept_name(w, variable), variable->name);
}

/* Those that a row has to itself, and that no later one hides. */
static variable_list own_variables(const struct weaver *w)
{
    variable_list own = {0};
    string_list names = {0};
    for (int i = w->scope.count - 1; i >= 0; i--)
        if (list_add_once(&names, w->scope.items[i].variable->name) && !w->scope.items[i].is_shared)
            PUSH(own, w->scope.items[i].variable);
    return own;
}

/* Opens a block with all that the row at `redux_offset` has to itself. */
static void open_row(struct weaver *w)
{
    const struct loop *loop = w->p->loop;
    const variable_list own = own_variables(w);
    struct text *out = &w->p->out;
    put(out, "{\n    struct redux_%d_state *const redux_a = redux_states + redux_offset;\n%s", loop->number,
        error_locals(loop));
    declare_position(out, loop);
    declare_inductions(out, w->p);
    EACH (variable, own)
        put(out, "    %s; %s", declare(variable->type, variable->name, NULL),
            copy(variable, variable->name, kept_name(w, variable)));
    open_inner_headers(w->p);
}

static void close_row(struct weaver *w)
{
    close_inner_headers(w->p);
    put(&w->p->out, "}\n");
}

/* Only the innermost stretches are worth unrolling. */
static void open_rows(struct weaver *w, bool is_innermost)
{
    const bool is_scalar = is_innermost && w->plan->has_strides;
    const char *how = w->p->loop->has_private_memory ? (is_scalar ? "UNROLLED" : "IN_TURN")
                      : !is_scalar                   ? "IN_VECTORS"
                      : w->plan->has_cells           ? "STORING"
                                                     : "UNROLLED";
    put(&w->p->out, "REDUX_EACH_ROW(%d, %s) ", w->plan->rows, how);
    open_row(w);
}

static void print_stretch(struct weaver *w, const node_list *statements, bool is_innermost)
{
    const variable_list own = own_variables(w);
    struct text *out = &w->p->out, saves = {0};
    if (!statements->count)
        return;
    open_rows(w, is_innermost);
    put(out, "do {\n");
    EACH (statement, *statements) {
        print_statement(w->p, statement, "", "");
        EACH (part, statement->children)
            if (part->kind == NODE_VARIABLE && number_of(w, part->symbol) >= 0) {
                put(&saves, "%s", save(w, part->symbol));
                PUSH(w->scope, ((struct visible){part->symbol, false}));
            }
    }
    put(out, "%s} while (0);\n", text_string(&saves));
    EACH (variable, own) {
        bool changes = false;
        EACH (statement, *statements)
            changes |= may_change_in(statement, variable);
        put(out, "%s", changes ? save(w, variable) : "");
    }
    put(out, "%s", w->p->loop->error ? "redux_errors[redux_offset] |= *redux_error;\n" : "");
    close_row(w);
}

static void print_body(struct weaver *w, const struct node *body);

/* The header has the first row's values, which are those of all. */
static void print_common(struct weaver *w, const struct header *header)
{
    const struct node *loop = header->loop, *body = child(loop, FOR_BODY);
    const struct symbol *index = header->index.variable;
    const int outer = w->scope.count;
    put(&w->p->out, "redux_offset = 0;\n");
    open_row(w);
    print_tokens(w->p, loop->first, body->first - 1);
    put(&w->p->out, " {\n");
    PUSH(w->scope, ((struct visible){index, true}));
    print_body(w, body);
    w->scope.count = outer;
    put(&w->p->out, "}\n");
    if (number_of(w, index) >= 0)
        put(&w->p->out, "REDUX_EACH_ROW(%d, IN_TURN) %s", w->plan->rows, save(w, index));
    close_row(w);
}

static void print_body(struct weaver *w, const struct node *body)
{
    const node_list statements = statements_of(body);
    node_list stretch = {0};
    EACH (statement, statements) {
        const struct header *common = NULL;
        EACH (header, w->plan->common)
            common = header->loop == statement ? header : common;
        if (!common) {
            PUSH(stretch, statement);
            continue;
        }
        print_stretch(w, &stretch, false);
        stretch.count = 0;
        print_common(w, common);
    }
    print_stretch(w, &stretch, stretch.count == statements.count);
}

void emit_side_by_side(struct text *out, struct printer *p)
{
    const struct loop *loop = p->loop;
    struct weaver w = {p, &loop->side_by_side, {0}};
    struct text kept = {0};
    EACH (temporary, loop->temporaries)
        PUSH(w.scope, ((struct visible){temporary->variable, false}));
    const int outer = w.scope.count;
    print_body(&w, loop->body);
    w.scope.count = outer;
    open_rows(&w, false);
    put(&p->out, "%s", loop->error ? "*redux_error = redux_errors[redux_offset];\n" : "");
    close_inner_headers(p);
    emit_term_end(&p->out, loop);
    EACH (variable, w.plan->variables)
        put(&kept, "    %s;\n",
            declare(variable->type, format("redux_kept%d[%d]", number_of(&w, variable), w.plan->rows), NULL));
    const char *code = format("%s%s    unsigned redux_errors[%d] = {0};\n    const int redux_in_order = 0;\n"
                              "    int redux_offset;\n%s}\n",
                              print_locals(p), text_string(&kept), w.plan->rows, p->out.bytes);
    put(out,
        "#define REDUX_ROWS_AT_ONCE %d\n#define REDUX_LAST_TRIPS redux_trips%s\n"
        "REDUX_INLINE void redux_%d_side_by_side(const struct redux_%d_captures *redux_c,\n"
        "    struct redux_%d_state *__restrict redux_states, const struct redux_row *redux_row, redux_u64 "
        "redux_base)\n{\n%s%s}\n\n",
        w.plan->rows, loop->headers.count > 1 ? format("%d", loop->headers.count - 1) : "", loop->number,
        loop->number, loop->number, define_types(loop, code, false), code);
}
