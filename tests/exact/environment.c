/* REDUX_EXACT=1 makes float sums exact, and leaves other reductions alone. */
#include "redux.h"
#include "tap.h"

#include <stdlib.h>

int main(void)
{
    const double x[] = {1e308, 1e308, -1e308};
    const int k[] = {1, 2, 3};
    setenv("REDUX_EXACT", "1", 1);
    tap_ok(redux_sum(x, 3) == 1e308, "a float sum is exact");
    tap_ok(redux_sum(k, 3) == 6 && redux_min(x, 3) == -1e308, "other reductions still work");
    return tap_done();
}
