#include "config.h"

#include "base/callers_mode.h"
#include "base/status.h"
#include "recipe.h"

#include <stdio.h>
#include <string.h>

enum {
    CALL_FLAGS = REDUX_ASYNC | REDUX_READY | RDX_IN_CALLERS_MODE, /* no part of a recipe */
    KNOWN_FLAGS =
        CALL_FLAGS | REDUX_SKIP_NAN | REDUX_MEAN | REDUX_SQRT | REDUX_SAMPLE | REDUX_EXACT | REDUX_WIDE
};

static bool is_logical(redux_op op)
{
    return op == REDUX_AND || op == REDUX_OR;
}

/* Maps that differ only for complex numbers get one spelling, and so one kernel. */
static redux_map simplest_map(redux_op op, redux_type type, redux_map map)
{
    if (is_logical(op) && map == REDUX_MAP_NONE)
        return REDUX_MAP_NONZERO;
    if (rdx_types[type].kind == RDX_COMPLEX)
        return map;
    return map == REDUX_MAP_CONJ_DOT ? REDUX_MAP_DOT : map == REDUX_MAP_ABS_PARTS ? REDUX_MAP_ABS : map;
}

static redux_type work_type(const struct rdx_recipe *r)
{
    const struct rdx_type_info *element = &rdx_types[r->element];
    if (element->kind == RDX_COMPLEX || r->map == REDUX_MAP_NONZERO)
        return element->work;
    if (r->flags & REDUX_WIDE || r->op == REDUX_MEANVAR)
        return REDUX_F64;
    if (element->kind == RDX_REAL)
        return element->work;
    if (r->op == REDUX_NORM || r->flags & (REDUX_MEAN | REDUX_SQRT))
        return REDUX_F64;
    if (r->op == REDUX_SUM || r->op == REDUX_PROD || r->map != REDUX_MAP_NONE)
        return element->kind == RDX_SIGNED ? REDUX_I64 : REDUX_U64;
    return element->work;
}

static redux_type term_type(const struct rdx_recipe *r)
{
    if (!rdx_maps[r->map].magnitude)
        return r->work;
    return r->map == REDUX_MAP_NONZERO || rdx_is_integer(r->work) ? REDUX_U64 : rdx_types[r->work].part;
}

static redux_type result_type(const struct rdx_recipe *r)
{
    switch (r->op) {
    case REDUX_SUM:
    case REDUX_PROD: return r->term;
    case REDUX_ARGMIN:
    case REDUX_ARGMAX: return REDUX_I64;
    case REDUX_AND:
    case REDUX_OR: return REDUX_I32;
    case REDUX_NORM: return rdx_types[r->term].part;
    case REDUX_MEANVAR:
        return rdx_types[r->element].work == REDUX_F32 && !(r->flags & REDUX_WIDE) ? REDUX_F32 : REDUX_F64;
    default: return r->map == REDUX_MAP_NONE && rdx_is_integer(r->term) ? r->element : r->term;
    }
}

/* A pair of f64 has no room for unrounded products, for two parts or for a count. */
static enum rdx_fold_kind fold_kind(const struct rdx_recipe *r)
{
    const bool products =
        r->map == REDUX_MAP_SQUARE || r->map == REDUX_MAP_DOT || r->map == REDUX_MAP_CONJ_DOT;
    if (r->op != REDUX_SUM)
        return rdx_ops[r->op].fold;
    if (r->flags & REDUX_EXACT && !products && rdx_types[r->term].kind == RDX_REAL &&
        !(r->flags & REDUX_SKIP_NAN && r->flags & REDUX_MEAN))
        return RDX_FOLD_PAIR;
    return r->flags & REDUX_SKIP_NAN ? RDX_FOLD_TALLY : RDX_FOLD_SUM;
}

/* Why the flags and the map do not suit the operator, or NULL. */
static const char *conflict(const struct rdx_recipe *r)
{
    if (is_logical(r->op) && r->map != REDUX_MAP_NONZERO)
        return "it takes no map";
    if (r->flags & REDUX_MEAN && r->op != REDUX_SUM)
        return "REDUX_MEAN is for REDUX_SUM";
    if (r->flags & REDUX_SQRT && r->op != REDUX_SUM && r->op != REDUX_MEANVAR)
        return "REDUX_SQRT is for REDUX_SUM and REDUX_MEANVAR";
    if (r->flags & REDUX_SQRT && rdx_types[r->term].kind == RDX_COMPLEX)
        return "REDUX_SQRT needs real terms";
    if (r->flags & REDUX_SAMPLE && r->op != REDUX_MEANVAR)
        return "REDUX_SAMPLE is for REDUX_MEANVAR";
    if (r->flags & REDUX_EXACT && r->op != REDUX_SUM)
        return "REDUX_EXACT is for REDUX_SUM";
    if (r->flags & REDUX_WIDE && rdx_types[r->element].kind == RDX_COMPLEX)
        return "REDUX_WIDE needs real elements";
    if (r->map == REDUX_MAP_NONZERO && r->flags & (REDUX_SKIP_NAN | REDUX_MEAN | REDUX_SQRT | REDUX_WIDE))
        return "a test for zero takes no flags";
    return r->fold ? NULL : "the operator is not defined for such terms";
}

redux_status rdx_recipe_make(struct rdx_recipe *r, redux_op op, redux_type type, redux_map map,
                             unsigned flags)
{
    if ((unsigned)op >= RDX_OPS)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%d is not an operator", (int)op);
    if ((unsigned)type >= RDX_TYPES)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%d is not an element type", (int)type);
    if ((unsigned)map >= RDX_MAPS)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%d is not a map", (int)map);
    if (flags & ~(unsigned)KNOWN_FLAGS)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "unknown flags %#x", flags & ~(unsigned)KNOWN_FLAGS);

    r->pass = RDX_PASS_FIRST;
    r->scale = 0;
    r->op = op;
    r->element = type;
    r->map = simplest_map(op, type, map);
    r->flags = flags & ~(unsigned)(CALL_FLAGS | (rdx_is_integer(type) ? REDUX_SKIP_NAN : 0));
    r->work = work_type(r);
    r->term = term_type(r);
    r->result = result_type(r);
    if (rdx_is_integer(r->term))
        r->flags &= ~(unsigned)REDUX_EXACT;
    r->fold = rdx_fold_find(fold_kind(r), r->term);

    const char *why = conflict(r);
    if (why)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "cannot compute %s: %s", rdx_recipe_name(r).text, why);
    return REDUX_OK;
}

struct rdx_name rdx_recipe_name(const struct rdx_recipe *r)
{
    struct rdx_name name;
    const bool mapped = r->map != simplest_map(r->op, r->element, REDUX_MAP_NONE);
    char *end = stpcpy(name.text, rdx_ops[r->op].name);
    if (mapped)
        end += sprintf(end, ".%s", rdx_maps[r->map].name);
    end += sprintf(end, ".%s", rdx_types[r->element].name);
    for (unsigned i = 0; i < RDX_FLAGS; i++)
        if (r->flags & rdx_flags[i].bit)
            end += sprintf(end, ".%s", rdx_flags[i].name);
    if (r->pass != RDX_PASS_FIRST)
        stpcpy(end, r->pass == RDX_PASS_HUGE ? ".huge" : ".tiny");
    return name;
}
