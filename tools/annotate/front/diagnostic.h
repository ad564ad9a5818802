/* Messages in clang's manner: location, source line and caret. */
#ifndef ANNOTATE_DIAGNOSTIC_H
#define ANNOTATE_DIAGNOSTIC_H

#include "source.h"

/* A reason not to take a directive. Whether it is an error is up to who asked. */
struct diagnostic {
    const struct token *at; /* a token of the code, of the original, or a pragma's # */
    const char *message;
    const char *advice; /* may be null */
};

typedef LIST(struct diagnostic *) diagnostic_list;

/* Adds a diagnostic, unless the same message is there. Returns false, for the caller to pass on. */
bool complain(diagnostic_list *refusals, const struct token *at, const char *advice, const char *pattern, ...)
    PRINTF_LIKE(4, 5);
/* The severity is "error", "warning", "note" or "remark". */
void report(const struct source *source, const char *severity, const struct diagnostic *diagnostic);
/* An error with no place in the source. Returns false. */
bool fail(const char *pattern, ...) PRINTF_LIKE(1, 2);
int error_count(void);

#endif
