/* The types that generated code needs, defined again. */
#include "config.h"

#include "parts.h"

static const char *print_definition(const struct loop *loop, const struct node *type)
{
    if (type->kind == NODE_FUNCTION) /* clang 16 hangs on a function declared by the typeof of a type */
        return format("extern __typeof__(*(%s *)0) %s", type_name(type->type), type->text);
    struct printer p = {loop, .edits = NEW(struct edits)};
    EACH_NODE (node, type)
        if (is_folded_in_definition(node, type))
            add_edit(p.edits, node,
                     node->kind == NODE_TYPEOF ? format("(%s)", type_name(node->type)) : constant_text(node));
    print_tokens(&p, type->first, with_attributes(type->last));
    return p.out.bytes;
}

const char *define_types(const struct loop *loop, const char *code, bool file_scope)
{
    const node_list types = reached_types(loop, code, file_scope);
    struct text out = {0};
    for (int i = 0; i < types.count; i++) {
        const struct node *type = types.items[i];
        if (is_whole_definition(&types, i) &&
            !is_variably_modified(type->type)) /* which no loop really uses */
            put(&out, "%s",
                packed_like(loop, base_of(type->type),
                            format("%s%s;\n", file_scope ? "" : "    ", print_definition(loop, type))));
    }
    return format("%s%s", text_string(&out),
                  guard_types(&types)); /* a #pragma pack does not come with them */
}
