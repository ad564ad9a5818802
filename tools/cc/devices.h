/* --openmp and --openacc make the host the runtime's only device. A program that gives its device's addresses
 * to CUDA needs the real one in all its files, and only the link can tell. */
#ifndef CC_DEVICES_H
#define CC_DEVICES_H

#include "command.h"

/* Bits, for what a file has to do with a device. */
enum { DEVICE_TAKEN_OVER = 1, DEVICE_SHOWS_ADDRESSES = 2 };

unsigned device_use(const struct text *rewritten);
/* The input by which a link takes in CUDA, or null. */
const char *cuda_input(const struct command *command);

#endif
