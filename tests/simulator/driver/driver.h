/* What the files of the stand-in driver share. One lock guards it all. A function that gives an int gives
 * one of the driver's results; calls.def says which call each one serves. */
#ifndef SIMULATOR_DRIVER_H
#define SIMULATOR_DRIVER_H

#include "memory.h"
#include "ptx/program.h"
#include "standin.h"

#include <pthread.h>

/* standin.c */

extern pthread_mutex_t driver_lock;
/* Prints a line on stderr, since the library may hide a failure by falling back on the CPU. */
void complain(const char *format, ...) PRINTF(1);

/* cards.c */

struct card {
    const char *key, *name;
    unsigned capability, multiprocessors, threads_per_multiprocessor, shared_kib;
    uint64_t memory;
};

enum { MAX_CARDS = 8, USUAL_SHARED_BYTES = 48 << 10 };

extern struct card cards[MAX_CARDS];
extern int card_count;
extern bool has_started;
int start_driver(void);
/* The real driver starts threads, with the caller's signal mask, when it starts and for each context. */
void start_idle_thread(void);
int card_attribute(int *value, int attribute, int card);
uint64_t setting(const char *variable, uint64_t otherwise);

/* contexts.c */

struct context {
    struct context *next;
    unsigned long long id; /* 0 once it is destroyed or reset */
    int card, retained;
    int error; /* of a kernel, which lasts */
};

struct context *current_context(void);
bool has_contexts(void);
int check_context(const struct context *context);
int retain_primary(struct context **context, int card);
int release_primary(int card);
int reset_primary(int card);
int create_context(struct context **context, int card);
int destroy_context(struct context *context);
int push_context(struct context *context);
int pop_context(struct context **context);
int set_context(struct context *context);
int context_id(struct context *context, unsigned long long *id);

/* queue.c */

struct stream {
    struct stream *next;
    struct context *context;
    unsigned long long id;
    enum { BLOCKING, NON_BLOCKING, LEGACY, PER_THREAD, DESTROYED } kind;
    bool blocks;      /* it keeps in order with the legacy stream */
    pthread_t thread; /* whose it is, or which captures it */
    struct graph *capture;
    bool is_needed;
};

struct event {
    struct context *context;
    uint64_t work; /* the number of its last recording, or 0 */
    double time_us;
};

struct work {
    struct work *previous, *next;
    struct stream *stream;
    uint64_t number;
    /* Does it, and adds to the clock. */
    int (*run)(const struct work *work);
    void *data; /* its own copy of a source or of parameters */
    size_t data_size;
    bool may_be_polled, is_needed;
    uint64_t after; /* the number of work on another stream that must come first, or 0 */
    struct event *event;
    uint64_t to, from, size;
    uint32_t value, value_size;
    struct launch launch;
    void (*function)(void *argument);
};

extern double clock_us;
/* Takes over work.data. Gives the work's number. */
uint64_t enqueue(struct stream *stream, struct work work);
/* These do what is named, and as little else as the order of streams allows. */
void finish_work(uint64_t number);
void finish_stream(struct stream *stream);
void finish_context(const struct context *context);
bool is_queued(uint64_t number);
uint64_t first_queued(const struct stream *stream);
void forget_event(const struct event *event);

/* streams.c */

extern struct stream *streams;
/* Takes a handle, which may be one of the special ones. */
int find_stream(void *handle, struct stream **stream);
/* Queues work, or captures it. */
int submit(void *handle, struct work work);
int create_stream(struct stream **stream, unsigned flags);
int destroy_stream(void *handle);
int describe_stream(void *handle, struct context **context, unsigned long long *id);
int wait_for_stream(void *handle);
int query_stream(void *handle);
int wait_for_context(void);
int call_host(void *handle, void (*function)(void *argument), void *argument);
int create_event(struct event **event);
int destroy_event(struct event *event);
int record_event(struct event *event, void *handle);
int wait_for_event(const struct event *event);
int query_event(const struct event *event);
int follow_event(void *handle, const struct event *event);
int time_between(float *ms, const struct event *began, const struct event *ended);

/* graphs.c */

struct user_object;

void capture(struct graph *graph, struct work work);
/* These two spoil the captures that forbid what the caller is about to do, if there are any. */
int check_unsafe_call(void);
int check_stream_use(const struct stream *stream, bool waits);
int exchange_capture_mode(int *mode);
int begin_capture(void *handle, int mode);
int end_capture(void *handle, struct graph **graph);
int describe_capture(void *handle, int *status, struct graph **graph);
int share_graph(struct graph **runnable, struct graph *graph);
int release_graph(struct graph *graph);
int launch_graph(const struct graph *graph, void *handle);
int create_user_object(struct user_object **object, void *argument, void (*destroy)(void *argument));
int give_to_graph(struct graph *graph, struct user_object *object);

/* allocations.c */

int allocate(uint64_t *address, uint64_t size, enum memory_kind kind);
int allocate_from_pool(uint64_t *address, uint64_t size, void *handle);
int register_memory(void *bytes, uint64_t size);
/* `kinds` has a bit for each kind of memory that the call may free. */
int release(uint64_t address, unsigned kinds);
int release_to_pool(uint64_t address, void *handle);
int free_memory(size_t *available, size_t *total);
int map_to_device(uint64_t *mapped, uint64_t address);
int describe_pointer(unsigned count, const int *wanted, void **answers, uint64_t address);
enum { TO_DEVICE = 1, FROM_DEVICE = 2 };
int copy(uint64_t to, uint64_t from, uint64_t size, unsigned sides, void *handle);
int copy_and_wait(uint64_t to, uint64_t from, uint64_t size, unsigned sides);
int fill(uint64_t to, uint32_t value, uint32_t value_size, uint64_t count, void *handle);

/* kernels.c */

struct launch_attribute {
    int id;
    _Alignas(8) int value[16];
};

struct launch_shape {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    const struct launch_attribute *attributes;
    unsigned attribute_count;
};

int load_module(struct program **module, const char *text, unsigned count, const int *options, void **values);
int link_text(char **linker, int type, const char *text, size_t size);
int unload_module(struct program *module);
void unload_modules_of(const struct context *context);
int find_kernel(struct function **kernel, struct program *module, const char *name);
int kernel_attribute(int *value, int attribute, const struct function *kernel);
int set_kernel_attribute(struct function *kernel, int attribute, int value);
int launch(const struct launch_shape *shape, const struct function *kernel, void **arguments);

#endif
