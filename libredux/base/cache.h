/* The tuning cache: a text file that processes share. docs/tuning.md gives its format. Damage is a miss, and
 * a failure to write is ignored. */
#ifndef RDX_CACHE_H
#define RDX_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RDX_CACHE_VERSION = 1, RDX_CACHE_MAX_ENTRIES = 20000 };

/* What the tuner varies. A kernel family gives the numbers their meaning; `run` is work per warp. */
enum rdx_axis { RDX_VARIANT, RDX_UNROLL, RDX_BLOCK, RDX_RUN, RDX_AXES };

struct rdx_params {
    unsigned value[RDX_AXES];
};

enum { RDX_SEARCH_DONE = 999 };

struct rdx_cache_entry {
    /* The key. */
    char gpu[64];
    unsigned driver;
    uint64_t text_hash;
    unsigned size_class;

    char kernel[64]; /* for people */
    struct rdx_params best;
    uint64_t best_ns;
    unsigned step; /* the search's next step, or RDX_SEARCH_DONE */
};

/* Starts as zero. */
struct rdx_cache {
    struct rdx_cache_entry *entries;
    size_t count, capacity;
    bool foreign; /* the file must not be replaced: it is a later version's, or could not be read whole */
};

/* Copies text into a field, with whatever could break a line turned into `_`. */
void rdx_cache_set_field(char field[64], const char *text);

/* Adds the file's sound entries to the cache. Of two with the same key, the later is found. */
void rdx_cache_read(struct rdx_cache *cache, const char *path);
const struct rdx_cache_entry *rdx_cache_find(const struct rdx_cache *cache,
                                             const struct rdx_cache_entry *key);
void rdx_cache_put(struct rdx_cache *cache, const struct rdx_cache_entry *entry);
void rdx_cache_free(struct rdx_cache *cache);

/* Merges entries into the file, which other processes may be doing too. Returns whether it was written. */
bool rdx_cache_save(const char *path, const struct rdx_cache_entry *entries, size_t count);

#endif
