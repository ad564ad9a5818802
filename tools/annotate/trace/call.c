/* Calls. A function with a body is traced afresh for each call, with that call's arguments. */
#include "config.h"

#include "front/library.h"
#include "front/limit.h"
#include "tracer.h"

enum { UNKNOWN_CALL_COST = 20 };

static const struct value unknown;
static const struct type any_bytes = {TYPE_INTEGER, "char", .size = -1};

static bool reaches(const struct node *code, const struct symbol *function, string_list *seen)
{
    EACH_NODE (node, code) {
        const struct symbol *callee = called_function(node);
        if (callee == function || (callee && callee->definition && list_add_once(seen, callee->name) &&
                                   reaches(callee->definition, function, seen)))
            return true;
    }
    return false;
}

static void bind_parameters(struct tracer *t, const struct node *call, const struct value *arguments,
                            bool known)
{
    int index = 1;
    EACH (parameter, t->instance->function->definition->children) {
        if (parameter->kind != NODE_VARIABLE)
            continue;
        struct value value = unknown;
        if (index < call->children.count && known)
            value = convert(t, arguments[index], child(call, index)->type, parameter->symbol->type);
        value.sized_like = NULL;
        EACH (length, parameter->children)
            if (length->kind != NODE_VARIABLE)
                evaluate(t, length);
        bind(t, parameter->symbol, value, true);
        index++;
    }
}

static struct value trace_body(struct tracer *t, struct instance *callee, const struct node *call,
                               const struct value *arguments)
{
    struct tracer caller = *t;
    struct target exit = {.state.unreachable = true};
    struct value result = unknown;
    t->instance = callee;
    t->break_target = t->continue_target = NULL;
    t->return_target = &exit;
    t->result = &result;
    PUSH(t->calls, callee);
    bind_parameters(t, call, arguments, !callee->recursive);
    struct state entry = copy_state(&t->state);
    t->label_state = &entry;
    trace(t, last_child(callee->function->definition));
    merge_state(t, &t->state, &exit.state);
    end_call_events(t, callee->function->definition, caller.events.count);
    caller.events = t->events;
    caller.state = t->state;
    caller.changed = t->changed;
    caller.lost_copy = t->lost_copy;
    caller.has_stored = t->has_stored;
    caller.found_temporary = t->found_temporary;
    *t = caller;
    return result;
}

static struct value call_defined(struct tracer *t, const struct node *call, struct symbol *function,
                                 const struct value *arguments)
{
    if (t->loop->instances.count > MAX_INSTANCES || t->calls.count > MAX_CALL_NESTING) {
        complain(t->loop->refusals, t->loop->statement->first, NULL,
                 "the loop makes too many nested calls to follow: the limit is %d, and %d deep",
                 MAX_INSTANCES, MAX_CALL_NESTING);
        t->loop->too_many_calls = true;
    }
    if (!t->loop->unclear)
        t->loop->unclear =
            first_unclear(t->loop->program, function->definition->first, function->definition->last);
    if (t->loop->too_many_calls || t->loop->unclear)
        return unknown;
    string_list seen = {0};
    bool recursive = reaches(function->definition, function, &seen);
    for (int i = 1; recursive && i < call->children.count; i++)
        escape(t, call, arguments[i]);
    EACH (active, t->calls)
        if (active->function == function) {
            add_use(t, (struct use){USE_CALL, call, .callee = active});
            forget_exposed(t, call);
            return unknown;
        }
    struct instance *callee = NEW(struct instance);
    *callee = (struct instance){function, t->loop->instances.count, .recursive = recursive};
    if (is_variadic(function->definition))
        cpu_only(t, call, format("'%s' is variadic", function->name));
    if (recursive) {
        cpu_only(t, call, format("'%s' is recursive", function->name));
        t->loop->inner_trips = NULL;
        may_fail(t, call);
    }
    if (!t->in_header)
        PUSH(t->loop->instances, callee);
    add_use(t, (struct use){USE_CALL, call, .callee = callee});
    return trace_body(t, callee, call, arguments);
}

/* Stands for the object that an argument points to. */
static const struct node *pointee(const struct node *argument, const struct type *type)
{
    struct node *object = NEW(struct node);
    *object = (struct node){NODE_OTHER, argument->first, argument->last, type, .parent = argument->parent};
    return object;
}

static void read_through(struct tracer *t, const struct node *argument, struct value pointer,
                         const struct type *type)
{
    if (type->size < 0)
        pointer.poly = NULL;
    if (pointer.local)
        load(t, pointee(argument, type), pointer);
    else if (!pointer.harmless)
        record_access(t, bare(argument), pointer, type, false);
}

static void call_memory_function(struct tracer *t, const struct node *call, const char *name,
                                 const struct value *arguments)
{
    struct type *bytes = NEW(struct type);
    *bytes = (struct type){TYPE_OTHER, "bytes", .size = -1};
    if (!poly_is_constant(arguments[3].poly, &bytes->size))
        cpu_only(t, call, format("the size given to '%s' is not a constant", name));
    for (int i = 1; i <= 2 && !equal(name, "memset"); i++) {
        const struct type *given = bare(child(call, i))->type;
        bytes->holds_pointer |= given->element && given->element->holds_pointer;
    }
    if (!equal(name, "memset"))
        read_through(t, child(call, 2), arguments[2], bytes);
    store(t, pointee(child(call, 1), bytes), arguments[1], unknown);
    list_add_once(&t->loop->library_calls, called_function(call)->name);
}

