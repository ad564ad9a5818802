// Variables declared extern within a function, static tables that stay within theirs, and 128-bit products.
#include <stdint.h>
#include <stdio.h>

// Nothing here uses these, but they are words that clang has for vectors.
#define lo 1
#define hi 2
#define disable 3

static int horner(const int *coefficients, int v) { return (coefficients[0] * v + coefficients[1]) * v + coefficients[2]; }

static int curve(int v) {
    static int coefficients[] = {1, 2, 3};
    extern const int offsets[];
    extern int *const gain;
    return horner(coefficients, v) * *gain + offsets[v & 1];
}

static uint64_t mixed(uint64_t v) { return (uint64_t)((unsigned __int128)(v * 0x9e3779b97f4a7c15) * 0xd1b54a32d192ed03 >> 64); }

int main(void) {
    long s = 0;
    uint64_t bits = 0;
#pragma redux sum(s) bitxor(bits)
    for (int i = 0; i < 3000; i++) {
        extern int three;
        s += curve(i % 50) + three;
        bits ^= mixed((uint64_t)i);
    }
    printf("%ld %llx\n", s, (unsigned long long)bits);
    return 0;
}

const int offsets[] = {10, 20};
int three = 3, *const gain = &three;
