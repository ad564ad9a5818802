/* Runs instructions.def on the GPU. On a real one, that checks the values that the simulator is held to.
 * With an argument, it prints the module, for ptxas. */
#include "config.h"

#include "gpu.h"
#include "tap.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 64 };

static const struct row {
    int target;
    unsigned thread;
    uint64_t result;
    const char *code;
} rows[] = {
#define ROW(...) {__VA_ARGS__},
#include "instructions.def"
    {0}};

static const char common[] =
    ".address_size 64\n"
    ".const .b8 bytes[2] = {1, 254};\n"
    ".global .b8 counted[3] = {1, 2, 3};\n"
    ".global .u64 pointer = generic(counted) + 2;\n"
    ".func (.param .b32 out) factorial(.param .b32 in) {\n"
    "  .reg .b32 %n, %rest; .reg .pred %end; .param .b32 less; .param .b32 inner;\n"
    "  ld.param.b32 %n, [in]; mov.b32 %rest, 1; setp.eq.u32 %end, %n, 0; @%end bra END;\n"
    "  sub.u32 %rest, %n, 1; st.param.b32 [less], %rest; call (inner), factorial, (less);\n"
    "  ld.param.b32 %rest, [inner]; mul.lo.u32 %rest, %rest, %n;\n"
    "  END: st.param.b32 [out], %rest; ret;\n}\n";

/* %cell points at a zero in global memory, and `cells` has two in shared memory. */
static const char before[] =
    "(.param .u64 out) {\n"
    "  .reg .b64 %d, %x, %cell; .reg .b32 %r, %a, %b, %thread; .reg .b16 %h, %g; .reg .pred %p, %q;\n"
    "  .shared .align 8 .b8 cells[8]; .local .align 8 .b8 own[8];\n"
    "  ld.param.u64 %cell, [out]; mov.u32 %thread, %tid.x; st.shared.u64 [cells], 0; bar.sync 0;\n"
    "  mov.b64 %d, 0; mov.b32 %r, 0; mov.b32 %b, 0; mov.b16 %h, 0; setp.ne.u32 %p, %r, 0;\n";
static const char after[] = "  cvt.u64.u32 %x, %r; add.u64 %d, %d, %x; cvt.u64.u16 %x, %h; add.u64 %d, %d, "
                            "%x; @%p add.u64 %d, %d, 1;\n"
                            "  mad.wide.u32 %x, %thread, 8, %cell; st.global.u64 [%x + 8], %d;\n}\n";

static void print_module(FILE *out, int target)
{
    fprintf(out, ".version 7.8\n.target sm_%d\n%s", target, common);
    for (const struct row *row = rows; row->code; row++)
        if (row->target <= target)
            fprintf(out, ".visible .entry row%td%s  %s\n%s", row - rows, before, row->code, after);
}

static uint64_t result_of(void *module, const struct row *row)
{
    uint64_t results[1 + THREADS] = {0};
    void *kernel, *out = gpu_copy(results, sizeof results);
    char name[32];
    snprintf(name, sizeof name, "row%td", row - rows);
    GPU_CALL("cuModuleGetFunction", (void **, void *, const char *), &kernel, module, name);
    gpu_check(gpu_launch(kernel, 1, THREADS, 0, NULL, out), name);
    gpu_read(results, out, sizeof results);
    gpu_free(out);
    return results[1 + row->thread];
}

static int best_target(void)
{
    enum { MAJOR = 75 };
    int major;
    GPU_CALL("cuDeviceGetAttribute", (int *, int, int), &major, MAJOR, 0);
    return major < 9 ? 10 * major : 90;
}

int main(int argc, char **argv)
{
    char *text;
    size_t size;
    void *module;
    (void)argv;
    if (argc > 1) {
        print_module(stdout, 90);
        return 0;
    }
    if (!gpu_start()) {
        tap_skip(NO_GPU, "the instructions");
        return tap_done();
    }
    const int target = best_target();
    FILE *out = open_memstream(&text, &size);
    print_module(out, target);
    fclose(out);
    GPU_CALL("cuModuleLoadData", (void **, const char *), &module, text);
    free(text);
    for (const struct row *row = rows; row->code; row++) {
        if (row->target > target) {
            tap_skip("this GPU lacks it", "%.70s", row->code);
            continue;
        }
        const uint64_t got = result_of(module, row);
        if (!tap_ok(got == row->result, "%.70s", row->code))
            tap_note("%#" PRIx64 ", not %#" PRIx64, got, row->result);
    }
    return tap_done();
}
