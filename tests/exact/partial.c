/* Partial results within one process. tests/mpi/ takes them through every operator. */
#include "redux.h"
#include "tap.h"

#include <math.h>

static redux_partial piece(redux_op op, unsigned flags, const double *x, size_t n)
{
    redux_options options = REDUX_OPTIONS_INIT;
    redux_partial partial;
    options.flags = flags;
    redux_require(redux_partial_reduce(op, REDUX_F64, x, n, &partial, &options), "a piece");
    return partial;
}

/* Four elements as two, none and two. */
static bool in_pieces(redux_op op, unsigned flags, const double x[4], void *result)
{
    redux_partial first = piece(op, flags, x, 2), none = piece(op, flags, NULL, 0);
    const redux_partial last = piece(op, flags, x + 2, 2);
    return redux_partial_merge(&none, &last) == REDUX_OK && redux_partial_merge(&first, &none) == REDUX_OK &&
           redux_partial_finish(&first, result, NULL) == REDUX_OK;
}

static bool empty_sum_is_zero(unsigned flags, redux_map map)
{
    redux_options options = REDUX_OPTIONS_INIT;
    redux_partial partial;
    double sum = -1;
    options.flags = flags;
    options.map = map;
    return redux_partial_reduce(REDUX_SUM, REDUX_F64, NULL, 0, &partial, &options) == REDUX_OK &&
           redux_partial_merge(&partial, &partial) == REDUX_OK &&
           redux_partial_finish(&partial, &sum, &options) == REDUX_OK && sum == 0 && !signbit(sum);
}

int main(void)
{
    double value = 0;
    int64_t position = 0;
    tap_ok(in_pieces(REDUX_PROD, 0, (double[]){0x1p900, 0x1p900, 0x1p-900, 0x3p-900}, &value) && value == 3,
           "a product keeps its exponent");
    tap_ok(in_pieces(REDUX_SUM, REDUX_EXACT, (double[]){1e308, 1e308, -1e308, 1}, &value) && value == 1e308,
           "an exact sum stays exact");
    tap_ok(in_pieces(REDUX_SUM, REDUX_SKIP_NAN | REDUX_MEAN, (double[]){1, NAN, 2, 6}, &value) && value == 3,
           "a mean keeps its count");
    tap_ok(in_pieces(REDUX_ARGMAX, REDUX_SKIP_NAN, (double[]){NAN, NAN, 1, 2}, &position) && position == 3,
           "positions count from the first piece");
    tap_ok(empty_sum_is_zero(REDUX_EXACT, REDUX_MAP_NONE) &&
               empty_sum_is_zero(REDUX_EXACT, REDUX_MAP_SQUARE) &&
               empty_sum_is_zero(REDUX_EXACT | REDUX_SKIP_NAN, REDUX_MAP_NONE) &&
               empty_sum_is_zero(REDUX_EXACT | REDUX_SKIP_NAN, REDUX_MAP_SQUARE),
           "an exact sum of empty pieces is zero");

    redux_partial sum = piece(REDUX_SUM, 0, &value, 1);
    const redux_partial none = piece(REDUX_ARGMIN, 0, NULL, 0), junk = {{0}};
    tap_ok(redux_partial_merge(&sum, &none) == REDUX_ERROR_ARGUMENT &&
               redux_partial_merge(&sum, &junk) == REDUX_ERROR_DATA &&
               redux_partial_merge(&sum, NULL) == REDUX_ERROR_ARGUMENT &&
               redux_partial_finish(&none, &position, NULL) == REDUX_ERROR_EMPTY &&
               redux_partial_finish(&sum, &value, NULL) == REDUX_OK && value == 3,
           "bad calls give a status and change nothing");
    return tap_done();
}
