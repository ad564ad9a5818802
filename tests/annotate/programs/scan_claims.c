// A counter's values as addresses. Each output has room for only what is kept, and ends where memory does.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 34000, ROOM = 1 << 20 };
struct pair { int index; float value; };
struct list { struct pair *items; size_t count; };
static int x[N], spread[N], triples[N][3];
static char *end;

static void show(const char *what, const void *bytes, size_t size)
{
    unsigned long hash = 0;
    for (size_t i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)bytes)[i];
    printf("%s %zu %lx\n", what, size, hash);
}

static int keep(int *out, const int *in, int n, int least)
{
    int k = 0;
#pragma redux scan(k)
    for (int i = 0; i < n; i++)
        if (in[i] >= least) out[k++] = in[i];
    return k;
}

static void partition(int *low, int *high, int n)
{
    long a = -1, b = n;
#pragma redux scan(a, b)
    for (int i = 0; i < n; i++)
        if (x[i] < 5) low[++a] = i;
        else high[--b] = i;
    printf("%ld %ld ", a, b);
}

static void append(struct list *list, int n)
{
#pragma redux scan(list->count)
    for (int i = 0; i < n; i++) {
        if (x[i] % 3) continue;
        list->items[list->count].index = i;
        list->items[list->count].value = x[i] * 0.5f;
        list->count += 1;
    }
}

static int claim_by_pointer(struct pair *items, int n)
{
    int k = 0;
#pragma redux scan(k)
    for (int i = 0; i < n; i++)
        if (x[i] % 3 == 0) {
            struct pair *const item = &items[k++];
            item->index = -i;
            item->value = x[i];
        }
    return k;
}

static unsigned repeat(short *out, int n)
{
    unsigned k = 0;
#pragma redux scan(k)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < x[i] % 4; j++) out[k++] = (short)(i + j);
    return k;
}

static int expand(const int *packed, int n)
{
    int k = 0, rows = 0;
#pragma redux scan(k, rows)
    for (int i = 0; i < n; i++) {
        spread[i] = -1;
        if (x[i] >= 6) {
            const int slot = k++;
            spread[i] = packed[slot];
            for (int c = 0; c < 3; c++) triples[rows][c] = i + c;
            rows++;
        }
    }
    return k + rows;
}

int main(void)
{
    static const int sizes[] = {0, 700, 8193, N};
    static int both[2 * N];
    end = (char *)mmap(NULL, ROOM + 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + ROOM;
    mprotect(end, 65536, PROT_NONE);
    for (int s = 0; s < 4; s++) {
        const int n = sizes[s];
        int kept = 0, thirds = 0, repeats = 0;
        for (int i = 0; i < n; i++) {
            x[i] = (int)(((unsigned)(i + n) * 2654435761u >> 12) % 10);
            kept += x[i] >= 6, thirds += x[i] % 3 == 0, repeats += x[i] % 4;
        }
        int *out = (int *)end - kept;
        show("keep", out, sizeof *out * keep(out, x, n, 6));
        printf("%d ", expand(out, n));
        show("expand", spread, sizeof spread);
        show("triples", triples, sizeof triples);
        printf("none %d\n", keep((int *)end, x, n, 99));
        for (int gap = 0; gap < 3; gap++) { /* just before its input, one element into it, and on top of it */
            memcpy(both + N, x, sizeof x);
            printf("%d ", keep(both + N - (gap == 2 || !kept ? 0 : kept - gap), both + N, n, 6));
            show("beside", both, sizeof both);
        }
        partition(both, both + N, n);
        partition(both + N, both + N, n);
        show("partition", both, sizeof both);
        struct list list = {(struct pair *)end - thirds - 2, 2};
        append(&list, n);
        show("append", list.items + 2, sizeof *list.items * (list.count - 2));
        show("by pointer", list.items + 2, sizeof *list.items * claim_by_pointer(list.items + 2, n));
        short *shorts = (short *)end - repeats;
        show("repeat", shorts, sizeof *shorts * repeat(shorts, n));
    }
    return 0;
}
