/* Memory, strings and lists for the command-line tools. A tool handles one file and exits, so nothing is
 * freed, and running out of memory ends the process. */
#ifndef COMMON_UTIL_H
#define COMMON_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* A growing array; all zeros is empty. */
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count;                                                                                           \
    }
// NOLINTBEGIN(bugprone-sizeof-expression)
#define PUSH(list, item)                                                                                     \
    ((list).items = list_grow((list).items, (list).count, sizeof *(list).items),                             \
     (list).items[(list).count] = (item), (void)(list).count++)
// NOLINTEND(bugprone-sizeof-expression)
/* Declares `item`, and steps it through a list of pointers, none of them null. The list must not grow
 * meanwhile. */
#define EACH(item, list)                                                                                     \
    for (__typeof__(*(list).items) item, *item##_at = NULL;                                                  \
         (item##_at = item##_at ? item##_at + 1 : (list).items) &&                                           \
         item##_at < (list).items + (list).count && (item = *item##_at);)
#define NEW(type) ((type *)allocate(sizeof(type)))

typedef LIST(const char *) string_list;

/* A growing string; all zeros is empty. */
struct text {
    char *bytes;
    size_t length, capacity;
};

/* From strings, or else addresses, to pointers; all zeros is empty. */
struct map {
    struct map_entry {
        const void *key, *value;
    } * entries;
    size_t count, capacity;
    bool by_address;
};

/* Zeroed. */
void *allocate(size_t size) __attribute__((returns_nonnull));
/* Makes room for one more item. */
void *list_grow(void *items, int count, size_t size) __attribute__((returns_nonnull));

char *substring(const char *start, size_t length);
/* How many letters must be added, dropped or changed; or, beyond `limit`, some larger number. */
int edit_distance(const char *a, const char *b, int limit);
char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);
/* Goes on from the hash of what came before, or from 1. */
uint64_t hash_string(const char *string, uint64_t hash);
/* Null equals nothing. */
bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
/* Whether `word` is one of the space-separated `words`. */
bool among(const char *word, const char *words);
bool list_has(const string_list *list, const char *string);
/* Returns false if the string was there already. */
bool list_add_once(string_list *list, const char *string);
void list_append(string_list *to, const string_list *from);
/* Null if the key is not there. */
const void *map_get(const struct map *map, const void *key);
/* Returns false if the key was there already. */
bool map_put(struct map *map, const void *key, const void *value);
/* As a C string literal, in plain ASCII. */
char *quoted(const char *string);

void text_append(struct text *text, const char *bytes, size_t length);
void put(struct text *text, const char *pattern, ...) PRINTF_LIKE(2, 3);
const char *text_string(const struct text *text);

/* These return false with errno set. */
bool read_file(const char *path, struct text *contents);
/* A regular file is replaced whole or not at all. */
bool write_file(const char *path, const struct text *contents);

#endif
