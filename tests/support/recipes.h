/* The recipes that the differential tests try. */
#ifndef TEST_RECIPES_H
#define TEST_RECIPES_H

#include "model/recipe.h"
#include "reference.h"

/* Returns whether the library accepts the reduction. If the manual says otherwise, that is a failed test. */
bool make_recipe(struct rdx_recipe *recipe, struct reduction r);

#endif
