/* A signal's handler only notes it and passes it to the child. The main line then exits, and the last thing
 * it does, after removing the files, is to raise that signal again. */
#include "config.h"

#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The compiler looks for `#include "../../x.h"` from the file's folder first, and must not reach /tmp. */
enum { FOLDER_DEPTH = 8 };

static char *root;
static uint64_t command_hash = 1;
static volatile sig_atomic_t caught, child;

void die(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    if (!caught) {
        fputs("redux-cc: error: ", stderr);
        vfprintf(stderr, pattern, arguments); // NOLINT(clang-analyzer-valist.Uninitialized)
        fputc('\n', stderr);
    }
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void note_signal(int number)
{
    const int saved = errno;
    caught = number;
    if (child > 0)
        kill(child, number);
    errno = saved;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

static void clean_up(void)
{
    if (root)
        nftw(root, remove_entry, 2 * FOLDER_DEPTH, FTW_DEPTH | FTW_PHYS);
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    static bool done;
    if (done)
        return;
    done = true;
    atexit(clean_up);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, no status could be collected */
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
}

void scratch_name_after(char *const *arguments)
{
    for (; *arguments; arguments++)
        command_hash = hash_string(*arguments, command_hash);
}

/* A folder that is there already is never used, whoever made it. */
static char *make_folder(const char *parent)
{
    enum { STEADY_NAMES = 4 };
    for (int i = 0; i < STEADY_NAMES; i++) {
        char *path = format("%s/redux-cc.%016llx.%d", parent, (unsigned long long)command_hash, i);
        if (mkdir(path, S_IRWXU) == 0)
            return path;
    }
    return mkdtemp(format("%s/redux-cc.XXXXXX", parent));
}

static void make_root(void)
{
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "."};
    catch_signals();
    for (size_t i = 0; i < COUNT_OF(parents) && !root; i++)
        if (parents[i] && *parents[i])
            root = make_folder(parents[i]);
    if (!root)
        die("cannot make a temporary folder: %s", strerror(errno));
}

const char *scratch_path(const char *name)
{
    static int count;
    if (!root)
        make_root();
    const char *folder = root;
    for (int depth = 0; depth < FOLDER_DEPTH; depth++) {
        folder = format("%s/%d", folder, depth == FOLDER_DEPTH - 1 ? ++count : 0);
        if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)
            die("cannot make '%s': %s", folder, strerror(errno));
    }
    return format("%s/%s", folder, name);
}

const char *scratch_file(const char *name, const struct text *contents)
{
    const char *path = scratch_path(name);
    if (!write_file(path, contents))
        die("cannot write '%s': %s", path, strerror(errno));
    return path;
}

static pid_t start(const string_list *arguments, struct streams streams)
{
    const char *const paths[] = {streams.input, streams.output, streams.errors};
    char **vector = allocate(sizeof *vector * ((size_t)arguments->count + 1));
    memcpy(vector, arguments->items, sizeof *vector * (size_t)arguments->count);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        if (paths[i])
            posix_spawn_file_actions_addopen(&actions, i, paths[i], i ? O_WRONLY | O_CREAT : O_RDONLY, 0600);
    pid_t id;
    const int failure = posix_spawnp(&id, vector[0], &actions, NULL, vector, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        die("cannot run '%s': %s", vector[0], strerror(failure));
    return id;
}

int run(const string_list *arguments, struct streams streams)
{
    int status = 0;
    catch_signals();
    child = start(arguments, streams);
    if (caught) /* before the handler could know the child */
        kill(child, caught);
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            die("cannot wait for '%s': %s", arguments->items[0], strerror(errno));
    child = 0;
    if (caught)
        exit(EXIT_FAILURE);
    if (WIFSIGNALED(status))
        fprintf(stderr, "redux-cc: error: %s: %s\n", arguments->items[0], strsignal(WTERMSIG(status)));
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

const char *ask(const string_list *program, const char *question)
{
    const char *output = scratch_path("answer");
    struct text answer;
    string_list line = {0};
    list_append(&line, program);
    PUSH(line, question);
    if (run(&line, (struct streams){.output = output}) != 0 || !read_file(output, &answer))
        die("'%s' does not answer '%s'", program->items[0], question);
    return substring(text_string(&answer), strcspn(text_string(&answer), "\n"));
}
