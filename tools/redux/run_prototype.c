#include "config.h"

#include "base/status.h"
#include "run_prototype.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define refuse(...) rdx_fail(REDUX_ERROR_ARGUMENT, __VA_ARGS__)

/* Each spelling lists its keywords in the order of this table. */
static const char *const keywords[] = {"signed", "unsigned", "short",  "long", "char",
                                       "int",    "float",    "double", "void", "complex"};

static const struct {
    unsigned type;
    const char *spellings;
} types[] = {
    {CHAR_MIN < 0 ? REDUX_I8 : REDUX_U8, "char "},
    {REDUX_I8, "signed+char int8_t "},
    {REDUX_U8, "unsigned+char uint8_t bool _Bool "},
    {REDUX_I16, "short short+int signed+short signed+short+int int16_t "},
    {REDUX_U16, "unsigned+short unsigned+short+int uint16_t "},
    {REDUX_I32, "int signed signed+int int32_t "},
    {REDUX_U32, "unsigned unsigned+int uint32_t "},
    {REDUX_I64, "long long+int signed+long signed+long+int long+long long+long+int signed+long+long "
                "signed+long+long+int int64_t ssize_t ptrdiff_t intptr_t off_t "},
    {REDUX_U64, "unsigned+long unsigned+long+int unsigned+long+long unsigned+long+long+int uint64_t size_t "
                "uintptr_t "},
    {REDUX_F16, "_Float16 "},
    {REDUX_BF16, "__bf16 "},
    {REDUX_F32, "float "},
    {REDUX_F64, "double "},
    {REDUX_C32, "float+complex "},
    {REDUX_C64, "double+complex "},
    {TYPE_LONG_DOUBLE, "long+double "},
    {TYPE_VOID, "void "},
};

bool is_one_of(const char *word, size_t length, const char *list)
{
    for (; *list; list += strcspn(list, " ") + 1)
        if (strcspn(list, " ") == length && strncmp(list, word, length) == 0)
            return true;
    return false;
}

static const char *skip_spaces(const char *at)
{
    while (isspace((unsigned char)*at))
        at++;
    return at;
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalpha((unsigned char)at[length]) || at[length] == '_' ||
           (length && isdigit((unsigned char)at[length])))
        length++;
    return length;
}

struct specifiers {
    unsigned char keywords[RDX_COUNT(keywords)];
    char other[RDX_SYMBOL_SIZE];
    bool any;
};

/* Returns false for a word that is not part of the type, and so is the name. */
static bool take_specifier(struct specifiers *s, const char *word, size_t length)
{
    if (is_one_of(word, length, "_Complex "))
        length = strlen(word = "complex");
    for (size_t k = 0; k < RDX_COUNT(keywords); k++) {
        if (strlen(keywords[k]) == length && strncmp(word, keywords[k], length) == 0 && s->keywords[k] < 3) {
            s->keywords[k]++;
            return s->any = true;
        }
    }
    if (s->any)
        return false;
    snprintf(s->other, sizeof s->other, "%.*s", (int)length, word);
    return s->any = true;
}

static redux_status find_type(const struct specifiers *s, unsigned *type)
{
    char spelling[2 * RDX_SYMBOL_SIZE], *end = stpcpy(spelling, s->other);
    for (size_t k = 0; k < RDX_COUNT(keywords); k++)
        for (unsigned i = 0; i < s->keywords[k]; i++)
            end = stpcpy(stpcpy(end, end > spelling ? "+" : ""), keywords[k]);
    for (size_t t = 0; t < RDX_COUNT(types); t++) {
        *type = types[t].type;
        if (is_one_of(spelling, strlen(spelling), types[t].spellings))
            return REDUX_OK;
    }
    while ((end = strchr(spelling, '+')))
        *end = ' ';
    return s->any ? refuse("'%s' is not a standard C number type; spell out a typedef", spelling)
                  : refuse("a type is missing");
}

/* Reads up to the next comma or parenthesis. */
static redux_status parse_declaration(const char **text, struct declaration *d)
{
    struct specifiers specifiers = {0};
    const char *at = *text;
    *d = (struct declaration){0};
    for (size_t length; *(at = skip_spaces(at)) && !strchr(",()", *at); at += length) {
        length = word_length(at);
        if (*at == '*' || (*at == '[' && strchr(at, ']'))) {
            if (d->pointer)
                return refuse("it has a pointer to a pointer, or an array of arrays");
            d->pointer = true;
            d->brackets = *at == '[';
            length = d->brackets ? strcspn(at, "]") + 1 : 1;
        } else if (is_one_of(at, length, "const volatile restrict __restrict __restrict__ extern ")) {
            d->constant |= !d->pointer && *at == 'c';
        } else if (length == 0 || length >= sizeof d->name || d->name[0]) {
            if (specifiers.any && find_type(&specifiers, &d->type) != REDUX_OK)
                return REDUX_ERROR_ARGUMENT;
            return refuse("cannot read the prototype at '%.40s'", at);
        } else if (d->pointer || !take_specifier(&specifiers, at, length)) {
            memcpy(d->name, at, length);
        }
    }
    *text = at;
    return find_type(&specifiers, &d->type);
}

redux_status parse_prototype(const char *text, struct prototype *p)
{
    redux_status status = parse_declaration(&text, &p->function);
    if (status != REDUX_OK)
        return status;
    if (*text != '(' || !p->function.name[0])
        return refuse("a prototype needs a result type, a name and parameters in parentheses");
    for (p->count = 0; *text == (p->count ? ',' : '('); p->count++) {
        text++;
        if (p->count == RDX_MAX_PARAMETERS)
            return refuse("it has more than %d parameters", RDX_MAX_PARAMETERS);
        if ((status = parse_declaration(&text, &p->parameters[p->count])) != REDUX_OK)
            return status;
    }
    if (*text != ')' || text[1 + strspn(text + 1, "; \t\n")])
        return refuse("the parameters must end with the prototype's last ')'");
    return REDUX_OK;
}
