/* The bytes that a loop can reach, for the library and for the tests that they exist. */
#include "config.h"

#include "parts.h"
#include "redux/loop.h"

static const char *exact_bytes(const struct access *access)
{
    return format("redux_bytes(%s, %lld)", poly_span(access->offset), (long long)access->size);
}

const char *bytes_of(const struct access *access)
{
    const struct capture *root = access->root;
    const char *limits = takes_given_extent(access) ? format("redux_range(redux_c->%s, redux_c->%s - 1)",
                                                             root->given_low->name, root->given_high->name)
                         : variable_size(root) > 0
                             ? format("redux_range(0, %lld)", (long long)variable_size(root) - 1)
                             : NULL;
    if (!access->offset)
        return limits;
    return limits && access->guarded ? format("redux_clip(%s, %s)", exact_bytes(access), limits)
                                     : exact_bytes(access);
}

/* As a balanced tree, since there may be thousands. */
static const char *hull_of(const char *const *spans, int count)
{
    if (count < 2)
        return count ? spans[0] : "redux_clip(redux_point(1), redux_point(0))";
    return format("redux_hull(%s,\n            %s)", hull_of(spans, count / 2),
                  hull_of(spans + count / 2, count - count / 2));
}

static const char *all_bytes(const access_list *accesses, const char *(*bytes)(const struct access *))
{
    string_list spans = {0};
    struct map seen = {0};
    EACH (access, *accesses) {
        const char *span = bytes(access);
        if (map_put(&seen, span, span))
            PUSH(spans, span);
    }
    return hull_of(spans.items, spans.count);
}

/* Lanes read on where the loop would have stopped, so one test for each array shows that it goes that far. A
 * small loop may run in order instead, but only if that gives the same bits. */
void emit_probes(struct text *out, const struct loop *loop)
{
    EACH (extent, loop->extents) {
        if (!extent->probed.count)
            continue;
        const char *span = all_bytes(&extent->probed, exact_bytes);
        put(out, "    if (!redux_flags");
        if (variable_size(extent->root) > 0)
            put(out, " && !redux_within(%s, 0, %lld)", span, (long long)variable_size(extent->root) - 1);
        put(out,
            " && !redux_can_read(redux_c->%s, %s, %s))\n        redux_flags |= "
            "REDUX_CALL_IN_ORDER;\n",
            extent->root->name, span, loop->first_exit || !loop->groups_freely ? "0" : "redux_level");
    }
}

static const char *flags_text(unsigned flags)
{
#define NAMED(flag)                                                                                          \
    {                                                                                                        \
        flag, #flag                                                                                          \
    }
    static const struct {
        unsigned flag;
        const char *name;
    } names[] = {NAMED(REDUX_READS),    NAMED(REDUX_WRITES),       NAMED(REDUX_WRITES_ALL),
                 NAMED(REDUX_GUARDED),  NAMED(REDUX_UNBOUNDED),    NAMED(REDUX_DEVICE_PTR),
                 NAMED(REDUX_STREAMED), NAMED(REDUX_STORES_REALS), NAMED(REDUX_GUESSED),
                 NAMED(REDUX_ANYWHERE)};
    struct text out = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (flags & names[i].flag)
            put(&out, "%s%s", out.length ? " | " : "", names[i].name);
    return out.bytes;
}

void emit_extents(struct text *out, const struct loop *loop)
{
    for (int i = 0; i < loop->extents.count; i++) {
        const struct extent *extent = loop->extents.items[i];
        const struct capture *root = extent->root;
        if (!root)
            put(out, "        redux_c->redux_anywhere = redux_c;\n");
        put(out,
            "        redux_set_extent(&redux_extents[%d], %s, (unsigned)((char *)&redux_c->%s - (char "
            "*)redux_c),\n            %s, %s);\n",
            i,
            quoted(!root         ? "a computed pointer"
                   : root->label ? root->label
                                 : root->text),
            root ? root->name : "redux_anywhere", flags_text(extent->flags),
            all_bytes(&extent->bounded, bytes_of));
    }
}
