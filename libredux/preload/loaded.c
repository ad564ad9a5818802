#include "config.h"

#include "base/keep_errno.h"
#include "loaded.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>

static const char in_this_shim;

/* A walk holds a lock of the dynamic linker's that a forked child would inherit for good, so a fork waits. */
static pthread_mutex_t walking = PTHREAD_MUTEX_INITIALIZER;

static void begin_walk(void)
{
    pthread_mutex_lock(&walking);
}

static void end_walk(void)
{
    pthread_mutex_unlock(&walking);
}

static void watch_forks(void)
{
    pthread_atfork(begin_walk, end_walk, end_walk);
}

static int walk_objects(int (*visit)(struct dl_phdr_info *, size_t, void *), void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    begin_walk();
    const int result = dl_iterate_phdr(visit, context);
    end_walk();
    return result;
}

bool rdx_same_object(const void *a, const void *b)
{
    Dl_info first, second;
    return dladdr(a, &first) && dladdr(b, &second) && first.dli_fbase == second.dli_fbase;
}

/* A miss must not show up in the program's next dlerror. */
static void *look_up(void *scope, const char *symbol)
{
    RDX_KEEP_ERRNO;
    void *definition = dlsym(scope, symbol);
    if (!definition)
        dlerror();
    return definition && !rdx_same_object(definition, &in_this_shim) ? definition : NULL;
}

static void *look_in(const char *path, const char *symbol)
{
    RDX_KEEP_ERRNO;
    void *object = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    void *definition = object ? look_up(object, symbol) : NULL;
    if (object)
        dlclose(object);
    else
        dlerror();
    return definition;
}

void *rdx_find_next(const char *symbol)
{
    return look_up(RTLD_NEXT, symbol);
}

void *rdx_find_from(const void *address, const char *symbol)
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname ? look_in(info.dli_fname, symbol) : NULL;
}

struct choice {
    unsigned skip;
    char path[PATH_MAX];
};

static int choose_object(struct dl_phdr_info *info, size_t size, void *context)
{
    struct choice *choice = context;
    (void)size;
    if (choice->skip-- > 0)
        return 0;
    snprintf(choice->path, sizeof choice->path, "%s", info->dlpi_name);
    return 1;
}

/* Opening an object during the walk would take the dynamic linker's locks in the wrong order. */
void rdx_find_each(const char *symbol, bool (*visit)(void *definition, void *context), void *context)
{
    struct choice choice;
    for (unsigned index = 1; choice.skip = index, walk_objects(choose_object, &choice); index++) {
        void *definition = look_in(choice.path, symbol);
        if (definition && !visit(definition, context))
            return;
    }
}

static bool take_first(void *definition, void *first)
{
    *(void **)first = definition;
    return false;
}

/* Keeps the object that holds the address from being unloaded. */
static void keep_loaded(const void *address)
{
    RDX_KEEP_ERRNO;
    Dl_info info;
    if (dladdr(address, &info) && !dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD))
        dlerror();
}

void *rdx_find_anywhere(const char *symbol)
{
    void *definition = rdx_find_next(symbol);
    if (!definition)
        rdx_find_each(symbol, take_first, &definition);
    if (definition)
        keep_loaded(definition);
    return definition;
}

static int read_loads(struct dl_phdr_info *info, size_t size, void *loads)
{
    (void)size;
    *(uint64_t *)loads = info->dlpi_adds;
    return 1;
}

uint64_t rdx_load_count(void)
{
    uint64_t loads = 0;
    walk_objects(read_loads, &loads);
    return loads;
}
