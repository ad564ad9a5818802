/* The tests that make a term stop short, and the way out of it and of its callees. See redux/stops.h. */
#include "config.h"

#include "parts.h"
#include "redux/loop.h"

static const char *watched_words(int k)
{
    return format("redux_c->redux_tests + %d", 1 + 2 * k);
}

static int word_of_view(const struct loop *loop, int view)
{
    return 1 + 2 * loop->watched.count + 3 * view;
}

int test_words(const struct loop *loop)
{
    return loop->stopped ? word_of_view(loop, loop->views) : 0;
}

bool can_stop(const struct loop *loop, bool for_gpu)
{
    return loop->stopped && (for_gpu || !loop->stopped->is_for_gpu);
}

static int view_of(const struct loop *loop, const struct capture *root)
{
    int view = 0;
    EACH (extent, loop->extents)
        view = extent->root == root ? extent->view : view;
    return view;
}

static const char *gpu_test(const struct loop *loop, const struct access *access)
{
    const int view = view_of(loop, access->root);
    const char *own = "(const void *)redux_p", *object = format("%s, sizeof *redux_p", own);
    const char *inside = format("(redux_u64)(#) < %d", (int)access->whole_length);
    if (access->whole_index)
        object = format("%s ? (const void *)&($) : %s, %s ? %d : sizeof *redux_p", inside, own, inside,
                        (int)access->whole->type->size);
    else if (access->whole)
        object = format("(const void *)&($), %d", (int)access->whole->type->size);
    return access->root ? format("redux_c->redux_passed || redux_in_view(%s, redux_c->redux_tests + %d, "
                                 "redux_stopped, %d)",
                                 object, word_of_view(loop, view), view)
                        : format("REDUX_TRANSLATE(%d, %d)", word_of_view(loop, view), view);
}

/* Code without tests can choose among a few views only. */
const char *has_passed(const struct loop *loop)
{
    bool guesses = false, translates = false;
    EACH (access, loop->accesses) {
        guesses |= access->is_guessed;
        translates |= access->is_guessed && !access->root;
    }
    if (!guesses || !(loop->traits & REDUX_FIXED_PATHS))
        return "0";
    const int spare = word_of_view(loop, view_of(loop, NULL) + REDUX_FEW_VIEWS);
    return format("(REDUX_WORD(redux_tests[0], 0) == REDUX_NO_MISSES%s)",
                  translates ? format(" && REDUX_WORD(redux_tests[%d], 0) == __INT64_MAX__", spare) : "");
}

static const char *cpu_test(const struct access *access)
{
    struct text test = {0};
    for (int i = 0; i < access->watches.count; i++)
        put(&test, "%s!redux_meets(redux_p, sizeof *redux_p, %s)", i ? " && " : "",
            watched_words(access->watches.items[i]));
    return test.bytes;
}

void edit_stops(struct edits *instances, const struct loop *loop, bool for_gpu)
{
    struct map done = {0};
    EACH (access, loop->accesses) {
        const char *test = !for_gpu ? cpu_test(access) : access->is_guessed ? gpu_test(loop, access) : NULL;
        if (!test ||
            !map_put(&done, format("%p %p", (const void *)access->instance, (const void *)access->node),
                     test))
            continue;
        struct edit *edit =
            add_edit(&instances[access->instance->number], access->node,
                     format("(*__extension__({ __auto_type redux_p = &(@); if (!REDUX_LIKELY(%s)) "
                            "REDUX_STOP(REDUX_STOP_ADDRESS) redux_p; }))",
                            test));
        edit->other = access->whole;
        edit->second = access->whole_index;
    }
    EACH (instance, loop->instances) {
        struct edits *edits = &instances[instance->number];
        edits->can_stop = can_stop(loop, for_gpu) && loop->stops_in_callees;
        EACH (call, instance->assertions)
            if (for_gpu)
                add_edit(edits, call, "__extension__({ REDUX_STOP(REDUX_STOP_ASSERTION) (void)0; })");
        EACH (use, instance->uses)
            if (use->kind == USE_CALL && edits->can_stop)
                add_edit(
                    edits, use->node,
                    equal(use->node->type->name, "void")
                        ? "__extension__({ @; if (redux_stopped->redux_reason) goto redux_stop; (void)0; })"
                        : "__extension__({ __auto_type redux_r = @; if (redux_stopped->redux_reason) goto "
                          "redux_stop; redux_r; })");
    }
}

const char *stop_locals(const struct loop *loop, bool for_gpu)
{
    return can_stop(loop, for_gpu) ? "    struct redux_stop redux_stopped[1] = {{0, 0, 0, 0}};\n" : "";
}

const char *end_of_callee(const struct type *result)
{
    return format("redux_stop:\n    return%s;\n",
                  equal(result->name, "void") ? "" : format(" (%s){0}", declare(result, "", NULL)));
}

void emit_stop_label(struct text *out, const struct loop *loop, bool for_gpu)
{
    if (!can_stop(loop, for_gpu))
        return;
    put(out, "    return;\nredux_stop:\n");
    /* The totals will be thrown away. Were they kept, each test would have to move them to this place. */
    if (for_gpu && loop->form == FORM_HEAVY && !loop->binned.count)
        put(out, "    redux_%d_begin(redux_c, redux_a);\n", loop->number);
    put(out, "    redux_a->%s |= redux_stopped->redux_reason;\n", loop->stopped->name);
    if (for_gpu && loop->views)
        put(out, "    redux_note_miss(redux_c->redux_tests[0], redux_stopped);\n");
}

void emit_watched(struct text *out, const struct loop *loop)
{
    for (int k = 0; k < loop->watched.count; k++)
        put(out, "    redux_set_watched(%s, %s);\n", watched_words(k), addresses_of(loop->watched.items[k]));
}
