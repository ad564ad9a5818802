/* Data regions. While a thread is in one, the arrays that its work takes to the GPU stay there.
 *
 * The rewriter has made a version of the region's code that says what it is about to touch, and that suspends
 * the region around any code that it has not seen. So the host's copy is current whenever it is used. In an
 * independent region the programmer vouches for the unseen code instead. */
#ifndef RDX_REGION_H
#define RDX_REGION_H

#include "resident.h"

enum { RDX_LARGEST_SCALAR = 32 }; /* plain code does not say when it reads a variable of this size */

/* The listed array, or else the mapping, that holds an address; empty if there is none. */
struct rdx_interval rdx_region_around(uintptr_t address);
/* Whether no integer or pointer in these bytes can change, until rdx_region_changes does. That is 0 outside a
 * coherent region. */
bool rdx_region_guards(struct rdx_interval where);
uint64_t rdx_region_changes(void);
/* Whether a loop's array is known to be in ordinary memory, without asking the driver again. */
bool rdx_region_holds(const struct rdx_array *array);

#define RDX_LAUNCH_NS 1e4 /* shorter work is not worth sending to the GPU */
enum rdx_advice { RDX_NO_ADVICE, RDX_USE_CPU, RDX_USE_GPU };
/* Where this thread's region would have work on these arrays go. `cpu_ns` is a rough time for the work's
 * arithmetic on all cores, or negative if the work has too few independent parts for a GPU. */
enum rdx_advice rdx_region_advice(const struct rdx_array *arrays, unsigned count, double cpu_ns,
                                  double measured_ns /* or 0 */);
/* The CPU's time for that work, with its memory's too; 0 if it does not suit a GPU. */
double rdx_region_cost_ns(const struct rdx_array *arrays, unsigned count, double cpu_ns);

/* Whether the thread's outermost region is lazy: it lists no array, and sends no work to the GPU for its size
 * until the ledger is warm. */
bool rdx_region_is_lazy(void);

/* Gives the placed arrays that the region can keep a mapping, and marks them so. */
redux_status rdx_region_admit(const struct rdx_queue *queue, struct rdx_array *arrays, unsigned count);
/* Readies the arrays that are still so marked for a kernel. */
redux_status rdx_region_before_gpu(const struct rdx_array *arrays, unsigned count);
redux_status rdx_region_after_gpu(const struct rdx_array *arrays, unsigned count);

/* Brings the host's copy of these arrays up to date, before the host uses them. */
redux_status rdx_region_before_host(const struct rdx_array *arrays, unsigned count);
/* Notes what the host may have written. */
redux_status rdx_region_after_host(const struct rdx_array *arrays, unsigned count);
/* Hands every array to host code that may read or write any of them. */
redux_status rdx_region_yield(void);

/* Under REDUX_CHECK an independent region keeps nothing on the GPU, but follows what would be there. Before a
 * loop, the first fails if unseen code has changed its arrays; the second comes after the loop. */
redux_status rdx_region_audit(const struct rdx_array *arrays, unsigned count);
redux_status rdx_region_remember(const struct rdx_array *arrays, unsigned count);

#endif
