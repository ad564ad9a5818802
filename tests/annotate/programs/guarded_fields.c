// A field that only some terms read, through a pointer to the stack, the heap, static data, a mapping, or nothing.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { N = 200, PAGE = 65536 };

struct options { int weight; };

static int x[N];
static struct options kept = {2};

static double weigh(const struct options *options, int threshold) {
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < N; i++) s += x[i] > threshold ? options->weight * x[i] : 1;
    return s;
}

int main(void) {
    struct options local = {3}, *heap = malloc(sizeof *heap);
    struct options *mapped = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!heap || mapped == MAP_FAILED) abort();
    for (int i = 0; i < N; i++) x[i] = i * 7 % 101;
    heap->weight = 5;
    mapped->weight = 7;
    printf("%g %g %g %g\n", weigh(&kept, 50), weigh(&local, 50), weigh(heap, 50), weigh(mapped, 50));
    if (mprotect(mapped, PAGE, PROT_NONE) != 0) abort();
    printf("%g %g %g\n", weigh(mapped, 101), weigh(NULL, 101), weigh((const struct options *)-PAGE, 101));
    free(heap);
    return 0;
}
