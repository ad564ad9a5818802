/* Prints messages. The preprocessor keeps lines but not columns, so a caret finds its token again by
 * spelling. */
#include "config.h"

#include "diagnostic.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static int errors;

int error_count(void)
{
    return errors;
}

bool complain(diagnostic_list *refusals, const struct token *at, const char *advice, const char *pattern, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(message, sizeof message, pattern, arguments);
    va_end(arguments);
    EACH (known, *refusals)
        if (equal(known->message, message))
            return false;
    struct diagnostic *diagnostic = NEW(struct diagnostic);
    *diagnostic = (struct diagnostic){at, format("%s", message), advice};
    PUSH(*refusals, diagnostic);
    return false;
}

bool fail(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    fputs("redux-annotate: error: ", stderr);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    errors++;
    return false;
}

static bool holds(const token_list *tokens, const struct token *token)
{
    return (uintptr_t)token - (uintptr_t)tokens->items < sizeof *token * (size_t)tokens->count;
}

/* The token with the same spelling and rank on the same line; failing that, a macro there, or the line's
 * first. */
static const struct token *as_written(const struct source *source, const token_list *written,
                                      const struct token *token)
{
    if (holds(written, token))
        return token;
    int rank = 0;
    bool in_code = holds(&source->code, token);
    for (const struct token *at = token; in_code && at-- > source->code.items && at->line == token->line;)
        rank += token_is(at, token->text);
    const struct token *first = NULL, *macro = NULL, *same = NULL;
    for (const struct token *at = written->items; at->kind != TOKEN_END; at++) {
        if (at->line != token->line)
            continue;
        first = first ? first : at;
        if (in_code && !macro && source_macro(source, at->text, token))
            macro = at;
        if (token_is(at, token->text) && rank-- >= 0)
            same = at;
    }
    return same ? same : macro ? macro : first;
}

static void show_caret(const char *line, const char *at)
{
    fprintf(stderr, "%.*s\n", (int)strcspn(line, "\r\n"), line);
    for (; line < at; line++)
        if ((*line & 0xC0) != 0x80)
            fputc(*line == '\t' ? '\t' : ' ', stderr);
    fputs("^\n", stderr);
}

void report(const struct source *source, const char *severity, const struct diagnostic *diagnostic)
{
    struct text text = source->original;
    token_list written = source->written;
    if (diagnostic->at->included) {
        if (!read_file(diagnostic->at->file, &text))
            text = (struct text){0};
        written = lex(text_string(&text), text.length, diagnostic->at->file);
    }
    const struct token *token = as_written(source, &written, diagnostic->at);
    const char *at = text_string(&text) + (token ? token->offset : 0), *line = at;
    while (line > text_string(&text) && line[-1] != '\n')
        line--;
    const char *location =
        format("%s:%d:%d", diagnostic->at->file, diagnostic->at->line, (int)(at - line) + 1);
    fprintf(stderr, "%s: %s: %s\n", location, severity, diagnostic->message);
    if (token)
        show_caret(line, at);
    if (diagnostic->advice)
        fprintf(stderr, "%s: note: %s\n", location, diagnostic->advice);
    errors += equal(severity, "error");
}
