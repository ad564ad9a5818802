#include "config.h"

#include "lex.h"

#include <locale.h>
#include <stdarg.h>

void reject(struct lexer *lex, const char *format, ...)
{
    va_list arguments;
    const int used = snprintf(lex->cause, MESSAGE_SIZE, "line %u: ", lex->line);
    va_start(arguments, format);
    vsnprintf(lex->cause + used, MESSAGE_SIZE - (size_t)used, format, arguments);
    va_end(arguments);
    longjmp(lex->escape, 1);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$';
}

static const char *skip_space(struct lexer *lex, const char *at)
{
    for (;; at++) {
        if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        if (at[0] == '/' && at[1] == '*') {
            for (at += 3; at[-1] && *at && !(at[-1] == '*' && *at == '/'); at++)
                lex->line += *at == '\n';
            if (!at[-1] || !*at)
                reject(lex, "a comment does not end");
        } else if (*at == '\n') {
            lex->line++;
        } else if (*at != ' ' && *at != '\t' && *at != '\r') {
            return at;
        }
    }
}

static const char *end_of_word(const char *at, bool with_dots)
{
    while (is_letter(*at) || is_digit(*at) || (with_dots && *at == '.') || (at[0] == ':' && at[1] == ':'))
        at += *at == ':' ? 2 : 1;
    return at;
}

static bool is_hexadecimal(const char *number)
{
    return number[0] == '0' && is_letter(number[1]) && strchr("xfd", number[1] | 32);
}

struct word advance(struct lexer *lex)
{
    const struct word taken = lex->token;
    const char *at = skip_space(lex, taken.text + taken.length), *end = at + 1;
    if (!*at) {
        lex->kind = END;
        end = at;
    } else if (is_letter(*at) || (*at == '%' && is_letter(*end))) {
        lex->kind = WORD;
        end = end_of_word(end, true);
    } else if (*at == '.') {
        lex->kind = DIRECTIVE;
        end = end_of_word(end, false);
    } else if (is_digit(*at)) {
        lex->kind = NUMBER;
        end = end_of_word(end, true);
        if (!is_hexadecimal(at) && (end[-1] | 32) == 'e' && (*end == '-' || *end == '+'))
            end = end_of_word(end + 1, false);
    } else if (*at == '"' && strchr(end, '"')) {
        lex->kind = STRING;
        end = strchr(end, '"') + 1;
    } else {
        lex->kind = PUNCTUATION;
        end += (*end == *at && strchr("<>&|", *at)) || (*end == '=' && strchr("<>=!", *at));
    }
    lex->token = (struct word){at, (size_t)(end - at)};
    return taken;
}

bool accept(struct lexer *lex, const char *text)
{
    if (*lex->token.text != *text || !word_is(lex->token, text))
        return false;
    advance(lex);
    return true;
}

void expect(struct lexer *lex, const char *text)
{
    if (!accept(lex, text))
        reject(lex, "expected '%s', not '%.*s'", text, SPELLING(lex->token));
}

struct word expect_word(struct lexer *lex)
{
    if (lex->kind != WORD)
        reject(lex, "expected a name, not '%.*s'", SPELLING(lex->token));
    return advance(lex);
}

static struct number whole(uint64_t value)
{
    return (struct number){WHOLE, value};
}

static struct number real(double value)
{
    struct number number = {DOUBLE, 0};
    memcpy(&number.bits, &value, sizeof value);
    return number;
}

static double value_of(struct number number)
{
    const uint32_t low = (uint32_t)number.bits;
    double wide;
    float narrow;
    memcpy(&wide, &number.bits, sizeof wide);
    memcpy(&narrow, &low, sizeof narrow);
    return number.kind == DOUBLE ? wide : number.kind == SINGLE ? narrow : (double)(int64_t)number.bits;
}

struct number as_real(struct number number, bool single)
{
    if (number.kind == (single ? SINGLE : DOUBLE))
        return number;
    const float narrow = (float)value_of(number);
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return single ? (struct number){SINGLE, bits} : real(value_of(number));
}

