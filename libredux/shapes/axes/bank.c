#include "config.h"

#include "bank.h"
#include "model/two.h"

struct rdx_bank rdx_bank_at(const struct rdx_fold *fold, char *memory, size_t capacity)
{
    struct rdx_bank bank = {0};
    for (unsigned w = 0; w < fold->words; memory += capacity * fold->word_size[w++])
        bank.word[w] = memory;
    return bank;
}

void rdx_bank_copy(const struct rdx_fold *fold, const struct rdx_bank *to, const struct rdx_bank *from,
                   size_t count)
{
    for (unsigned w = 0; w < fold->words; w++)
        memcpy(to->word[w], from->word[w], count * fold->word_size[w]);
}

static void finish_one(const struct rdx_problem *problem, const struct rdx_bank *bank, size_t i,
                       uint64_t terms, char *out)
{
    const struct rdx_recipe *recipe = &problem->recipe;
    struct rdx_state state = {0};
    for (unsigned w = 0; w < recipe->fold->words; w++) {
        if (recipe->fold->word_size[w] == sizeof(uint32_t))
            memcpy(&state.word[w], bank->word[w] + i * sizeof(uint32_t), sizeof(uint32_t));
        else
            memcpy(&state.word[w], bank->word[w] + i * sizeof(uint64_t), sizeof(uint64_t));
    }
    const bool empty = terms == 0 || (rdx_gives_position(recipe) && state.word[1].u64 == RDX_NO_POSITION);
    if (empty && problem->options.empty)
        memcpy(out, problem->options.empty, rdx_result_size(recipe));
    else
        rdx_finish(recipe, &state, terms, out);
}

/* The word of the bank that is already the result for any output with terms, or NULL if there is none. */
static const char *finished_word(const struct rdx_recipe *r, const struct rdx_bank *bank)
{
    if (rdx_gives_position(r))
        return r->flags & REDUX_SKIP_NAN ? NULL : bank->word[1];
    const bool plain =
        rdx_is_integer(r->term) || (r->op == REDUX_SUM && !(r->flags & (REDUX_MEAN | REDUX_SQRT)));
    return plain && r->fold->words == 1 && r->fold->word_size[0] == rdx_result_size(r) ? bank->word[0] : NULL;
}

static void finish_real_means(bool single, const void *sums, size_t count, double terms, void *out)
{
    for (size_t i = 0; i < count && single; i++)
        ((float *)out)[i] = (float)(((const float *)sums)[i] / terms);
    for (size_t i = 0; i < count && !single; i++)
        ((double *)out)[i] = ((const double *)sums)[i] / terms;
}

/* With few terms to an output, a call of rdx_finish for each would take longer than reading them. */
static bool finish_together(const struct rdx_recipe *r, const struct rdx_bank *bank, size_t count,
                            uint64_t terms, char *out)
{
    const char *finished = finished_word(r, bank);
    const bool real = rdx_types[r->term].kind == RDX_REAL, single = r->term == REDUX_F32;
    if (finished)
        memcpy(out, finished, count * rdx_result_size(r));
    else if (rdx_is_plain_pair(r))
        RDX_ISA_PICK(rdx_bank_kernels)->store_pairs(bank, count, r->result == REDUX_F32, out);
    else if (real && (r->op == REDUX_MIN || r->op == REDUX_MAX))
        rdx_from_keys(single, bank->word[0], count, out);
    else if (real && (r->flags & ~(unsigned)REDUX_WIDE) == REDUX_MEAN)
        finish_real_means(single, bank->word[0], count, (double)terms, out);
    else
        return false;
    return true;
}

void rdx_bank_finish(const struct rdx_problem *problem, const struct rdx_bank *bank, size_t count,
                     uint64_t terms, char *out, ptrdiff_t step)
{
    const bool dense = step == (ptrdiff_t)rdx_result_size(&problem->recipe);
    if (terms > 0 && dense && problem->recipe.pass == RDX_PASS_FIRST &&
        finish_together(&problem->recipe, bank, count, terms, out))
        return;
    for (size_t i = 0; i < count; i++)
        finish_one(problem, bank, i, terms, out + (ptrdiff_t)i * step);
}
