/* The loops of in_order.c whose numbers have `parts` parts of the type REAL. */

static REAL NAME(sum)(bool absolute, int parts, const REAL *x, int64_t n, int64_t step)
{
    REAL sum = 0;
    for (int64_t i = 0; i < n; i++)
        for (int p = 0; p < parts; p++)
            sum += absolute ? fabs(x[i * step + p]) : x[i * step + p];
    return sum;
}

/* The squares of any double are in the range of a long double. */
static REAL NAME(norm)(int parts, const REAL *x, int64_t n, int64_t step)
{
    long double sum = 0;
    for (int64_t i = 0; i < n; i++)
        for (int p = 0; p < parts; p++)
            sum += (long double)x[i * step + p] * x[i * step + p];
    return (REAL)sqrt(sum);
}

static REAL NAME(size)(int parts, const REAL *x)
{
    return parts == 1 ? fabs(x[0]) : fabs(x[0]) + fabs(x[1]);
}

/* A lone element is not looked at. */
static int64_t NAME(greatest)(int parts, const REAL *x, int64_t n, int64_t step)
{
    int64_t position = 0;
    REAL greatest = n > 1 ? NAME(size)(parts, x) : 0;
    for (int64_t i = 1; i < n; i++) {
        const REAL size = NAME(size)(parts, x + i * step);
        if (size > greatest)
            greatest = size, position = i;
    }
    return position;
}

static union blas_result NAME(dot)(bool conjugate, int parts, struct blas_arguments a)
{
    union blas_result sum = {.f64 = {0, 0}};
    for (int64_t i = 0; i < a.n; i++) {
        const REAL *x = (const REAL *)a.x + i * a.incx * parts, *y = (const REAL *)a.y + i * a.incy * parts;
        if (parts == 1) {
            sum.PARTS[0] += x[0] * y[0];
            continue;
        }
        const REAL imaginary = conjugate ? -x[1] : x[1];
        sum.PARTS[0] += x[0] * y[0] - imaginary * y[1];
        sum.PARTS[1] += x[0] * y[1] + imaginary * y[0];
    }
    return sum;
}

static union blas_result NAME(answer)(enum blas_kind kind, int parts, struct blas_arguments a)
{
    const REAL *x = (const REAL *)a.x;
    const int64_t step = a.incx * parts;
    switch (kind) {
    case BLAS_ASUM:
    case BLAS_SUM:
        return (union blas_result){.PARTS = {NAME(sum)(kind == BLAS_ASUM, parts, x, a.n, step), 0}};
    case BLAS_NRM2: return (union blas_result){.PARTS = {NAME(norm)(parts, x, a.n, step), 0}};
    case BLAS_AMAX: return (union blas_result){.position = NAME(greatest)(parts, x, a.n, step)};
    default: return NAME(dot)(kind == BLAS_CONJ_DOT, parts, a);
    }
}

#undef REAL
#undef NAME
#undef PARTS
