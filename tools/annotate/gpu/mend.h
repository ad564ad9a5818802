/* Corrections to the PTX that clang makes. */
#ifndef ANNOTATE_GPU_MEND_H
#define ANNOTATE_GPU_MEND_H

#include "common/util.h"

void mend_ptx(string_list *lines);

#endif
