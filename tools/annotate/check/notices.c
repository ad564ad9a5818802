/* What a version must tell the library: each access by plain code to memory that a region could keep, and
 * each call. */
#include "config.h"

#include "front/library.h"
#include "versions.h"

#include <string.h>

static struct notice *add_notice(struct version *version, enum notice_kind kind, const struct node *node)
{
    struct notice *notice = NEW(struct notice);
    *notice = (struct notice){.kind = kind, .node = node};
    PUSH(version->notices, notice);
    return notice;
}

/* A region keeps a variable on the stack only if a clause names it, or a pointer to it. */
static bool may_be_listed(const struct versioner *v, const struct symbol *variable, const struct node *use)
{
    EACH (d, *v->data)
        if (d->kind == DIRECTIVE_DATA && d->arrays.count && contains(d->statement, use) &&
            !declared_in(variable, d->statement))
            return !variable->is_register &&
                   (variable->type->kind == TYPE_ARRAY || address_is_taken(variable) ||
                    variable->type->kind == TYPE_RECORD);
    return false;
}

static bool is_through_pointer(const struct node *node)
{
    return is_operator(node, NODE_UNARY, "*") ||
           (node->kind == NODE_MEMBER && child(node, 0)->type->kind == TYPE_POINTER) ||
           (node->kind == NODE_SUBSCRIPT && bare(child(node, 0))->type->kind != TYPE_ARRAY &&
            bare(child(node, 0))->type->kind != TYPE_OTHER);
}

/* Whether a region could have a copy of an object, which is about to be read or written. */
static bool may_be_kept(const struct versioner *v, const struct node *object, bool writes)
{
    for (object = bare(object); !is_through_pointer(object); object = bare(child(object, 0))) {
        if (object->kind == NODE_MEMBER || object->kind == NODE_SUBSCRIPT)
            continue;
        const struct symbol *variable = named_variable(object);
        if (!variable || innermost_element(variable->type)->is_const)
            return !variable && object->kind == NODE_OTHER && !token_is(object->last, "}") &&
                   !token_is(object->first, "__builtin_va_arg");
        /* No kernel stores to a scalar and leaves it there, but an array's extent may cover it. */
        if (is_scalar(variable->type))
            return writes && variable->is_static && !variable->is_register &&
                   (variable->is_external || address_is_taken(variable));
        return variable->is_static || may_be_listed(v, variable, object);
    }
    return true;
}

static bool is_object(const struct node *node)
{
    return (node->kind == NODE_MEMBER || node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*") ||
            (node->kind == NODE_NAME && node->symbol->kind == SYMBOL_VARIABLE)) &&
           node->type->kind != TYPE_ARRAY && node->type->kind != TYPE_FUNCTION &&
           !equal(node->type->name, "void");
}

static bool is_lane(const struct node *node)
{
    return node->kind == NODE_SUBSCRIPT && child(node, 0)->type->kind == TYPE_OTHER;
}

/* The expression that uses an object, or a part of one that has no address of its own. */
static const struct node *consumer_of(const struct node **object)
{
    const struct node *above = (*object)->parent;
    for (; above->kind == NODE_PARENS || (is_lane(above) && child(above, 0) == *object) ||
           is_operator(above, NODE_UNARY, "__extension__ __real__ __imag__ __real __imag");
         above = above->parent)
        *object = above;
    return above;
}

/* What stands before `->a.b`, or before `.a.b`. */
static const struct node *base_of_members(const struct node *node)
{
    const struct token *last = node->last;
    if (node->kind != NODE_MEMBER)
        return node;
    while (token_is(last - 1, "."))
        last -= 2;
    last -= token_is(last - 1, "->") ? 2 : 0;
    while (node->last > last || (node->kind == NODE_MEMBER && !*node->text))
        node = child(node, 0);
    return node;
}

static void note_object(const struct versioner *v, struct version *version, const struct node *node)
{
    const struct node *used = node, *consumer = consumer_of(&used);
    if (is_lane(node) || is_operator(consumer, NODE_UNARY, "&") || consumer->kind == NODE_MEMBER)
        return;
    const bool is_assigned = assigned_by(consumer) && child(consumer, 0) == used,
               writes = is_assigned || (consumer->kind == NODE_OTHER &&
                                        among(consumer->first->text, "_Generic __builtin_choose_expr"));
    if (node->type->name && starts_with(node->type->name, "_Atomic")) { /* another thread may then go on */
        add_notice(version, NOTICE_UNSEEN, is_assigned ? consumer : used);
        return;
    }
    if (!may_be_kept(v, node, writes))
        return;
    if (is_assigned)
        add_notice(version, NOTICE_ASSIGNMENT, consumer);
    struct notice *notice = add_notice(version, NOTICE_ACCESS, node);
    notice->base = base_of_members(node);
    notice->writes = writes;
}

