#include "config.h"

#include "abi.h"
#include "base/keep_errno.h"
#include "call.h"
#include "loaded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A count that is 2 in its low half, and negative as a whole. */
static const int64_t two_or_none = -(INT64_C(1) << 32) + 2, one = 1;
static const double ones[] = {1, 1};

/* Set while a library answers a probe, in case it does so through another name that the shim has. */
static _Thread_local bool probing;

static void *sibling(void *definition, const char *symbol)
{
    void *found = rdx_find_from(definition, symbol);
    return found && rdx_same_object(found, definition) ? found : NULL;
}

/* Calls dasum or ddot, which give 2 if they read 32 bits of the count, and 0 if 64. dasum ignores the
 * arguments that it lacks. */
static unsigned probe_width(void *routine, bool by_value)
{
    const rdx_word n = by_value ? (rdx_word)two_or_none : (rdx_word)&two_or_none;
    const rdx_word inc = by_value ? 1 : (rdx_word)&one;
    probing = true;
    const double total = ((double (*)(RDX_WORDS))routine)(n, (rdx_word)ones, inc, (rdx_word)ones, inc, 0);
    probing = false;
    return total == 2 ? 0 : total == 0 ? RDX_ABI_ILP64 : RDX_ABI_FOREIGN;
}

static unsigned find_width(void *definition)
{
    static const char *const probes[] = {"dasum_", "ddot_", "cblas_dasum", "cblas_ddot"};
    for (size_t i = 0; i < sizeof probes / sizeof *probes; i++) {
        void *routine = sibling(definition, probes[i]);
        if (routine)
            return probe_width(routine, probes[i][0] == 'c');
    }
    return RDX_ABI_FOREIGN;
}

/* Passes a first argument that a routine takes either for a count, which is not positive at either width, or
 * for the result's address. In that case storing zero clears a marker in the imaginary part. */
static unsigned probe_complex_result(void *routine, bool single)
{
    const int64_t zero = 0;
    const rdx_word none = (rdx_word)&zero;
    _Alignas(16) uint32_t first[4] = {0};
    uint32_t *marker = &first[single ? 1 : 3];
    *marker = UINT32_C(1) << 31;
    ((void (*)(RDX_WORDS))routine)((rdx_word)first, none, none, none, none, none);
    return *marker == 0 ? RDX_ABI_RESULT_POINTER : 0;
}

/* The low half of the double 1 is the float 0. */
static unsigned probe_real_result(void *definition)
{
    static const float x = 1;
    const rdx_word unit = (rdx_word)&one;
    void *routine = sibling(definition, "sasum_");
    if (!routine && !(routine = sibling(definition, "sdot_")))
        return RDX_ABI_FOREIGN;
    const float sum = ((float (*)(RDX_WORDS))routine)(unit, (rdx_word)&x, unit, (rdx_word)&x, unit, 0);
    return sum == 1 ? 0 : sum == 0 ? RDX_ABI_DOUBLE_RESULT : RDX_ABI_FOREIGN;
}

/* A Fortran name starts with the letter of its result's type. */
static unsigned probe(const char *name, void *definition)
{
    const unsigned abi = RDX_ABI_KNOWN | find_width(definition);
    if (abi & RDX_ABI_FOREIGN || strncmp(name, "cblas_", 6) == 0)
        return abi;
    if (name[0] == 'c' || name[0] == 'z')
        return abi | probe_complex_result(definition, name[0] == 'c');
    return name[0] == 's' ? abi | probe_real_result(definition) : abi;
}

struct poll {
    const char *name;
    void *definition;
};

static bool agree(void *definition, void *context)
{
    struct poll *poll = context;
    if (poll->definition && poll->definition != definition) {
        const unsigned abi = probe(poll->name, definition);
        if (abi != probe(poll->name, poll->definition) || abi & RDX_ABI_FOREIGN) {
            fprintf(stderr, "redux: %s: the loaded BLAS libraries disagree on its arguments, and %s\n",
                    poll->name, "the caller depends on none of them");
            abort();
        }
    }
    poll->definition = definition;
    return true;
}

/* After a tail call the return address is in some other object, and then all the libraries must agree. */
static void *private_definition(const char *name, const void *caller)
{
    struct poll poll = {name, rdx_find_from(caller, name)};
    if (!poll.definition)
        rdx_find_each(name, agree, &poll);
    return poll.definition;
}

/* Where BLAS is in private scopes, as under Python, each page of calling code has its own answer. An entry
 * holds that page, the symbol's place in this shim, and the answer in its low bits. */
enum { SITES = 4096, SITE_PROBES = 8, ABI_BITS = 5, SYMBOL_BITS = 15 };
static _Atomic uint64_t sites[SITES];

static unsigned abi_at_site(struct rdx_blas_symbol *symbol, const void *caller)
{
    const uint64_t key =
        (uintptr_t)caller / RDX_PAGE_SIZE << SYMBOL_BITS | (uintptr_t)symbol / 8 % (1 << SYMBOL_BITS);
    size_t slot = (key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % SITES;
    for (unsigned tries = 0; tries < SITE_PROBES; tries++, slot = (slot + 1) % SITES) {
        const uint64_t site = atomic_load_explicit(&sites[slot], memory_order_relaxed);
        if (site >> ABI_BITS == key)
            return site % (1 << ABI_BITS);
        if (site == 0)
            break;
    }
    void *global = rdx_find_next(symbol->routine.name);
    void *definition = global ? global : private_definition(symbol->routine.name, caller);
    /* With no library at all, the caller was linked with the shim, whose conventions are the usual ones. */
    const unsigned abi = definition ? probe(symbol->routine.name, definition) : RDX_ABI_KNOWN;
    atomic_store_explicit(&sites[slot], key << ABI_BITS | abi, memory_order_relaxed);
    if (global)
        atomic_store(&symbol->abi, abi);
    else if (!atomic_load(&symbol->first_site))
        atomic_store(&symbol->first_site, (uintptr_t)caller / RDX_PAGE_SIZE * RDX_PAGE_SIZE | abi);
    return abi;
}

unsigned rdx_abi_find(struct rdx_blas_symbol *symbol, const void *caller)
{
    RDX_KEEP_ERRNO;
    return probing ? RDX_ABI_KNOWN | RDX_ABI_FOREIGN : abi_at_site(symbol, caller);
}

void *rdx_abi_original(struct rdx_blas_symbol *symbol, const void *caller)
{
    void *definition = rdx_find_next(symbol->routine.name);
    definition = definition ? definition : private_definition(symbol->routine.name, caller);
    if (definition && !probing)
        rdx_report_forwarded(&symbol->routine);
    return definition;
}
