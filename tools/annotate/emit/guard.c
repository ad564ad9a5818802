/* A loop's outlined code is made from one preprocessing of the file. These assertions stop the build if a
 * macro, type or layout that it reaches is different when the file is compiled. */
#include "config.h"

#include "parts.h"

#include <ctype.h>
#include <string.h>

/* The name keeps its spelling: from version 17, clang allows no numeric escape in an assertion's message. */
static void assert_unchanged(struct text *out, const char *what, const char *condition)
{
    put(out, "REDUX_UNCHANGED(\"'%s'\", %s);\n", what, condition);
}

static bool can_name(const struct type *type)
{
    while (!type->name && type->length != LENGTH_VARIABLE)
        type = type->element;
    return type->name && !type->fields && type->kind != TYPE_OTHER && type->kind != TYPE_FUNCTION &&
           !type->is_volatile;
}

/* An enum counts as its integer type only at the top. */
static void guard_object(struct text *out, const char *what, const char *object, const struct type *type)
{
    if (type->name && can_name(type) && type->kind != TYPE_RECORD) {
        assert_unchanged(out, what,
                         format("%s(%s, %s)", type->kind == TYPE_FLOAT ? "REDUX_IS_REAL" : "REDUX_HAS_TYPE",
                                object, type->name));
        return;
    }
    if (type->size > 0 && type->kind != TYPE_POINTER)
        assert_unchanged(out, what, format("sizeof(%s) == %lld", object, (long long)type->size));
    if (!type->name && type->element->kind != TYPE_RECORD && type->element->kind != TYPE_FUNCTION &&
        type->element->kind != TYPE_OTHER)
        guard_object(out, what, format("%s[0]", object), type->element);
}

static void guard_record(struct text *out, const struct node *record)
{
    const char *name = record->type->name;
    if (record->type->fields || record->type->size <= 0)
        return;
    assert_unchanged(out, name, format("sizeof(%s) == %lld", name, (long long)record->type->size));
    EACH (field, record->children) {
        if (field->kind != NODE_FIELD || field->is_bit_field || !*field->text)
            continue;
        assert_unchanged(
            out, name,
            format("__builtin_offsetof(%s, %s) == %lld", name, field->text, (long long)field->value));
        guard_object(out, name, format("((%s *)0)->%s", name, field->text), field->type);
    }
}

const char *guard_types(const node_list *types)
{
    struct text out = {0};
    EACH (type, *types) {
        if (type->kind != NODE_TYPE || type->first->system || is_variably_modified(type->type))
            continue;
        if (token_is(type->first, "typedef") && *type->text)
            guard_object(&out, type->text, format("(*(%s *)0)", type->text), type->type);
        else if (type->type->kind == TYPE_RECORD && type->children.count)
            guard_record(&out, type);
        EACH (constant, type->children)
            if (constant->kind == NODE_ENUMERATOR && constant->value == (int32_t)constant->value)
                assert_unchanged(&out, constant->text,
                                 format("%s == %d", constant->text, (int)constant->value));
    }
    return text_string(&out);
}

/* Each is asserted where its name means the same: a local one at the site, the others at the file's end. */
static void guard_constants(struct text *out, const struct node *code, bool at_site)
{
    string_list seen = {0};
    EACH_NODE (node, code) {
        const struct symbol *constant = is_outer_constant(node, code) ? node->symbol : NULL;
        if (constant && constant->file_scope != at_site && list_add_once(&seen, constant->name))
            assert_unchanged(out, constant->name, format("%s == %s", constant->name, constant_text(node)));
    }
}

struct macro_search {
    const struct source *source;
    string_list used, tested; /* expanded in code; named by #if and its kin */
    string_list conditions;   /* for #if: that one which names the compiler's macros now has another value */
};

static void use_macro(struct macro_search *search, const char *name, const struct token *position)
{
    const struct macro *macro = source_macro(search->source, name, position);
    if (equal(name, "assert"))
        list_add_once(&search->tested, "NDEBUG");
    if (!macro || macro->system || !list_add_once(&search->used, name))
        return;
    for (const struct token *at = macro->body; at < macro->end; at++)
        if (at->kind == TOKEN_NAME)
            use_macro(search, at->text, position);
}

static bool is_compilers(const struct source *source, const struct token *name)
{
    const struct macro *macro = source_macro(source, name->text, source->code.items + source->code.count);
    return macro ? macro->system
                 : name->text[0] == '_' && (name->text[1] == '_' || isupper((unsigned char)name->text[1]));
}

