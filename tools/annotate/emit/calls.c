/* Calls to the C library's mathematical functions. Many get redux's own versions. Where a term cannot set
 * errno, as in a vector or on a GPU, it notes the value in `*redux_error`, and the state carries that. */
#include "config.h"

#include "front/library.h"
#include "parts.h"
#include "redux/libm/list.h"

static const char *const libm_lines[] = {
#include "tools/annotate/libm.inc"
    NULL};

const char *libm_text(void)
{
    struct text out = {0};
    for (const char *const *line = libm_lines; *line; line++)
        put(&out, "%s\n", *line);
    return out.bytes;
}

static bool is_root(const char *name)
{
    return among(name, "sqrt sqrtf");
}

static void edit_call(struct edits *caller, const struct library_call *call, bool for_gpu)
{
    const struct node *callee = bare(child(call->node, 0));
    const char *name = call->name;
    if (call->sets_errno && is_root(name))
        add_edit(caller, call->node,
                 format("REDUX_NOTED_ROOT(%s, redux_%s, redux_error, ($))", call->node->type->name, name))
            ->other = child(call->node, 1);
    else if (is_root(name))
        add_edit(caller, call->node, format("redux_%s(($))", name))->other = child(call->node, 1);
    else if (call->sets_errno && for_gpu)
        add_edit(caller, call->node, format("redux_noted_%s(redux_error, ", name))->opens_call = true;
    else if (among(name, "fmax fmaxf fmin fminf"))
        add_edit(caller, callee, format("redux_%s", name));
    else if (among(callee->symbol->name, "modf modff"))
        add_edit(caller, callee, format("(*%s)", name)); /* clang 22 crashes vectorising the builtins */
}

/* A probe stores nothing, and nor does a speculative row that has gone wrong. */
static void divert_stores(struct edits *instances, const struct loop *loop)
{
    const char *test =
        loop->libm_way == LIBM_PROBING ? "PROBING" : "SPECULATIVE && redux_is_wrong(redux_error)";
    EACH (store, loop->accesses)
        if (store->writes && store->kind == ACCESS_ELEMENT)
            add_edit(
                &instances[store->instance->number], store->node,
                format("(*(redux_error[1] == REDUX_LIBM_%s ? (%s[1]){0} : &(@)))", test, store->type->name));
}

void edit_library_calls(struct edits *instances, const struct loop *loop, bool for_gpu)
{
    EACH (call, loop->calls) {
        struct edits *caller = &instances[call->caller->number];
        const bool sets_at_once =
            !for_gpu && call->sets_errno && is_root(call->name) && loop->error->is_for_gpu;
        if (call->own || (sets_at_once && loop->has_own_libm))
            add_edit(caller, call->node,
                     format("redux_call_%s(redux_error, ", call->own ? call->own : call->name))
                ->opens_call = true;
        else if (!sets_at_once)
            edit_call(caller, call, for_gpu);
    }
    if (loop->libm_way >= LIBM_SPECULATIVE && !for_gpu)
        divert_stores(instances, loop);
}

/* As the C library does it: NaN from numbers is EDOM, and infinity, or an underflow to zero, from finite ones
 * is ERANGE. */
static void emit_noted_version(struct text *out, const struct node *call, const char *name)
{
    struct text parameters = {0}, arguments = {0}, numbers = {0}, finite = {0};
    for (int i = 1; i < call->children.count; i++) {
        const struct type *type = child(call, i)->type;
        put(&parameters, ", %s", declare(type, format("a%d", i), NULL));
        put(&arguments, "%sa%d", i > 1 ? ", " : "", i);
        if (type->kind != TYPE_FLOAT)
            continue;
        put(&numbers, " && a%d == a%d", i, i);
        put(&finite, " && a%d - a%d == 0", i, i);
    }
    const char *type = call->type->name, *given = called_function(call)->name;
    put(out, "REDUX_INLINE %s redux_noted_%s(unsigned *error%s)\n{\n", type, name, parameters.bytes);
    put(out, "    const __auto_type r = %s(%s);\n", given, arguments.bytes);
    put(out,
        "    if (!REDUX_LIKELY(r - r == 0%s))\n        *error = r != r%s ? REDUX_EDOM\n"
        "            : r == r%s && (r != 0 || a1 != 0) ? REDUX_ERANGE : *error;\n    return r;\n}\n",
        can_underflow(name) ? " && r != 0" : "", text_string(&numbers), text_string(&finite));
}

void emit_noted_versions(struct text *out, const struct loop *loop)
{
    string_list done = {0};
    EACH (call, loop->calls)
        if (call->sets_errno && !call->own && !is_root(call->name) && list_add_once(&done, call->name))
            emit_noted_version(out, call->node, call->name);
}

void note_own_functions(struct output *output, const struct loop *loop)
{
    EACH (call, loop->calls)
        if (call->own && !starts_with(call->own, "square"))
            list_add_once(&output->own_functions, call->own);
}

