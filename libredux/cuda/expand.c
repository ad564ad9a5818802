#include "config.h"

#include "expand.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 24, MAX_DIRECTIVE = 512, MAX_DEPTH = 64 };

/* A variable that lasts for one include or one turn of a loop. */
struct local {
    const struct local *outer;
    const char *name, *value;
};

struct expander {
    const struct rdx_variables *variables;
    FILE *out;
    unsigned depth;
    const char *scope;
};

struct lines {
    const char *start, *end;
};

void rdx_set(struct rdx_variables *variables, const char *format, ...)
{
    char **entries = realloc(variables->entries, (variables->count + 1) * sizeof *entries);
    char scoped[MAX_DIRECTIVE];
    if (variables->scope)
        snprintf(scoped, sizeof scoped, "%s:%s", variables->scope, format);
    va_list args;
    va_start(args, format);
    if (entries)
        variables->entries = entries;
    if (entries && vasprintf(&entries[variables->count], variables->scope ? scoped : format, args) >= 0)
        variables->count++;
    else
        variables->failed = true;
    va_end(args);
}

void rdx_variables_free(struct rdx_variables *variables)
{
    for (size_t i = 0; i < variables->count; i++)
        free(variables->entries[i]);
    free(variables->entries);
    *variables = (struct rdx_variables){0};
}

static const char *find_set(const struct rdx_variables *variables, const char *name, size_t length)
{
    for (size_t i = variables->count; i-- > 0;) {
        const char *entry = variables->entries[i];
        if (entry[0] == name[0] && strncmp(entry, name, length) == 0 && entry[length] == '=')
            return entry + length + 1;
    }
    return NULL;
}

static const char *find_plain(const struct expander *x, const struct local *local, const char *name,
                              size_t length)
{
    for (; local; local = local->outer)
        if (strncmp(local->name, name, length) == 0 && local->name[length] == '\0')
            return local->value;
    const char *value = NULL;
    if (x->scope) {
        char scoped[2 * MAX_DIRECTIVE];
        snprintf(scoped, sizeof scoped, "%s:%.*s", x->scope, (int)length, name);
        value = find_set(x->variables, scoped, strlen(scoped));
    }
    return value ? value : find_set(x->variables, name, length);
}

static const char *find(const struct expander *x, const struct local *local, const char *name, size_t length)
{
    const char *dot = memchr(name, '.', length);
    const char *index = dot ? find_plain(x, local, name, (size_t)(dot - name)) : NULL;
    if (!index)
        return find_plain(x, local, name, length);
    char indexed[MAX_DIRECTIVE];
    snprintf(indexed, sizeof indexed, "%.*s[%s]%.*s", (int)(dot - name), name, index,
             (int)(name + length - dot), dot);
    return find_plain(x, NULL, indexed, strlen(indexed));
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static redux_status substitute(const struct expander *x, const struct local *local, const char *line,
                               FILE *out)
{
    const char *end = next_line(line), *plain = line;
    for (const char *at = line; at < end && !(at[0] == '/' && at[1] == '/'); at++) {
        if (at[0] != '$' || at[1] != '{')
            continue;
        const size_t length = strcspn(at + 2, "}\n");
        const char *value = at[2 + length] == '}' ? find(x, local, at + 2, length) : NULL;
        if (!value)
            return rdx_fail(REDUX_ERROR_UNSUPPORTED, "kernel text: unknown name ${%.*s}", (int)length,
                            at + 2);
        fwrite(plain, 1, (size_t)(at - plain), out);
        fputs(value, out);
        at += length + 2;
        plain = at + 1;
    }
    fwrite(plain, 1, (size_t)(end - plain), out);
    return REDUX_OK;
}

struct directive {
    char text[MAX_DIRECTIVE];
    char *word[MAX_WORDS];
    unsigned words;
};

static redux_status read_directive(const struct expander *x, const struct local *local, const char *line,
                                   struct directive *d)
{
    memset(d->text, 0, sizeof d->text);
    FILE *out = fmemopen(d->text, sizeof d->text - 1, "w");
    if (!out)
        return rdx_out_of_memory();
    const redux_status status = substitute(x, local, line, out);
    fclose(out);
    char *rest;
    d->words = 0;
    for (char *word = strtok_r(d->text, " \n", &rest);
         word && !starts_with(word, "//") && d->words < MAX_WORDS; word = strtok_r(NULL, " \n", &rest))
        d->word[d->words++] = word;
    return status;
}

static bool opens_block(const char *line)
{
    return starts_with(line, "#repeat ") || starts_with(line, "#for ") || starts_with(line, "#if ") ||
           starts_with(line, "#with ");
}

/* The #else or #end that closes the block whose body starts at `line`, or `end` if there is none. */
static const char *find_close(const char *line, const char *end)
{
    for (unsigned depth = 0; line < end; line = next_line(line)) {
        if (depth == 0 && (starts_with(line, "#else") || starts_with(line, "#end")))
            break;
        depth += opens_block(line);
        depth -= starts_with(line, "#end");
    }
    return line;
}

static redux_status find_part(const char *reference, struct lines *part)
{
    const size_t length = strcspn(reference, ":");
    const struct rdx_ptx_file *file = rdx_ptx_files;
    while (file->name && (strlen(file->name) != length || strncmp(file->name, reference, length) != 0))
        file++;
    char heading[MAX_DIRECTIVE];
    snprintf(heading, sizeof heading, "\n#part %s\n", reference + length + (reference[length] == ':'));
    const char *start = file->name ? strstr(file->text, heading) : NULL;
    if (!start)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "kernel text: no part %s", reference);
    part->start = start + strlen(heading);
    const char *next = strstr(part->start - 1, "\n#part ");
    part->end = next ? next + 1 : part->start + strlen(part->start);
    return REDUX_OK;
}

