#include "config.h"

#include "names.h"

static size_t bucket_of(struct word word)
{
    size_t hash = 0;
    for (size_t i = 0; i < word.length; i++)
        hash = hash * 31 + (unsigned char)word.text[i];
    return hash % NAME_BUCKETS;
}

struct name *names_add(struct names *names, struct word word, unsigned kind, uint64_t value)
{
    size_t *bucket = &names->buckets[bucket_of(word)];
    APPEND(names->list, names->count, (struct name){word, kind, 0, value, *bucket});
    *bucket = names->count;
    return &names->list[names->count - 1];
}

struct name *names_find(const struct names *names, struct word word)
{
    for (size_t next = names->buckets[bucket_of(word)]; next; next = names->list[next - 1].older) {
        struct name *name = &names->list[next - 1];
        if (name->word.length == word.length && memcmp(name->word.text, word.text, word.length) == 0)
            return name;
    }
    return NULL;
}

void names_drop(struct names *names, size_t count)
{
    while (names->count > count) {
        const struct name *last = &names->list[--names->count];
        names->buckets[bucket_of(last->word)] = last->older;
    }
}