static struct number read_literal(struct lexer *lex)
{
    const struct word word = lex->token;
    const char base = is_hexadecimal(word.text) ? word.text[1] | 32 : 0;
    struct number number;
    char *end;
    if (lex->kind != NUMBER)
        reject(lex, "expected a number, not '%.*s'", SPELLING(word));
    if (base == 'f' || base == 'd') {
        number = (struct number){base == 'f' ? SINGLE : DOUBLE, strtoull(word.text + 2, &end, 16)};
    } else if (!base && strcspn(word.text, ".eE") < word.length) {
        const locale_t plain = must(newlocale(LC_ALL_MASK, "C", NULL));
        number = real(strtod_l(word.text, &end, plain));
        freelocale(plain);
    } else {
        number = whole(strtoull(word.text, &end, 0));
        end += *end == 'U';
    }
    if (end != word.text + word.length)
        reject(lex, "'%.*s' is not a number", SPELLING(word));
    advance(lex);
    return number;
}

static struct number read_term(struct lexer *lex)
{
    if (lex->kind == NUMBER)
        return read_literal(lex);
    if (accept(lex, "(")) {
        const struct number inner = read_expression(lex);
        expect(lex, ")");
        return inner;
    }
    if (accept(lex, "-")) {
        struct number n = read_term(lex);
        n.bits = n.kind == WHOLE ? 0 - n.bits : n.bits ^ UINT64_C(1) << (n.kind == SINGLE ? 31 : 63);
        return n;
    }
    if (accept(lex, "~"))
        return whole(~read_term(lex).bits);
    if (accept(lex, "!"))
        return whole(!read_term(lex).bits);
    return accept(lex, "+") ? read_term(lex) : accept(lex, "WARP_SZ") ? whole(LANES) : read_literal(lex);
}

static struct number apply_to_reals(struct lexer *lex, char sign, double a, double b)
{
    switch (sign) {
    case '*': return real(a * b);
    case '/': return real(a / b);
    case '+': return real(a + b);
    case '-': return real(a - b);
    default: reject(lex, "'%c' is for integers", sign);
    }
}

/* Whole numbers are signed. */
static struct number apply(struct lexer *lex, char sign, struct number left, struct number right)
{
    const uint64_t a = left.bits, b = right.bits;
    if (left.kind != WHOLE || right.kind != WHOLE)
        return apply_to_reals(lex, sign, value_of(left), value_of(right));
    if (b == 0 && (sign == '/' || sign == '%'))
        reject(lex, "division by zero");
    switch (sign) {
    case '*': return whole(a * b);
    case '/': return whole((uint64_t)((int64_t)a / (int64_t)b));
    case '%': return whole(a % b);
    case '+': return whole(a + b);
    case '-': return whole(a - b);
    case '<': return whole(a << b % 64);
    case '>': return whole((uint64_t)((int64_t)a >> b % 64));
    case '&': return whole(a & b);
    case '^': return whole(a ^ b);
    default: return whole(a | b);
    }
}

static int precedence(const struct lexer *lex)
{
    static const struct {
        const char *sign;
        int level;
    } signs[] = {{"*", 6},  {"/", 6},  {"%", 6}, {"+", 5}, {"-", 5},
                 {"<<", 4}, {">>", 4}, {"&", 3}, {"^", 2}, {"|", 1}};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (*lex->token.text == *signs[i].sign && word_is(lex->token, signs[i].sign))
            return signs[i].level;
    return 0;
}

static struct number read_above(struct lexer *lex, int floor)
{
    struct number left = read_term(lex);
    for (int level; (level = precedence(lex)) > floor;) {
        const char sign = *advance(lex).text;
        left = apply(lex, sign, left, read_above(lex, level));
    }
    return left;
}

struct number read_expression(struct lexer *lex)
{
    return read_above(lex, 0);
}

uint64_t read_whole_number(struct lexer *lex)
{
    const struct number number = read_expression(lex);
    if (number.kind != WHOLE)
        reject(lex, "expected an integer");
    return number.bits;
}
