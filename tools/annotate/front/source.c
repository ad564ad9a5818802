/* Sorts the preprocessed text into code, macros and pragmas, and traces pragmas back to the original. */
#include "config.h"

#include "source.h"

#include <string.h>

static void add_macro(struct source *source, const struct token *hash, const struct token *end)
{
    struct macro *macro = NEW(struct macro);
    macro->name = hash[2].text;
    macro->position = source->code.items + source->code.count;
    macro->system = hash->system || equal(hash->file, "<built-in>");
    if (token_is(hash + 1, "define")) {
        macro->parameters = token_is(hash + 3, "(") && !hash[3].spaced ? hash + 3 : NULL;
        macro->body = macro->parameters ? closing_bracket(hash + 3) + 1 : hash + 3;
        macro->end = end;
    }
    macro->earlier = map_get(&source->macros, macro->name);
    map_put(&source->macros, macro->name, macro);
}

static void add_pragma(struct source *source, const struct token *hash, const struct token *end)
{
    struct pragma *pragma = NEW(struct pragma);
    const char *words = spell_tokens(hash + 2, end);
    pragma->words = lex(words, strlen(words), hash->file);
    pragma->hash = hash;
    pragma->position = source->code.items + source->code.count;
    PUSH(source->pragmas, pragma);
}

/* Blanks what the parser must not see again. Offsets stay as they are. */
static void take_directive(struct source *source, const struct token *hash, const struct token *end)
{
    if (among(hash[1].text, "define undef"))
        add_macro(source, hash, end);
    else if (token_is(hash + 1, "pragma") && !token_is(hash + 2, "pack"))
        add_pragma(source, hash, end);
    else {
        source->has_packing |= token_is(hash + 1, "pragma");
        return;
    }
    memset(source->parsed.bytes + hash->offset, ' ', end[-1].end - hash->offset);
}

void source_sort(struct source *source)
{
    token_list all = lex(text_string(&source->preprocessed), source->preprocessed.length, source->path);
    source->code = (token_list){allocate(sizeof(struct token) * ((size_t)all.count + 1)), 0};
    source->macros = (struct map){0};
    source->pragmas.count = 0;
    source->parsed = (struct text){0};
    text_append(&source->parsed, text_string(&source->preprocessed), source->preprocessed.length);
    for (const struct token *at = all.items; at->kind != TOKEN_END;) {
        const struct token *end = at->in_directive ? next_line(at) : at + 1;
        if (at->in_directive)
            take_directive(source, at, end);
        else
            source->code.items[source->code.count++] = *at;
        at = end;
    }
    source->code.items[source->code.count] = all.items[all.count];
}

const struct macro *source_macro(const struct source *source, const char *name, const struct token *position)
{
    const struct macro *macro = map_get(&source->macros, name);
    while (macro && macro->position > position)
        macro = macro->earlier;
    return macro && macro->body ? macro : NULL;
}

/* If a _Pragma, or a macro that stands for one alone, starts at this token, returns its last token. */
static const struct token *pragma_operator(const struct source *source, const struct token *at,
                                           const struct token *position, int depth)
{
    if (at->kind != TOKEN_NAME || depth > 16)
        return NULL;
    if (token_is(at, "_Pragma"))
        return closing_bracket(at + 1);
    const struct macro *macro = source_macro(source, at->text, position);
    if (!macro || pragma_operator(source, macro->body, position, depth + 1) != macro->end - 1)
        return NULL;
    return macro->parameters ? closing_bracket(at + 1) : at;
}

/* If a macro whose expansion starts with a _Pragma is called at this token, returns the call's last token. */
static const struct token *pragma_led_macro(const struct source *source, const struct token *at,
                                            const struct token *position, int depth)
{
    const struct macro *macro =
        at->kind == TOKEN_NAME && depth <= 16 ? source_macro(source, at->text, position) : NULL;
    if (!macro || macro->body == macro->end ||
        !(pragma_operator(source, macro->body, position, 0) ||
          pragma_led_macro(source, macro->body, position, depth + 1)))
        return NULL;
    return macro->parameters ? closing_bracket(at + 1) : at;
}

static bool covers(const struct range *range, const struct token *hash)
{
    bool same_file =
        equal(range->first->file, hash->file) || equal(format("./%s", range->first->file), hash->file);
    return range->first->line <= hash->line && hash->line <= range->last->line && same_file;
}

static int earlier_pragmas_on_line(const struct source *source, const struct pragma *pragma)
{
    int count = 0;
    for (struct pragma **other = source->pragmas.items; *other != pragma; other++)
        count +=
            (*other)->hash->line == pragma->hash->line && equal((*other)->hash->file, pragma->hash->file);
    return count;
}

bool source_find_pragma(const struct source *source, const struct pragma *pragma, struct range *range)
{
    int skip = earlier_pragmas_on_line(source, pragma);
    for (const struct token *at = source->written.items; at->kind != TOKEN_END; at++) {
        *range = (struct range){.first = at};
        bool near = !at->in_directive && at->line <= pragma->hash->line && at->line + 16 > pragma->hash->line;
        if (at->in_directive && at->starts_line && token_is(at + 1, "pragma"))
            range->last = next_line(at) - 1;
        else if (near)
            range->last = pragma_operator(source, at, pragma->position, 0);
        range->has_more = near && !range->last;
        if (range->has_more)
            range->last = pragma_led_macro(source, at, pragma->position, 0);
        if (!range->last || range->last->kind == TOKEN_END)
            continue;
        if (covers(range, pragma->hash) && skip-- == 0)
            return true;
        at = range->last;
    }
    return false;
}

static bool is_alike(const struct token *a, const struct token *b)
{
    return a->line == b->line && !a->in_directive && token_is(a, b->text) && equal(a->file, b->file);
}

const struct token *source_find_token(const struct source *source, const struct token *token)
{
    const struct token *first = token, *found = NULL;
    int before = 0, all = 0, written = 0;
    while (first > source->code.items && first[-1].line == token->line)
        first--;
    for (const struct token *at = first; at->kind != TOKEN_END && at->line == token->line; at++) {
        before += at < token && is_alike(at, token);
        all += is_alike(at, token);
    }
    for (const struct token *at = source->written.items; at->kind != TOKEN_END; at++)
        if (is_alike(at, token) && written++ == before)
            found = at;
    return written == all && !token->included ? found : NULL;
}

bool would_expand(const struct source *source, const struct token *token, const struct token *position)
{
    const struct macro *macro =
        token->kind == TOKEN_NAME ? source_macro(source, token->text, position) : NULL;
    return macro && (macro->parameters ? token_is(token + 1, "(")
                                       : !equal(spell_tokens(macro->body, macro->end), token->text));
}
