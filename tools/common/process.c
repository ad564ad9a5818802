/* Subprocesses. Their streams are unnamed temporary files, so no pipe can fill and nothing is left behind. */
#include "config.h"

#include "process.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_streams(struct process *process)
{
    for (int i = 0; i < 3; i++)
        if (process->streams[i])
            fclose(process->streams[i]);
}

FILE *unnamed_file(const char *contents)
{
    FILE *file = tmpfile();
    if (file && (fputs(contents, file) < 0 || fseek(file, 0, SEEK_SET) != 0)) {
        const int cause = errno;
        fclose(file);
        errno = cause;
        return NULL;
    }
    return file;
}

static int open_streams(struct process *process, const char *input)
{
    for (int i = 0; i < 3; i++)
        if (!(process->streams[i] = unnamed_file(i == 0 && input ? input : "")))
            return errno;
    return 0;
}

static int spawn(struct process *process, const string_list *arguments)
{
    char **vector = allocate(sizeof *vector * ((size_t)arguments->count + 1));
    memcpy(vector, arguments->items, sizeof *vector * (size_t)arguments->count);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(process->streams[i]), i);
    int failure = posix_spawnp(&process->id, vector[0], &actions, NULL, vector, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool process_start(struct process *process, const string_list *arguments, const char *input)
{
    *process = (struct process){0};
    int failure = open_streams(process, input);
    if (!failure)
        failure = spawn(process, arguments);
    if (failure)
        close_streams(process);
    errno = failure;
    return !failure;
}

static void collect(FILE *stream, struct text *text)
{
    char buffer[1 << 16];
    rewind(stream);
    for (size_t length; (length = fread(buffer, 1, sizeof buffer, stream)) > 0;)
        text_append(text, buffer, length);
}

bool process_finish(struct process *process)
{
    int status = -1;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    collect(process->streams[1], &process->output);
    collect(process->streams[2], &process->errors);
    close_streams(process);
    return status == 0;
}