/* The preprocessor works these out itself, and lists no definition of them. */
static bool is_computed(const struct token *name)
{
    return starts_with(name->text, "__has_") || starts_with(name->text, "__is_") ||
           among(name->text, "__LINE__ __FILE__ __FILE_NAME__ __BASE_FILE__ __COUNTER__ __INCLUDE_LEVEL__ "
                             "__DATE__ __TIME__ __TIMESTAMP__ __building_module _Pragma");
}

/* A condition, with the values that the compiler's own macros had. Null if it cannot stand at the file's end.
 */
static const char *as_it_was(const struct source *source, const struct token *first, const struct token *end,
                             bool only_defined)
{
    struct text out = {0};
    for (const struct token *at = first; at < end; at++) {
        const bool tests = token_is(at, "defined"), bracketed = tests && token_is(at + 1, "(");
        const struct token *name = at + tests + bracketed;
        const struct macro *macro = source_macro(source, name->text, source->code.items + source->code.count);
        if (name->kind == TOKEN_NAME && !macro && (is_computed(name) || (token_is(name + 1, "(") && !tests)))
            return NULL;
        if (name->kind != TOKEN_NAME || !is_compilers(source, name) || (!tests && token_is(name + 1, "(")))
            put(&out, " %s", spell_tokens(at, name + 1 + bracketed));
        else
            put(&out, " %s",
                !macro                  ? "0"
                : tests || only_defined ? "1"
                                        : spell_tokens(macro->body, macro->end));
        at = name + bracketed;
    }
    return text_string(&out);
}

static void use_condition(struct macro_search *search, const struct token *hash, const struct token *position)
{
    const struct token *first = hash + 2, *end = next_line(hash);
    const bool only_defined = among(hash[1].text, "ifdef ifndef");
    bool names_compilers = false;
    for (const struct token *at = first; at < end; at++) {
        if (at->kind != TOKEN_NAME || token_is(at, "defined"))
            continue;
        if (is_compilers(search->source, at)) {
            names_compilers = true;
            continue;
        }
        list_add_once(&search->tested, at->text);
        use_macro(search, at->text, position);
    }
    const char *before = names_compilers ? as_it_was(search->source, first, end, only_defined) : NULL;
    if (before)
        list_add_once(&search->conditions, format("!(%s%s) != !(%s)", only_defined ? "defined " : "",
                                                  spell_tokens(first, end), before));
}

/* Searches the lines that some code came from, and the conditionals around them. */
static void search_lines(struct macro_search *search, const struct token *first, const struct token *last)
{
    token_list written = search->source->written;
    struct text header;
    if (first->system || (first->included && !read_file(first->file, &header)))
        return;
    if (first->included)
        written = lex(text_string(&header), header.length, first->file);
    LIST(const struct token *) open = {0};
    for (const struct token *at = written.items; at->kind != TOKEN_END && at->line <= last->line; at++) {
        bool inside = at->line >= first->line, directive = at->in_directive && at->starts_line;
        if (directive && among(at[1].text, "if ifdef ifndef elif"))
            PUSH(open, at);
        while (directive && !inside && token_is(at + 1, "endif") && open.count &&
               token_is(open.items[--open.count] + 1, "elif"))
            continue;
        if (inside && at->kind == TOKEN_NAME && !at->in_directive)
            use_macro(search, at->text, last);
    }
    EACH (hash, open)
        use_condition(search, hash, last);
}

static int count_commas(const struct token *open, const struct token *end)
{
    int commas = 0, depth = 0;
    for (const struct token *at = open; at < end && (depth || at == open); at++) {
        depth += token_is(at, "(") - token_is(at, ")");
        commas += depth == 1 && token_is(at, ",");
    }
    return commas;
}

/* Whether the macros that one uses can take its parameters' names for arguments. They may need an argument
 * that pastes to a token, or that expands to several; and they must not lead back to it. */
static bool takes_any_arguments(const struct source *source, const struct macro *outer,
                                const struct macro *macro, const struct token *position, struct map *seen)
{
    for (const struct token *at = macro->body; at < macro->end; at++) {
        const struct macro *inner = at->kind == TOKEN_NAME ? source_macro(source, at->text, position) : NULL;
        if (among(at->text, "## __COUNTER__ _Pragma") || inner == outer ||
            (inner && has_identifier(spell_tokens(outer->parameters, outer->body), at->text)))
            return false;
        if (inner && inner->parameters &&
            (at + 1 == macro->end || !token_is(at + 1, "(") ||
             count_commas(at + 1, macro->end) + token_is(inner->body - 2, "...") <
                 count_commas(inner->parameters, inner->body)))
            return false;
        if (inner && map_put(seen, inner->name, inner) &&
            !takes_any_arguments(source, outer, inner, position, seen))
            return false;
    }
    return true;
}

