/* The forms that the kernel of ptx/axes/ takes. Each is one module, and all give the same bits. */
#ifndef RDX_AXES_FORM_H
#define RDX_AXES_FORM_H

#include "axes.h"
#include "cuda/bind.h"
#include "cuda/module.h"

/* The team of threads that shares one output's tile. */
enum rdx_team {
    RDX_TEAM_THREAD, /* one thread, for at most 32 terms */
    RDX_TEAM_WARP,   /* a warp, which reads along the terms */
    RDX_TEAM_OCTET,  /* 8 neighbours in a warp, for short rows or a few columns */
    RDX_TEAM_SPREAD, /* 8 threads spread over the block, so that each warp reads across the outputs */
    RDX_TEAMS
};

struct rdx_team_info {
    const char *name;
    unsigned threads, lanes; /* lanes of the tile for each thread */
};
extern const struct rdx_team_info rdx_teams[RDX_TEAMS];

enum { RDX_AXES_MAX_BLOCK = 1024, RDX_AXES_MAX_RUN_LOG2 = 15, RDX_JOIN_PER_THREAD = 8 };

struct rdx_form {
    const struct rdx_recipe *recipe;
    enum rdx_team team;
    enum rdx_layout layout;
    unsigned rows;        /* a power of two that covers a tile's rows; for a lone thread, its loads */
    unsigned outer_loops; /* of the terms */
    bool packed;          /* a lone thread loads 16 bytes at a time */
    bool tiled;           /* an output has several tiles */
};

/* Refuses a variant in the options that is not a team's name. */
redux_status rdx_form_choose(struct rdx_form *form, const struct rdx_axes *axes);

/* The module has entries that keep this many elements in flight for each thread, and twice as many. */
unsigned rdx_form_least_unroll(const struct rdx_form *form);
/* The outputs that one team takes at once. */
unsigned rdx_form_outputs(const struct rdx_form *form, unsigned unroll);

struct rdx_module_source rdx_form_module(const struct rdx_form *form);

/* Typical forms, for `redux ptx`. */
enum rdx_axes_sample {
    RDX_AXES_SHORT,
    RDX_AXES_PACKED,
    RDX_AXES_MEDIUM,
    RDX_AXES_ROWS,
    RDX_AXES_COLUMNS,
    RDX_AXES_NESTED,
    RDX_AXES_SAMPLES
};
/* The caller frees the text. */
redux_status rdx_axes_text(const struct rdx_recipe *recipe, unsigned sample, char **text);

#endif
