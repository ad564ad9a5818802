/* The thread pool and the tree on it: every task once, from any number of callers, across fork. */
#include "config.h"

#include "base/pool.h"
#include "base/tree.h"
#include "redux.h"
#include "tap.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 20, TASKS = 1000, THREADS = 6 };

static double x[N], want;
static atomic_bool stop, wrong;

static void count_task(void *context, uint64_t index, unsigned worker)
{
    ((unsigned *)context)[index] += worker < THREADS ? 1 : 100;
}

static bool each_task_runs_once(void)
{
    for (unsigned round = 0; round < 2000; round++) {
        unsigned runs[TASKS] = {0};
        const unsigned count = round * 7 % TASKS;
        rdx_pool_run(1 + round % THREADS, count, count_task, runs);
        for (unsigned i = 0; i < TASKS; i++)
            if (runs[i] != (i < count))
                return false;
    }
    return true;
}

/* Task 0 waits for the rest of its owner's share, which only another thread can do. */
static void wait_for_second(void *context, uint64_t index, unsigned worker)
{
    atomic_bool *second_done = context;
    (void)worker;
    if (index == 1)
        atomic_store(second_done, true);
    for (int tries = 0; index == 0 && !atomic_load(second_done) && tries < 60000; tries++)
        usleep(1000);
    if (index == 0 && !atomic_load(second_done))
        atomic_store(&wrong, true);
}

static bool idle_workers_help(void)
{
    atomic_bool second_done = false;
    rdx_pool_run(2, 4, wait_for_second, &second_done);
    return !atomic_exchange(&wrong, false);
}

/* Neither commutative nor associative, so any other tree shows. */
static uint64_t join(uint64_t left, uint64_t right)
{
    uint64_t mixed = left * 3 + right;
    return tap_random(&mixed);
}

static void leaf(const void *context, uint64_t index, void *state)
{
    (void)context;
    *(uint64_t *)state = index;
}

static void combine(const void *context, void *left, const void *right)
{
    (void)context;
    *(uint64_t *)left = join(*(uint64_t *)left, *(const uint64_t *)right);
}

static uint64_t model(uint64_t first, uint64_t count)
{
    uint64_t half = 1;
    while (2 * half < count)
        half *= 2;
    return count == 1 ? first : join(model(first, half), model(first + half, count - half));
}

static bool tree_keeps_its_shape(void)
{
    const struct rdx_tree tree = {sizeof(uint64_t), leaf, combine, NULL};
    for (uint64_t count = 1, state; count < 700; count++) {
        rdx_tree_parallel(&tree, count, 1 + (unsigned)count % THREADS, 1e3 * (double)(count % 7 * count),
                          &state);
        if (state != model(0, count))
            return false;
    }
    return true;
}

static void *keep_summing(void *unused)
{
    do
        if (redux_sum(x, N) != want)
            atomic_store(&wrong, true);
    while (!atomic_load(&stop));
    return unused;
}

static bool child_can_sum(void)
{
    int status = 1;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(redux_sum(x, N) != want);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void forks_during_use(void)
{
    pthread_t callers[3];
    bool children_right = true;
    for (size_t i = 0; i < 3; i++)
        if (pthread_create(&callers[i], NULL, keep_summing, NULL) != 0)
            abort();
    for (int i = 0; i < 20; i++)
        children_right &= child_can_sum();
    atomic_store(&stop, true);
    for (size_t i = 0; i < 3; i++)
        pthread_join(callers[i], NULL);
    tap_ok(!atomic_load(&wrong), "several threads may call at once");
    tap_ok(children_right, "a child forked while they do can use the library");
}

/* The signal kills the process if a worker has it unblocked. */
static bool workers_leave_signals_alone(void)
{
    sigset_t set;
    int received = 0;
    each_task_runs_once();
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    return kill(getpid(), SIGUSR1) == 0 && sigwait(&set, &received) == 0 && received == SIGUSR1;
}

int main(void)
{
    redux_options alone = REDUX_OPTIONS_INIT;
    uint64_t seed = 5;
    setenv("REDUX_THREADS", "6", 1);
    for (size_t i = 0; i < N; i++)
        x[i] = (double)tap_random(&seed) / 3;
    alone.threads = 1;
    redux_reduce(REDUX_SUM, REDUX_F64, x, N, &want, &alone);
    tap_ok(child_can_sum(), "a child forked before any thread started can use the library");
    tap_ok(each_task_runs_once(), "each task runs once, on a worker within the limit");
    tap_ok(idle_workers_help(), "a worker with little to do takes tasks from a busy thread");
    tap_ok(tree_keeps_its_shape(), "the tree is that of adjacent pairs, whatever the threads");
    tap_ok(workers_leave_signals_alone(), "workers do not take the program's signals");
    forks_during_use();
    sleep(3); /* longer than an idle worker lives */
    tap_ok(each_task_runs_once() && redux_sum(x, N) == want,
           "the pool starts again after its workers have retired");
    return tap_done();
}
