/* Contexts, and each thread's stack of them. None is ever freed, so that a stale handle is recognised. */
#include "config.h"

#include "driver.h"

enum { MAX_DEPTH = 16 };

static struct context *contexts, *primaries[MAX_CARDS];
static unsigned long long last_id;
static _Thread_local struct context *stack[MAX_DEPTH];
static _Thread_local unsigned depth;

struct context *current_context(void)
{
    return depth ? stack[depth - 1] : NULL;
}

bool has_contexts(void)
{
    return contexts;
}

static bool is_known(const struct context *context)
{
    const struct context *known = contexts;
    while (known && known != context)
        known = known->next;
    return known;
}

int check_context(const struct context *context)
{
    return !is_known(context) ? INVALID_CONTEXT : !context->id ? CONTEXT_IS_DESTROYED : context->error;
}

static struct context *add_context(int card)
{
    struct context *context = NEW(struct context);
    *context = (struct context){.next = contexts, .id = ++last_id, .card = card};
    return contexts = context;
}

static void empty(struct context *context)
{
    finish_context(context);
    for (struct stream *stream = streams; stream; stream = stream->next)
        if (stream->context == context)
            stream->kind = DESTROYED;
    unload_modules_of(context);
    memory_remove_owned(context);
    context->id = 0;
    context->error = SUCCESS;
}

int retain_primary(struct context **context, int card)
{
    if (!primaries[card]) {
        primaries[card] = add_context(card);
        start_idle_thread();
    }
    *context = primaries[card];
    (*context)->retained++;
    if (!(*context)->id)
        (*context)->id = ++last_id;
    return SUCCESS;
}

int reset_primary(int card)
{
    if (primaries[card])
        empty(primaries[card]);
    return SUCCESS;
}

int release_primary(int card)
{
    if (!primaries[card] || primaries[card]->retained == 0)
        return INVALID_CONTEXT;
    return --primaries[card]->retained ? SUCCESS : reset_primary(card);
}

int set_context(struct context *context)
{
    if (context && !is_known(context))
        return INVALID_CONTEXT;
    depth -= depth > 0;
    if (context)
        stack[depth++] = context;
    return SUCCESS;
}

static int push(struct context *context)
{
    if (!is_known(context) || depth == MAX_DEPTH)
        return INVALID_CONTEXT;
    stack[depth++] = context;
    return SUCCESS;
}

int create_context(struct context **context, int card)
{
    return push(*context = add_context(card));
}

int destroy_context(struct context *context)
{
    if (!is_known(context) || !context->id || context == primaries[context->card])
        return INVALID_CONTEXT;
    empty(context);
    depth -= current_context() == context;
    return SUCCESS;
}

int push_context(struct context *context)
{
    const int result = push(context);
    standin.pushed_contexts += result == SUCCESS;
    return result;
}

int pop_context(struct context **context)
{
    if (depth == 0)
        return INVALID_CONTEXT;
    if (context)
        *context = current_context();
    depth--;
    standin.pushed_contexts--;
    return SUCCESS;
}

int context_id(struct context *context, unsigned long long *id)
{
    context = context ? context : current_context();
    if (!is_known(context) || !context->id)
        return check_context(context);
    *id = context->id;
    return SUCCESS;
}
