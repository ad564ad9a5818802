/* Sums complex numbers into the outputs that their parents name. Outputs 3 and 4 have none, and get zero. */
#include <math.h>
#include <redux.h>
#include <stdio.h>

enum { N = 10, OUTPUTS = 6 };

int main(void)
{
    const float x[N][2] = {{1, 0},
                           {2.5677F, 1.2345F},
                           {3.2367F, 2.256576F},
                           {4.3456F, 3},
                           {5, 4},
                           {6, 5},
                           {7, 6},
                           {8, 7},
                           {9, 8},
                           {10, 0}};
    const int32_t parents[N] = {0, 1, 1, 2, 2, 2, 2, 2, 2, 5};
    const double expected[OUTPUTS][2] = {{1, 0}, {5.8044, 3.491076}, {39.3456, 33}, {0, 0}, {0, 0}, {10, 0}};
    float sums[OUTPUTS][2];
    int wrong = 0;

    /* On a GPU (try REDUX_DEVICE=gpu), the block size changes the speed and never the result. */
    redux_options options = REDUX_OPTIONS_INIT;
    for (options.block = 2; options.block <= 1024; options.block *= 2) {
        redux_require(
            redux_reduce_by_parents(REDUX_SUM, REDUX_C32, x, N, REDUX_I32, parents, OUTPUTS, sums, &options),
            "summing by parents");
        for (int s = 0; s < OUTPUTS; s++)
            for (int part = 0; part < 2; part++)
                wrong |= !(fabs(sums[s][part] - expected[s][part]) <= 2e-7 * expected[s][part]);
    }
    for (int s = 0; s < OUTPUTS; s++)
        printf("output %d: (%g, %g)\n", s, sums[s][0], sums[s][1]);
    return wrong;
}
