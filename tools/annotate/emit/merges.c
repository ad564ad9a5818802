/* Accumulators that the program's own function merges. */
#include "config.h"

#include "running.h"

const char *merged_locals(const struct loop *loop)
{
    struct text out = {0};
    EACH (a, loop->accumulators)
        if (a->merger)
            put(&out, "    %s = redux_a->%s;\n", a->variable->name, a->name);
    return text_string(&out);
}

void emit_merged_end(struct text *out, const struct loop *loop)
{
    EACH (a, loop->accumulators)
        if (a->merger)
            put(out, "    redux_a->%s = %s;\n", a->name, a->variable->name);
}

const char *merged_value(const struct accumulator *a, bool at_start)
{
    const struct merger *merger = a->merger;
    struct text words = {0};
    for (int word = 0; word < merger->start.count; word++)
        put(&words, "%s, ",
            at_start                 ? format("redux_c->%s", merger->start.items[word]->name)
            : merger->identity.count ? format("redux_c->%s", merger->identity.items[word]->name)
                                     : "0");
    return format(
        "__extension__({ const redux_u64 redux_w[] = {%s}; %s redux_v; __builtin_memcpy(&redux_v, redux_w, "
        "sizeof redux_v); redux_v; })",
        words.bytes, a->type->name);
}

const char *merging(const struct loop *loop, const struct accumulator *a, const char *into, const char *next)
{
    return format("{\n        %s redux_next = %s;\n        redux_%d_merge_%s(&%s, &redux_next);\n    }",
                  a->type->name, next, loop->number, a->name, into);
}

/* Without the instances, it only declares them. Of the captures, they can use only zeros. */
void emit_mergers(struct text *out, const struct loop *loop, struct edits *instances, bool for_gpu)
{
    const char *zero = loop->zero && !for_gpu
                           ? format("    __asm__(\"\" : \"=r\"(redux_c->%s) : \"0\"(0));\n", loop->zero->name)
                           : "";
    EACH (a, loop->accumulators) {
        if (!a->merger)
            continue;
        const char *head = format("REDUX_INLINE void redux_%d_merge_%s(%s *redux_into, %s *redux_next)",
                                  loop->number, a->name, a->type->name, a->type->name);
        if (!instances) {
            put(out, "%s;\n", head);
            continue;
        }
        struct printer p = {loop, instances, instances, out, .flat = for_gpu};
        print_tokens(&p, a->merger->call->first, a->merger->call->last);
        put(out,
            "%s%s\n{\n    struct redux_%d_captures redux_c[1] = {{0}};\n    const struct redux_row "
            "redux_row[1] = {{0}};\n%s%s%s    %s;\n%s}\n\n",
            pin_at(loop->program, loop->directive->pragma->hash), head, loop->number, error_locals(loop),
            stop_locals(loop, for_gpu), zero, p.out.bytes, can_stop(loop, for_gpu) ? "redux_stop:;\n" : "");
    }
}
