/* A directive in a header, or within a larger macro, has no place of its own in the file. The preprocessor's
 * output then takes the place of the original, as one file in which no macro is left to expand. */
#include "config.h"

#include "flatten.h"

#include "common/marks.h"
#include "directive.h"

#include <string.h>

static bool is_out_of_place(const struct source *source, const struct pragma *pragma)
{
    struct range range;
    const struct token *words = pragma->words.items;
    if (pragma->hash->included || !source_find_pragma(source, pragma, &range))
        return true;
    for (const struct token *at = pragma->position;
         token_is(words + 1, "kernels") && at <= closing_bracket(pragma->position); at++)
        if (token_is(at, "for") && !source_find_token(source, at))
            return true;
    return range.has_more;
}

/* The macros that would change the code if they were still defined. */
static struct map find_lasting_names(const struct source *source)
{
    struct map names = {0};
    for (const struct token *at = source->code.items; at->kind != TOKEN_END; at++)
        if (would_expand(source, at, at))
            map_put(&names, at->text, at);
    return names;
}

static bool needs_any(const struct source *source, const struct token *first, const struct token *end,
                      const struct token *position, const struct map *names, struct map *seen)
{
    for (const struct token *at = first; at < end; at++) {
        const struct macro *macro = at->kind == TOKEN_NAME ? source_macro(source, at->text, position) : NULL;
        if (macro && map_put(seen, macro->name, macro) &&
            (map_get(names, at->text) || needs_any(source, macro->body, macro->end, position, names, seen)))
            return true;
    }
    return false;
}

/* Where the main file's own text starts, after what the command line brings. */
static const struct token *start_of_file(const token_list *tokens)
{
    const struct token *start = tokens->items;
    for (const struct token *at = tokens->items; at->kind != TOKEN_END; at = next_line(at))
        if (at->in_directive && at->file[0] == '<' && !(at->included && next_line(at)->included))
            start = next_line(at);
    return start;
}

/* Only a marker of gcc's own kind says that a header is the system's, and -pedantic objects to it. gcc lets
 * it pass only within a declaration that is marked as an extension. */
static void put_marker(struct text *out, const struct token *next, bool *is_system, bool may_declare)
{
    const char *place = format("%d %s", next->line, quoted(next->file));
    if (next->system && !*is_system)
        put(out, "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wpedantic\"\n%s# %s 3\n",
            may_declare ? format("__extension__ struct\n# %s 3\nredux_marks_header;\n", place) : "", place);
    else if (*is_system && !next->system)
        put(out, "# %s\n#pragma GCC diagnostic pop\n#line %s\n", place, place);
    else
        put(out, next->system ? "# %s 3\n" : "#line %s\n", place);
    *is_system = next->system;
}

static struct text flat_text(const struct text *preprocessed, const struct token *start,
                             const struct map *names)
{
    struct text out = {0};
    const struct token *last = NULL;
    bool is_system = false, may_declare = true;
    int depth = 0;
    put(&out, "%s\n", MARK_FLAT);
    for (const struct token *at = start, *end; at->kind != TOKEN_END; at = end) {
        end = next_line(at);
        if (at->in_directive && (at[1].kind == TOKEN_NUMBER || token_is(at + 1, "line") ||
                                 (among(at[1].text, "define undef") && map_get(names, at[2].text))))
            continue;
        if (!last || at->line != last->line + 1 || !equal(at->file, last->file) || at->system != is_system)
            put_marker(&out, at, &is_system, may_declare);
        size_t first = at->offset;
        while (first && preprocessed->bytes[first - 1] == ' ')
            first--;
        text_append(&out, preprocessed->bytes + first, end[-1].end - first);
        put(&out, "\n");
        last = end - 1;
        for (const struct token *code = at; code < end && !at->in_directive; code++) {
            depth += token_is(code, "{") - token_is(code, "}");
            may_declare = !depth && among(code->text, "; }");
        }
    }
    if (is_system)
        put_marker(&out, &(struct token){.file = start->file, .line = 1}, &is_system, false);
    return out;
}

void flatten_if_needed(struct source *source, const char *dialects)
{
    bool is_needed = false;
    EACH (pragma, source->pragmas)
        is_needed |= among(pragma->words.items->text, dialects) && !pragma->hash->system &&
                     is_out_of_place(source, pragma);
    if (!is_needed)
        return;
    const struct map names = find_lasting_names(source);
    EACH (pragma, source->pragmas) {
        const struct token *words = pragma->words.items;
        if (among(words->text, "redux omp acc") && !pragma->hash->system &&
            needs_any(source, words, words + pragma->words.count, pragma->position, &names, &(struct map){0}))
            return;
    }
    const struct text whole = source->preprocessed;
    const token_list tokens = lex(whole.bytes, whole.length, source->path);
    const struct token *start = start_of_file(&tokens);
    source->original = flat_text(&whole, start, &names);
    source->written = lex(source->original.bytes, source->original.length, source->path);
    source->preprocessed = (struct text){0};
    text_append(&source->preprocessed, whole.bytes, start->offset);
    text_append(&source->preprocessed, source->original.bytes, source->original.length);
    source_sort(source);
}
