/* TAP output and seeded random numbers for the test programs. */
#ifndef TAP_H
#define TAP_H

#include <stdbool.h>
#include <stdint.h>

#define TAP_PRINTF(at) __attribute__((format(printf, at, at + 1)))

/* Reports one test, and returns whether it passed. */
bool tap_ok(bool passed, const char *name, ...) TAP_PRINTF(2);
void tap_skip(const char *why, const char *name, ...) TAP_PRINTF(2);
/* Prints a comment line, for the details of a failure. */
void tap_note(const char *format, ...) TAP_PRINTF(1);
/* Prints the plan and returns main's exit status. */
int tap_done(void);

/* Advances *state and returns 64 random bits. */
uint64_t tap_random(uint64_t *state);

#endif
