/* A loop of each form and kind of accumulator, which keep.sh rewrites. It includes no header and calls
 * nothing in its loops, so that the rewritten file suits any 64-bit machine, and gives the same bits on any
 * device. */
int printf(const char *, ...);

enum { ROWS = 9, COLUMNS = 4001, N = ROWS * COLUMNS, BINS = 3 };

static double x[N], y[N];

static void light(int n)
{
    double sum = 0.5, most = 0;
    int where = -1;
#pragma redux sum(sum) argmax(most, where)
    for (int i = 0; i < n; i++) {
        y[i] = x[i] * 3;
        sum += y[i];
        if (x[i] > most) {
            most = x[i];
            where = i;
        }
    }
    printf("%a %a %d\n", sum, most, where);
}

static void nest(int rows, int columns)
{
    float product = 1;
#pragma redux prod(product)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            product *= (float)(1 + y[i * columns + j] / N);
    printf("%a\n", (double)product);
}

static void heavy(int n)
{
    double exact = 0;
    long count[BINS] = {0};
#pragma redux sum(exact, count [0:BINS]) exact
    for (int i = 0; i < n; i++) {
        unsigned halvings = 0;
        double left = x[i];
        while (left > 1) {
            left /= 2;
            halvings++;
        }
        exact += x[i];
        count[halvings % BINS]++;
    }
    printf("%a %ld %ld\n", exact, count[0], count[2]);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = (i * 37 % 1009 - 500) / 7.0;
#pragma redux data in(x [0:N])out(y [0:N])
    {
        light(N);
        light(20);
        nest(ROWS, COLUMNS);
#pragma redux update host(y [0:N])
        printf("%a\n", y[N - 1]);
    }
    heavy(N);
    return 0;
}
