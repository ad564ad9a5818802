/* Corrections to the PTX that clang makes. */
#ifndef ANNOTATE_GPU_MEND_H
#define ANNOTATE_GPU_MEND_H

#include "common/util.h"

/* Returns why the code cannot be trusted even so, or null. */
const char *mend_ptx(string_list *lines);

#endif
