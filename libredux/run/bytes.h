/* Passes over the host's memory on the way to or from a GPU. They use all threads: one alone is far slower
 * than the bus, and slower still where it is the first to touch a page. */
#ifndef RDX_RUN_BYTES_H
#define RDX_RUN_BYTES_H

#include "model/problem.h"

/* Copies elements into adjacent places. A `limit` on the threads of 0 is none. */
void rdx_pack(void *to, struct rdx_operand from, size_t size, size_t count, unsigned limit);
/* memcpy, on so many threads; 0 chooses by the size. */
void rdx_copy_on_threads(void *to, const void *from, size_t bytes, unsigned threads);

/* Copies a host array, with zeros for any pages of it that do not exist. */
redux_status rdx_read_what_exists(unsigned char *to, const struct rdx_array *span);

/* Stores the bytes that differ; `by_words` if a change to one byte of an aligned four means a store to all.
 */
void rdx_store_changes(unsigned char *to, const unsigned char *before, const unsigned char *after,
                       size_t size, bool by_words);

#endif
