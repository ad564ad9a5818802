/* The parts of the emit pass for scans and for mergers. */
#ifndef ANNOTATE_EMIT_RUNNING_H
#define ANNOTATE_EMIT_RUNNING_H

#include "parts.h"

/* scans.c */
/* Makes a copy of the body the slice that finds shares, or the term that takes the prefixes. */
void edit_scans(struct edits *body, const struct loop *loop, bool is_slice);
/* What comes before and after the body of such a term. */
const char *scan_locals(const struct loop *loop);
void emit_scan_end(struct text *out, const struct loop *loop);
void emit_share_end(struct text *out, const struct loop *loop);
/* In the run function: before the fixed values, and after the conditions. */
void emit_survey_start(struct text *out, const struct loop *loop);
void emit_survey(struct text *out, const struct loop *loop);

/* merges.c */
/* What comes before and after the body of each term. */
const char *merged_locals(const struct loop *loop);
void emit_merged_end(struct text *out, const struct loop *loop);
/* A merged variable's identity, or its value at the start of the loop. */
const char *merged_value(const struct accumulator *a, bool at_start);
/* The statement that merges one lvalue into another; and the functions that it calls. */
const char *merging(const struct loop *loop, const struct accumulator *a, const char *into, const char *next);
void emit_mergers(struct text *out, const struct loop *loop, struct edits *instances, bool for_gpu);

#endif
