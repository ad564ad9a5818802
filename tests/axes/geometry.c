/* The table of geometries: rows, columns and nests of many lengths, and awkward layouts. See geometry.h. */
#include "geometry.h"

/* The axes are a set of bits: 1 is the first, 2 the second. Where y's strides are those of x, the two can be
 * walked as one; elsewhere a map of two arrays takes another path than the others do. */
const struct geometry geometries[] = {
    {"rows of 1", 2, 2, {70, 1}, {{1, 1}, {2, 1}}, 0},
    {"rows of 2", 2, 2, {531, 2}, {{2, 1}, {2, 1}}, 0},
    {"rows of 3", 2, 2, {345, 3}, {{3, 1}, {1, 345}}, 0},
    {"rows of 4", 2, 2, {1030, 4}, {{4, 1}, {4, 1}}, 0},
    {"rows of 12", 2, 2, {100, 12}, {{12, 1}, {12, 1}}, 0},
    {"padded rows of 7", 2, 2, {261, 7}, {{9, 1}, {0, 1}}, 0},
    {"padded rows of 20", 3, 4, {3, 30, 20}, {{-800, 24, 1}, {0, 20, 1}}, 0},
    {"rows of 32", 2, 2, {37, 32}, {{32, 1}, {32, 1}}, 0},
    {"rows of 33", 2, 2, {67, 33}, {{33, 1}, {33, 1}}, 0},
    {"rows of 64", 2, 2, {35, 64}, {{64, 1}, {-64, 1}}, 0},
    {"rows of 99", 2, 2, {21, 99}, {{99, 1}, {99, 1}}, 0},
    {"rows of 200", 2, 2, {11, 200}, {{200, 1}, {0, 1}}, 0},
    {"reversed rows of 1024", 2, 2, {3, 1024}, {{1024, -1}, {1024, 1}}, 0},
    {"rows of 5 tiles", 2, 2, {3, 4100}, {{4100, 1}, {4100, 1}}, 0},
    {"unaligned rows", 2, 2, {3, 1025}, {{1025, 1}, {1025, 1}}, 1},
    {"columns of 4", 2, 1, {4, 1100}, {{1100, 1}, {1100, 1}}, 0},
    {"3 columns of 31", 2, 1, {31, 3}, {{3, 1}, {3, 1}}, 0},
    {"columns of 45", 2, 1, {45, 140}, {{140, 1}, {1, 0}}, 0},
    {"2 columns of 3 tiles", 2, 1, {2077, 2}, {{2, 1}, {2, 1}}, 0},
    {"3 padded columns", 2, 1, {1030, 3}, {{5, 1}, {-3, 1}}, 0},
    {"9 columns of 3 tiles", 2, 1, {2050, 9}, {{9, 1}, {9, 1}}, 0},
    {"broadcast columns", 2, 1, {1500, 8}, {{0, -1}, {1, 0}}, 0},
    {"a middle axis", 3, 2, {3, 40, 10}, {{400, 10, 1}, {400, 10, 1}}, 0},
    {"the outer two axes", 3, 5, {7, 3, 300}, {{900, 300, 1}, {0, 300, 1}}, 0},
    {"few terms on two axes", 3, 5, {3, 20, 5}, {{100, 5, 1}, {100, 5, 1}}, 0},
    {"column-major", 3, 2, {9, 5, 11}, {{1, 9, 45}, {55, 11, 1}}, 0},
    {"column-major planes", 3, 6, {10, 7, 9}, {{1, 10, 70}, {1, 10, 70}}, 0},
    {"all of a transpose", 2, 3, {50, 47}, {{1, 50}, {47, 1}}, 0},
    {"two tall transposes", 3, 6, {2, 310, 7}, {{2170, 1, 310}, {0, -2, 620}}, 1},
    {"all of an array whose middle axis is dense",
     4,
     15,
     {3, 9, 3, 19},
     {{9, -1, 513, 27}, {513, 57, 19, 1}},
     0},
    {"no axes", 3, 0, {5, 4, 3}, {{-12, 3, 1}, {12, 3, 1}}, 0},
    {"a scalar", 0, 0, {0}, {{0}, {0}}, 0},
    {"every other of 8 axes",
     8,
     0xaa,
     {2, 3, 2, 2, 3, 4, 2, 3},
     {{864, -288, 144, 72, -24, 6, 0, 1}, {1, 2, 6, 12, 24, 72, 288, 576}},
     0},
    {"7 of 8 axes",
     8,
     0xfb,
     {2, 3, 2, 2, 3, 4, 3, 3},
     {{1, 2, 6, 12, 24, 72, 288, 864}, {0, 1, 0, 3, 0, -6, 0, 24}},
     0},
};
const size_t geometry_count = sizeof geometries / sizeof *geometries;

size_t geometry_size(const struct geometry *g, unsigned axes)
{
    size_t size = 1;
    for (unsigned d = 0; d < g->rank; d++)
        size *= axes >> d & 1 ? g->shape[d] : 1;
    return size;
}

ptrdiff_t geometry_offset(const struct geometry *g, unsigned array, size_t output, size_t term)
{
    ptrdiff_t offset = 0;
    for (unsigned d = g->rank; d-- > 0;) {
        size_t *index = g->axes >> d & 1 ? &term : &output;
        offset += (ptrdiff_t)(*index % g->shape[d]) * g->strides[array][d];
        *index /= g->shape[d];
    }
    return offset;
}

void geometry_reach(const struct geometry *g, unsigned array, size_t *below, size_t *above)
{
    *below = *above = 0;
    for (unsigned d = 0; d < g->rank; d++) {
        const ptrdiff_t stride = g->strides[array][d];
        *(stride < 0 ? below : above) += (size_t)(stride < 0 ? -stride : stride) * (g->shape[d] - 1);
    }
}