static void note_library_call(struct tracer *t, const struct node *node, const struct library_function *known)
{
    const char *name = called_function(node)->name;
    struct library_call *call = NEW(struct library_call);
    *call = (struct library_call){node, t->instance, .name = without_builtin(name)};
    const bool may_fail =
        known->can_fail && !(starts_with(call->name, "sqrt") && is_never_negative(last_child(node)));
    call->sets_errno = may_fail && t->loop->program->source.dialect.math_sets_errno;
    if (may_fail)
        note_fallible_float(t);
    if (starts_with(call->name, "ilogb") && t->loop->program->source.dialect.math_sets_errno)
        avoid_gpu(t->loop, node->first, "its result does not show whether 'ilogb' would set errno");
    t->loop->sets_errno_ahead |= call->sets_errno && t->decider;
    list_add_once(&t->loop->library_calls, name);
    PUSH(t->loop->calls, call);
}

static void call_library(struct tracer *t, const struct node *call, const struct library_function *known,
                         const struct value *arguments)
{
    const char *name = called_function(call)->name;
    t->loop->cost += t->weight * known->cost;
    if (known->gpu == GPU_NONE)
        cpu_only(t, call, format("the GPU has no '%s'", name));
    if (!t->in_header)
        note_library_call(t, call, known);
    for (int i = 1; i < call->children.count; i++) {
        const struct type *type = child(call, i)->type;
        if (equal(name, "rand_r")) /* its seed */
            read_through(t, child(call, i), arguments[i], type->element);
        if (type->kind == TYPE_POINTER && !type->element->is_const && type->element->size > 0 &&
            !arguments[i].harmless)
            store(t, pointee(child(call, i), type->element), arguments[i], unknown);
    }
}

/* A function that may write through an argument must not be called pure. */
static const char *advice_for(const struct node *call)
{
    bool may_write = false;
    for (int i = 1; i < call->children.count; i++) {
        const struct type *type = child(call, i)->type;
        may_write |= type->kind == TYPE_POINTER ? !type->element->is_const : type->holds_pointer;
    }
    return format(
        "if calls to it do not affect each other, %sadd 'independent'; or see \"Whole programs\" in "
        "redux-cc.md for which other files' functions a loop can call",
        may_write ? "" : "declare it __attribute__((pure)) or ");
}

/* A pure function may read whatever it can reach; the C library's read only what they are given. */
static void call_opaque(struct tracer *t, const struct node *call, const struct symbol *function,
                        const struct value *arguments)
{
    const char *name = spell(bare(child(call, 0)));
    bool aborts = function && among(function->name, "__assert_fail __assert_rtn");
    bool pure = function && (function->is_pure || function->is_const ||
                             among(function->name, "strlen strcmp strncmp memcmp"));
    if (!pure && !aborts && !is_vouched_for(t->loop)) {
        complain(t->loop->refusals, call->first, function && function->is_system ? NULL : advice_for(call),
                 "the call to '%s'%s may have side effects", name,
                 t->instance->function ? format(" in '%s'", t->instance->function->name) : "");
        return;
    }
    if (function && equal(function->name, "__errno_location"))
        run_in_order(t->loop, call, "it uses errno, which one iteration leaves for the next",
                     "test the results instead");
    const bool is_libc =
        function && function->is_system &&
        (starts_with(function->name, "__") || among(function->name, "strlen strcmp strncmp memcmp"));
    t->loop->calls_unseen |= !t->in_header && !is_libc;
    if (!t->in_header && !is_libc && !(function && function->is_const) && !t->loop->unseen_call)
        t->loop->unseen_call = call;
    if (aborts && !t->in_header)
        PUSH(t->instance->assertions, (struct node *)call);
    else
        cpu_only(t, call, format("'%s' has no body in this file", name));
    t->loop->cost += t->weight * UNKNOWN_CALL_COST;
    may_fail(t, call);
    if (function && !function->is_system && !function->is_const)
        t->loop->inner_trips = NULL;
    if (aborts || (pure && function->is_const))
        return;
    for (int i = 1; i < call->children.count; i++) {
        if (child(call, i)->type->kind != TYPE_POINTER)
            continue;
        const int accesses = t->loop->accesses.count;
        read_through(t, child(call, i), arguments[i], &any_bytes);
        if (t->loop->accesses.count > accesses && !arguments[i].local)
            t->loop->accesses.items[accesses]->lent =
                !pure && !child(call, i)->type->element->is_const && poly_is_invariant(arguments[i].poly);
    }
    if (!pure)
        forget_exposed(t, call);
    if (pure && !is_libc)
        record_access(t, call, unknown, &any_bytes, false);
}

struct value trace_call(struct tracer *t, const struct node *call)
{
    struct symbol *function = called_function(call);
    struct value *arguments = allocate(sizeof *arguments * (size_t)call->children.count);
    for (int i = function ? 1 : 0, first = t->events.count; i < call->children.count; i++) {
        const int latest = t->events.count;
        arguments[i] = evaluate(t, child(call, i));
        check_order(t, call, first, latest);
    }
    const char *name = function ? without_builtin(function->name) : "";
    bool from_library =
        function && (function->is_system ||
                     (!function->definition && (name != function->name || is_reserved_name(name))));
    const struct library_function *known = from_library ? find_library_function(name) : NULL;
    if (known)
        call_library(t, call, known, arguments);
    else if (from_library && among(name, "memcpy memmove memset") && call->children.count == 4)
        call_memory_function(t, call, name, arguments);
    else if (function && function->definition && !(function->is_system && function->is_pure))
        return call_defined(t, call, function, arguments);
    else
        call_opaque(t, call, function, arguments);
    return known && equal(name, "assume_aligned") ? arguments[1] : unknown;
}
