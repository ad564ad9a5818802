/* A histogram, and sums by keys that come in any order. */
#include <redux.h>
#include <stdio.h>

int main(void)
{
    enum { SALES = 6, SHOPS = 4 };
    const int32_t shop[SALES] = {3, 0, 3, 1, 0, 3};
    const float price[SALES] = {1.5F, 2, 4, 8, 0.25F, 1};
    uint64_t sales[SHOPS];
    float takings[SHOPS];

    redux_require(redux_histogram(REDUX_I32, shop, SALES, sales, SHOPS, NULL), "counting");
    redux_require(
        redux_reduce_keys(REDUX_SUM, REDUX_F32, price, REDUX_I32, shop, SALES, takings, SHOPS, NULL),
        "summing");

    const uint64_t right_sales[SHOPS] = {2, 1, 0, 3};
    const float right_takings[SHOPS] = {2.25F, 8, 0, 6.5F};
    int wrong = 0;
    for (int k = 0; k < SHOPS; k++) {
        printf("shop %d: %d sales, %g taken\n", k, (int)sales[k], takings[k]);
        wrong |= sales[k] != right_sales[k] || takings[k] != right_takings[k];
    }
    return wrong;
}
