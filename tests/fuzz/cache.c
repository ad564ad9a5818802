/* The input is a tuning cache. Chance would never hit on a checksum, so a line that ends with `?` is given
 * the right one. What is read must survive being written again. */
#include "config.h"

#include "base/cache.h"
#include "base/hash.h"
#include "fuzz.h"

#include <stdio.h>
#include <string.h>

static const char path[] = "fuzzed.cache";

static void write_sealed(const uint8_t *data, size_t size)
{
    FILE *file = fopen(path, "w");
    insist(file != NULL);
    for (size_t i = 0, line = 0; i < size; i++) {
        if (data[i] == '?' && (i + 1 == size || data[i + 1] == '\n'))
            fprintf(file, " %08x", (uint32_t)rdx_hash(data + line, i - line));
        else
            fputc(data[i], file);
        line = data[i] == '\n' ? i + 1 : line;
    }
    insist(fclose(file) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct rdx_cache_entry added = {
        .gpu = "added", .kernel = "added", .text_hash = rdx_hash(data, size)};
    struct rdx_cache before = {0}, after = {0};
    write_sealed(data, size);
    rdx_cache_read(&before, path);
    insist(rdx_cache_save(path, &added, 1) == !before.foreign);
    rdx_cache_read(&after, path);
    insist(after.count == before.count + !before.foreign);
    for (size_t i = 0; i < before.count; i++) {
        const struct rdx_cache_entry *old = &before.entries[i], *kept = &after.entries[i];
        insist(strcmp(old->gpu, kept->gpu) == 0 && memcmp(&old->best, &kept->best, sizeof old->best) == 0);
    }
    rdx_cache_free(&before);
    rdx_cache_free(&after);
    return 0;
}
