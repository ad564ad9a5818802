/* The dynamic linker adds each new object to the end of its list. So if the list ends with an object that is
 * never unloaded, that object's link shows, without a lock, whether anything else is loaded now. */
#include "config.h"

#include "linked.h"
#include "numbers.h"

#include <link.h>
#include <string.h>

void *const *rdx_link_after_lasting;

#ifdef __GLIBC__
#pragma weak _DYNAMIC

static const char *file_of(const struct link_map *object)
{
    const char *slash = strrchr(object->l_name, '/');
    return slash ? slash + 1 : object->l_name;
}

static uintptr_t distance(uintptr_t a, uintptr_t b)
{
    return a > b ? a - b : b - a;
}

/* The linker relocates a dynamic section only if it is writable, and an object may be loaded above or below
 * the address that it was linked for. Of the two readings, the right one is nearer to that section. */
static uintptr_t address_in(const struct link_map *object, uintptr_t given)
{
    const uintptr_t section = (uintptr_t)object->l_ld, moved = given + object->l_addr;
    return distance(moved, section) < distance(given, section) ? moved : given;
}

/* Whether the object's dynamic section has such an entry. */
static bool has_entry(const struct link_map *object, long tag, const char *name)
{
    uintptr_t strings = 0;
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            strings = address_in(object, entry->d_un.d_ptr);
    for (const ElfW(Dyn) *entry = object->l_ld; strings && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag && strcmp(rdx_pointer(strings + entry->d_un.d_val), name) == 0)
            return true;
    return false;
}

/* Whether it is never unloaded: true of this library, the linker, what precedes that, and all they need. */
static bool is_lasting(const struct link_map *object)
{
    for (const struct link_map *later = object; later; later = later->l_next)
        if (later->l_addr == _r_debug.r_ldbase)
            return true;
    if (object->l_ld == _DYNAMIC)
        return true;
    for (const struct link_map *earlier = _r_debug.r_map; earlier != object; earlier = earlier->l_next)
        if (has_entry(earlier, DT_NEEDED, file_of(object)))
            return is_lasting(earlier);
    return false;
}

/* Under dlmopen this library is in a list other than the program's. */
static int survey(struct dl_phdr_info *info, size_t size, void *unused)
{
    const struct link_map *last = NULL;
    bool has_library = false;
    (void)info, (void)size, (void)unused;
    for (const struct link_map *object = _r_debug.r_map; object; last = object, object = object->l_next) {
        if (strstr(file_of(object), "libcuda.so") || has_entry(object, DT_SONAME, "libcuda.so.1"))
            return 1;
        has_library |= object->l_ld && object->l_ld == _DYNAMIC;
    }
    if (has_library && is_lasting(last))
        rdx_link_after_lasting = (void *const *)&last->l_next;
    return 1;
}

/* The list cannot change during the callback. */
__attribute__((constructor)) static void find_last_lasting(void)
{
    dl_iterate_phdr(survey, NULL);
}
#endif
