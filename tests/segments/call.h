/* One reduction of segments as data, which a test can then make in every form and on every back end. */
#ifndef TEST_SEGMENTS_CALL_H
#define TEST_SEGMENTS_CALL_H

#include "reference.h"

enum { POISON = 0xff };

enum form { BY_OFFSETS, BY_PARENTS, BY_LENGTH };
enum route { ON_CPU, FROM_HOST, ON_DEVICE, QUEUED, ROUTES };
extern const char *const route_names[ROUTES];

struct call {
    struct reduction r;
    const char *memory; /* holds x and y */
    size_t memory_size, x_at, y_at, n;
    enum form form;
    redux_type index_type;
    const int64_t *indices; /* offsets or parents, to be narrowed to index_type */
    size_t length, count;
    redux_options options; /* the map, the flags and y are filled in */
};

/* Starts the GPU, and says whether there is one. */
bool calls_start(void);

/* `results` has room for count + 1, and holds POISON wherever the call stored nothing. */
redux_status make_call(const struct call *call, enum route route, void *results);

/* The parents of the elements of `count` segments. The caller frees them. */
int64_t *parents_of(const int64_t *offsets, size_t count);

bool is_poison(const void *memory, size_t bytes);
/* malloc, or the end of the test. */
void *allocate(size_t bytes);

#endif
