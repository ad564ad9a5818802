/* Running a program so that its parent cannot tell that the tool stands between them. */
#include "config.h"

#include "commands.h"
#include "run.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

int become(char **argv)
{
    execvp(argv[0], argv);
    const int cause = errno;
    return complain(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s: %s", argv[0],
                    strerror(cause));
}

/* Lets one blocked signal act on this process. */
static void suffer(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    sigprocmask(SIG_BLOCK, &one, NULL);
}

/* A terminal signals the whole foreground group, so the child has had those already. A hangup is the
 * exception: it goes to the session's leader alone. */
static void pass_on(const siginfo_t *info, pid_t child)
{
    const int number = info->si_signo;
    if (info->si_code == SI_QUEUE)
        sigqueue(child, number, info->si_value);
    else if (info->si_code != SI_KERNEL ? info->si_pid != child : number == SIGHUP && getsid(0) == getpid())
        kill(child, number);
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU)
        suffer(number);
}

static int wait_for(pid_t child, const sigset_t *signals)
{
    int status;
    while (waitpid(child, &status, WNOHANG) != child) {
        siginfo_t info;
        if (sigwaitinfo(signals, &info) > 0 && (info.si_signo != SIGCHLD || info.si_code <= 0))
            pass_on(&info, child);
    }
    return status;
}

int supervise(char **argv)
{
    sigset_t all, inherited;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &inherited);
    /* While SIGCHLD is ignored, a child leaves no status. */
    void (*const on_child)(int) = signal(SIGCHLD, SIG_DFL);
    const pid_t parent = getpid(), child = fork();
    if (child < 0)
        return W_EXITCODE(complain(EXIT_CANNOT_RUN, "cannot start %s: %s", argv[0], strerror(errno)), 0);
    if (child > 0)
        return wait_for(child, &all);

    /* SIGKILL cannot be passed on in any other way. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    _exit(become(argv));
}

int end_like(int wait_status)
{
    if (WIFEXITED(wait_status))
        return WEXITSTATUS(wait_status);
    /* A core file of ours would overwrite the program's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(wait_status), SIG_DFL);
    suffer(WTERMSIG(wait_status));
    return EXIT_FAILURE;
}