/* Whether a compiler may turn a call of a function that the loops use into one of this. */
static bool is_made_from_own(const struct output *output, const char *name)
{
    static const struct {
        const char *made, *from;
    } changes[] = {{"sin", "cos sincos"}, {"cos", "sin sincos"}, {"sincos", "sin cos"}, {"exp10", "pow"},
                   {"pow", "exp10"},      {"hypot", "cabs"},     {"atan2", "carg"}};
    EACH (own, output->own_functions)
        for (size_t i = 0; i < COUNT_OF(changes); i++)
            if (equal(stem_of(name), changes[i].made) && among(stem_of(own), changes[i].from) &&
                equal(stem_of(name), name) == equal(stem_of(own), own))
                return true;
    return false;
}

/* Whether it is a function or variable of the program's, in this file or another, and not the C library's. */
static bool is_programs_own(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_VARIABLE)
        return is_global(symbol);
    if (symbol->definition)
        return !symbol->definition->first->system;
    return !symbol->is_system && !is_reserved_name(symbol->name);
}

static bool has_own_meaning(const struct program *program, const char *name)
{
    EACH (declaration, program->declarations)
        EACH_NODE (node, declaration)
            if (node->symbol && equal(node->symbol->name, name) && is_programs_own(node->symbol))
                return true;
    return false;
}

const char *plain_definitions(const struct output *output)
{
#define DERIVED(name, signature) {#name, #signature, "double"}, {#name "f", #signature, "float"},
#define LISTED(name, count, traits) DERIVED(name, count)
    static const struct plain {
        const char *name, *signature, *type;
    } functions[] = {REDUX_LIBM_FUNCTIONS(LISTED) REDUX_LIBM_DERIVED(DERIVED)};
#undef DERIVED
#undef LISTED
    struct text out = {0};
    for (const struct plain *f = functions; f < functions + COUNT_OF(functions); f++) {
        const bool is_called = list_has(&output->own_functions, f->name);
        if ((is_called || is_made_from_own(output, f->name)) && !has_own_meaning(output->program, f->name))
            put(&out, "REDUX_%s(%s, %s, %s)\n", is_called || is_reserved_name(f->name) ? "SERVE" : "REDIRECT",
                f->name, f->signature, f->type);
    }
    return text_string(&out);
}

bool passes_errors(const struct loop *loop)
{
    return loop->error || loop->has_own_libm;
}

const char *error_locals(const struct loop *loop)
{
    return passes_errors(loop) ? "    unsigned redux_error[4] = {0, redux_row->redux_libm};\n" : "";
}

static bool may_hide_later_error(const struct loop *loop, const node_list *preamble)
{
    int fallible = 0;
    bool is_called = false;
    EACH (call, loop->calls) {
        fallible += call->sets_errno;
        EACH (statement, *preamble)
            is_called |= call->sets_errno && (call->caller->function ? find_kind(statement, NODE_CALL) != NULL
                                                                     : contains(statement, call->node));
    }
    return is_called && fallible > 1 && loop->error->is_for_gpu;
}

/* Every term repeats a preamble, but only the first may leave an error there. A speculative one is taken
 * again if it has any. */
struct error_guard guard_errors(const struct loop *loop, int level)
{
    if (!may_hide_later_error(loop, &loop->headers.items[level - 1]->preamble))
        return (struct error_guard){"", ""};
    const bool has_ways = loop->libm_way >= LIBM_LANES;
    const char *repeats = "redux_column";
    for (int inner = level; inner + 1 < loop->headers.count; inner++)
        repeats = format("%s || redux_row->redux_at[%d]", repeats, inner);
    const char *is_noted = has_ways ? "REDUX_ON_GPU || redux_error[1] >= REDUX_LIBM_LANES" : "REDUX_ON_GPU";
    if (has_ways)
        repeats = format("(%s) && redux_error[1] < REDUX_LIBM_SPECULATIVE", repeats);
    return (struct error_guard){
        format("    const int redux_held%d = !(%s) || %s ? (int)*redux_error : REDUX_SWAP_ERRNO(0);\n", level,
               repeats, is_noted),
        format("    if (%2$s)\n        (void)(%3$s ? (int)(*redux_error = redux_held%1$d) : "
               "REDUX_SWAP_ERRNO(redux_held%1$d));\n",
               level, repeats, is_noted)};
}

/* On the CPU, a loop that calls more than roots has errno set by the call or by the tile. */
void emit_error_note(struct text *out, const struct loop *loop)
{
    const struct accumulator *error = loop->error;
    if (loop->libm_way >= LIBM_LANES)
        put(out, "    redux_note_term(redux_row, %s, redux_column, redux_error);\n",
            loop->takes_one_lane ? "0" : "redux_offset");
    if (error && !error->is_for_gpu)
        put(out, "    redux_a->%s |= *redux_error;\n", error->name);
    else if (error)
        put(out,
            "    if (REDUX_ON_GPU && *redux_error)\n"
            "        redux_a->%s = redux_position << REDUX_ERROR_BITS | *redux_error;\n",
            error->name);
}
