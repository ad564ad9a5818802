/* A bank holds the states of many outputs word by word, so that loops across the outputs vectorise. */
#ifndef RDX_AXES_BANK_H
#define RDX_AXES_BANK_H

#include "base/isa.h"
#include "model/problem.h"

enum { RDX_READ_AHEAD = 4096 }; /* bytes, for loops that go straight through memory */

struct rdx_bank {
    char *word[RDX_STATE_WORDS];
};

/* One fold's loops over the first `count` states of a bank. The arrays are by whether NaN is skipped. */
struct rdx_bank_loops {
    void (*clear)(const struct rdx_bank *bank, size_t count);
    /* State i takes terms[i], at a position that all share. */
    void (*take[2])(const struct rdx_bank *bank, size_t count, const void *terms, uint64_t position);
    /* left[i] = left[i] op right[i] */
    void (*combine)(const struct rdx_bank *left, const struct rdx_bank *right, size_t count);
};

/* sums[i] is that of the `length` terms from terms[i * length] on, at most a tile, in the fixed order. */
typedef void rdx_row_sums_fn(void *sums, size_t count, const void *terms, size_t length);

struct rdx_bank_kernels {
    void (*store_pairs)(const struct rdx_bank *, size_t count, bool single, void *restrict results);
    rdx_row_sums_fn *row_sums[RDX_TYPES]; /* NULL for complex terms */
    struct rdx_bank_loops fold[RDX_FOLD_KINDS][RDX_TYPES];
};
RDX_ISA_DECLARE(struct rdx_bank_kernels, rdx_bank_kernels);

/* A bank of `capacity` states, a multiple of 16, at memory that is aligned to 64. */
struct rdx_bank rdx_bank_at(const struct rdx_fold *fold, char *memory, size_t capacity);

/* The part of a bank from state `first` on. */
static inline struct rdx_bank rdx_bank_from(const struct rdx_fold *fold, struct rdx_bank bank, size_t first)
{
    for (unsigned w = 0; w < fold->words; w++)
        bank.word[w] += first * fold->word_size[w];
    return bank;
}

static inline void rdx_bank_put(const struct rdx_fold *fold, const struct rdx_bank *bank, size_t i,
                                const struct rdx_state *state)
{
    for (unsigned w = 0; w < fold->words; w++) {
        if (fold->word_size[w] == sizeof(uint32_t))
            __builtin_memcpy(bank->word[w] + i * sizeof(uint32_t), &state->word[w], sizeof(uint32_t));
        else
            __builtin_memcpy(bank->word[w] + i * sizeof(uint64_t), &state->word[w], sizeof(uint64_t));
    }
}

void rdx_bank_copy(const struct rdx_fold *fold, const struct rdx_bank *to, const struct rdx_bank *from,
                   size_t count);

/* Turns `count` states, each of `terms` elements, into outputs that are `step` bytes apart. */
void rdx_bank_finish(const struct rdx_problem *problem, const struct rdx_bank *bank, size_t count,
                     uint64_t terms, char *out, ptrdiff_t step);

#endif
