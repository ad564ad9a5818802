/* Other files' functions are parsed after this file's own text. A declaration that the file has already is
 * left out, and one whose name it has for something else is renamed. */
#include "config.h"

#include "front/library.h"
#include "summary.h"

#include <string.h>

struct importer {
    struct map texts;  /* of the declarations so far */
    struct map names;  /* that they declare */
    struct map shared; /* those that are external */
    struct text parsed, declarations;
};

static void find_missing(const struct node *code, struct map *seen, string_list *missing)
{
    EACH_NODE (node, code) {
        const struct symbol *callee = called_function(node);
        if (!callee || callee->is_system || !map_put(seen, callee, callee))
            continue;
        if (callee->definition)
            find_missing(callee->definition, seen, missing);
        else if (callee->is_external && !starts_with(callee->name, "__") && !is_reserved_name(callee->name))
            PUSH(*missing, callee->name);
    }
}

string_list missing_bodies(const struct node *code)
{
    string_list missing = {0};
    find_missing(code, &(struct map){.by_address = true}, &missing);
    return missing;
}

static token_list renamed(const struct item *item, const struct map *renames)
{
    token_list tokens = {0};
    for (const struct token *at = item->tokens.items; at < item->tokens.items + item->tokens.count; at++) {
        const char *key = name_key(&item->tokens, at), *name = key ? map_get(renames, key) : NULL;
        PUSH(tokens, *at);
        tokens.items[tokens.count - 1].text = name ? name : at->text;
    }
    return tokens;
}

static const char *text_of(const token_list *tokens)
{
    struct text out = {0};
    for (int i = 0; i < tokens->count; i++)
        put(&out, " %s", tokens->items[i].text);
    return text_string(&out);
}

static bool is_external(const struct item *item)
{
    return item->kind == ITEM_EXTERN || item->kind == ITEM_FUNCTION;
}

static void take_names(struct importer *importer, const struct item *item, const struct map *renames)
{
    const token_list tokens = renamed(item, renames);
    map_put(&importer->texts, text_of(&tokens), item);
    EACH (name, item->names)
        if (!map_get(renames, name))
            map_put(is_external(item) ? &importer->shared : &importer->names, name, item);
}

static bool is_known(const struct importer *importer, const struct item *item, const struct map *renames)
{
    const token_list tokens = renamed(item, renames);
    bool is_declared = item->kind == ITEM_EXTERN;
    EACH (name, item->names)
        is_declared &= map_get(&importer->shared, name) != NULL;
    return is_declared || (item->kind == ITEM_TYPE && map_get(&importer->texts, text_of(&tokens)));
}

/* Renaming one type makes those that use it differ too. The zero keeps the names apart from those of `emit`.
 */
static struct map find_renames(const struct importer *importer, const struct summary *summary, int number)
{
    struct map renames = {0};
    for (bool grew = true; grew;) {
        grew = false;
        EACH (item, summary->items)
            if (item->is_needed && !is_known(importer, item, &renames))
                EACH (name, item->names)
                    if (map_get(&importer->names, name) ||
                        (!is_external(item) && map_get(&importer->shared, name)))
                        grew |= map_put(
                            &renames, name,
                            format("redux_0file%d_%s", number, starts_with(name, "tag ") ? name + 4 : name));
    }
    return renames;
}

/* Under another name an external declaration would mean nothing, so its users fail to parse, and are unclear.
 */
static void import_items(struct importer *importer, const struct summary *summary, int number)
{
    const struct map renames = find_renames(importer, summary, number);
    item_list taken = {0};
    EACH (item, summary->items) {
        bool is_lost = false;
        EACH (name, item->names)
            is_lost |= item->kind == ITEM_EXTERN && map_get(&renames, name);
        if (item->is_needed && !is_lost && !is_known(importer, item, &renames))
            PUSH(taken, item);
    }
    EACH (item, taken) {
        const token_list tokens = renamed(item, &renames);
        print_item_tokens(&importer->parsed, &tokens);
        if (item->kind != ITEM_FUNCTION && item->kind != ITEM_STATIC_FUNCTION)
            put(&importer->declarations, "%s\n", text_of(&tokens));
        take_names(importer, item, &renames);
    }
}

static bool defines(const struct summary *summary, const char *function)
{
    const item_list *items = map_get(&summary->by_name, function);
    if (items)
        EACH (item, *items)
            if (item->kind == ITEM_FUNCTION)
                return true;
    return false;
}

static struct program *with_imports(const struct program *program, const struct importer *importer)
{
    const size_t own_length = program->source.preprocessed.length;
    struct text text = {0};
    text_append(&text, program->source.preprocessed.bytes, own_length);
    put(&text, "\n# 1 \"other files\" 1\n%s", importer->parsed.bytes);
    struct program *whole = parse_again(program, text);
    if (!whole)
        return NULL;
    whole->imports = text_string(&importer->declarations);
    EACH (node, whole->declarations)
        if (node->kind == NODE_FUNCTION && node->symbol->definition == node)
            node->symbol->is_imported = node->first->offset >= own_length;
    return whole;
}

struct program *import_functions(struct program *program, const string_list *functions,
                                 const string_list *summaries)
{
    if (has_own_options(program))
        return program;
    const struct summary own = summarise(program);
    struct summary *others = allocate(sizeof *others * (size_t)summaries->count);
    struct importer importer = {0};
    struct map has_body = {0};
    string_list wanted = {0};
    for (int i = 0; i < summaries->count; i++)
        if (!read_summary(&others[i], summaries->items[i]))
            return NULL;
    EACH (item, own.items)
        take_names(&importer, item, &(struct map){0});
    EACH (node, program->declarations)
        if (node->kind == NODE_FUNCTION && node->symbol->is_external && node->symbol->definition)
            map_put(&has_body, node->symbol->name, node);
    list_append(&wanted, functions);
    for (int k = 0; k < wanted.count; k++)
        for (int i = 0; i < summaries->count; i++)
            if (equal(others[i].dialect, own.dialect) && defines(&others[i], wanted.items[k]) &&
                map_put(&has_body, wanted.items[k], &others[i]))
                need_name(&others[i], wanted.items[k], &wanted);
    for (int i = 0; i < summaries->count; i++)
        import_items(&importer, &others[i], i + 1);
    return importer.parsed.length ? with_imports(program, &importer) : program;
}
