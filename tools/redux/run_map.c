/* From 'OPERATOR=PROTOTYPE' to the role of each parameter. Types decide where they can, and then names do.
 * What neither settles is refused, because a wrong guess would be a wrong answer. */
#include "config.h"

#include "base/status.h"
#include "names.h"
#include "run.h"
#include "run_prototype.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define refuse(...) rdx_fail(REDUX_ERROR_ARGUMENT, __VA_ARGS__)

#define COUNTS "n len length count size num nelem nx "
#define SHARED_STRIDES "stride inc step "
#define STRIDES SHARED_STRIDES "incx incy stridex stridey xstride ystride x_stride y_stride "
#define RESULTS "result res out total sum s r "

static const struct {
    const char *name, *recipe;
} aliases[] = {{"mean", "sum.mean"},
               {"asum", "sum.abs-parts"},
               {"dot", "sum.dot"},
               {"sumsq", "sum.square"},
               {"nrm2", "norm"}};

static bool is_named(const struct declaration *d, const char *list)
{
    char lower[sizeof d->name];
    for (size_t i = 0; i < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)d->name[i]);
    return is_one_of(lower, strlen(lower), list);
}

static bool has_integers(const struct declaration *d)
{
    return d->type < RDX_TYPES && rdx_is_integer(d->type);
}

static bool returns_void(const struct prototype *p)
{
    return p->function.type == TYPE_VOID;
}

/* Whether the parameter is a count or a stride. In Fortran's form those are pointers, like the data. */
static bool is_extent(const struct prototype *p, const struct declaration *d)
{
    bool fortran = true, evident_array = false;
    for (const struct declaration *other = p->parameters; other < p->parameters + p->count; other++) {
        fortran &= other->pointer;
        evident_array |= other->brackets || (!has_integers(other) && !is_named(other, RESULTS));
    }
    if (!d->pointer || !fortran || d->brackets || !has_integers(d))
        return !d->pointer;
    return is_named(d, COUNTS STRIDES) || (evident_array && !returns_void(p));
}

/* The one pointer of a void routine that can take the result: the only writable one, or that named for it. */
static const struct declaration *find_output(const struct prototype *p)
{
    const struct declaration *writable = NULL, *named = NULL;
    unsigned writables = 0, nameds = 0;
    for (const struct declaration *d = p->parameters; d < p->parameters + p->count; d++) {
        if (is_extent(p, d) || d->constant)
            continue;
        writable = d, writables++;
        if (is_named(d, RESULTS))
            named = d, nameds++;
    }
    return writables == 1 ? writable : nameds == 1 ? named : NULL;
}

static redux_status assign_role(const struct prototype *p, const struct declaration *d,
                                const struct declaration *output, struct rdx_parameter *roles)
{
    const int index = (int)(d - p->parameters);
    enum rdx_role role;
    if (d->type >= RDX_TYPES)
        return refuse("parameter %d is void or long double", index + 1);
    if (!d->pointer && !has_integers(d))
        return refuse("parameter %d is not an array, a count or a stride", index + 1);
    if (d == output)
        role = RDX_ROLE_RESULT;
    else if (!is_extent(p, d))
        role = roles[RDX_ROLE_X].index < 0 ? RDX_ROLE_X : RDX_ROLE_Y;
    else if (is_named(d, STRIDES))
        role = roles[RDX_ROLE_STRIDE].index < 0 ? RDX_ROLE_STRIDE : RDX_ROLE_Y_STRIDE;
    else
        role = RDX_ROLE_COUNT;
    if (roles[role].index >= 0)
        return refuse("cannot tell what parameter %d is for; name the count 'n' and a stride 'stride'",
                      index + 1);
    roles[role] = (struct rdx_parameter){index, d->type, d->pointer};
    return REDUX_OK;
}

static redux_status assign_roles(const struct prototype *p, struct rdx_parameter *roles)
{
    const struct declaration *output = returns_void(p) ? find_output(p) : NULL;
    redux_status status = REDUX_OK;
    if (p->function.pointer)
        return refuse("it returns a pointer");
    if (returns_void(p) && !output)
        return refuse("it returns nothing, so one pointer must be named 'result'");
    for (unsigned role = 0; role < RDX_ROLES; role++)
        roles[role].index = -1;
    for (unsigned i = 0; i < p->count && status == REDUX_OK; i++)
        status = assign_role(p, &p->parameters[i], output, roles);
    if (status == REDUX_OK && roles[RDX_ROLE_X].index < 0)
        return refuse("no parameter is an array");
    if (status == REDUX_OK && roles[RDX_ROLE_COUNT].index < 0)
        return refuse("no parameter is a count; name it 'n'");
    return status;
}

