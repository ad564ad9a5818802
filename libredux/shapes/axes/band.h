/* The terms of a transposed array have an order that crosses memory. A band is a dense copy of as many of
 * them as share their cache lines, from which tiles are then reduced. */
#ifndef RDX_AXES_BAND_H
#define RDX_AXES_BAND_H

#include "axes.h"
#include "cpu/source.h"

/* A row is one turn of the terms' loop that lies closest in memory. */
struct rdx_band_plan {
    const struct rdx_axes *axes;
    unsigned closest;
    uint64_t row_length, rows; /* of a band */
    size_t bytes;              /* that a thread needs; 0 if bands would not help */
};

struct rdx_band {
    const struct rdx_band_plan *plan;
    const char *from[2]; /* the output's first term in x and y */
    char *copy[2];
    uint64_t first, end,
        last; /* it holds the terms from `first` up to `end`, and is asked for none after `last` */
    struct rdx_source source;
};

struct rdx_band_plan rdx_band_plan(const struct rdx_axes *axes, unsigned threads);

/* For some terms of one output. The memory is aligned to 64. */
void rdx_band_init(struct rdx_band *band, const struct rdx_band_plan *plan, const struct rdx_cursor *output,
                   uint64_t first, uint64_t count, char *memory);

/* Takes the tiles in order. */
void rdx_band_tile(struct rdx_band *band, uint64_t start, unsigned count, struct rdx_state *state);

#endif
