/* Loops from the rewriter, on a GPU that fails. Its kernels never finish, so each run ends in a fault of some
 * kind, after the one that is scripted. */
#include "child.h"
#include "standin.h"
#include "tap.h"

#include <redux.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { N = 100000 };
enum { WRONG, RIGHT, NO_FAULT_LEFT };

static int x[N];
static jmp_buf escape;
static char report[2048];

static const int directive_line = __LINE__ + 4;
static long increment(void)
{
    long sum = 0;
#pragma redux sum(sum) device(gpu)
    for (int i = 0; i < N; i++)
        sum += ++x[i];
    return sum;
}

static bool all_are(int value)
{
    return x[0] == value && memcmp(x, x + 1, sizeof x - sizeof *x) == 0;
}

static int falls_back(void)
{
    return increment() != N || !all_are(1) ? WRONG : standin.failed ? RIGHT : NO_FAULT_LEFT;
}

static void note_and_escape(const char *where, redux_status status, const char *cause)
{
    snprintf(report, sizeof report, "%s: %s", where, cause);
    longjmp(escape, (int)status);
}

static bool names_the_loop(const char *cause)
{
    char place[32];
    snprintf(place, sizeof place, "loops.c:%d: ", directive_line);
    return strstr(report, place) && strstr(report, cause);
}

/* Twice, since the first escape must leave nothing locked. */
static int reaches_handler(void)
{
    static int escapes;
    setenv("REDUX_DEVICE", "gpu", 1);
    redux_set_handler(note_and_escape);
    escapes += setjmp(escape) != 0 ? 1 : 0;
    if (escapes < 2)
        increment();
    if (escapes != 2 || !all_are(0) || !names_the_loop("") || standin.pushed_contexts != 0)
        return WRONG;
    return standin.failed ? RIGHT : NO_FAULT_LEFT;
}

static bool sweep(int (*run)(void))
{
    int outcome;
    standin.countdown = 0;
    do
        standin.countdown++;
    while ((outcome = in_child(run)) == RIGHT);
    return outcome == NO_FAULT_LEFT && standin.countdown > 10;
}

static void just_return(const char *where, redux_status status, const char *cause)
{
    (void)where, (void)status, (void)cause;
}

static bool aborts(redux_handler handler)
{
    int ends[2], status;
    if (pipe(ends) != 0)
        return false;
    if (fork() == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setenv("REDUX_DEVICE", "gpu", 1);
        dup2(ends[1], STDERR_FILENO);
        standin.countdown = 0;
        standin.devices = 0;
        redux_set_handler(handler);
        _exit(increment() != N);
    }
    close(ends[1]);
    memset(report, 0, sizeof report);
    const bool aborted = wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT &&
                         read(ends[0], report, sizeof report - 1) > 0;
    close(ends[0]);
    return aborted && names_the_loop("sees no GPU");
}

int main(void)
{
    setenv("REDUX_CACHE", "/dev/null", 1);
    setenv("REDUX_TUNE", "off", 1);
    standin.kernel = standin_idle;
    for (int sticky = 0; sticky < 2; sticky++) {
        const char *kind = (standin.sticky = sticky) ? "sticky" : "passing";
        tap_ok(sweep(falls_back), "after any %s fault the CPU takes over, and stores once", kind);
        tap_ok(sweep(reaches_handler), "with the GPU forced, any %s fault reaches the handler, with no store",
               kind);
    }
    tap_ok(aborts(NULL), "the default handler gives the file, line and cause, and aborts");
    tap_ok(aborts(just_return), "so does a handler that returns");
    return tap_done();
}
