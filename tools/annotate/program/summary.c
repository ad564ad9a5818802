/* A summary as a file: C text, in which a directive before each item gives its kind and its names. */
#include "config.h"

#include "summary.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

void add_item(struct summary *summary, struct item *item)
{
    if (item->names.count)
        PUSH(summary->items, item);
    EACH (name, item->names) {
        item_list *items = (item_list *)map_get(&summary->by_name, name);
        if (!items)
            map_put(&summary->by_name, name, items = NEW(item_list));
        PUSH(*items, item);
    }
}

const char *name_key(const token_list *tokens, const struct token *at)
{
    if (!is_plain_name(tokens, at))
        return NULL;
    return at > tokens->items && among(at[-1].text, "struct union enum") ? format("tag %s", at->text)
                                                                         : at->text;
}

static void need_item(struct summary *summary, struct item *item, string_list *shared)
{
    if (item->is_needed || item->kind == ITEM_PRIVATE)
        return;
    item->is_needed = true;
    if (item->kind == ITEM_EXTERN)
        list_append(shared, &item->names);
    for (const struct token *at = item->tokens.items; at < item->tokens.items + item->tokens.count; at++)
        if (name_key(&item->tokens, at))
            need_name(summary, name_key(&item->tokens, at), shared);
}

void need_name(struct summary *summary, const char *name, string_list *shared)
{
    const item_list *items = map_get(&summary->by_name, name);
    if (items)
        EACH (item, *items)
            need_item(summary, item, shared);
}

void print_item_tokens(struct text *out, const token_list *tokens)
{
    for (const struct token *at = tokens->items; at < tokens->items + tokens->count; at++) {
        if (at == tokens->items || at->line != at[-1].line)
            put(out, "\n# %d %s%s\n", at->line, quoted(at->file), at->system ? " 3" : "");
        put(out, " %s", at->text);
    }
    put(out, "\n");
}

/* __TIME__ differs from one run of the preprocessor to the next. */
static uint64_t hash_of(const token_list *tokens, uint64_t hash)
{
    for (const struct token *at = tokens->items; at < tokens->items + tokens->count; at++) {
        const size_t length = strlen(at->text);
        const bool is_time = length == strlen("\"hh:mm:ss\"") && at->text[3] == ':' && at->text[6] == ':';
        hash = is_time ? hash : hash_string(at->text, hash);
    }
    return hash;
}

bool write_summary(const struct program *program, bool waits, const char *path)
{
    struct summary summary = summarise(program);
    struct text out = {0};
    uint64_t hash = hash_of(&program->source.code, 1);
    EACH (pragma, program->source.pragmas)
        hash = hash_of(&pragma->words, hash);
    put(&out, "#%s %" PRIu64 " %s\n", waits ? "waits" : "complete", hash, quoted(summary.dialect));
    EACH (item, summary.items)
        if (item->kind == ITEM_FUNCTION)
            need_item(&summary, item, &(string_list){0});
    EACH (item, summary.items) {
        if (!item->is_needed)
            continue;
        put(&out, "#item %c", item->kind);
        EACH (name, item->names)
            put(&out, " \"%s\"", name);
        print_item_tokens(&out, &item->tokens);
    }
    return write_file(path, &out) || fail("cannot write '%s': %s", path, strerror(errno));
}

static const char *unquoted(const struct token *string)
{
    return substring(string->text + 1, strlen(string->text) - 2);
}

bool read_summary(struct summary *summary, const char *path)
{
    struct text text;
    if (!read_file(path, &text))
        return fail("cannot read '%s': %s", path, strerror(errno));
    const token_list tokens = lex(text_string(&text), text.length, path);
    struct item *item = NEW(struct item);
    if (tokens.count < 4 || !among(tokens.items[1].text, "waits complete") ||
        tokens.items[3].kind != TOKEN_STRING)
        return fail("'%s' is not a summary of a file", path);
    summary->dialect = unquoted(tokens.items + 3);
    for (const struct token *at = tokens.items; at->kind != TOKEN_END; at++) {
        if (!at->in_directive) {
            PUSH(item->tokens, *at);
        } else if (at->starts_line && token_is(at + 1, "item") && at[2].kind == TOKEN_NAME) {
            *(item = NEW(struct item)) = (struct item){.kind = (enum item_kind)at[2].text[0]};
            for (const struct token *name = at + 3; name->kind == TOKEN_STRING; name++)
                PUSH(item->names, unquoted(name));
            add_item(summary, item);
        }
    }
    return true;
}
