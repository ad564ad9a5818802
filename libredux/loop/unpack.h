/* A loop's PTX, from the packed form that redux/loop.h describes. */
#ifndef RDX_LOOP_UNPACK_H
#define RDX_LOOP_UNPACK_H

#include "redux/loop.h"

/* The caller frees it. Null if memory has run out. */
char *rdx_unpack_text(const unsigned char *packed, redux_text place);

#endif
