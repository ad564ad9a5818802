#include "config.h"

#include "paths.h"

#include "scratch.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return substring(path, slash ? (size_t)(slash + 1 - path) : 0);
}

const char *base_name(const char *path)
{
    return path + strlen(folder_of(path));
}

const char *current_folder(void)
{
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        die("cannot name the current folder: %s", strerror(errno));
    return format("%s", folder);
}

const char *absolute(const char *path)
{
    return path[0] == '/' ? path : format("%s/%s", current_folder(), path);
}
