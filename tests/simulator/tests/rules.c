/* The simulator holds a program to CUDA's rules, and to the limits of the card that it poses as. Each case is
 * a process of its own, since a kernel's fault lasts. */
#include "config.h"

#include "common.h"
#include "faults/child.h"
#include "gpu.h"
#include "redux.h"
#include "standin.h"
#include "tap.h"

#include <signal.h>
#include <sys/resource.h>

enum { WORDS = 64, BYTES = 4 * WORDS };

static const char *target = "sm_70";
static char log_text[400];

/* The kernel has %x, its parameter; %thread and %block; %a, %b, %y and %p; and 8 bytes of `cells`. */
static int try_load(const char *code, void **kernel)
{
    enum { ERROR_LOG = 5, ERROR_LOG_SIZE = 6 };
    char text[1024];
    void *module;
    snprintf(text, sizeof text,
             ".version 7.8\n.target %s\n.address_size 64\n.extern .shared .b32 more[];\n"
             ".visible .entry k(.param .u64 x) { .reg .b64 %%x, %%y; .reg .b32 %%thread, %%block, %%a, %%b;\n"
             ".reg .pred %%p; .shared .b32 cells[2]; ld.param.u64 %%x, [x];\n"
             "mov.u32 %%thread, %%tid.x; mov.u32 %%block, %%ctaid.x;\n%s }",
             target, code);
    const int result =
        GPU_TRY("cuModuleLoadDataEx", (void **, const char *, unsigned, int *, void **), &module, text, 2,
                (int[]){ERROR_LOG, ERROR_LOG_SIZE}, (void *[]){log_text, as_pointer(sizeof log_text)});
    return result ? result
                  : GPU_TRY("cuModuleGetFunction", (void **, void *, const char *), kernel, module, "k");
}

static void *load(const char *code)
{
    void *kernel = NULL;
    gpu_check(try_load(code, &kernel), log_text);
    return kernel;
}

static int wait_for(void *stream)
{
    return GPU_TRY("cuStreamSynchronize", (void *), stream);
}

static int run(const char *code, unsigned blocks, unsigned threads, void *x)
{
    const int result = gpu_launch(load(code), blocks, threads, 16, NULL, x);
    return result ? result : wait_for(NULL);
}

static void *zeros(void)
{
    return gpu_copy((char[BYTES]){0}, BYTES);
}

static const struct verdict {
    const char *name, *card, *target, *code;
    int result;
} verdicts[] = {
    {"the last word may be read", "t4", "sm_70", "ld.global.u32 %a, [%x + 252];", SUCCESS},
    {"the next may not", "t4", "sm_70", "ld.global.u8 %a, [%x + 256];", ILLEGAL_ADDRESS},
    {"nor the one before the first", "t4", "sm_70", "st.u32 [%x + -4], 0;", ILLEGAL_ADDRESS},
    {"one lane's stray address is seen", "t4", "sm_70",
     "mad.wide.u32 %x, %thread, 4, %x; red.global.add.u32 [%x + 4], 1;", ILLEGAL_ADDRESS},
    {"a vector must be aligned", "t4", "sm_70", "ld.global.v2.u32 {%a, %b}, [%x + 4];", MISALIGNED_ADDRESS},
    {"a shared variable has bounds", "t4", "sm_70", "st.shared.u32 [cells + 8], 0;", ILLEGAL_ADDRESS},
    {"so has dynamic shared memory", "t4", "sm_70", "st.shared.u32 [more + 16], 0;", ILLEGAL_ADDRESS},
    {"so has local memory", "t4", "sm_70", ".local .b32 own[4]; st.local.u32 [own + 16], 0;",
     ILLEGAL_ADDRESS},
    {"a shared address is not a global one", "t4", "sm_70",
     "cvta.shared.u64 %y, cells; st.global.u32 [%y], 0;", ILLEGAL_ADDRESS},
    {"a barrier that cannot open is reported", "t4", "sm_70", "bar.sync 0, 96;", LAUNCH_TIMEOUT},
    {"so is a vote that lanes stay away from", "t4", "sm_70",
     "setp.eq.u32 %p, %thread, 0; @%p vote.sync.any.pred %p, %p, 3; barrier.sync 0;", LAUNCH_TIMEOUT},
    {"a lane must be in its own mask", "t4", "sm_70", "bar.warp.sync 1;", ILLEGAL_INSTRUCTION},
    {"an unknown instruction is refused, though never reached", "h100", "sm_90", "ret; frob.u32 %a, 1;",
     INVALID_PTX},
    {"so is an unknown modifier", "h100", "sm_90", "add.oddly.u32 %a, 1, 1;", INVALID_PTX},
    {"so is one that does not belong", "h100", "sm_90", "add.shared.u32 %a, 1, 1;", INVALID_PTX},
    {"so is a missing operand", "h100", "sm_90", "add.u32 %a, 1;", INVALID_PTX},
    {"so is a label of another scope", "h100", "sm_90", "bra INNER; { INNER: ret; }", INVALID_PTX},
    {"a V100 lacks sm_75", "v100", "sm_75", "", INVALID_PTX},
    {"a T4 lacks sm_80", "t4", "sm_80", "", INVALID_PTX},
    {"an A100 lacks sm_90", "a100", "sm_90", "", INVALID_PTX},
    {"sm_75 lacks redux", "h100", "sm_75", "redux.sync.add.u32 %a, %thread, -1;", INVALID_PTX},
    {"sm_80 has it", "a100", "sm_80", "redux.sync.add.u32 %a, %thread, -1;", SUCCESS},
    {"sm_80 lacks griddepcontrol", "h100", "sm_80", "griddepcontrol.wait;", INVALID_PTX},
    {"sm_90 has it", "h100", "sm_90", "griddepcontrol.wait;", SUCCESS}};