/* Comparing expansions, rather than definitions, lets the compiler do the expanding. */
static void guard_expansion(struct text *out, const struct macro *macro)
{
    const char *call = macro->parameters
                           ? format("%s%s", macro->name, spell_tokens(macro->parameters, macro->body))
                           : macro->name;
    const char *body = spell_tokens(macro->body, macro->end);
    int depth = 0;
    for (const struct token *at = macro->body; at < macro->end && depth >= 0; at++)
        depth += token_is(at, "(") - token_is(at, ")");
    if (!depth && !strchr(body, '#') && !strstr(call, "...") && !strstr(body, "_Pragma") &&
        !strstr(body, "__COUNTER__") && !has_identifier(body, macro->name))
        assert_unchanged(out, macro->name, format("REDUX_SAME_TOKENS((%s), (%s))", call, body));
}

/* `site` is null for the end of the file. */
static void guard_found(struct text *out, const struct macro_search *search, const struct token *site)
{
    const struct source *source = search->source;
    const struct token *end = source->code.items + source->code.count, *here = site ? site : end;
    const bool at_site = site != NULL;
    EACH (name, search->tested) {
        const struct macro *macro = source_macro(source, name, end);
        if (!at_site && !(macro && macro->system))
            put(out,
                "#if%sdef %s\n#error \"'%s' has changed since redux-annotate ran; run it again with these "
                "flags\"\n#endif\n",
                macro ? "n" : "", name, name);
    }
    EACH (condition, search->conditions)
        if (!at_site)
            put(out,
                "#if %s\n#error \"redux-annotate ran for another compiler or other flags; run it again with "
                "these flags, and this compiler in REDUX_CC\"\n#endif\n",
                condition);
    EACH (name, search->used) {
        const struct macro *macro = source_macro(source, name, here);
        if (macro && !macro->system && (!at_site || macro != source_macro(source, name, end)) &&
            (!macro->parameters || takes_any_arguments(source, macro, macro, here, &(struct map){0})))
            guard_expansion(out, macro);
    }
}

static void guard_macros(struct text *out, const struct loop *loop, const node_list *types, bool at_site)
{
    struct macro_search search = {.source = &loop->program->source};
    search_lines(&search, loop->statement->first, end_of_statement(loop->statement));
    EACH (instance, loop->instances)
        if (instance->function)
            search_lines(&search, instance->function->definition->first,
                         instance->function->definition->last);
    EACH (type, *types)
        if (type->kind == NODE_TYPE)
            search_lines(&search, type->first, type->last);
    guard_found(out, &search, at_site ? loop->statement->first : NULL);
}

struct guards emit_guards(const struct loop *loop, const char *code, bool at_site)
{
    struct text out = {0}, macros = {0};
    /* The types as written, since generated code may name only what they resolve to. */
    const node_list types = reached_types(loop, format("%s %s", code, spell(loop->statement)), !at_site);
    put(&out, "%s", guard_types(&types));
    guard_constants(&out, loop->statement, at_site);
    EACH (instance, loop->instances)
        if (instance->function)
            guard_constants(&out, instance->function->definition, at_site);
    string_list seen = {0};
    EACH (capture, loop->captures) {
        const struct symbol *variable = capture->variable;
        if (variable && variable->file_scope != at_site && !variable->is_system &&
            (variable->file_scope || !variable->is_external) && list_add_once(&seen, variable->name))
            guard_object(&out, variable->name, variable->name, variable->type);
    }
    guard_macros(&macros, loop, &types, at_site);
    return (struct guards){text_string(&macros), text_string(&out)};
}

const char *guard_copies(const struct program *program, const node_list *code)
{
    struct text out = {0};
    struct macro_search search = {.source = &program->source};
    EACH (node, *code)
        search_lines(&search, node->first, end_of_statement(node));
    guard_found(&out, &search, NULL);
    return text_string(&out);
}

const char *without_macros(const string_list *names, const char *code)
{
    EACH (name, *names)
        code = format("\n#pragma push_macro(\"%s\")\n#undef %s\n%s\n#pragma pop_macro(\"%s\")\n", name, name,
                      code, name);
    return code;
}
