/* Puts what only gcc can parse into words that clang can, with the same meaning. Each function edits the
 * preprocessed text and sorts it again, if it has anything to change. */
#ifndef ANNOTATE_GNU_H
#define ANNOTATE_GNU_H

#include "diagnostic.h"

/* Calls through <tgmath.h>. */
void respell_generic_math(struct source *source);
/* To clang, _Float32 and its kin are other names for the standard types, so the _Generic selections of the C
 * library's macros must not list both. */
void drop_alias_choices(struct source *source);
/* Where a parse has failed just after a label, a declaration or a brace may follow it. Returns whether any
 * of the errors was such. */
bool end_labels(struct source *source, const diagnostic_list *errors);
/* The macros that name gcc's types for clang. */
void add_gnu_types(string_list *arguments);

#endif
