/* The dynamic section of a loaded executable or library. */
#ifndef RDX_DYNAMIC_H
#define RDX_DYNAMIC_H

#include <link.h>
#include <stdint.h>

struct rdx_dynamic {
    const ElfW(Dyn) * entries; /* NULL in a static program */
    uintptr_t base;
};

/* The object's first segment of that type, or NULL. */
const ElfW(Phdr) * rdx_find_segment(const struct dl_phdr_info *object, unsigned type);
struct rdx_dynamic rdx_dynamic_of(const struct dl_phdr_info *object);

/* What the entry with that tag holds: 0 or NULL if there is none. */
uintptr_t rdx_dynamic_value(struct rdx_dynamic section, long tag);
const void *rdx_dynamic_address(struct rdx_dynamic section, long tag);

/* Sends the calls of an imported function to `stand_in`, in the object that holds that address. */
void rdx_redirect_import(const char *name, void (*stand_in)(void));

#endif
