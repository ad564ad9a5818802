/* The lexer. It follows #line directives and line markers, so a token of the preprocessed text and its source
 * in the original have the same file and line. */
#include "config.h"

#include "lex.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct lexer {
    const char *start, *at, *end;
    struct token next; /* the position and flags that the next token will have */
    int include_depth;
    int line_start; /* the first token of the current logical line */
    token_list tokens;
};

static size_t splice_length(const char *at)
{
    if (at[0] != '\\')
        return 0;
    size_t blanks = strspn(at + 1, " \t\r");
    return at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

static void advance(struct lexer *lexer, size_t length)
{
    for (; length && lexer->at < lexer->end; length--)
        lexer->next.line += *lexer->at++ == '\n';
}

static const char *unquote(const char *literal)
{
    struct text out = {0};
    for (const char *at = literal + 1; at[0] && at[1]; at++) {
        char c = *at;
        if (c == '\\' && strspn(at + 1, "01234567") >= 3) {
            c = (char)strtol(substring(at + 1, 3), NULL, 8);
            at += 3;
        } else if (c == '\\') {
            at++;
            c = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        }
        text_append(&out, &c, 1);
    }
    return text_string(&out);
}

static void follow_line_marker(struct lexer *lexer)
{
    const struct token *at = lexer->tokens.items + lexer->line_start + 1;
    const struct token *end = lexer->tokens.items + lexer->tokens.count;
    at += at < end && token_is(at, "line");
    if (at >= end || at->kind != TOKEN_NUMBER)
        return;
    lexer->next.line = (int)strtol(at++->text, NULL, 10);
    const char *file = at < end && at->kind == TOKEN_STRING ? unquote(at++->text) : lexer->next.file;
    bool moves = !equal(file, lexer->next.file), system = false;
    for (; at < end; at++) {
        lexer->include_depth += token_is(at, "1") - token_is(at, "2");
        moves |= among(at->text, "1 2");
        system |= token_is(at, "3");
    }
    if (moves) { /* gcc also marks what a system header's macro has put into the user's own line */
        lexer->next.file = file;
        lexer->next.system = system;
    }
    lexer->next.included = lexer->include_depth > 0 || lexer->next.system;
}

static void end_line(struct lexer *lexer)
{
    advance(lexer, 1);
    if (lexer->next.in_directive)
        follow_line_marker(lexer);
    lexer->next.in_directive = false;
    lexer->next.starts_line = true;
}

/* Returns false at a token. */
static bool skip_blank(struct lexer *lexer)
{
    const char *at = lexer->at;
    if (splice_length(at)) {
        advance(lexer, splice_length(at));
        return true;
    }
    if (*at == '\n') {
        end_line(lexer);
    } else if (at[0] == '/' && at[1] == '*') {
        const char *close = memmem(at + 2, (size_t)(lexer->end - at - 2), "*/", 2);
        advance(lexer, (size_t)((close ? close + 2 : lexer->end) - at));
    } else if (at[0] == '/' && at[1] == '/') {
        while (lexer->at < lexer->end && *lexer->at != '\n')
            advance(lexer, splice_length(lexer->at) ? splice_length(lexer->at) : 1);
    } else if (isspace((unsigned char)*at) || !*at) {
        advance(lexer, 1);
    } else {
        return false;
    }
    lexer->next.spaced = true;
    return true;
}

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

/* gcc's preprocessor writes the letters of a name that are not ASCII as \U000000e9. */
static size_t escape_length(const char *at)
{
    const size_t digits = at[0] != '\\' ? 0 : at[1] == 'U' ? 8 : at[1] == 'u' ? 4 : 0;
    return digits && strspn(at + 2, "0123456789abcdefABCDEF") >= digits ? digits + 2 : 0;
}

static const char *without_escapes(const char *name)
{
    struct text out = {0};
    for (size_t length; *name; name += length ? length : 1) {
        length = escape_length(name);
        const unsigned long code = length ? strtoul(substring(name + 2, length - 2), NULL, 16) : 0;
        const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        put(&out, "%c", more ? (char)(0xff80 >> more | code >> 6 * more) : length ? (char)code : *name);
        for (int k = more - 1; k >= 0; k--)
            put(&out, "%c", (char)(0x80 | (code >> 6 * k & 0x3f)));
    }
    return out.bytes;
}

static size_t literal_length(const char *at)
{
    size_t length = 1;
    while (at[length] && at[length] != at[0] && at[length] != '\n')
        length += splice_length(at + length)             ? splice_length(at + length)
                  : at[length] == '\\' && at[length + 1] ? 2
                                                         : 1;
    return length + (at[length] == at[0]);
}

static size_t measure(const char *at, enum token_kind *kind)
{
    size_t length = 0;
    if (isdigit((unsigned char)at[at[0] == '.'])) {
        *kind = TOKEN_NUMBER;
        for (length = 1; in_name(at[length]) || at[length] == '.' ||
                         (at[length] == '\'' && in_name(at[length + 1])) ||
                         ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1]));)
            length++;
        return length;
    }
    while (in_name(at[length]) || escape_length(at + length))
        length += at[length] == '\\' ? escape_length(at + length) : 1;
    if ((at[length] == '"' || at[length] == '\'') && (!length || among(substring(at, length), "L u U u8"))) {
        *kind = TOKEN_STRING;
        return length + literal_length(at + length);
    }
    *kind = length ? TOKEN_NAME : TOKEN_PUNCTUATOR;
    if (length)
        return length;
    if (starts_with(at, "<<=") || starts_with(at, ">>=") || starts_with(at, "..."))
        return 3;
    const char pair[] = {at[0], at[1], '\0'};
    return at[1] > ' ' && among(pair, "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##") ? 2 : 1;
}

