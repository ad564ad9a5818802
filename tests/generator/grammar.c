/* A list of rules, of which the latest with a name counts. */
#include "config.h"

#include "grammar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct rule {
    const char *name, *pattern;
};

static LIST(struct rule) rules;
static uint64_t state;

void grammar_start(uint64_t seed)
{
    state = seed << 20;
    rules.count = 0;
}

int choose(int count)
{
    uint64_t z = ++state * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93;
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93;
    return (int)((z >> 32) % (uint64_t)count);
}

static const char *pattern_of(const char *name)
{
    for (int i = rules.count - 1; i >= 0; i--)
        if (equal(rules.items[i].name, name))
            return rules.items[i].pattern;
    fprintf(stderr, "generate: there is no rule '%s'\n", name);
    exit(EXIT_FAILURE);
}

static const char *any_alternative(const char *pattern)
{
    int count = 1;
    for (const char *at = pattern; *at; at++)
        count += *at == '@';
    for (int skip = choose(count); skip > 0; skip--)
        pattern += strcspn(pattern, "@") + 1;
    return substring(pattern, strcspn(pattern, "@"));
}

const char *expand(const char *pattern)
{
    struct text out = {0};
    for (const char *at = any_alternative(pattern); *at;) {
        const size_t plain = strcspn(at, "$");
        text_append(&out, at, plain);
        if (!*(at += plain))
            break;
        const size_t length = strspn(++at, "abcdefghijklmnopqrstuvwxyz");
        put(&out, "%s", expand(pattern_of(substring(at, length))));
        at += length;
    }
    return text_string(&out);
}

void define(const char *name, const char *pattern)
{
    PUSH(rules, ((struct rule){name, pattern}));
}

void extend(const char *name, const char *pattern)
{
    define(name, format("%s@%s", pattern_of(name), pattern));
}

const char *fix(const char *name, const char *pattern)
{
    const char *text = expand(pattern);
    define(name, text);
    return text;
}
