/* The host's side of the parts in ptx/exact/, for any kernel that sums exactly.
 *
 * Bind the variables with rdx_exact_bind_recipe; lease rdx_exact_lease_bytes of scratch and pass the lease's
 * work, tickets, mailbox and sequence to the kernel; then collect the sums with rdx_exact_receive. The kernel
 * posts to slot 0 when it is done, so a trial or an asynchronous call ends with RDX_LEASE_POSTING.
 * ptx/exact/total.ptx has the outline of such a kernel. */
#ifndef RDX_EXACT_GPU_H
#define RDX_EXACT_GPU_H

#include "cuda/bind.h"
#include "cuda/lease.h"
#include "cuda/module.h"
#include "sum.h"

/* What the addends of all of a kernel's sums are. Each is passed as one .f64, or for the last as two. */
enum rdx_exact_format {
    RDX_EXACT_SINGLE,         /* f32 values */
    RDX_EXACT_DOUBLE,         /* any f64 */
    RDX_EXACT_SINGLE_PRODUCT, /* products of two f32 values */
    RDX_EXACT_DOUBLE_PRODUCT  /* pairs of f64 to be multiplied */
};

enum { RDX_EXACT_MAX_SUMS = 2 }; /* the parts of a complex sum */

struct rdx_exact_layout {
    enum rdx_exact_format format;
    unsigned sums; /* at most RDX_EXACT_MAX_SUMS */
};

struct rdx_exact_layout rdx_exact_layout_of(const struct rdx_recipe *recipe);
/* Sets what the ledgers and addends.ptx need, for an exact recipe. */
void rdx_exact_bind_recipe(struct rdx_variables *variables, const struct rdx_recipe *recipe,
                           enum rdx_layout layout);

/* Only the variables that describe the products in a term. */
void rdx_exact_bind_products(struct rdx_variables *variables, const struct rdx_recipe *recipe);

/* A family of modules, with one for each exact recipe and layout. `bind` gets a struct rdx_exact_kernel. */
struct rdx_exact_family {
    const char *part;
    void (*bind)(struct rdx_variables *variables, const void *context);
};

struct rdx_exact_kernel {
    const struct rdx_recipe *recipe;
    enum rdx_layout layout;
};

redux_status rdx_exact_module(const struct rdx_queue *queue, const struct rdx_exact_family *family,
                              const struct rdx_exact_kernel *kind, struct rdx_module **module);
/* The text for a float sum's exact form. The caller frees it. */
redux_status rdx_exact_text(const struct rdx_exact_family *family, const struct rdx_recipe *recipe,
                            enum rdx_layout layout, char **text);

/* Bytes in one copy of the ledgers of all the sums. */
size_t rdx_exact_ledger_bytes(struct rdx_exact_layout layout);
size_t rdx_exact_lease_bytes(struct rdx_exact_layout layout);

/* Waits for the kernel, releases the lease, and adds its totals to `sums` and its count to *terms. */
redux_status rdx_exact_receive(const struct rdx_queue *queue, struct rdx_lease *lease,
                               struct rdx_exact_layout layout, struct rdx_exact_sum *sums, uint64_t *terms);

#endif
