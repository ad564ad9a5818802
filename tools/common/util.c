/* Strings, lists and whole files. */
#include "config.h"

#include "util.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void *list_grow(void *items, int count, size_t size)
{
    if (items && count > 0 && (count & (count - 1)))
        return items;
    void *larger = allocate(size * (count ? 2 * (size_t)count : 1));
    if (items)
        memcpy(larger, items, size * (size_t)count);
    return larger;
}

char *substring(const char *start, size_t length)
{
    return memcpy(allocate(length + 1), start, length);
}

char *format(const char *pattern, ...)
{
    va_list arguments, again;
    va_start(arguments, pattern);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    char *result = allocate(size);
    vsnprintf(result, size, pattern, again);
    va_end(again);
    va_end(arguments);
    return result;
}

uint64_t hash_string(const char *string, uint64_t hash)
{
    do
        hash = (hash ^ (unsigned char)*string) * UINT64_C(0x100000001b3);
    while (*string++);
    return hash;
}

bool equal(const char *a, const char *b)
{
    return a && b && *a == *b && strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool among(const char *word, const char *words)
{
    size_t length = word ? strlen(word) : 0;
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool list_has(const string_list *list, const char *string)
{
    for (int i = 0; i < list->count; i++)
        if (equal(list->items[i], string))
            return true;
    return false;
}

bool list_add_once(string_list *list, const char *string)
{
    if (list_has(list, string))
        return false;
    PUSH(*list, string);
    return true;
}

void list_append(string_list *to, const string_list *from)
{
    for (int i = 0; i < from->count; i++)
        PUSH(*to, from->items[i]);
}

static struct map_entry *entry_for(const struct map *map, const void *key)
{
    size_t hash = map->by_address ? (uintptr_t)key * 0x9e3779b97f4a7c15 : hash_string(key, 1);
    for (hash ^= hash >> 29;; hash++) {
        struct map_entry *entry = &map->entries[hash & (map->capacity - 1)];
        if (!entry->key || entry->key == key || (!map->by_address && equal(entry->key, key)))
            return entry;
    }
}

const void *map_get(const struct map *map, const void *key)
{
    return map->count ? entry_for(map, key)->value : NULL;
}

bool map_put(struct map *map, const void *key, const void *value)
{
    if (2 * map->count >= map->capacity) {
        const struct map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 16;
        map->entries = allocate(map->capacity * sizeof *map->entries);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *entry_for(map, old.entries[i].key) = old.entries[i];
    }
    struct map_entry *entry = entry_for(map, key);
    const bool is_new = !entry->key;
    *entry = (struct map_entry){key, value};
    map->count += is_new;
    return is_new;
}

char *quoted(const char *string)
{
    struct text out = {0};
    put(&out, "\"");
    for (const char *at = string; *at; at++) {
        unsigned char c = (unsigned char)*at;
        bool trigraph = c == '?' && at > string && at[-1] == '?';
        if (c == '"' || c == '\\' || trigraph)
            put(&out, "\\%c", c);
        else if (c == '\n')
            put(&out, "\\n");
        else if (c < ' ' || c > '~')
            put(&out, "\\%03o", c);
        else
            text_append(&out, at, 1);
    }
    put(&out, "\"");
    return out.bytes;
}

static char *text_extend(struct text *text, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 32;
        char *larger = allocate(text->capacity);
        if (text->bytes)
            memcpy(larger, text->bytes, text->length);
        text->bytes = larger;
    }
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    memcpy(text_extend(text, length), bytes, length);
}

void put(struct text *text, const char *pattern, ...)
{
    va_list arguments, again;
    va_start(arguments, pattern);
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, pattern, arguments);
    vsnprintf(text_extend(text, length), length + 1, pattern, again);
    va_end(again);
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

bool read_file(const char *path, struct text *contents)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char buffer[1 << 16];
    size_t length;
    *contents = (struct text){0};
    do {
        length = fread(buffer, 1, sizeof buffer, file);
        text_append(contents, buffer, length);
    } while (length == sizeof buffer);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    errno = failure;
    return !failure;
}

static bool write_and_close(FILE *file, const struct text *contents)
{
    if (!file)
        return false;
    bool written = fwrite(text_string(contents), 1, contents->length, file) == contents->length;
    return fclose(file) == 0 && written;
}

bool write_file(const char *path, const struct text *contents)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wb"), contents);
    char *temporary = format("%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask);
    if (write_and_close(fdopen(descriptor, "wb"), contents) && rename(temporary, path) == 0)
        return true;
    int failure = errno;
    unlink(temporary);
    errno = failure;
    return false;
}

int edit_distance(const char *a, const char *b, int limit)
{
    while (*a && *a == *b)
        a++, b++;
    if (!*a || !*b || !limit)
        return (int)(strlen(a) + strlen(b));
    int best = edit_distance(a + 1, b + 1, limit - 1);
    int without_a = edit_distance(a + 1, b, limit - 1), without_b = edit_distance(a, b + 1, limit - 1);
    best = without_a < best ? without_a : best;
    return 1 + (without_b < best ? without_b : best);
}
