#include "config.h"

#include "isa.h"
#include "log.h"

#include <inttypes.h>
#include <stdio.h>

void rdx_log(const char *name, uint64_t n, const struct rdx_record *record)
{
    static const char *const choices[] = {"default", "tuned", "cached", "forced"};
    if (record->on_gpu)
        fprintf(stderr, "redux: %s n=%" PRIu64 " on=gpu variant=%s block=%u unroll=%u choice=%s\n", name, n,
                record->variant, record->block, record->unroll, choices[record->choice]);
    else if (record->threads == 0)
        fprintf(stderr, "redux: %s n=%" PRIu64 " on=cpu in-order\n", name, n);
    else
        fprintf(stderr, "redux: %s n=%" PRIu64 " on=cpu isa=%s threads=%u\n", name, n,
                rdx_isa_names[rdx_cpu_isa()], record->threads);
}
