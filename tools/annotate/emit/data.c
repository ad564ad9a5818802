/* What takes the place of `data` and `update`, and the versions of functions that regions call. A region's
 * version of its block runs if the region opens, and the original runs otherwise. */
#include "config.h"

#include "parts.h"

#include "redux/loop.h"
#include <string.h>

static void emit_array(struct text *out, const struct operand *array, int index)
{
    const char *start = array->text, *size = format("(redux_i64)sizeof(%s)", start);
    if (array->section.count) {
        const struct dimension *rows = array->section.items;
        size = format("(redux_i64)(%s) * (redux_i64)sizeof (%s)[0]", rows->length, start);
        start = format("(%s) + (%s)", start, rows->low);
    } else {
        start = format("&(%s)", start);
    }
    put(out, "    redux_set_region_array(&redux_arrays[%d], %s, %s, %s, %s);\n", index, quoted(array->text),
        start, size,
        array->access == REDUX_READS    ? "REDUX_READS"
        : array->access == REDUX_WRITES ? "REDUX_WRITES"
                                        : "REDUX_READS | REDUX_WRITES");
}

const char *region_call(const struct directive *d)
{
    const char *function = d->kind == DIRECTIVE_UPDATE ? "update" : d->independent ? "open" : "open_coherent";
    struct text out = {0};
    int count = 0;
    if (!d->arrays.count)
        return format("redux_region_%s(%s, 0, 0)", function, where_is(d));
    put(&out, "__extension__({\n    struct redux_region_array redux_arrays[%d];\n    %s\n", d->arrays.count,
        fetch_for(d, d->reading));
    EACH (array, d->arrays)
        emit_array(&out, array, count++);
    put(&out, "    redux_region_%s(%s, redux_arrays, %d);\n})", function, where_is(d), count);
    return out.bytes;
}

/* A region is a variable, whose cleanup closes it however control leaves the block. */
const char *hold_region(const char *name, const char *value)
{
    return format(
        "struct redux_region *%s __attribute__((__cleanup__(redux_region_close), __unused__)) = %s;", name,
        value);
}

void emit_update(struct output *output, const struct directive *d)
{
    replace_range(output, &d->range,
                  format("%s%s;", pin_at(output->program, d->pragma->hash), region_call(d)));
}

static const char *quietly(const char *code)
{
    return format("\n#pragma GCC diagnostic push\n#include <redux/quiet.h>\n%s\n#pragma GCC diagnostic pop\n",
                  code);
}

static void emit_region(struct output *output, const struct version *version)
{
    const struct directive *d = version->region;
    struct text labels = {0};
    EACH_NODE (node, version->code)
        if (node->kind == NODE_LABEL)
            put(&labels, "__label__ %s; ", node->text);
    const char *code = without_macros(&version->macros, format("%s%s", print_version(output, version),
                                                               pin_at(output->program, d->pragma->hash)));
    replace_range(
        output, &d->range,
        format("%s/* redux: if the region opens, this version of the code below tells it what the host "
               "touches. */\n"
               "if (%s) {%s} REDUX_ELSE",
               pin_at(output->program, d->pragma->hash), region_call(d),
               quietly(format(
                   "{ %s%s\n%s\n}", text_string(&labels),
                   hold_region(format("redux_region%d", version->number), "redux_region_current()"), code))));
}

const char *declare_export(struct output *output, const char *function)
{
    const char *name = format("redux_version%d_of_%s", REDUX_LOOP_VERSION, function);
    if (list_add_once(&output->exports, name))
        put(&output->top, "REDUX_DECLARE_EXPORT(%s);\n", name);
    return name;
}

static const char *head_of(const struct version *version)
{
    const struct token *body = last_child(version->code)->first;
    const char *name = version->function->name;
    struct text out = {0};
    put(&out, "static%s%s", version->entry ? " __attribute__((__noinline__))" : "",
        strstr(version->function->type->name, "noreturn") ? " __attribute__((__noreturn__))" : "");
    for (const struct token *at = version->code->first; at < body; at++) {
        if (among(at->text, "__attribute__ __attribute")) {
            at = closing_bracket(at + 1);
        } else if (name && token_is(at, name) && among(at[1].text, "( )")) {
            put(&out, " redux_%s_in_region", name);
            name = NULL;
        } else if (!name ||
                   !among(at->text, "static extern inline __inline __inline__ _Noreturn __extension__")) {
            put(&out, " %s", at->text);
        }
    }
    return out.bytes;
}

/* The library changes what a restricted pointer leads to, which the compiler must be told that others can do.
 */
static const char *escapes_of(const struct version *version)
{
    struct text out = {0};
    EACH (parameter, version->code->children)
        if (parameter->kind == NODE_VARIABLE && parameter->symbol->type->kind == TYPE_POINTER)
            put(&out, " __asm__ __volatile__(\"\" : : \"g\"(%s));", parameter->symbol->name);
    return text_string(&out);
}

