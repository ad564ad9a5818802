#include "config.h"

#include "gnu.h"

#include <string.h>

/* `changes` holds new text for some tokens of the code. Lines and their markers stay where they are. */
static void apply(struct source *source, const char *const *changes)
{
    struct text out = {0};
    const char *old = text_string(&source->preprocessed);
    size_t done = 0;
    for (int i = 0; i < source->code.count; i++) {
        if (!changes[i])
            continue;
        text_append(&out, old + done, source->code.items[i].offset - done);
        put(&out, "%s", changes[i]);
        done = source->code.items[i].end;
    }
    text_append(&out, old + done, source->preprocessed.length - done);
    source->preprocessed = out;
    source_sort(source);
}

static const char **no_changes(const struct source *source)
{
    return allocate(sizeof(char *) * ((size_t)source->code.count + 1));
}

static const char *with_changes(const struct source *source, const char *const *changes,
                                const struct token *first)
{
    struct text out = {0};
    for (const struct token *at = first, *last = closing_bracket(first); at <= last; at++)
        put(&out, "%s ", changes[at - source->code.items] ? changes[at - source->code.items] : at->text);
    return text_string(&out);
}

static const char *shortest_without(const string_list *names, const char *prefix)
{
    const char *shortest = NULL;
    EACH (name, *names)
        if ((!prefix || !starts_with(name, prefix)) && (!shortest || strlen(name) < strlen(shortest)))
            shortest = name;
    return shortest;
}

/* `__builtin_tgmath(sinf, sin, sinl, csinf, ..., (x))` becomes `_Generic(..., double: sin, ...)((x))`. */
static void respell_call(const struct source *source, const struct token *call, const char **changes)
{
    string_list names = {0};
    const struct token *at = call + 2;
    for (; at->kind == TOKEN_NAME && token_is(at + 1, ","); at += 2)
        PUSH(names, at->text);
    if (!names.count)
        return;
    const char *real = shortest_without(&names, NULL), *complex = shortest_without(&names, real);
    struct text chooser = {0};
    for (const struct token *argument = at; token_is(argument, "(");
         argument = closing_bracket(argument) + 2) {
        put(&chooser,
            "%s_Generic(%s, float: 0.f, long double: 0.L, float _Complex: (float _Complex)0, double "
            "_Complex: "
            "(double _Complex)0, long double _Complex: (long double _Complex)0, default: 0.)",
            chooser.length ? " + " : "", with_changes(source, changes, argument));
        if (among(real, "frexp ldexp scalbn scalbln nexttoward") ||
            (equal(real, "remquo") && argument > at) || !token_is(closing_bracket(argument) + 1, ","))
            break;
    }
    if (!chooser.length || !list_has(&names, format("%sf", real)) || !list_has(&names, format("%sl", real)))
        return;
    complex = complex ? complex : real;
    changes[call - source->code.items] = format(
        "_Generic(%s, float: %sf, double: %s, long double: %sl, float _Complex: %sf, double _Complex: %s, "
        "long double _Complex: %sl)",
        chooser.bytes, real, real, real, complex, complex, complex);
    for (const struct token *name = call + 2; name < at; name++)
        changes[name - source->code.items] = "";
}

void respell_generic_math(struct source *source)
{
    const char **changes = NULL;
    for (int i = source->code.count - 1; i >= 0; i--) { /* arguments before their calls */
        if (!token_is(&source->code.items[i], "__builtin_tgmath"))
            continue;
        changes = changes ? changes : no_changes(source);
        respell_call(source, &source->code.items[i], changes);
    }
    if (changes)
        apply(source, changes);
}

void drop_alias_choices(struct source *source)
{
    const char **changes = NULL;
    for (const struct token *at = source->code.items + (source->code.count > 0);
         at < source->code.items + source->code.count; at++) {
        if (!among(at->text, "_Float32 _Float64 _Float32x _Float64x") || !token_is(at - 1, ",") ||
            !token_is(at + 1, ":") || !starts_with(at[2].text, "__"))
            continue;
        const struct token *end = at;
        while (end->kind != TOKEN_END && !among(end->text, ", )"))
            end = closing_bracket(end) + (closing_bracket(end)->kind != TOKEN_END);
        changes = changes ? changes : no_changes(source);
        for (const struct token *part = at - 1; part < end; part++)
            changes[part - source->code.items] = "";
    }
    if (changes)
        apply(source, changes);
}

bool end_labels(struct source *source, const diagnostic_list *errors)
{
    const char **changes = NULL;
    EACH (error, *errors) {
        const struct token *at = error->at;
        if (at == source->code.items || at->system || !token_is(at - 1, ":"))
            continue;
        changes = changes ? changes : no_changes(source);
        changes[at - 1 - source->code.items] = ":;";
    }
    if (changes)
        apply(source, changes);
    return changes != NULL;
}

void add_gnu_types(string_list *arguments)
{
    PUSH(*arguments, "-D_Float32=float");
    PUSH(*arguments, "-D_Float64=double");
    PUSH(*arguments, "-D_Float32x=double");
    PUSH(*arguments, "-D_Float64x=long double");
#ifdef __x86_64__
    PUSH(*arguments, "-D_Float128=__float128");
    PUSH(*arguments, "-D__float80=long double");
#else
    PUSH(*arguments, "-D_Float128=long double");
#endif
}
