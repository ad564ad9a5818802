/* Recipes by name, as the log and the cache spell them: OP[.MAP].TYPE[.FLAG...]. */
#ifndef REDUX_TOOL_NAMES_H
#define REDUX_TOOL_NAMES_H

#include "model/recipe.h"

/* On failure, redux_last_error() says what is wrong with the name. */
redux_status parse_recipe(const char *name, struct rdx_recipe *recipe);

#endif
