/* Loops over offsets and parents. Compiled for each instruction set. */
#include "config.h"

#include "base/numbers.h"
#include "kernels.h"

#include <string.h>

#define INDEX uint32_t
#define I(name) name##_32
#include "index_kernels_tmpl.h"
#define INDEX uint64_t
#define I(name) name##_64
#include "index_kernels_tmpl.h"

const struct rdx_index_table RDX_ISA_NAME(rdx_index_table) = {
    {{sorted_32, widen_32, find_ends_32}, {sorted_64, widen_64, find_ends_64}}};
