/* Defines every fold of folds.def, and includes the file RDX_FOLD_TMPL (a path from libredux/) after each.
 * That template sees:
 *   KIND, TYPE, T(term)       the fold's row in folds.def, and its terms' C type
 *   F(name)                   name_KIND_TYPE
 *   F(state), WORDS, WORD0..3 the state, a struct with the members w0 to w3, of which WORDS are in use
 *   F(identity)()             the state of no terms
 *   F(step)(s, t, position)   s after the term t; the positions that one state sees must increase
 *   F(combine)(a, b)          a op b
 *   F(pack), F(unpack)        to and from struct rdx_state
 *   T(is_nan)(t), HAS_NAN     whether t is NaN, and whether the type has such values
 * All of them are free of branches, so that a loop over lanes vectorises. */
#include "model/fold.h"
#include "model/scalar.h"
#include "model/two.h"

#define F(name) RDX_PASTE(name, RDX_PASTE(KIND, TYPE))

#define HAS_NAN 0

#define TYPE I32
#define LOWEST INT32_MIN
#define HIGHEST INT32_MAX
#include "ordered.h"
#undef TYPE

#define TYPE I64
#define LOWEST INT64_MIN
#define HIGHEST INT64_MAX
#include "ordered.h"
#undef TYPE

#define TYPE U32
#define LOWEST 0
#define HIGHEST UINT32_MAX
#include "ordered.h"

#include "bitwise.h"
#undef TYPE

#define TYPE U64
#define LOWEST 0
#define HIGHEST UINT64_MAX
#include "ordered.h"

#include "bitwise.h"
#include "wrapping.h"
#undef TYPE

#undef HAS_NAN
#define HAS_NAN 1

#define TYPE F32
#define LOWEST INT32_MIN
#define HIGHEST INT32_MAX
#include "ordered.h"

#include "pair.h"
#include "real.h"
#undef TYPE

#define TYPE F64
#define LOWEST INT64_MIN
#define HIGHEST INT64_MAX
#include "ordered.h"

#include "moments.h"
#include "pair.h"
#include "real.h"
#undef TYPE

#define TYPE C32
#define PART F32
#include "imaginary.h"
#undef TYPE
#undef PART

#define TYPE C64
#define PART F64
#include "imaginary.h"
#undef TYPE
#undef PART

#undef HAS_NAN
