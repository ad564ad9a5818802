/* The check of what lies around a loop: the stack, errno, the floating-point environment, the
 * variables that other files' functions can see, and the compiler's own settings. */
#include "config.h"

#include "rules.h"

#include "redux/loop.h"

static void check_copy(struct loop *loop, const struct symbol *variable)
{
    if (loop->unseen_call && !declared_in(variable, loop->statement) &&
        is_shared_with_callees(loop, variable))
        run_in_order(loop, loop->unseen_call,
                     format("'%s' may read '%s', which each thread would have a copy of",
                            spell(bare(child(loop->unseen_call, 0))), variable->name),
                     "use a local variable");
}

static bool names(const struct loop *loop, const char *variable)
{
    EACH (capture, loop->captures)
        if (capture->variable && equal(capture->variable->name, variable))
            return true;
    return false;
}

static void check_library_calls(struct loop *loop)
{
    bool roots = false, others = false;
    EACH (call, loop->calls) {
        *(among(call->name, "sqrt sqrtf") ? &roots : &others) |= call->sets_errno;
        if (!starts_with(call->name, "lgamma"))
            continue;
        loop->traits |= REDUX_SETS_SIGNGAM;
        if (names(loop, "signgam"))
            run_in_order(loop, call->node, "it reads signgam, which all threads share", "use lgamma_r");
    }
    if (loop->sets_errno_ahead && (has_stores(loop) || loop->binned.count || !loop->repeatable))
        run_in_order(loop, loop->calls.items[0]->node,
                     "a call may set errno where an accumulator's value would have skipped it",
                     "call it before that test, or build with -fno-math-errno");
    others |= roots && loop->has_own_libm;
    if (others) /* the last to fail decides */
        loop->error = add_hidden(loop, OP_MAX, "redux error", &rank_type);
    else if (roots)
        loop->error = add_hidden(loop, OP_BITOR, "redux error", &bits_type);
    if (others)
        loop->error->is_for_gpu = true;
}

static bool is_aggregate(const struct type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static void survey_code(struct loop *loop, const struct instance *instance)
{
    EACH_NODE (node, code_of(loop, instance)) {
        const bool is_object = node->kind == NODE_VARIABLE
                                   ? !node->symbol->is_static
                                   : node->kind == NODE_CALL || node->kind == NODE_OTHER;
        if (is_object && is_aggregate(node->type) && node->type->size > 0)
            loop->frame += node->type->size;
        if (instance->recursive || (is_object && node->type->kind == TYPE_ARRAY && node->type->size < 0) ||
            (called_function(node) && among(called_function(node)->name, "alloca __builtin_alloca")))
            loop->traits |= REDUX_UNKNOWN_STACK;
        if (node->type->kind == TYPE_FLOAT || node->type->kind == TYPE_COMPLEX ||
            (node->type->kind == TYPE_OTHER && node->type->size > 0))
            loop->traits |= REDUX_USES_FLOATS;
        loop->uses_complex |= node->type->kind == TYPE_COMPLEX;
    }
}

static void measure_frame(struct loop *loop)
{
    enum { LARGEST_ON_GPU = 64 << 10 }; /* the driver sets so much aside for each thread that could run */
    EACH (instance, loop->instances)
        survey_code(loop, instance);
    EACH (temporary, loop->temporaries) {
        const struct type *type = temporary->variable->type;
        const struct poly *size = size_of(type, temporary->variable);
        if (type->size > 0 && is_aggregate(type))
            loop->frame += type->size;
        else if (type->size < 0 && size)
            loop->variable_frame = loop->variable_frame ? poly_add(loop->variable_frame, size) : size;
    }
    if (loop->frame > LARGEST_ON_GPU)
        avoid_gpu(loop, loop->statement->first, "its variables are too large for a GPU's threads");
}

/* To the library it is one more array that the loop stores to. */
static void add_store_of_last(struct loop *loop, const struct temporary *temporary)
{
    struct access *access = NEW(struct access);
    const struct type *type = temporary->variable->type;
    *access =
        (struct access){ACCESS_ELEMENT,  temporary->original, poly_constant(0), type->size,         type,
                        loop->statement, .writes = true,      .guarded = true,  .conditional = true};
    PUSH(loop->accesses, access);
}

/* The copy of the code lies at the end of the file, under whatever packing holds there. */
static void check_packing(struct loop *loop, const struct node *code)
{
    EACH_NODE (node, loop->program->source.has_packing ? code : NULL)
        if (node->kind == NODE_FIELD || (node->kind == NODE_EXIT && find_kind(node->initializer, NODE_FIELD)))
            run_in_order(loop, node, "it defines a struct, in a file that has '#pragma pack'",
                         "define that outside the function");
}

/* In a shared library, another object's function of the same name may take the place of this file's. */
bool is_replaceable(const struct program *program, const struct symbol *function)
{
    const struct source *source = &program->source;
    return function->is_external && !function->is_imported && !program->flags->binds_locally &&
           !source->dialect.is_clang && source_macro(source, "__PIC__", function->at) &&
           !source_macro(source, "__PIE__", function->at) && !is_declared_inline(function);
}

static void check_binding(struct loop *loop, const struct symbol *function)
{
    if (!function || !is_replaceable(loop->program, function))
        return;
    EACH (known, loop->replaceable)
        if (known == function)
            return;
    PUSH(loop->replaceable, function);
}

void check_surroundings(struct loop *loop)
{
    const struct program *program = loop->program;
    if (loop->directive->unsupported)
        run_in_order(loop, loop->statement, loop->directive->unsupported->message, NULL);
    EACH (induction, loop->inductions)
        check_copy(loop, induction->variable);
    EACH (temporary, loop->temporaries)
        check_copy(loop, temporary->variable);
    EACH (instance, loop->instances) {
        check_packing(loop, code_of(loop, instance));
        check_binding(loop, instance->function);
    }
    check_libm(loop);
    check_library_calls(loop);
    loop->hides_faults = loop->guards_floats && !program->tests_fp_flags;
    measure_frame(loop);
    EACH (temporary, loop->temporaries)
        if (temporary->original)
            add_store_of_last(loop, temporary);
    loop->traits |=
        (loop->repeatable ? REDUX_REPEATABLE : 0) | (loop->guards_floats ? REDUX_GUARDS_FLOATS : 0) |
        (program->source.dialect.is_fast_math ? REDUX_FAST_MATH : 0) |
        (program->tests_fp_flags ? REDUX_FLAGS_TESTED : 0) | (loop->unseen_call ? REDUX_CALLS_UNSEEN : 0) |
        (loop->calls_unseen ? REDUX_UNKNOWN_STACK | REDUX_USES_FLOATS : 0);
}