static redux_status expand_lines(struct expander *x, const struct local *local, struct lines lines);

static redux_status include(struct expander *x, const struct local *local, struct directive *d)
{
    struct local settings[MAX_WORDS];
    struct lines part;
    for (unsigned i = 2; i < d->words; i++) {
        char *equals = strchr(d->word[i], '=');
        if (!equals)
            return rdx_fail(REDUX_ERROR_UNSUPPORTED, "kernel text: %s is not a setting", d->word[i]);
        *equals = '\0';
        settings[i] = (struct local){local, d->word[i], equals + 1};
        local = &settings[i];
    }
    const redux_status status = find_part(d->word[1], &part);
    return status != REDUX_OK ? status : expand_lines(x, local, part);
}

static redux_status loop(struct expander *x, const struct local *local, const struct directive *d,
                         struct lines body)
{
    const bool counted = strcmp(d->word[0], "#repeat") == 0;
    const unsigned long turns = !counted ? d->words - 2 : d->words > 2 ? strtoul(d->word[2], NULL, 10) : 0;
    redux_status status = REDUX_OK;
    for (unsigned long turn = 0; turn < turns && status == REDUX_OK; turn++) {
        char number[24];
        snprintf(number, sizeof number, "%lu", turn);
        const struct local index = {local, d->word[1], counted ? number : d->word[2 + turn]};
        status = expand_lines(x, &index, body);
    }
    return status;
}

/* Carries out the directive at lines->start, and moves that past it. */
static redux_status obey(struct expander *x, const struct local *local, struct lines *lines)
{
    const char *line = lines->start;
    struct directive d;
    const redux_status status = read_directive(x, local, line, &d);
    if (status != REDUX_OK)
        return status;
    lines->start = next_line(line);
    if (d.words >= 2 && starts_with(line, "#include "))
        return include(x, local, &d);

    const struct lines body = {lines->start, find_close(lines->start, lines->end)};
    struct lines otherwise = {body.end, body.end};
    if (starts_with(body.end, "#else"))
        otherwise = (struct lines){next_line(body.end), find_close(next_line(body.end), lines->end)};
    if (d.words < 2 || !opens_block(line) || otherwise.end == lines->end)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "kernel text: bad or unclosed directive %.*s",
                        (int)strcspn(line, "\n"), line);
    lines->start = next_line(otherwise.end);
    if (starts_with(line, "#if "))
        return expand_lines(x, local, strcmp(d.word[1], "0") != 0 ? body : otherwise);
    if (starts_with(line, "#with "))
        return expand_lines(&(struct expander){x->variables, x->out, x->depth, d.word[1]}, local, body);
    return loop(x, local, &d, body);
}

/* The value of the variable that is alone on a line, or NULL. */
static const char *whole_line(const struct expander *x, const struct local *local, const char *line)
{
    const size_t length = starts_with(line, "${") ? strcspn(line + 2, "}\n") : 0;
    return length && starts_with(line + 2 + length, "}\n") ? find(x, local, line + 2, length) : NULL;
}

static redux_status expand_lines(struct expander *x, const struct local *local, struct lines lines)
{
    redux_status status = REDUX_OK;
    if (++x->depth > MAX_DEPTH)
        status = rdx_fail(REDUX_ERROR_UNSUPPORTED, "kernel text: a part includes itself");
    while (status == REDUX_OK && lines.start < lines.end) {
        const char *text = whole_line(x, local, lines.start);
        if (*lines.start == '#') {
            status = obey(x, local, &lines);
        } else if (text) {
            status = expand_lines(x, local, (struct lines){text, text + strlen(text)});
            fputc('\n', x->out);
            lines.start = next_line(lines.start);
        } else {
            status = substitute(x, local, lines.start, x->out);
            lines.start = next_line(lines.start);
        }
    }
    x->depth--;
    return status;
}

redux_status rdx_expand(const char *part, const struct rdx_variables *variables, char **text)
{
    struct lines lines;
    size_t size;
    *text = NULL;
    redux_status status = find_part(part, &lines);
    if (status != REDUX_OK)
        return status;
    struct expander x = {variables, variables->failed ? NULL : open_memstream(text, &size), 0, NULL};
    if (!x.out)
        return rdx_out_of_memory();
    status = expand_lines(&x, NULL, lines);
    const bool incomplete = ferror(x.out);
    if ((fclose(x.out) != 0 || incomplete || !*text) && status == REDUX_OK)
        status = rdx_out_of_memory();
    if (status != REDUX_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
