// A function's static variable that other code changes through its address.
// warns: static
// gpu: none
#include <stdint.h>
#include <stdio.h>

static int *returned(void) {
    static int table[2];
    return table;
}

static void passed_out(int **out) {
    static int table[2];
    *out = table;
}

static intptr_t as_number(int i) {
    static int table[2];
    return i < 0 ? (intptr_t)table : table[i];
}

int main(void) {
    long s = 0, t = 0, u = 0;
    int *table;
    returned()[1] = 3;
    passed_out(&table);
    table[1] = 5;
    ((int *)as_number(-1))[1] = 7;
#pragma redux sum(s)
    for (int i = 0; i < 3000; i++) s += returned()[i & 1];
#pragma redux sum(t)
    for (int i = 0; i < 3000; i++) { int *p; passed_out(&p); t += p[i & 1]; }
#pragma redux sum(u)
    for (int i = 0; i < 3000; i++) u += as_number(i & 1);
    printf("%ld %ld %ld\n", s, t, u);
    return 0;
}
