/* Calls to the C library's mathematical functions. Many get redux's own versions. Where a term cannot set
 * errno, as in a vector or on a GPU, it notes the value in `*redux_error`, and the state carries that. */
#include "config.h"

#include "front/library.h"
#include "parts.h"

#include <string.h>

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

/* Compilers turn a call of one function of a family into a call of another. */
void note_own_functions(struct output *output, const struct loop *loop)
{
    static const char *const families[] = {"sin cos sincos", "sinf cosf sincosf", "pow exp10",
                                           "powf exp10f",    "hypot cabs",        "hypotf cabsf",
                                           "atan2 carg",     "atan2f cargf"};
    EACH (call, loop->calls) {
        if (!call->own || starts_with(call->own, "square"))
            continue;
        const char *family = call->own;
        for (size_t i = 0; i < sizeof families / sizeof *families; i++)
            family = among(call->own, families[i]) ? families[i] : family;
        const string_list names = split_words(family);
        EACH (name, names)
            list_add_once(&output->own_functions, name);
    }
}

const char *plain_definitions(const struct output *output)
{
    struct text out = {0};
    EACH (name, output->own_functions)
        put(&out, "REDUX_SERVE(%s, %s, %s)\n", name,
            among(name, "pow powf hypot hypotf atan2 atan2f") ? "2"
            : starts_with(name, "sincos")                     ? "PAIR"
            : starts_with(name, "ca")                         ? "COMPLEX"
                                                              : "1",
            name[strlen(name) - 1] == 'f' && !equal(name, "erf") ? "float" : "double");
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