static bool is_private_pointer(const struct versioner *v, const struct node *argument)
{
    while (bare(argument)->kind == NODE_CAST)
        argument = last_child(bare(argument));
    argument = bare(argument);
    if (argument->is_constant || argument->kind == NODE_STRING ||
        (argument->type->kind == TYPE_POINTER && equal(argument->type->element->name, "struct _IO_FILE")))
        return true;
    const struct node *object = is_operator(argument, NODE_UNARY, "&") ? child(argument, 0)
                                : argument->type->kind == TYPE_ARRAY   ? argument
                                                                       : NULL;
    return object && !may_be_kept(v, object, true);
}

/* Whether printf reads each of its pointers as a whole string, and stores through none. */
static bool prints_plainly(const struct node *call)
{
    const struct node *pattern = NULL;
    EACH (argument, call->children)
        if (!pattern && argument->position && argument->type->kind == TYPE_POINTER &&
            argument->type->element->is_const)
            pattern = bare(argument);
    if (!pattern || pattern->kind != NODE_STRING)
        return false;
    for (const char *at = spell(pattern); (at = strchr(at, '%')); at += 1 + (at[1] == '%')) {
        const size_t flags = strspn(at + 1, "0123456789-+ #'.*$hlLqjzt\"");
        if (strchr("pnS\\", at[1 + flags]) || (at[1 + flags] == 's' && strcspn(at, ".l") <= flags))
            return false;
    }
    return true;
}

/* A program's own stand-in for MPI may lack what the notices use. */
static bool is_mpi_call(const struct versioner *v, const struct node *call)
{
    const struct source *source = &v->program->source;
    return starts_with(called_function(call)->name, "MPI_") &&
           (source_macro(source, "OPEN_MPI", call->first) || source_macro(source, "MPICH", call->first));
}

static bool points_to_typed_object(const struct node *argument)
{
    const struct type *type = bare(argument)->type;
    return (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) && type->element->size > 1;
}

/* A letter for each argument; empty if none needs a notice; null if the call's reach is not known. */
static const char *reach_of(const struct versioner *v, const struct node *call)
{
    const struct symbol *function = called_function(call);
    if (!function || (function->is_const && (!function->definition || function->is_imported)))
        return function ? "" : NULL;
    const bool is_library =
        function->is_system || starts_with(function->name, "__builtin_") ||
        (!function->definition &&
         (is_reserved_name(function->name) || starts_with(function->name, "redux_") || is_mpi_call(v, call)));
    const char *known = is_library ? library_reach(function->name) : NULL;
    const bool communicates = known && starts_with(function->name, "MPI_") && !equal(known, "-");
    if (!known || among(known, "G C") || (communicates && !is_mpi_call(v, call)))
        return communicates ? NULL : known;
    struct text reach = {0};
    int effects = 0;
    for (int i = 1; i < call->children.count; i++) {
        const struct node *argument = child(call, i);
        const char *letter = (size_t)i <= strlen(known) ? known + i - 1 : strchr(known, 's') ? "s" : "-";
        const bool is_pointer = argument->type->kind == TYPE_POINTER,
                   is_shared = is_pointer && *letter != 'u' && !is_private_pointer(v, argument);
        if (is_shared && (*letter == '-' || (*letter == 'o' && !points_to_typed_object(argument)) ||
                          (*letter == 's' && strstr(function->name, "printf") && !prints_plainly(call))))
            return NULL;
        put(&reach, "%c", is_shared || strchr("nctqQRW", *letter) ? *letter : '-');
        effects += has_assignment(argument) || find_kind(argument, NODE_CALL);
    }
    if (!communicates && !strpbrk(text_string(&reach), "rwosf"))
        return "";
    return effects > 1 ? NULL : reach.bytes; /* their order would change */
}

bool is_harmless_call(const struct versioner *v, const struct node *call)
{
    return equal(reach_of(v, call), "");
}

