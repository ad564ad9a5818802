/* Reads dynamic sections, and changes where an object's imports lead. */
#include "config.h"

#include "dynamic.h"
#include "numbers.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const ElfW(Phdr) * rdx_find_segment(const struct dl_phdr_info *object, unsigned type)
{
    for (unsigned i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == type)
            return &object->dlpi_phdr[i];
    return NULL;
}

struct rdx_dynamic rdx_dynamic_of(const struct dl_phdr_info *object)
{
    const ElfW(Phdr) *segment = rdx_find_segment(object, PT_DYNAMIC);
    return (struct rdx_dynamic){segment ? rdx_pointer(object->dlpi_addr + segment->p_vaddr) : NULL,
                                object->dlpi_addr};
}

uintptr_t rdx_dynamic_value(struct rdx_dynamic section, long tag)
{
    for (const ElfW(Dyn) *entry = section.entries; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static uintptr_t distance(uintptr_t a, uintptr_t b)
{
    return a > b ? a - b : b - a;
}

/* The linker relocates a dynamic section only if it is writable, and an object may be loaded above or below
 * the address that it was linked for. Of the two readings, the right one is nearer to that section. */
const void *rdx_dynamic_address(struct rdx_dynamic section, long tag)
{
    const uintptr_t given = rdx_dynamic_value(section, tag), moved = given + section.base;
    const uintptr_t near = (uintptr_t)section.entries;
    return given ? rdx_pointer(distance(moved, near) < distance(given, near) ? moved : given) : NULL;
}

struct redirection {
    const char *name;
    uintptr_t stand_in;
};

static bool has_address(const struct dl_phdr_info *object, uintptr_t address, unsigned flags)
{
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++)
        if (s->p_type == PT_LOAD && s->p_flags & flags &&
            address - object->dlpi_addr - s->p_vaddr < s->p_memsz)
            return true;
    return false;
}

/* The linker has made the whole pages of the RELRO segment read-only. */
static void set_slot(const struct dl_phdr_info *object, uintptr_t slot, uintptr_t value)
{
    const ElfW(Phdr) *relro = rdx_find_segment(object, PT_GNU_RELRO);
    const uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE), page = slot / size * size;
    const uintptr_t start = relro ? object->dlpi_addr + relro->p_vaddr : 0;
    const bool is_locked = relro && page + size > start && page + size <= start + relro->p_memsz;
    if (!has_address(object, slot, PF_W) ||
        (is_locked && mprotect(rdx_pointer(page), size, PROT_READ | PROT_WRITE)))
        return;
    memcpy(rdx_pointer(slot), &value, sizeof value);
    if (is_locked)
        (void)mprotect(rdx_pointer(page), size, PROT_READ);
}

static int redirect_in(struct dl_phdr_info *object, size_t size, void *context)
{
    static const long lists[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const struct redirection *wanted = context;
    (void)size;
    if (!has_address(object, wanted->stand_in, PF_X))
        return 0;
    const struct rdx_dynamic section = rdx_dynamic_of(object);
    const ElfW(Sym) *symbols = rdx_dynamic_address(section, DT_SYMTAB);
    const char *names = rdx_dynamic_address(section, DT_STRTAB);
    for (size_t i = 0; symbols && names && i < RDX_COUNT(lists); i++) {
        const ElfW(Rela) *list = rdx_dynamic_address(section, lists[i][0]);
        const size_t count = list ? rdx_dynamic_value(section, lists[i][1]) / sizeof *list : 0;
        for (size_t k = 0; k < count; k++) {
            const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(list[k].r_info)];
            if (symbol->st_shndx == SHN_UNDEF && strcmp(names + symbol->st_name, wanted->name) == 0)
                set_slot(object, object->dlpi_addr + list[k].r_offset, wanted->stand_in);
        }
    }
    return 1;
}

void rdx_redirect_import(const char *name, void (*stand_in)(void))
{
    struct redirection wanted = {name, (uintptr_t)stand_in};
    dl_iterate_phdr(redirect_in, &wanted);
}
