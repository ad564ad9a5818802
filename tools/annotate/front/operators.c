/* The operators, from the list that the library also uses. */
#include "config.h"

#include "operators.h"

const struct operator_info operators[] = {
#define REDUX_OP(id, name, fold, values, identity, family, ranked, symbols)                                  \
    {name, #fold, symbols, FAMILY_##family, ranked},
#include "libredux/model/ops.def"
    {"last", "LAST", "", FAMILY_OTHER, true}, {"merge", "MERGED", "", FAMILY_OTHER, false}};
