/* The column sums of a 40000000 x 2 matrix of f32 ones. A plain loop would stop counting at 16777216. */
#include <redux.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const size_t shape[2] = {40000000, 2};
    float *ones = malloc(shape[0] * shape[1] * sizeof *ones), sums[2];
    if (!ones)
        return EXIT_FAILURE;
    for (size_t i = 0; i < shape[0] * shape[1]; i++)
        ones[i] = 1;

    redux_require(
        redux_reduce_axes(REDUX_SUM, REDUX_F32, ones, 2, shape, NULL, NULL, REDUX_AXIS(0), sums, NULL),
        "column sums");

    printf("%.0f %.0f\n", sums[0], sums[1]);
    free(ones);
    return sums[0] == 40000000 && sums[1] == 40000000 ? EXIT_SUCCESS : EXIT_FAILURE;
}
