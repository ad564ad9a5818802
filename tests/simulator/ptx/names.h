/* A table of names in nested scopes. It starts as zero, and does not copy the names. */
#ifndef SIMULATOR_NAMES_H
#define SIMULATOR_NAMES_H

#include "common.h"

struct word {
    const char *text;
    size_t length;
};

/* For "%.*s". */
#define SPELLING(word) (int)(word).length, (word).text

static inline struct word word_of(const char *text)
{
    return (struct word){text, strlen(text)};
}

static inline bool word_is(struct word word, const char *text)
{
    return strncmp(word.text, text, word.length) == 0 && text[word.length] == '\0';
}

struct name {
    struct word word;
    unsigned kind;
    uint32_t size;
    uint64_t value;
    size_t older; /* one more than the index of the next name in its bucket */
};

enum { NAME_BUCKETS = 1024 };

struct names {
    struct name *list;
    size_t count, buckets[NAME_BUCKETS];
};

/* What these give is valid until the next name is added. The newest of a spelling hides the others. */
struct name *names_add(struct names *names, struct word word, unsigned kind, uint64_t value);
struct name *names_find(const struct names *names, struct word word);
/* Ends a scope, by going back to an earlier count. */
void names_drop(struct names *names, size_t count);

#endif
