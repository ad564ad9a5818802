/* ccache skips the preprocessor when it can vouch for every included file, which it cannot for a device. It
 * then hashes the preprocessor's output, line markers and all. */
#include "config.h"

#include "caches.h"

#include "common/flags.h"
#include "home.h"
#include "paths.h"
#include "scratch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char device[] = "/dev/null";

/* The cache's own path, or null. It may have been called by another name. */
static const char *calling_cache(void)
{
    const char *found = realpath(format("/proc/%ld/exe", (long)getppid()), NULL),
               *path = found ? format("%s", found) : "";
    free((void *)found);
    return among(base_name(path), "ccache sccache") ? path : NULL;
}

/* In its depend mode, ccache learns the included files from the dependency file alone. */
void caches_add_flags(const struct command *command, string_list *to)
{
    const char *cache = command_has_role(command, ROLE_DEPENDENCY) ? calling_cache() : NULL;
    if (!cache || !equal(base_name(cache), "ccache"))
        return;
    string_list program = {0};
    PUSH(program, cache);
    if (equal(ask(&program, "--get-config=depend_mode"), "true"))
        PUSH(*to, format("-include%s", device));
}

/* As ccache itself tells one compiler from another. */
static const char *identity_of(const char *program)
{
    struct stat status;
    const char *searched = getenv("PATH"), *path = strchr(program, '/') || !searched ? "" : searched;
    for (size_t length;; path += length + 1) {
        length = strcspn(path, ":");
        if (stat(length ? format("%.*s/%s", (int)length, path, program) : program, &status) == 0)
            return format("%s %lld %lld", program, (long long)status.st_size, (long long)status.st_mtime);
        if (!path[length])
            return program;
    }
}

static const char *settings_of(const struct command *command)
{
    struct text text = {0};
    put(&text, "%s", identity_of(home_rewriter()));
    EACH (program, command->compiler)
        put(&text, " %s", identity_of(program));
    const string_list variables = split_words("REDUX_CC REDUX_FLAGS REDUX_CLANG REDUX_LIBDEVICE");
    EACH (name, variables)
        put(&text, " %s=%s", name, getenv(name) ? getenv(name) : "");
    if (list_has(&command->rewriter_flags, "--whole-program")) /* the object records it */
        put(&text, " %s", current_folder());
    return text_string(&text);
}

void caches_declare_settings(const struct command *command)
{
    if (!command_has_flag(command, "-E") || !calling_cache())
        return;
    const char *output = command_output(command);
    FILE *stream = output && !equal(output, "-") ? fopen(output, "a") : stdout;
    if (!stream ||
        fprintf(stream, "# 1 \"%s\"\n# 1 \"<redux %016llx>\"\n", device,
                (unsigned long long)hash_string(settings_of(command), 1)) < 0 ||
        fclose(stream) != 0)
        die("cannot add to the preprocessor's output: %s", strerror(errno));
}
