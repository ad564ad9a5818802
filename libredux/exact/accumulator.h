/* What the public accumulator holds. */
#ifndef RDX_EXACT_ACCUMULATOR_H
#define RDX_EXACT_ACCUMULATOR_H

#include "redux-exact.h"
#include "sum.h"

struct redux_exact {
    struct rdx_exact_total total; /* a real term's imaginary part is +0 */
    bool has_complex_terms;
};

#endif
