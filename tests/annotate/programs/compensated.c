// Compensated sums, on terms for which a plain sum is far out.
#include <math.h>
#include <stdio.h>

enum { N = 30000 };
static float x[N];

int main(void)
{
    for (int i = 0; i < N; i++) x[i] = i ? 0.25f : 0x1p24f;
    float s = 0, c = 0.0f, y, t;
#pragma redux
    for (int i = 0; i < N - 7; i++) {
        y = x[i] - c;
        t = s + y;
        c = (t - s) - y;
        s = t;
    }
    printf("%.1f\n", s - c);

    float kept = 0, lost;
    int count = 0;
    lost = 0;
#pragma redux sum(kept, count)
    for (int i = 0; i < N - 7; i++)
        if (x[i] > 0) {
            const float term = 2 * x[i] + lost, next = term + kept;
            lost = term - (next - kept);
            kept = next;
            count++;
        }
    printf("%.1f %d\n", kept, count);

    float sum = 0, rest = 0;
#pragma redux sum(sum)
    for (int i = 0; i < N - 7; i++) {
        const float next = sum + x[i];
        if (fabsf(sum) >= fabsf(x[i])) rest += (sum - next) + x[i];
        else rest += (x[i] - next) + sum;
        sum = next;
    }
    printf("%.1f\n", sum + rest);

    struct { float sum; int count; } all = {0, 0};
    float error = 0;
#pragma redux
    for (int i = 0; i < N - 7; i++) {
        const float term = x[i] - error, next = all.sum + term;
        error = (next - all.sum) - term;
        all.sum = next;
        all.count++;
    }
    printf("%.1f %d\n", all.sum, all.count);
    return 0;
}