static const struct verdict *verdict;

static int gives_verdict(void)
{
    void *kernel;
    target = verdict->target;
    const int result = try_load(verdict->code, &kernel);
    return (result ? result : run(verdict->code, 1, WORDS, zeros())) == verdict->result;
}

static void note_signal(int number)
{
    _exit(number == SIGSEGV);
}

static int host_cannot_read(void)
{
    const volatile char *x = zeros();
    signal(SIGSEGV, note_signal);
    return *x & 0;
}

static int gpu_cannot_read(void)
{
    return run("ld.global.u32 %a, [%x];", 1, 1, &(int){0}) == ILLEGAL_ADDRESS &&
           wait_for(NULL) == ILLEGAL_ADDRESS;
}

static int freed_stays_invalid(void)
{
    void *x = zeros();
    gpu_free(x);
    return zeros() != x && run("ld.global.u32 %a, [%x];", 1, 1, x) == ILLEGAL_ADDRESS;
}

static int download(void *to, void *from, size_t bytes, void *stream)
{
    return GPU_TRY("cuMemcpyDtoHAsync_v2", (void *, void *, size_t, void *), to, from, bytes, stream);
}

static int copies_have_bounds(void)
{
    char host[BYTES + 1];
    return download(host, zeros(), BYTES + 1, NULL) == INVALID_VALUE &&
           download(host, zeros(), BYTES, NULL) == 0;
}

static int try_alloc(size_t mib)
{
    return GPU_TRY("cuMemAlloc_v2", (void **, size_t), &(void *){0}, mib << 20);
}

static int memory_runs_out(void)
{
    return try_alloc(7) == SUCCESS && try_alloc(2) == OUT_OF_MEMORY && try_alloc(1) == SUCCESS;
}

/* What a stream reads of a word that another has been asked to set to 1. */
static int seen_by(void *reader, void *writer, bool with_event)
{
    void *x = zeros(), *event;
    int seen = -1;
    gpu_check(gpu_launch(load("st.global.u32 [%x], 1;"), 1, 1, 0, writer, x), "the writer");
    GPU_CALL("cuEventCreate", (void **, unsigned), &event, 0);
    GPU_CALL("cuEventRecord", (void *, void *), event, writer);
    if (with_event)
        GPU_CALL("cuStreamWaitEvent", (void *, void *, unsigned), reader, event, 0);
    GPU_CALL("cuEventDestroy_v2", (void *), event);
    return download(&seen, x, sizeof seen, reader) == 0 && seen == -1 && wait_for(reader) == 0 ? seen : -1;
}

static int streams_keep_only_their_order(void)
{
    void *first = gpu_stream(), *second = gpu_stream(), *blocking;
    GPU_CALL("cuStreamCreate", (void **, unsigned), &blocking, 0);
    return seen_by(first, first, false) == 1 && seen_by(second, first, false) == 0 &&
           seen_by(second, first, true) == 1 && seen_by(NULL, first, false) == 0 &&
           seen_by(NULL, blocking, false) == 1 && seen_by(blocking, NULL, false) == 1;
}

static int polling_ends(void)
{
    int *mail;
    GPU_CALL("cuMemAllocHost_v2", (int **, size_t), &mail, sizeof *mail);
    *mail = 0;
    gpu_check(gpu_launch(load("st.volatile.global.u32 [%x], 7;"), 1, 1, 0, NULL, mail), "the poster");
    while (__atomic_load_n(mail, __ATOMIC_ACQUIRE) == 0)
        usleep(100);
    return *mail == 7;
}

/* Where the first warp comes among the first lanes of all, which each draw a ticket. */
static unsigned blocks, threads;

static int first_ticket(void)
{
    int words[2];
    void *x = zeros();
    gpu_check(run("and.b32 %a, %thread, 31; setp.ne.u32 %p, %a, 0; @%p ret; atom.global.add.u32 %a, [%x], 1;"
                  "or.b32 %b, %thread, %block; setp.eq.u32 %p, %b, 0; @%p st.global.u32 [%x + 4], %a;",
                  blocks, threads, x),
              "the tickets");
    gpu_read(words, x, sizeof words);
    return words[1];
}

