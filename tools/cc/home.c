/* The build defines PREFIX, BINDIR, LIBDIR and INCLUDEDIR, and for the build tree SOURCE_INCLUDEDIR. */
#include "config.h"

#include "home.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool holds(const char *folder, const char *name)
{
    return access(format("%s/%s", folder, name), F_OK) == 0;
}

static const char *own_folder(void)
{
    static char *path;
    if (!path && (path = realpath("/proc/self/exe", NULL)))
        *strrchr(path, '/') = '\0';
    return path ? path : BINDIR;
}

static bool in_build_tree(void)
{
    return holds(own_folder(), "libredux.la") && holds(own_folder(), ".libs");
}

/* A configured folder, moved as far as this program has been. */
static const char *installed(const char *folder)
{
    if (!starts_with(folder, PREFIX) || !starts_with(BINDIR, PREFIX))
        return folder;
    const char *own = own_folder(), *tail = &BINDIR[strlen(PREFIX)];
    const size_t head = strlen(own) - strlen(tail);
    if (strlen(own) < strlen(tail) || !equal(own + head, tail))
        return folder;
    const char *moved = format("%s%s", substring(own, head), folder + strlen(PREFIX));
    return holds(moved, ".") ? moved : folder;
}

const char *home_rewriter(void)
{
    return holds(own_folder(), "redux-annotate") ? format("%s/redux-annotate", own_folder())
                                                 : "redux-annotate";
}

void home_add_headers(const struct command *command, string_list *to)
{
    const char *folder = in_build_tree() ? SOURCE_INCLUDEDIR : installed(INCLUDEDIR);
    if (list_has(&command->rewriter_flags, "--openacc")) {
        PUSH(*to, "-idirafter");
        PUSH(*to, format("%s/redux/openacc", folder));
    }
    if (equal(folder, "/usr/include")) /* naming it would move it ahead of the compiler's own headers */
        return;
    PUSH(*to, "-isystem");
    PUSH(*to, folder);
}

static const char *library_folder(void)
{
    return in_build_tree() ? format("%s/.libs", own_folder()) : installed(LIBDIR);
}

static bool links_statically(const struct command *command)
{
    return command_has_flag(command, "-static --static -static-pie");
}

bool home_can_link(const struct command *command)
{
    return !links_statically(command) || holds(library_folder(), "libredux.a");
}

void home_add_library(const struct command *command, string_list *to)
{
    const char *folder = library_folder();
    const bool is_static = links_statically(command);
    if (command_has_flag(command, "-r -m32 -mx32") || !home_can_link(command))
        return;
    PUSH(*to, format("-L%s", folder));
    PUSH(*to, is_static ? "-Wl,--push-state" : "-Wl,--push-state,--as-needed,-Bdynamic");
    if (!is_static && holds(folder, "libredux-mpi.so")) /* linked only if a loop has `comm` */
        PUSH(*to, "-lredux-mpi");
    PUSH(*to, "-lredux");
    PUSH(*to, "-Wl,--pop-state");
    if (is_static) {
        PUSH(*to, "-lm");
        PUSH(*to, "-pthread");
    } else {
        PUSH(*to, "-Xlinker"); /* -Wl would split the path at commas */
        PUSH(*to, format("-rpath=%s", folder));
    }
}