/* Calls go through a pointer, since the function's type cannot be named ahead of the file. */
static void emit_function(struct output *output, const struct version *version)
{
    put(&output->top, "static __attribute__((__unused__)) const redux_function redux_version_%d;\n",
        version->number);
    put(&output->versions,
        "\n/* %s, within a data region. */\n%s\n"
        "static __attribute__((__unused__)) const redux_function redux_version_%d = "
        "(redux_function)redux_%s_in_region;\n",
        version->function->name,
        without_macros(&version->macros,
                       format("%s%s\n{%s\n%s%s}", pin_at(output->program, version->code->first),
                              head_of(version), escapes_of(version), print_version(output, version),
                              version->is_program ? " return 0; " : "")),
        version->number, version->function->name);
}

/* It is a declaration, since in C89 others may follow. */
static void emit_entry(struct output *output, const struct version *version)
{
    const struct token *brace = version->entry;
    struct text arguments = {0};
    EACH (parameter, version->code->children)
        if (parameter->kind == NODE_VARIABLE)
            put(&arguments, "%s%s", arguments.length ? ", " : "", parameter->symbol->name);
    const char *passing = format("return ((__typeof__(&%s))redux_version_%d)(%s);", version->function->name,
                                 version->number, text_string(&arguments)),
               *why = "its version for data regions has the static variables";
    if (version->is_program) {
        passing = format("if (%sredux_region_open_program(%s)) {\n        %s\n        %s\n    }",
                         version->waits_for_offload ? "redux_program_offloads() && " : "",
                         quoted(format("%s:%d", brace->file, brace->line)),
                         hold_region("redux_region", "redux_region_current()"), passing);
        why = "if the region opens, a version of main tells it what the host touches";
    }
    replace_range(
        output, &(struct range){brace, brace, false},
        format("{ /* redux: %s. */%s%s", why, pin_at(output->program, brace),
               quietly(format(
                   "int redux_passed __attribute__((__unused__)) = __extension__({\n    %s\n    0;\n});",
                   passing))));
}

static const char *pair_of(const struct version *version, const char *original)
{
    return format("{(redux_function)%s, (redux_function)%s}", original,
                  version->differs ? format("redux_%s_in_region", version->function->name) : original);
}

/* Another file finds the version by this pair, and uses it if the first is the function that it would call.
 */
static void emit_export(struct output *output, const struct version *version)
{
    const char *name = version->function->name,
               *own = version->is_replaceable ? format("redux_own_%s", name) : name;
    struct text out = {0};
    if (version->is_replaceable)
        put(&out, "static __typeof__(%s) %s __attribute__((__alias__(\"%s\")));\n", name, own, name);
    put(&out, "const redux_function %s[2] __attribute__((__section__(\".data.rel.ro.redux.%s\"))) = %s;\n",
        declare_export(output, name), name, pair_of(version, own));
    put(&output->versions, "%s", without_macros(&version->macros, out.bytes));
}

static void emit_pointed_to(struct output *output, const struct version *version)
{
    const char *name = version->function->name;
    put(&output->versions, "%s",
        without_macros(&version->macros, format("static const redux_function redux_pair_%s[2] = %s;\n"
                                                "REDUX_POINTED_TO(%s, redux_pair_%s);\n",
                                                name, pair_of(version, name), name, name)));
}

/* Their own files may not take their addresses. */
static void emit_others_pointed_to(struct output *output)
{
    struct map seen = {.by_address = true};
    EACH (declaration, output->program->declarations)
        EACH_NODE (node, declaration) {
            const struct symbol *function = node->kind == NODE_NAME ? node->symbol : NULL;
            if (function && function->kind == SYMBOL_FUNCTION && function->is_external &&
                !function->is_system && (!function->definition || function->is_imported) &&
                !token_is(node->last + 1, "(") && map_put(&seen, function, function))
                put(&output->versions, "REDUX_POINTED_TO(%s, %s);\n", function->name,
                    declare_export(output, function->name));
        }
}

void emit_versions(struct output *output, const version_list *versions)
{
    node_list printed = {0};
    EACH (version, *versions) {
        if (version->region && version->is_used)
            emit_region(output, version);
        else if (version->is_used && version->differs)
            emit_function(output, version);
        else
            continue;
        PUSH(printed, (struct node *)version->code);
    }
    EACH (version, *versions) {
        if (version->is_used && version->is_exported)
            emit_export(output, version);
        if (version->is_used && version->entry)
            emit_entry(output, version);
        if (version->is_used && version->is_pointed_to)
            emit_pointed_to(output, version);
    }
    if (versions->count && !output->program->flags->splits_sections)
        emit_others_pointed_to(output);
    const char *guards = guard_copies(output->program, &printed);
    if (output->versions.length || *guards) {
        const char *code = quietly(format("%s%s", guards, text_string(&output->versions)));
        output->versions = (struct text){0};
        put(&output->versions, "\n%s", code);
    }
}