static int launches_have_limits(void)
{
    enum { DYNAMIC_SHARED = 8, KIB = 1024 };
    void *kernel = load("");
    return gpu_launch(kernel, 1, 1025, 0, NULL, NULL) == INVALID_VALUE &&
           gpu_launch(kernel, 0, 1, 0, NULL, NULL) == INVALID_VALUE &&
           gpu_launch(kernel, 1, 1, 48 * KIB, NULL, NULL) == INVALID_VALUE &&
           GPU_TRY("cuFuncSetAttribute", (void *, int, int), kernel, DYNAMIC_SHARED, 64 * KIB) ==
               INVALID_VALUE &&
           GPU_TRY("cuFuncSetAttribute", (void *, int, int), kernel, DYNAMIC_SHARED, 60 * KIB) == SUCCESS &&
           gpu_launch(kernel, 1, 1, 60 * KIB, NULL, NULL) == SUCCESS;
}

static int capture_bars_allocation(void)
{
    void *stream = gpu_stream();
    GPU_CALL("cuStreamBeginCapture_v2", (void *, int), stream, 0);
    return try_alloc(1) == STREAM_CAPTURE_UNSUPPORTED &&
           GPU_TRY("cuStreamEndCapture", (void *, void **), stream, &(void *){0}) ==
               STREAM_CAPTURE_INVALIDATED;
}

static int cards_are_apart(void)
{
    return run("ld.global.u32 %a, [%x];", 1, 1, standin_allocate(1, NULL, BYTES)) == ILLEGAL_ADDRESS;
}

static int library_follows_data(void)
{
    enum { N = 50001 };
    static float x[N];
    float got[3] = {0};
    for (size_t i = 0; i < N; i++)
        x[i] = (float)(i % 97) / 7;
    const float *first = standin_allocate(0, x, sizeof x), *second = standin_allocate(1, x, sizeof x);
    redux_options both = REDUX_OPTIONS_INIT;
    both.map = REDUX_MAP_DOT;
    both.y = second;
    return redux_reduce(REDUX_SUM, REDUX_F32, first, N, &got[0], NULL) == REDUX_OK &&
           redux_reduce(REDUX_SUM, REDUX_F32, second, N, &got[1], NULL) == REDUX_OK &&
           got[0] == redux_sum(x, N) && got[1] == got[0] &&
           redux_reduce(REDUX_SUM, REDUX_F32, first, N, &got[2], &both) == REDUX_ERROR_ARGUMENT &&
           strstr(redux_last_error(), "on GPU 1");
}

static int (*next_case)(void);

static int start_and_run(void)
{
    return gpu_start() && gpu_is_simulated() ? next_case() : -1;
}

static int on(const char *cards, int (*one_case)(void))
{
    setenv("SIMULATE_GPU", cards, 1);
    next_case = one_case;
    return in_child(start_and_run);
}

static bool order_follows_seed(unsigned block_count, unsigned thread_count)
{
    bool repeats = true, varies = false;
    blocks = block_count;
    threads = thread_count;
    const int usual = on("t4", first_ticket);
    for (char seed[] = "2"; *seed <= '6'; ++*seed) {
        setenv("SIMULATE_SEED", seed, 1);
        const int ticket = on("t4", first_ticket);
        repeats &= ticket >= 0 && ticket == on("t4", first_ticket);
        varies |= ticket != usual;
    }
    unsetenv("SIMULATE_SEED");
    return usual >= 0 && repeats && varies;
}

int main(void)
{
    static const struct {
        const char *cards;
        int (*run)(void);
        const char *name;
    } cases[] = {
        {"t4", host_cannot_read, "the host faults on device memory"},
        {"t4", gpu_cannot_read, "a kernel faults on the host's, and the error lasts"},
        {"t4", freed_stays_invalid, "and on memory that was freed"},
        {"t4", copies_have_bounds, "a copy must stay within its allocation"},
        {"t4", memory_runs_out, "SIMULATE_MIB sets the size of memory"},
        {"t4", streams_keep_only_their_order, "work is done only when a wait or the order of streams asks"},
        {"t4", polling_ends, "or when the host could be polling for it"},
        {"t4", launches_have_limits, "a launch must keep to the card's limits"},
        {"t4", capture_bars_allocation, "an allocation spoils a capture"},
        {"t4,h100", cards_are_apart, "one card cannot reach another's memory"},
        {"t4,h100", library_follows_data, "with two cards, the library uses the one that has the data"},
        {"h100,a100", library_follows_data, "whichever is the newer"}};
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setenv("SIMULATE_MIB", "8", 1);
    setenv("REDUX_TUNE", "off", 1);
    unsetenv("CUDA_VISIBLE_DEVICES");
    for (verdict = verdicts; verdict < verdicts + COUNT(verdicts); verdict++)
        tap_ok(on(verdict->card, gives_verdict) == 1, "%s", verdict->name);
    for (size_t i = 0; i < COUNT(cases); i++)
        tap_ok(on(cases[i].cards, cases[i].run) == 1, "%s", cases[i].name);
    tap_ok(order_follows_seed(64, 1), "the order of blocks follows the seed");
    tap_ok(order_follows_seed(1, 1024), "so does that of warps");
    return tap_done();
}
