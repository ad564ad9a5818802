// Accumulators whose names are also words in the generated code.
#include <stdio.h>

enum { N = 20000, K = 8 };
static int v[N];

int main(void) {
    int table[K] = {0}, at[K] = {0}, first[K] = {0}, cells[K] = {0};
    double count = 0, place[K] = {0};
    for (unsigned i = 0; i < N; i++) v[i] = (i * 2654435761u >> 11) % K;
#pragma redux sum(table, at, first, cells, count, place) exact
    for (int i = 0; i < N; i++) {
        table[v[i]]++;
        at[v[i]] += 2;
        first[v[i]] += 3;
        cells[v[i]] += 4;
        count += v[i];
        place[i % K] += v[i];
    }
    printf("%d %d %d %d %.1f %.1f\n", table[0], at[1], first[2], cells[3], count, place[4]);
    return 0;
}
