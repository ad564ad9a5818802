/* Shapes and strides to try axes on, and the obvious way to find their elements. */
#ifndef TEST_AXES_GEOMETRY_H
#define TEST_AXES_GEOMETRY_H

#include "redux.h"

struct geometry {
    const char *name;
    unsigned rank, axes;
    size_t shape[REDUX_MAX_RANK];
    ptrdiff_t strides[2][REDUX_MAX_RANK]; /* of x and of y */
    size_t bytes_off;                     /* from alignment */
};

extern const struct geometry geometries[];
extern const size_t geometry_count;

/* The product of the extents of a set of axes. */
size_t geometry_size(const struct geometry *g, unsigned axes);

/* In elements, for x (0) or y (1): where a term of an output lies, and how far any lies below and above. */
ptrdiff_t geometry_offset(const struct geometry *g, unsigned array, size_t output, size_t term);
void geometry_reach(const struct geometry *g, unsigned array, size_t *below, size_t *above);

#endif
