#include "config.h"

#include "cache.h"
#include "hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "redux-tuning"
enum { MAX_LINE = 320, MAX_FILE_SIZE = 2 * RDX_CACHE_MAX_ENTRIES * MAX_LINE };

void rdx_cache_set_field(char field[64], const char *text)
{
    snprintf(field, 64, "%s", *text ? text : "_");
    for (; *field; field++)
        if (*field <= ' ' || *field > '~' || *field == '#')
            *field = '_';
}

const struct rdx_cache_entry *rdx_cache_find(const struct rdx_cache *cache, const struct rdx_cache_entry *key)
{
    for (size_t i = cache->count; i-- > 0;) {
        const struct rdx_cache_entry *entry = &cache->entries[i];
        if (entry->text_hash == key->text_hash && entry->size_class == key->size_class &&
            entry->driver == key->driver && strcmp(entry->gpu, key->gpu) == 0)
            return entry;
    }
    return NULL;
}

static void append(struct rdx_cache *cache, const struct rdx_cache_entry *entry)
{
    if (cache->count == cache->capacity) {
        const size_t capacity = 2 * cache->capacity + 16;
        struct rdx_cache_entry *entries = realloc(cache->entries, capacity * sizeof *entries);
        if (!entries) {
            cache->foreign = true; /* writing it back would lose entries */
            return;
        }
        cache->entries = entries;
        cache->capacity = capacity;
    }
    cache->entries[cache->count++] = *entry;
}

void rdx_cache_put(struct rdx_cache *cache, const struct rdx_cache_entry *entry)
{
    const struct rdx_cache_entry *old = rdx_cache_find(cache, entry);
    if (old)
        cache->entries[old - cache->entries] = *entry;
    else
        append(cache, entry);
}

void rdx_cache_free(struct rdx_cache *cache)
{
    free(cache->entries);
    *cache = (struct rdx_cache){0};
}

/* The last field is a checksum of the others, so that no damaged number passes for a sound one. */
static void format_entry(char line[MAX_LINE], const struct rdx_cache_entry *e)
{
    const unsigned *value = e->best.value;
    const int length = snprintf(line, MAX_LINE, "%s %u %s %016" PRIx64 " %u %u %u %u %u %" PRIu64 " %u",
                                e->gpu, e->driver, e->kernel, e->text_hash, e->size_class, value[RDX_VARIANT],
                                value[RDX_UNROLL], value[RDX_BLOCK], value[RDX_RUN], e->best_ns, e->step);
    snprintf(line + length, MAX_LINE - (size_t)length, " %08" PRIx32,
             (uint32_t)rdx_hash(line, (size_t)length));
}

static bool parse_entry(const char *line, struct rdx_cache_entry *e)
{
    unsigned *value = e->best.value;
    char again[MAX_LINE];
    *e = (struct rdx_cache_entry){0};
    if (sscanf(line, "%63s %9u %63s %16" SCNx64 " %9u %9u %9u %9u %9u %18" SCNu64 " %9u", e->gpu, &e->driver,
               e->kernel, &e->text_hash, &e->size_class, &value[RDX_VARIANT], &value[RDX_UNROLL],
               &value[RDX_BLOCK], &value[RDX_RUN], &e->best_ns, &e->step) != 11)
        return false;
    format_entry(again, e);
    return strncmp(line, again, strlen(again)) == 0;
}

static void read_lines(struct rdx_cache *cache, FILE *file)
{
    for (char line[MAX_LINE]; fgets(line, sizeof line, file);) {
        struct rdx_cache_entry entry;
        const char *text = line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
        if (strncmp(text, MAGIC " ", sizeof MAGIC) == 0 &&
            strtol(text + sizeof MAGIC, NULL, 10) > RDX_CACHE_VERSION) {
            cache->foreign = true;
            return;
        }
        if (parse_entry(text + strspn(text, " \t"), &entry))
            append(cache, &entry);
    }
}

void rdx_cache_read(struct rdx_cache *cache, const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return;
    FILE *file = S_ISREG(about.st_mode) && about.st_size <= MAX_FILE_SIZE ? fopen(path, "re") : NULL;
    if (!file) {
        cache->foreign = true;
        return;
    }
    read_lines(cache, file);
    fclose(file);
}

/* The oldest entries make way for new ones. */
static bool write_lines(const struct rdx_cache *cache, FILE *file)
{
    fprintf(file, MAGIC " %d\n# gpu driver kernel text class variant unroll block run ns step check\n",
            RDX_CACHE_VERSION);
    for (size_t i = cache->count > RDX_CACHE_MAX_ENTRIES ? cache->count - RDX_CACHE_MAX_ENTRIES : 0;
         i < cache->count; i++) {
        char line[MAX_LINE];
        format_entry(line, &cache->entries[i]);
        fprintf(file, "%s\n", line);
    }
    const bool complete = !ferror(file);
    return fclose(file) == 0 && complete;
}

/* Writing beyond the process's limit on file size would raise a signal that ends the program. */
static bool fits_size_limit(const struct rdx_cache *cache)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur / MAX_LINE > cache->count;
}

/* The holder of the lock always takes the same name, and so clears away what a killed writer left. */
static int create_temporary(char temporary[PATH_MAX + 16], const char *path, bool locked)
{
    snprintf(temporary, PATH_MAX + 16, "%s.%s", path, locked ? "redux-draft" : "XXXXXX");
    if (!locked)
        return mkostemp(temporary, O_CLOEXEC);
    unlink(temporary);
    return open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

/* Readers see the old file or the new one, never a mixture. */
static bool replace_file(const struct rdx_cache *cache, const char *path, bool locked)
{
    char temporary[PATH_MAX + 16];
    struct stat old;
    const int descriptor = create_temporary(temporary, path, locked);
    if (descriptor < 0)
        return false;
    if (stat(path, &old) == 0)
        fchmod(descriptor, old.st_mode & 0666);
    FILE *file = fdopen(descriptor, "w");
    if (!file)
        close(descriptor);
    if (file && write_lines(cache, file) && rename(temporary, path) == 0)
        return true;
    unlink(temporary);
    return false;
}

/* Creates the file's folder if need be, and locks it, or gives -1. A lock that stays taken, or that the file
 * system does not offer, is done without: the worst outcome is an entry that has to be tuned again. */
static int lock_folder(const char *path)
{
    enum { TRIES = 1000, PAUSE_US = 2000 };
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder, 0700);
    }
    const int descriptor = open(dirname(folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; descriptor >= 0 && i < TRIES; i++) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
            return descriptor;
        if (errno != EWOULDBLOCK)
            break;
        usleep(PAUSE_US);
    }
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

bool rdx_cache_save(const char *path, const struct rdx_cache_entry *entries, size_t count)
{
    char resolved[PATH_MAX];
    struct rdx_cache cache = {0};
    if (realpath(path, resolved)) /* replace a link's target, not the link */
        path = resolved;
    const int folder = lock_folder(path);
    rdx_cache_read(&cache, path);
    for (size_t i = 0; i < count; i++)
        rdx_cache_put(&cache, &entries[i]);
    const bool written = !cache.foreign && fits_size_limit(&cache) && replace_file(&cache, path, folder >= 0);
    rdx_cache_free(&cache);
    if (folder >= 0) {
        flock(folder, LOCK_UN); /* a forked child may share the descriptor */
        close(folder);
    }
    return written;
}
