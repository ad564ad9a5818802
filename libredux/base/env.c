#include "config.h"

#include "env.h"
#include "keep_errno.h"
#include "numbers.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const rdx_isa_names[] = {"generic", "avx2", "avx512", "neon"};

static struct rdx_env env;
static atomic_bool ready;

/* Setuid programs see no variables. */
static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static unsigned read_choice(const char *name, const char *const *choices, unsigned count, unsigned unset)
{
    const char *value = variable(name);
    if (!value)
        return unset;
    char list[64] = "";
    for (unsigned i = 0; i < count; i++) {
        if (strcmp(value, choices[i]) == 0)
            return i;
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "", choices[i]);
    }
    fprintf(stderr, "redux: ignoring %s=%.40s: expected one of %s\n", name, value, list);
    return unset;
}

static bool read_flag(const char *name)
{
    static const char *const choices[] = {"0", "1"};
    return read_choice(name, choices, RDX_COUNT(choices), 0);
}

static unsigned read_number(const char *name, unsigned most, bool power_of_two)
{
    const char *value = variable(name);
    if (!value)
        return 0;
    char *end;
    const unsigned long number = strtoul(value, &end, 10);
    if (!*end && number >= 1 && number <= most && !(power_of_two && number & (number - 1)))
        return (unsigned)number;
    fprintf(stderr, "redux: ignoring %s=%.40s: expected a %s from 1 to %u\n", name, value,
            power_of_two ? "power of two" : "number", most);
    return 0;
}

/* Of a list, only the first number counts. A bad value is left for OpenMP's runtime to report. */
static unsigned read_openmp_threads(void)
{
    const char *value = variable("OMP_NUM_THREADS");
    const long number = value ? strtol(value, NULL, 10) : 0;
    return number > 0 ? (unsigned)RDX_MIN(number, RDX_MAX_THREADS) : 0;
}

/* In kilobytes, unless a letter follows. */
static size_t read_openmp_stack(void)
{
    static const char units[] = "bBkKmMgG";
    const char *value = variable("OMP_STACKSIZE");
    char *end = NULL;
    const long number = value ? strtol(value, &end, 10) : 0;
    if (number <= 0 || number > INT_MAX)
        return 0;
    end += strspn(end, " \t");
    const char *unit = *end ? strchr(units, *end) : NULL;
    return (size_t)number << (unit ? 10 * ((unit - units) / 2) : 10);
}

static const char *read_cache_path(void)
{
    static char path[PATH_MAX];
    const char *file = variable("REDUX_CACHE"), *folder = variable("XDG_CACHE_HOME"),
               *home = variable("HOME");
    int length = -1;
    if (file)
        length = snprintf(path, sizeof path, "%s", file);
    else if (folder && *folder == '/')
        length = snprintf(path, sizeof path, "%s/redux/tuning", folder);
    else if (home)
        length = snprintf(path, sizeof path, "%s/.cache/redux/tuning", home);
    return length > 0 && (size_t)length < sizeof path ? path : NULL;
}

static const char *read_variant(void)
{
    static char name[48];
    const char *value = variable("REDUX_VARIANT");
    if (!value)
        return NULL;
    snprintf(name, sizeof name, "%s", value);
    return name;
}

static void read_all(void)
{
    RDX_KEEP_ERRNO;
    static const char *const devices[] = {"auto", "cpu", "gpu"}, *const tunings[] = {"on", "off", "force"};
    env.device = read_choice("REDUX_DEVICE", devices, RDX_COUNT(devices), REDUX_DEVICE_AUTO);
    env.threads = read_number("REDUX_THREADS", RDX_MAX_THREADS, false);
    env.openmp_threads = read_openmp_threads();
    env.openmp_stack = read_openmp_stack();
    env.isa = read_choice("REDUX_ISA", rdx_isa_names, RDX_ISAS, RDX_ISAS);
    env.tune = read_choice("REDUX_TUNE", tunings, RDX_COUNT(tunings), RDX_TUNE_ON);
    env.cache = read_cache_path();
    env.variant = read_variant();
    env.block = read_number("REDUX_BLOCK", 1024, true);
    env.unroll = read_number("REDUX_UNROLL", 32, true);
    env.exact = read_flag("REDUX_EXACT");
    env.check = read_flag("REDUX_CHECK");
    env.log = read_flag("REDUX_LOG");
    env.profile = read_flag("REDUX_PROFILE");
    atomic_store_explicit(&ready, true, memory_order_release);
}

const struct rdx_env *rdx_env(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atomic_load_explicit(&ready, memory_order_acquire))
        pthread_once(&once, read_all);
    return &env;
}
