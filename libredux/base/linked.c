/* The dynamic linker adds each new object to the end of its list. So if the list ends with an object that is
 * never unloaded, that object's link shows, without a lock, whether anything else is loaded now. */
#include "config.h"

#include "dynamic.h"
#include "linked.h"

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

/* Whether the object's dynamic section has such an entry. */
static bool has_entry(const struct link_map *object, long tag, const char *name)
{
    const char *strings = rdx_dynamic_address((struct rdx_dynamic){object->l_ld, object->l_addr}, DT_STRTAB);
    for (const ElfW(Dyn) *entry = object->l_ld; entry && strings && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag && strcmp(strings + entry->d_un.d_val, name) == 0)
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