static redux_status check_arrays(const struct prototype *p, const struct rdx_parameter *roles,
                                 const struct rdx_recipe *recipe)
{
    const bool has_y = roles[RDX_ROLE_Y].index >= 0, has_y_stride = roles[RDX_ROLE_Y_STRIDE].index >= 0;
    const int stride = roles[RDX_ROLE_STRIDE].index;
    if (has_y != rdx_reads_y(recipe))
        return refuse("the operator reads %s", has_y ? "one array, not two" : "two arrays, not one");
    if (has_y && roles[RDX_ROLE_Y].type != roles[RDX_ROLE_X].type)
        return refuse("the two arrays differ in type");
    if (has_y_stride && !has_y)
        return refuse("it has two strides for one array");
    if (has_y && !has_y_stride && stride >= 0 && !is_named(&p->parameters[stride], SHARED_STRIDES))
        return refuse("it has one stride for two arrays; name it 'stride' if they share it");
    return REDUX_OK;
}

static redux_status check_result(const struct rdx_recipe *recipe, unsigned result)
{
    const enum rdx_kind given = rdx_types[recipe->result].kind;
    const enum rdx_kind wanted = result < RDX_TYPES ? rdx_types[result].kind : RDX_REAL;
    if (rdx_ops[recipe->op].values != 1)
        return refuse("the operator has two results");
    if (result == REDUX_F16 || result == REDUX_BF16)
        return refuse("a result cannot be a 16-bit float");
    if ((given == RDX_COMPLEX || wanted == RDX_COMPLEX) ? result != recipe->result
                                                        : given > wanted && given == RDX_REAL)
        return refuse("the operator gives %s, which the result's type does not suit",
                      rdx_types[recipe->result].name);
    return REDUX_OK;
}

/* A routine whose result is wider than its elements is taken to compute at that width. */
static redux_status find_recipe(const char *operation, size_t length, redux_type element, unsigned result,
                                struct rdx_recipe *recipe)
{
    char name[256];
    const bool wide = (result == REDUX_F64 || result == TYPE_LONG_DOUBLE ||
                       (result == REDUX_F32 && rdx_is_integer(element))) &&
                      element != REDUX_F64 && rdx_parts(element) == 1;
    for (size_t i = 0; i < RDX_COUNT(aliases); i++)
        if (strlen(aliases[i].name) == length && strncmp(operation, aliases[i].name, length) == 0)
            length = strlen(operation = aliases[i].recipe);
    snprintf(name, sizeof name, "%.*s.%s%s", (int)RDX_MIN(length, 128), operation, rdx_types[element].name,
             wide ? ".wide" : "");
    return parse_recipe(name, recipe);
}

redux_status map_replacement(const char *text, struct replacement *replacement)
{
    struct rdx_replacement *r = &replacement->routine;
    struct prototype p;
    struct rdx_recipe recipe;
    const char *equals = strchr(text, '=');
    if (!equals)
        return refuse("it must be OPERATOR=PROTOTYPE, such as 'sum=double total(const double *x, int n)'");
    *r = (struct rdx_replacement){.mark = RDX_REPLACEMENT_MARK};
    redux_status status = parse_prototype(equals + 1, &p);
    if (status != REDUX_OK || (status = assign_roles(&p, r->roles)) != REDUX_OK)
        return status;
    const unsigned result = returns_void(&p) ? r->roles[RDX_ROLE_RESULT].type : p.function.type;
    if ((status = find_recipe(text, strcspn(text, " ="), r->roles[RDX_ROLE_X].type, result, &recipe)) !=
            REDUX_OK ||
        (status = check_arrays(&p, r->roles, &recipe)) != REDUX_OK ||
        (status = check_result(&recipe, result)) != REDUX_OK)
        return status;

    memcpy(r->name, p.function.name, sizeof r->name);
    r->op = recipe.op;
    r->map = recipe.map;
    r->flags = recipe.flags;
    r->reduced = recipe.result;
    r->index_base = rdx_gives_position(&recipe) && r->roles[RDX_ROLE_COUNT].by_reference;
    replacement->entry = returns_void(&p)             ? "i64"
                         : result == TYPE_LONG_DOUBLE ? "extended"
                                                      : rdx_types[result].name;
    return REDUX_OK;
}
