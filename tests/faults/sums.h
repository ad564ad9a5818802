/* A sum that the stand-in driver can carry out, and how it ended. */
#ifndef TEST_SUMS_H
#define TEST_SUMS_H

#include "redux.h"

enum { N = 200000 };
enum outcome { RIGHT, REFUSED, WRONG, NO_FAULT_LEFT };

extern int32_t data[N];

/* Sets every element to 3, which is what a sum expects, and gives the stand-in its kernel. */
void prepare_sums(void);
enum outcome sum(const int32_t *x, redux_device device);
/* REFUSED if the last error names a cause, else WRONG. */
enum outcome explained(void);

#endif
