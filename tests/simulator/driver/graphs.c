/* The capture of one stream's work in a graph, and what a capture forbids meanwhile. */
#include "config.h"

#include "driver.h"

enum { MODE_GLOBAL, MODE_THREAD_LOCAL, MODE_RELAXED };
enum { NOT_CAPTURING, CAPTURING, SPOILT };

struct user_object {
    struct user_object *next;
    void (*destroy)(void *argument);
    void *argument;
};

/* It is also its own runnable form. */
struct graph {
    struct work *work;
    size_t count;
    struct user_object *objects;
    int mode, users;
    bool is_spoilt;
};

static _Thread_local int thread_mode;

void capture(struct graph *graph, struct work work)
{
    APPEND(graph->work, graph->count, work);
}

int exchange_capture_mode(int *mode)
{
    const int before = thread_mode;
    thread_mode = *mode;
    *mode = before;
    return SUCCESS;
}

static int spoil(const struct stream *stream, int error)
{
    stream->capture->is_spoilt = true;
    return error;
}

int check_unsafe_call(void)
{
    int result = SUCCESS;
    for (const struct stream *stream = streams; stream && thread_mode != MODE_RELAXED; stream = stream->next)
        if (stream->capture && (pthread_equal(stream->thread, pthread_self())
                                    ? stream->capture->mode != MODE_RELAXED
                                    : stream->capture->mode == MODE_GLOBAL && thread_mode == MODE_GLOBAL))
            result = spoil(stream, STREAM_CAPTURE_UNSUPPORTED);
    return result;
}

/* A captured stream that the legacy one would have to follow. */
static const struct stream *barring(const struct stream *legacy)
{
    for (const struct stream *stream = streams; stream && legacy->kind == LEGACY; stream = stream->next)
        if (stream->capture && stream->blocks && stream->context == legacy->context)
            return stream;
    return NULL;
}

int check_stream_use(const struct stream *stream, bool waits)
{
    if (barring(stream))
        return spoil(barring(stream), STREAM_CAPTURE_IMPLICIT);
    if (stream->capture && waits)
        return spoil(stream, STREAM_CAPTURE_UNSUPPORTED);
    return stream->capture && stream->capture->is_spoilt ? STREAM_CAPTURE_INVALIDATED : SUCCESS;
}

int begin_capture(void *handle, int mode)
{
    struct stream *stream;
    const int result = find_stream(handle, &stream);
    if (result || stream->kind == LEGACY || stream->capture)
        return result ? result : stream->capture ? ILLEGAL_STATE : STREAM_CAPTURE_UNSUPPORTED;
    stream->capture = duplicate(&(struct graph){.mode = mode, .users = 1}, sizeof(struct graph));
    stream->thread = pthread_self();
    return SUCCESS;
}

int end_capture(void *handle, struct graph **graph)
{
    struct stream *stream;
    const int result = find_stream(handle, &stream);
    if (result || !stream->capture)
        return result ? result : ILLEGAL_STATE;
    *graph = stream->capture;
    stream->capture = NULL;
    if (!(*graph)->is_spoilt)
        return SUCCESS;
    release_graph(*graph);
    *graph = NULL;
    return STREAM_CAPTURE_INVALIDATED;
}

int describe_capture(void *handle, int *status, struct graph **graph)
{
    struct stream *stream;
    const int result = find_stream(handle, &stream);
    if (result || barring(stream))
        return result ? result : STREAM_CAPTURE_IMPLICIT;
    *status = !stream->capture ? NOT_CAPTURING : stream->capture->is_spoilt ? SPOILT : CAPTURING;
    if (graph)
        *graph = stream->capture;
    return SUCCESS;
}

int share_graph(struct graph **runnable, struct graph *graph)
{
    graph->users++;
    *runnable = graph;
    return SUCCESS;
}

/* Its objects must outlive its launches. */
int release_graph(struct graph *graph)
{
    if (--graph->users > 0)
        return SUCCESS;
    finish_context(NULL);
    for (struct user_object *object = graph->objects, *next; object; object = next) {
        next = object->next;
        object->destroy(object->argument);
        free(object);
    }
    for (size_t i = 0; i < graph->count; i++)
        free(graph->work[i].data);
    free(graph->work);
    free(graph);
    return SUCCESS;
}

int launch_graph(const struct graph *graph, void *handle)
{
    int result = SUCCESS;
    for (size_t i = 0; i < graph->count && result == SUCCESS; i++) {
        struct work work = graph->work[i];
        work.data = work.data ? duplicate(work.data, work.data_size) : NULL;
        result = submit(handle, work);
    }
    return result;
}

int create_user_object(struct user_object **object, void *argument, void (*destroy)(void *argument))
{
    *object = duplicate(&(struct user_object){NULL, destroy, argument}, sizeof **object);
    return SUCCESS;
}

int give_to_graph(struct graph *graph, struct user_object *object)
{
    object->next = graph->objects;
    graph->objects = object;
    return SUCCESS;
}