static void take_token(struct lexer *lexer)
{
    if (lexer->next.starts_line) {
        lexer->line_start = lexer->tokens.count;
        lexer->next.in_directive = *lexer->at == '#';
    }
    struct token token = lexer->next;
    size_t length = measure(lexer->at, &token.kind);
    token.text = substring(lexer->at, length);
    if (token.kind == TOKEN_NAME && strchr(token.text, '\\'))
        token.text = without_escapes(token.text);
    token.offset = (size_t)(lexer->at - lexer->start);
    token.end = token.offset + length;
    PUSH(lexer->tokens, token);
    advance(lexer, length);
    lexer->next.spaced = lexer->next.starts_line = false;
}

token_list lex(const char *bytes, size_t length, const char *file)
{
    struct lexer lexer = {bytes, bytes, bytes + length,
                          .next = {.file = file, .line = 1, .starts_line = true}};
    if (starts_with(bytes, "\xEF\xBB\xBF"))
        lexer.at += 3;
    while (lexer.at < lexer.end)
        if (!skip_blank(&lexer))
            take_token(&lexer);
    struct token end = {TOKEN_END, "", length, length, lexer.next.file, lexer.next.line, .starts_line = true};
    PUSH(lexer.tokens, end);
    lexer.tokens.count--;
    return lexer.tokens;
}

bool token_is(const struct token *token, const char *text)
{
    return equal(token->text, text);
}

bool is_plain_name(const token_list *tokens, const struct token *token)
{
    return token->kind == TOKEN_NAME && (token == tokens->items || !among(token[-1].text, ". ->"));
}

const struct token *closing_bracket(const struct token *open)
{
    int depth = 0;
    for (; open->kind != TOKEN_END; open++) {
        if (open->kind == TOKEN_PUNCTUATOR)
            depth += among(open->text, "( [ {") - among(open->text, ") ] }");
        if (depth <= 0)
            break;
    }
    return open;
}

const struct token *next_line(const struct token *token)
{
    if (token->kind != TOKEN_END)
        token++;
    while (!token->starts_line)
        token++;
    return token;
}

const char *spell_tokens(const struct token *first, const struct token *end)
{
    struct text out = {0};
    for (const struct token *at = first; at < end; at++)
        put(&out, "%s%s", at > first && at->spaced ? " " : "", at->text);
    return text_string(&out);
}

string_list identifiers_in(const char *text)
{
    string_list names = {0};
    struct map seen = {0};
    token_list tokens = lex(text, strlen(text), "");
    for (int i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind == TOKEN_NAME && map_put(&seen, tokens.items[i].text, NULL))
            PUSH(names, tokens.items[i].text);
    return names;
}

bool has_identifier(const char *text, const char *name)
{
    const string_list names = identifiers_in(text);
    return list_has(&names, name);
}

const struct token *with_attributes(const struct token *last)
{
    while (token_is(last + 1, "__attribute__"))
        last = closing_bracket(last + 2);
    return last;
}
