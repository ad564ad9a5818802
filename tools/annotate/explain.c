#include "config.h"

#include "explain.h"

#include <stdio.h>

static void print_item(const char *heading, const string_list *items)
{
    for (int i = 0; i < items->count; i++)
        printf("  %-14s%s\n", i ? "" : heading, items->items[i]);
}

static const char *describe_accumulator(const struct accumulator *a)
{
    if (a->leader)
        return format("%s (%s), which goes with %s", a->text, type_name(a->type), a->leader->text);
    struct text out = {0};
    put(&out, "%s%s of %s%s (%s)", a->bins && a->bins->exact ? "exact " : "", operators[a->operation].name,
        is_section(a) ? "each element of section " : "", a->text, type_name(a->type));
    if (is_ranked(a))
        put(&out, "; the %s of equal terms wins", a->updates.items[0]->ties_replace ? "last" : "first");
    if (a->ordered)
        put(&out,
            "; a NaN term resets it, so terms combine in order, which is slower than with 'if' or fmax");
    else if (is_unscaled_product(a))
        put(&out, "; runs again in order if a part of it leaves the range");
    else if (may_need_rerun(a))
        put(&out, "; runs again in order if a term is NaN or does not fit");
    else if (is_extremum(a) && a->type->kind == TYPE_FLOAT)
        put(&out, "; NaN terms are skipped");
    return out.bytes;
}

static const char *describe_root(const struct loop *loop, const struct capture *root)
{
    bool reads = false, writes = false, bounded = true, inferred = true;
    EACH (access, loop->accesses) {
        if (access->root != root || access->kind != ACCESS_ELEMENT)
            continue;
        reads |= !access->writes;
        writes |= access->writes;
        bounded &= is_bounded(access);
        inferred &= access->offset || !root || !root->given_low;
    }
    if ((!reads && !writes) || root->label)
        return NULL;
    return format("%s: %s, %s", root->text,
                  !writes ? "read"
                  : reads ? "read and written"
                          : "written",
                  root->on_device ? "in device memory"
                  : !bounded      ? "extent unknown"
                  : inferred      ? "extent inferred"
                                  : "extent given");
}

static const char *describe_gpu(const struct loop *loop)
{
    if (!loop->gpu)
        return format("no, CPU only: %s (line %d)", loop->cpu_only->message, loop->cpu_only->at->line);
    if (loop->avoids_gpu)
        return format("only for data in device memory, since %s (line %d)", loop->avoids_gpu->message,
                      loop->avoids_gpu->at->line);
    EACH (access, loop->accesses)
        if (access->kind == ACCESS_ELEMENT && !is_bounded(access) && !access->is_guessed &&
            !access->root->on_device)
            return format("only if '%s' is there already, since the extent of '%s' is unknown; give it with "
                          "in(%s[0:length])",
                          access->root->text, spell(access->node), access->root->text);
    return loop->views ? "yes, in a data region or when asked; it finds the unknown extents as it runs"
                       : "yes";
}

void explain(const struct loop *loop)
{
    static const char *const forms[] = {"light: each iteration is a term",
                                        "heavy: each iteration is a row with its own total",
                                        "nest: the innermost loop's iterations are the terms"};
    const struct token *at = loop->directive->pragma->hash;
    string_list accumulators = {0}, own = {0}, arrays = {0}, checks = {0};
    EACH (a, loop->accumulators)
        if (a->operation != OP_LAST && !a->is_hidden)
            PUSH(accumulators, describe_accumulator(a));
    EACH (a, loop->binned)
        PUSH(accumulators, describe_accumulator(a));
    if (loop->directive->comm)
        PUSH(accumulators, format("all combined across the ranks of %s", loop->directive->comm));
    EACH (induction, loop->inductions)
        PUSH(own, format("%s, which advances by a fixed step", induction->variable->name));
    EACH (temporary, loop->temporaries) {
        bool kept = temporary->original;
        EACH (a, loop->accumulators)
            kept |= a->variable == temporary->variable;
        PUSH(own, format("%s%s", temporary->variable->name, kept ? ", whose last value is kept" : ""));
    }
    EACH (capture, loop->captures)
        if (describe_root(loop, capture))
            PUSH(arrays, describe_root(loop, capture));
    EACH (hazard, loop->hazards)
        list_add_once(&checks, hazard->store->root == hazard->other->root
                                   ? format("the uses of %s do not collide", hazard->store->root->text)
                                   : format("%s does not overlap %s", hazard->store->root->text,
                                            hazard->other->root->text));
    EACH (store, loop->watched)
        list_add_once(&checks,
                      format("no load of unknown extent is from %s, term by term", store->root->text));
    printf("%s:%d: loop over '%s'\n  %-14s%s\n", at->file, at->line,
           loop->inductions.items[0]->variable->name, "form:", forms[loop->form]);
    print_item("accumulators:", &accumulators);
    print_item("private:", &own);
    print_item("arrays:", &arrays);
    print_item("checks:", &checks);
    if (loop->in_order)
        printf("  %-14salways as written: %s\n", "order:", loop->in_order->message);
    printf("  %-14s%s\n", "GPU:", describe_gpu(loop));
}

static void find_suspensions(const struct version *version, struct map *seen, string_list *always,
                             string_list *perhaps)
{
    if (!map_put(seen, version, version))
        return;
    EACH (notice, version->notices) {
        const struct symbol *callee = called_function(notice->node);
        const char *what = callee ? callee->name : format("line %d", notice->node->first->line);
        if (notice->kind == NOTICE_CALL && !notice->callee->obstacle)
            find_suspensions(notice->callee, seen, always, perhaps);
        else if (notice->kind == NOTICE_CALL)
            list_add_once(always, format("%s, since %s", what, notice->callee->obstacle->message));
        else if (notice->kind == NOTICE_FOREIGN_CALL)
            list_add_once(perhaps, format("%s, unless its file has a directive that it reaches", what));
        else if (notice->kind == NOTICE_UNSEEN || notice->kind == NOTICE_CONSTRUCT ||
                 notice->reading == RUNS_UNSEEN_CODE)
            list_add_once(always, what);
    }
}

void explain_region(const struct version *region)
{
    const struct token *at = region->region->pragma->hash;
    string_list always = {0}, perhaps = {0};
    find_suspensions(region, &(struct map){.by_address = true}, &always, &perhaps);
    list_append(&always, &perhaps);
    printf("%s:%d: %sdata region\n", at->file, at->line, region->region->independent ? "independent " : "");
    print_item(region->region->independent ? "unseen:" : "suspended by:", &always);
}
