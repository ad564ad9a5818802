// Arrays and divisors that are bad only where an accumulator keeps the loop from them. gpu: no
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 65536, VALID = PAGE / sizeof(int), N = 2 * VALID };

static int same(const int *a, const int *b, int n, int ok) {
#pragma redux and(ok)
    for (int i = 0; i < n; i++) ok = ok && a[i] == b[i];
    return ok;
}

static int holds(const int *a, int wanted, int n, int found) {
#pragma redux or(found)
    for (int i = 0; i < n; i++)
        if (!found && a[i] == wanted) found = 1;
    return found;
}

static int divides(const int *a, int d, int n) {
    int ok = d != 0;
#pragma redux and(ok)
    for (int i = 0; i < n; i++) ok = ok && a[i] % d == 0;
    return ok;
}

static int tag_of_best(const int *a, const int *tags, int n) {
    int m = -1, tag = -1;
#pragma redux argmax(m, tag)
    for (int i = 0; i < n; i++)
        if (a[i] > m) { m = a[i]; tag = tags[i]; }
    return tag;
}

static float sum_beside_flag(const float *x, const int *a, int n) {
    float s = 0;
    int ok = 1;
#pragma redux sum(s) and(ok)
    for (int i = 0; i < n; i++) { s += x[i]; ok = ok && a[i] == 0; }
    return ok ? s : 0;
}

int main(void) {
    static int whole[N];
    static float x[1000];
    for (int i = 0; i < 1000; i++) x[i] = 1.f / (i + 1);
    const float first = sum_beside_flag(x, whole, 1000);
    printf("the first call's bits recur: %d\n", first == sum_beside_flag(x, whole, 1000));
    int *cut = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (cut == MAP_FAILED || mprotect(cut + VALID, PAGE, PROT_NONE)) return 1;
    cut[VALID - 1] = 7;
    whole[5] = cut[5] = 9;
    for (int round = 0; round < 2; round++) {
        printf("%d %d %d ", same(whole, cut, N, 1), same(whole, 0, N, 0), same(whole, cut, VALID - 1, 1));
        printf("%d ", same(whole + 10, cut + VALID - 300, 600, 1));
        printf("%d %d %d %d ", holds(cut, 7, N, 0), holds(whole, 7, N, 0), holds(whole, 9, N, 0), holds(whole, 9, N, 5));
        printf("%d %d %d ", divides(whole, 0, N), divides(whole, 3, N), divides(whole, 2, N));
        printf("%d\n", tag_of_best(whole, cut, N));
    }
    return 0;
}
