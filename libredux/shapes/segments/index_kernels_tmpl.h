/* The kernels of index_kernels.c for indices of type INDEX, named by I(). None branches on the data. */

static bool I(sorted)(const void *indices, uint64_t first, uint64_t count)
{
    const INDEX *index = (const INDEX *)indices + first;
    INDEX falls = 0;
    for (uint64_t i = 1; i < count; i++)
        falls |= index[i] < index[i - 1];
    return !falls;
}

static void I(widen)(const void *indices, uint64_t first, uint64_t count, uint64_t *restrict wide)
{
    for (uint64_t i = 0; i < count; i++)
        wide[i] = ((const INDEX *)indices)[first + i];
}

static void I(find_ends)(const void *indices, uint64_t end, uint64_t spacing, uint64_t first, unsigned count,
                         size_t ahead, uint64_t *restrict bounds)
{
    const INDEX *parent = indices;
    uint64_t *ends = bounds + 1, reached = bounds[0];
    memset(ends, 0, count * sizeof *ends);
    _Pragma("GCC unroll 4") for (uint64_t i = reached; i < end; i += spacing)
    {
        __builtin_prefetch(rdx_pointer((uintptr_t)(parent + i) + ahead), 0, 2);
        ends[parent[i] - first] = i + 1;
    }
    for (size_t s = 0; s < count; s++)
        ends[s] = reached = RDX_MAX(ends[s], reached);
    for (uint64_t leap = spacing / 2; leap > 0; leap /= 2) {
        for (size_t s = 0; s < count; s++) {
            const uint64_t tried = RDX_MIN(ends[s] + leap, end);
            ends[s] += (tried - ends[s]) & -(uint64_t)(parent[tried - 1] <= first + s);
        }
    }
}

#undef INDEX
#undef I
