/* The comments by which redux-annotate says what it has done to a file, and which redux-cc looks for. */
#ifndef COMMON_MARKS_H
#define COMMON_MARKS_H

#define MARK_REWRITTEN "/* Written by redux-annotate. Edit the original instead. */"
#define MARK_FLAT "/* As preprocessed, for redux. */"

#endif
