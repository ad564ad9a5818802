// Guards keep the loop inside arrays that end at unmapped pages, and away from null and dangling pointers.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

#include <sys/mman.h>
#include <unistd.h>

struct weights { double *w; double scale; };
struct job { int use; struct weights *extra; };

static double smooth(const double *x, double *out, unsigned n, const double *optional, const struct job *job, long *count) {
    double s = 0;
#pragma redux sum(s, *count)
    for (unsigned i = 0; i < n; i++) {
        double left = i > 0 ? x[i - 1] : 0, right = i + 1 < n ? x[i + 1] : 0;
        if (optional) left += optional[i];
        if (job->use) right += job->extra->w[i] * job->extra->scale;
        if (out && i % 3 == 0) out[i] = left;
        if (count) ++*count;
        s += left + 2 * right + x[(i + 1) % n];
    }
    return s;
}

int main(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 6 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, 4 * page, PROT_READ | PROT_WRITE)) return 1;
    unsigned n = 4 * page / sizeof(double);
    double *x = (double *)(pages + page), *out = calloc(n, sizeof *out);
    long count = 0;
    for (unsigned i = 0; i < n; i++) x[i] = mix(i) % 64;
    struct weights weights = {x, 0.5};
    printf("%.1f\n", smooth(x, NULL, n, NULL, &(struct job){0, NULL}, NULL));
    printf("%.1f\n", smooth(x, NULL, n, x, &(struct job){0, (struct weights *)pages}, &count));
    printf("%.1f\n", smooth(x, out, n, NULL, &(struct job){1, &weights}, &count));
    printf("%ld %.1f %.1f\n", count, out[3], out[4]);
    free(out);
    return 0;
}