static void note_call(struct versioner *v, struct version *version, const struct node *call)
{
    const struct symbol *function = called_function(call);
    const char *reach = reach_of(v, call), *name = function ? without_builtin(function->name) : "";
    if (among(name,
              "setjmp _setjmp sigsetjmp __sigsetjmp getcontext swapcontext vfork va_arg_pack frame_address "
              "return_address"))
        obstruct(version, call->first, format("it calls '%s'", spell(child(call, 0))));
    if (equal(reach, ""))
        return;
    const bool is_own =
        function && function->at < call->first && !(function->is_system && !starts_with(name, "redux_"));
    struct notice *notice = add_notice(version, NOTICE_UNSEEN, call);
    if (reach) {
        notice->kind = NOTICE_KNOWN_CALL;
        notice->launches = equal(reach, "G");
        notice->reach = notice->launches ? "" : reach;
    } else if (is_own && function->definition && !function->is_imported &&
               !version_of(v, function)->is_replaceable) {
        notice->kind = NOTICE_CALL;
        notice->callee = version_of(v, function);
    } else if (is_own && function->is_external && !starts_with(function->name, "__") &&
               !starts_with(name, "redux_")) {
        notice->kind = NOTICE_FOREIGN_CALL;
        notice->launches = true;
    } else if (!function) {
        notice->kind = NOTICE_INDIRECT_CALL;
        notice->launches = true;
    } else {
        notice->always_suspends = among(
            name, "longjmp _longjmp siglongjmp exit quick_exit fork pthread_create thrd_create pthread_exit");
    }
}

static void search(struct versioner *v, struct version *version, const struct node *node);

static bool is_accumulated(const struct loop *loop, const struct symbol *variable)
{
    EACH (a, loop->accumulators)
        if (a->variable == variable)
            return true;
    return false;
}

static void note_loop(struct versioner *v, struct version *version, const struct loop *loop)
{
    struct notice *notice = add_notice(version, NOTICE_LOOP, loop->statement);
    notice->loop = loop;
    notice->launches = true;
    find_site_reading(v, notice);
    struct map seen = {.by_address = true};
    EACH_NODE (node, loop->statement) {
        const struct node *name = assigned_by(node) ? assigned_by(node) : node;
        const struct symbol *variable = named_variable(name);
        if (variable && (is_scalar(variable->type) ? name != node : is_accumulated(loop, variable)) &&
            !declared_in(variable, loop->statement) && may_be_kept(v, name, true) &&
            map_put(&seen, variable, variable))
            PUSH(notice->assigned, variable);
    }
    const node_list candidates = notice->evaluated_ahead;
    notice->evaluated_ahead = (node_list){0};
    EACH (expression, candidates) {
        const int before = version->notices.count;
        search(v, version, expression);
        if (version->notices.count > before)
            PUSH(notice->evaluated_ahead, expression);
    }
}

/* The region is suspended there, so only the annotated loops within need anything: their sites. */
static void note_construct(const struct versioner *v, struct version *version, const struct node *construct)
{
    add_notice(version, NOTICE_CONSTRUCT, construct);
    EACH_NODE (node, construct)
        if (map_get(&v->loops, node))
            add_notice(version, NOTICE_LOOP, node)->loop = map_get(&v->loops, node);
}

static void search(struct versioner *v, struct version *version, const struct node *node)
{
    const struct loop *loop = map_get(&v->loops, node);
    if (node->is_constant || (node->kind == NODE_VARIABLE && node->symbol->is_static))
        return;
    if (map_get(&v->constructs, node)) {
        note_construct(v, version, node);
        return;
    }
    if (loop) {
        note_loop(v, version, loop);
        return;
    }
    if (node->kind == NODE_UNSUPPORTED && !token_is(node->first, "__builtin_va_arg")) {
        if (starts_with(node->first->text, "__atomic_") || starts_with(node->first->text, "__c11_atomic"))
            add_notice(version, NOTICE_UNSEEN, node);
        else
            obstruct(version, node->first, "it has assembly or a computed jump");
    } else if (node->kind == NODE_CALL) {
        note_call(v, version, node);
    } else if (is_object(node)) {
        note_object(v, version, node);
    }
    EACH (part, node->children)
        search(v, version, part);
}

void find_notices(struct versioner *v, struct version *version)
{
    if (version->function) {
        EACH (parameter, version->code->children) {
            if (parameter->kind != NODE_VARIABLE)
                continue;
            search(v, version, parameter);
            if (version->notices.count)
                obstruct(version, parameter->first, "the size of a parameter is read from memory");
        }
    }
    search(v, version, version->function ? last_child(version->code) : version->code);
    EACH_NODE (node, version->function ? version->code : NULL)
        if (node->kind == NODE_STRING && node->first->kind == TOKEN_NAME)
            add_notice(version, NOTICE_OWN_NAME, node);
}
