/* Streams and events, as a program sees them. Streams are never freed, so that a stale handle is recognised.
 */
#include "config.h"

#include "driver.h"

struct stream *streams;

static struct stream *add_stream(struct stream wanted)
{
    wanted.next = streams;
    wanted.id = streams ? streams->id + 1 : 1;
    wanted.context = current_context();
    wanted.blocks = wanted.kind != NON_BLOCKING;
    wanted.thread = pthread_self();
    return streams = duplicate(&wanted, sizeof wanted);
}

static struct stream *special_stream(bool per_thread)
{
    for (struct stream *stream = streams; stream; stream = stream->next)
        if (stream->context == current_context() &&
            (per_thread ? stream->kind == PER_THREAD && pthread_equal(stream->thread, pthread_self())
                        : stream->kind == LEGACY))
            return stream;
    return add_stream((struct stream){.kind = per_thread ? PER_THREAD : LEGACY});
}

int find_stream(void *handle, struct stream **stream)
{
    enum { PER_THREAD_HANDLE = 2 }; /* 0 and 1 are the legacy stream */
    if ((uintptr_t)handle <= PER_THREAD_HANDLE) {
        const int result = check_context(current_context());
        *stream = result ? NULL : special_stream((uintptr_t)handle == PER_THREAD_HANDLE);
        return result;
    }
    for (*stream = streams; *stream; *stream = (*stream)->next)
        if (*stream == handle && (*stream)->kind != DESTROYED)
            return (*stream)->context->error;
    return INVALID_HANDLE;
}

static int use_stream(void *handle, struct stream **stream, bool waits)
{
    const int result = find_stream(handle, stream);
    return result ? result : check_stream_use(*stream, waits);
}

int submit(void *handle, struct work work)
{
    struct stream *stream;
    const int result = use_stream(handle, &stream, false);
    if (result)
        free(work.data);
    else if (stream->capture)
        capture(stream->capture, work);
    else
        enqueue(stream, work);
    return result;
}

int create_stream(struct stream **stream, unsigned flags)
{
    *stream = add_stream((struct stream){.kind = flags & 1 ? NON_BLOCKING : BLOCKING});
    return SUCCESS;
}

/* Its work stays queued. */
int destroy_stream(void *handle)
{
    struct stream *stream;
    find_stream(handle, &stream);
    if (stream != handle || !stream)
        return INVALID_HANDLE;
    stream->kind = DESTROYED;
    return SUCCESS;
}

int describe_stream(void *handle, struct context **context, unsigned long long *id)
{
    struct stream *stream;
    const int result = find_stream(handle, &stream);
    if (result == SUCCESS) {
        *context = stream->context;
        *id = stream->id;
    }
    return result;
}

int wait_for_stream(void *handle)
{
    struct stream *stream;
    const int result = use_stream(handle, &stream, true);
    if (result)
        return result;
    finish_stream(stream);
    return stream->context->error;
}

/* Each question gets a little done, so that a loop of them ends. */
static int query(uint64_t number)
{
    const bool was_queued = is_queued(number);
    finish_work(number);
    return was_queued ? NOT_READY : SUCCESS;
}

int query_stream(void *handle)
{
    struct stream *stream;
    const int result = use_stream(handle, &stream, true);
    return result ? result : query(first_queued(stream));
}

int wait_for_context(void)
{
    finish_context(current_context());
    return current_context()->error;
}

static int run_host_function(const struct work *work)
{
    work->function(as_pointer(work->to));
    return SUCCESS;
}

int call_host(void *handle, void (*function)(void *argument), void *argument)
{
    return submit(handle,
                  (struct work){.run = run_host_function, .function = function, .to = (uintptr_t)argument});
}

int create_event(struct event **event)
{
    *event = NEW(struct event);
    (*event)->context = current_context();
    standin.events++;
    return SUCCESS;
}

int destroy_event(struct event *event)
{
    forget_event(event);
    free(event);
    standin.events--;
    return SUCCESS;
}

/* The simulator's graphs have no events. */
int record_event(struct event *event, void *handle)
{
    struct stream *stream;
    const int result = use_stream(handle, &stream, true);
    if (result || stream->context != event->context)
        return result ? result : INVALID_HANDLE;
    forget_event(event);
    event->work = enqueue(stream, (struct work){.event = event});
    return SUCCESS;
}

int follow_event(void *handle, const struct event *event)
{
    return submit(handle, (struct work){.after = event->work});
}

int wait_for_event(const struct event *event)
{
    finish_work(event->work);
    return event->context->error;
}

int query_event(const struct event *event)
{
    return event->context->error ? event->context->error : query(event->work);
}

int time_between(float *ms, const struct event *began, const struct event *ended)
{
    if (!began->work || !ended->work)
        return INVALID_HANDLE;
    if (is_queued(began->work) || is_queued(ended->work))
        return NOT_READY;
    *ms = (float)((ended->time_us - began->time_us) / 1e3);
    return SUCCESS;
}
