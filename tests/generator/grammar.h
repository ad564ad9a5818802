/* Random text from rules. In a pattern, `@` separates alternatives, of which one is taken, and `$name` stands
 * for a fresh expansion of that rule. The choices depend on the seed alone. */
#ifndef GENERATOR_GRAMMAR_H
#define GENERATOR_GRAMMAR_H

#include "common/util.h"

/* Also forgets every rule. */
void grammar_start(uint64_t seed);
/* Below `count`. */
int choose(int count);
const char *expand(const char *pattern);

/* Replaces any rule of that name. */
void define(const char *name, const char *pattern);
/* Adds alternatives to a rule. */
void extend(const char *name, const char *pattern);
/* Expands the pattern once, and makes the rule stand for that text. */
const char *fix(const char *name, const char *pattern);

#endif
