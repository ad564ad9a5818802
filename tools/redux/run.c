/* redux run: starts a program with the drop-in preloaded. */
#include "config.h"

#include "commands.h"
#include "model/tables.h"
#include "run.h"

#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_REPLACEMENTS = 32 };

struct request {
    bool report;
    struct replacement replacements[MAX_REPLACEMENTS];
    const char *saved_as[MAX_REPLACEMENTS];
    unsigned count, saved;
    char **program;
};

struct path {
    char text[PATH_MAX + 32];
};

static int add_replacement(struct request *request, const char *text)
{
    if (request->count == MAX_REPLACEMENTS)
        return complain(EXIT_USAGE, "at most %d routines can be replaced", MAX_REPLACEMENTS);
    struct replacement *added = &request->replacements[request->count++];
    if (map_replacement(text, added) != REDUX_OK)
        return complain(EXIT_USAGE, "cannot replace '%s': %s", text, redux_last_error());
    for (const struct replacement *other = request->replacements; other < added; other++)
        if (strcmp(other->routine.name, added->routine.name) == 0)
            return complain(EXIT_USAGE, "%s is replaced twice", added->routine.name);
    return EXIT_SUCCESS;
}

static int add_save(struct request *request, const char *path)
{
    if (request->count == 0 || request->saved_as[request->count - 1])
        return complain(EXIT_USAGE, "each --save must follow a --replace of its own");
    request->saved_as[request->count - 1] = path;
    request->saved++;
    return EXIT_SUCCESS;
}

static int parse_arguments(int argc, char **argv, struct request *request)
{
    static const struct option options[] = {{"report", no_argument, NULL, 't'},
                                            {"replace", required_argument, NULL, 'r'},
                                            {"save", required_argument, NULL, 's'},
                                            {0}};
    int status = EXIT_SUCCESS;
    for (int option, at = optind; !status && (option = getopt_long(argc, argv, "+:", options, NULL)) != -1;
         at = optind) {
        switch (option) {
        case 't': request->report = true; break;
        case 'r': status = add_replacement(request, optarg); break;
        case 's': status = add_save(request, optarg); break;
        case ':': return complain(EXIT_USAGE, "%s needs a value", argv[at]);
        default: return complain(EXIT_USAGE, "run has no option '%s'; see redux run --help", argv[at]);
        }
    }
    request->program = argv + optind;
    if (!status && optind == argc && (request->count == 0 || request->saved < request->count))
        return complain(EXIT_USAGE, "run needs a program; see redux run --help");
    return status;
}

/* In the build tree, in an installation that has moved, or where it was installed. */
static redux_status find_library(const char *name, struct path *found)
{
    char self[PATH_MAX] = "";
    const char *bin = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? dirname(self) : LIBDIR;
    const char *const folders[][2] = {{bin, "/.libs"}, {bin, "/../lib"}, {LIBDIR, ""}};
    for (size_t i = 0; i < RDX_COUNT(folders); i++) {
        struct path guess;
        snprintf(guess.text, sizeof guess.text, "%s%s/%s", folders[i][0], folders[i][1], name);
        if (realpath(guess.text, found->text))
            return REDUX_OK;
    }
    return rdx_fail(REDUX_ERROR_ARGUMENT, "cannot find %s in " LIBDIR, name);
}

/* Puts a library ahead of those that are preloaded already. */
static redux_status preload(const char *path)
{
    const char *others = getenv("LD_PRELOAD");
    char *list;
    if (strpbrk(path, " :"))
        return rdx_fail(REDUX_ERROR_ARGUMENT, "LD_PRELOAD cannot hold a space or a colon, as in %s", path);
    if (asprintf(&list, "%s%s%s", path, others ? ":" : "", others ? others : "") < 0)
        return rdx_fail(REDUX_ERROR_NO_MEMORY, "out of memory");
    const int failed = setenv("LD_PRELOAD", list, 1);
    free(list);
    return failed ? rdx_fail(REDUX_ERROR_NO_MEMORY, "out of memory") : REDUX_OK;
}

static redux_status preload_own(const char *name)
{
    struct path library;
    const redux_status status = find_library(name, &library);
    return status != REDUX_OK ? status : preload(library.text);
}

static redux_status make_shim(const struct replacement *replacement, const char *path)
{
    struct path blank;
    const redux_status status = find_library("libredux-replace.so", &blank);
    return status != REDUX_OK ? status : write_shim(replacement, blank.text, path);
}

/* The scratch folder holds file 0, the report, and then one shim for each replacement. */
static struct path scratch_file(const char *folder, unsigned number)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%u", folder, number);
    return path;
}

static redux_status fill_scratch(const struct request *request, const char *folder,
                                 struct rdx_report **report)
{
    redux_status status = create_report(scratch_file(folder, 0).text, report);
    if (status == REDUX_OK && setenv(RDX_REPORT_VARIABLE, scratch_file(folder, 0).text, 1) != 0)
        return rdx_fail(REDUX_ERROR_NO_MEMORY, "out of memory");
    for (unsigned i = 0; i < request->count && status == REDUX_OK; i++) {
        const struct path shim = scratch_file(folder, i + 1);
        if ((status = make_shim(&request->replacements[i], shim.text)) == REDUX_OK)
            status = preload(shim.text);
    }
    return status;
}

static void conclude(const struct request *request, const struct rdx_report *report)
{
    if (request->report)
        print_report(report);
    for (unsigned i = 0; i < request->count; i++)
        if (!was_called(report, request->replacements[i].routine.name))
            complain(0,
                     "%s was never intercepted: it was not called by that name, or it is static, inlined or "
                     "bound locally",
                     request->replacements[i].routine.name);
}

static int run_and_watch(const struct request *request)
{
    char folder[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    struct rdx_report *report;
    int wait_status = 0;
    snprintf(folder, sizeof folder, "%s/redux-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return complain(EXIT_FAILURE, "cannot create %s: %s", folder, strerror(errno));
    const redux_status status = fill_scratch(request, folder, &report);
    if (status == REDUX_OK) {
        wait_status = supervise(request->program);
        conclude(request, report);
    }
    for (unsigned i = 0; i <= request->count; i++)
        unlink(scratch_file(folder, i).text);
    rmdir(folder);
    return status == REDUX_OK ? end_like(wait_status) : complain(EXIT_FAILURE, "%s", redux_last_error());
}

int command_run(int argc, char **argv)
{
    static struct request request;
    const int status = parse_arguments(argc, argv, &request);
    if (status != EXIT_SUCCESS)
        return status;
    for (unsigned i = 0; i < request.count; i++)
        if (request.saved_as[i] && make_shim(&request.replacements[i], request.saved_as[i]) != REDUX_OK)
            return complain(EXIT_FAILURE, "%s", redux_last_error());
    if (!request.program[0])
        return EXIT_SUCCESS;
    /* A shim lies elsewhere, and so cannot find the library beside itself. */
    if ((request.count && preload_own("libredux.so.0") != REDUX_OK) ||
        preload_own("libredux-preload.so") != REDUX_OK)
        return complain(EXIT_FAILURE, "%s", redux_last_error());
    return request.report || request.count ? run_and_watch(&request) : become(request.program);
}
