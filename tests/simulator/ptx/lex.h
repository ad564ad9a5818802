/* PTX's tokens and constant expressions. */
#ifndef SIMULATOR_LEX_H
#define SIMULATOR_LEX_H

#include "names.h"
#include "program.h"

#include <setjmp.h>

/* An instruction's name is one WORD with all its dots, but each DIRECTIVE has only one. */
enum token_kind { END, WORD, DIRECTIVE, NUMBER, STRING, PUNCTUATION };

struct lexer {
    enum token_kind kind;
    struct word token;
    uint32_t line;
    char *cause;
    jmp_buf escape;
};

struct number {
    enum { WHOLE, SINGLE, DOUBLE } kind;
    uint64_t bits;
};

/* Gives up on the module, with the line and the cause. */
_Noreturn void reject(struct lexer *lex, const char *format, ...) PRINTF(2);

/* Gives the current token, and goes on to the next. */
struct word advance(struct lexer *lex);
bool accept(struct lexer *lex, const char *text);
void expect(struct lexer *lex, const char *text);
struct word expect_word(struct lexer *lex);

struct number read_expression(struct lexer *lex);
uint64_t read_whole_number(struct lexer *lex);
struct number as_real(struct number number, bool single);

#endif
