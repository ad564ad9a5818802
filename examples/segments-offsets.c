/* The least value of each list in a ragged array, and what an empty list gives. */
#include <redux.h>
#include <stdio.h>

int main(void)
{
    const double x[] = {1.1, 2.1, 1.2, 2.2, -3.2};
    const int64_t offsets[] = {0, 2, 5};
    double least[2];
    redux_require(redux_reduce_by_offsets(REDUX_MIN, REDUX_F64, x, 5, REDUX_I64, offsets, 2, least, NULL),
                  "min");
    printf("least: %g %g\n", least[0], least[1]);

    /* No values and one segment: the result is the identity, unless the options give another. */
    const int64_t nothing[] = {0, 0};
    const double missing = -1;
    double sum, marked;
    redux_options options = REDUX_OPTIONS_INIT;
    options.empty = &missing;
    redux_require(redux_reduce_by_offsets(REDUX_SUM, REDUX_F64, NULL, 0, REDUX_I64, nothing, 1, &sum, NULL),
                  "sum");
    redux_require(
        redux_reduce_by_offsets(REDUX_SUM, REDUX_F64, NULL, 0, REDUX_I64, nothing, 1, &marked, &options),
        "marked sum");
    printf("empty: %g, or %g\n", sum, marked);

    return !(least[0] == 1.1 && least[1] == -3.2 && sum == 0 && marked == missing);
}
