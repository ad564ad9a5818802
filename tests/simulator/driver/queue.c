/* The work that streams hold. It is done as late as CUDA allows, which is when something waits for it, so
 * that a missing wait shows. But a host may poll pinned memory in place of waiting, so a thread does the work
 * that could write there once it has been left for a moment. */
#include "config.h"

#include "driver.h"

#include <signal.h>
#include <time.h>

enum { MOST_QUEUED = 1024, IDLE_NS = 200000000 };

double clock_us;

static struct work *oldest, *newest;
static size_t queued;
static uint64_t last_number, last_polled;
static bool thread_runs;
static pthread_cond_t more_to_poll = PTHREAD_COND_INITIALIZER;

static struct work *find_work(uint64_t number)
{
    struct work *work = newest;
    while (work && work->number > number)
        work = work->previous;
    return work && work->number == number ? work : NULL;
}

bool is_queued(uint64_t number)
{
    return find_work(number);
}

uint64_t first_queued(const struct stream *stream)
{
    const struct work *work = oldest;
    while (work && work->stream != stream)
        work = work->next;
    return work ? work->number : 0;
}

void forget_event(const struct event *event)
{
    for (struct work *work = oldest; work; work = work->next)
        if (work->event == event)
            work->event = NULL;
}

/* After a fault, a context does no more. */
static void run(struct work *work)
{
    struct context *context = work->stream->context;
    *(work->previous ? &work->previous->next : &oldest) = work->next;
    *(work->next ? &work->next->previous : &newest) = work->previous;
    queued--;
    if (work->run && !context->error)
        context->error = work->run(work);
    if (work->event)
        work->event->time_us = clock_us;
    free(work->data);
    free(work);
}

/* Marks the streams whose earlier work must come before that of this one. */
static void need_all_before(struct stream *stream)
{
    stream->is_needed = true;
    for (struct stream *other = streams; other && stream->blocks; other = other->next)
        if (other->context == stream->context && other->blocks &&
            (other->kind == LEGACY || stream->kind == LEGACY))
            other->is_needed = true;
}

/* Goes back through the queue to find all that the marked work and streams depend on, and then does it. */
static void finish_needed(void)
{
    const struct stream *latest = NULL;
    for (struct work *work = newest; work; work = work->previous) {
        if (!(work->is_needed |= work->stream->is_needed))
            continue;
        if (work->stream != latest)
            need_all_before(work->stream);
        latest = work->stream;
        struct work *awaited = work->after ? find_work(work->after) : NULL;
        if (awaited)
            awaited->is_needed = true;
    }
    for (struct stream *stream = streams; stream; stream = stream->next)
        stream->is_needed = false;
    for (struct work *work = oldest, *next; work; work = next) {
        next = work->next;
        if (work->is_needed)
            run(work);
    }
}

void finish_work(uint64_t number)
{
    struct work *work = find_work(number);
    if (work) {
        work->is_needed = true;
        finish_needed();
    }
}

/* A wait for the legacy stream is a use of it, and so follows the blocking streams. */
void finish_stream(struct stream *stream)
{
    stream->is_needed = true;
    if (stream->kind == LEGACY)
        need_all_before(stream);
    finish_needed();
}

/* Null is every context. */
void finish_context(const struct context *context)
{
    for (struct work *work = oldest; work; work = work->next)
        work->is_needed = !context || work->stream->context == context;
    finish_needed();
}

static bool await_more_than(uint64_t number)
{
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += (limit.tv_nsec + IDLE_NS) / 1000000000;
    limit.tv_nsec = (limit.tv_nsec + IDLE_NS) % 1000000000;
    while (last_polled == number && pthread_cond_timedwait(&more_to_poll, &driver_lock, &limit) == 0)
        continue;
    return last_polled != number;
}

/* It ends when idle, so as not to keep the process alive. */
static void *serve_pollers(void *delay_us)
{
    const struct timespec delay = {(time_t)((uintptr_t)delay_us / 1000000),
                                   (long)((uintptr_t)delay_us % 1000000 * 1000)};
    pthread_mutex_lock(&driver_lock);
    for (uint64_t served = 0; await_more_than(served);) {
        served = last_polled;
        pthread_mutex_unlock(&driver_lock);
        nanosleep(&delay, NULL);
        pthread_mutex_lock(&driver_lock);
        for (struct work *work = oldest; work && work->number <= served; work = work->next)
            work->is_needed = work->may_be_polled;
        finish_needed();
    }
    thread_runs = false;
    pthread_mutex_unlock(&driver_lock);
    return NULL;
}

static void wake_thread(void)
{
    sigset_t all, before;
    pthread_t thread;
    pthread_cond_signal(&more_to_poll);
    if (thread_runs)
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    thread_runs =
        pthread_create(&thread, NULL, serve_pollers, as_pointer(setting("SIMULATE_DELAY_US", 20))) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (thread_runs)
        pthread_detach(thread);
}

uint64_t enqueue(struct stream *stream, struct work work)
{
    if (queued == MOST_QUEUED)
        run(oldest);
    work.stream = stream;
    work.number = ++last_number;
    work.previous = newest;
    newest = *(newest ? &newest->next : &oldest) = duplicate(&work, sizeof work);
    queued++;
    if (work.may_be_polled) {
        last_polled = work.number;
        wake_thread();
    }
    return work.number;
}
