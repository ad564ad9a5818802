/* For tests that need the library to start more than once. */
#ifndef TEST_CHILD_H
#define TEST_CHILD_H

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs a function in a process of its own, where the library starts afresh. Gives its result, or -1. */
static inline int in_child(int (*run)(void))
{
    int status;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        exit(run());
    }
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

#endif
