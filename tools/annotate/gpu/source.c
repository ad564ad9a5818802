/* The C file that clang compiles for the GPU: the same state and term functions as the CPU's, with only the
 * declarations that they reach, since the host's headers do not compile for the GPU. */
#include "config.h"

#include "front/library.h"
#include "source.h"

#include "redux/loop.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The headers that rewritten files include, a line at a time. Makemodule.am lists them. */
static const char *const support_lines[] = {
#include "tools/annotate/support.inc"
    NULL};
static const char *const template_lines[] = {
#include "tools/annotate/template.inc"
    NULL};
static const char *const dense_lines[] = {
#include "tools/annotate/dense.inc"
    NULL};

/* clang calls these when the plain formula gives NaN twice. They recover an infinity, as C's Annex G asks. */
static const char complex_product[] =
    "#define REDUX_BOX(x, y) (x = __builtin_copysign(__builtin_isinf(x), x), y = "
    "__builtin_copysign(__builtin_isinf(y), y))\n"
    "#define REDUX_ZERO_NAN(x) (x = x != x ? __builtin_copysign(0, x) : x)\n"
    "#define REDUX_COMPLEX_PRODUCT(name, T) T _Complex name(T a, T b, T c, T d) { \\\n"
    "    int left = __builtin_isinf(a) || __builtin_isinf(b), right = __builtin_isinf(c) || "
    "__builtin_isinf(d); \\\n"
    "    int overflow = __builtin_isinf(a * c) || __builtin_isinf(b * d) || __builtin_isinf(a * d) || "
    "__builtin_isinf(b * c); \\\n"
    "    T scale = left || right || overflow ? __builtin_inff() : 1; \\\n"
    "    if (left) REDUX_BOX(a, b); \\\n"
    "    if (right) REDUX_BOX(c, d); \\\n"
    "    if (scale != 1) REDUX_ZERO_NAN(a), REDUX_ZERO_NAN(b), REDUX_ZERO_NAN(c), REDUX_ZERO_NAN(d); \\\n"
    "    return __builtin_complex((T)(scale * (a * c - b * d)), (T)(scale * (a * d + b * c))); }\n";

/* clang 16 gets the address space wrong in the loop that it makes of a long move within a local array. */
static const char long_move[] =
    "static inline __attribute__((__always_inline__)) void *redux_move(void *to, const void *from, unsigned "
    "long n) {\n"
    "    if (n <= 64) return __builtin_memmove(to, from, n);\n"
    "    for (unsigned long k = 0; k < n; k++) {\n"
    "        const unsigned long at = (char *)to < (const char *)from ? k : n - 1 - k;\n"
    "        ((char *)to)[at] = ((const char *)from)[at];\n"
    "    }\n"
    "    return to;\n"
    "}\n";

static const char *libdevice_path(void)
{
    const char *chosen = getenv("REDUX_LIBDEVICE");
    chosen = chosen ? chosen : LIBDEVICE_FILE;
    return access(chosen, R_OK) == 0 ? chosen : NULL;
}

static const struct node *find_call(const struct loop *loop, const char *name)
{
    EACH (instance, loop->instances) {
        const struct node *code = code_of(loop, instance);
        EACH_NODE (node, code)
            if (called_function(node) && equal(called_function(node)->name, name))
                return node;
    }
    return NULL;
}

/* Returns whether it comes from libdevice. */
static bool declare_library_function(struct text *out, struct loop *loop, const char *name)
{
    const struct library_function *known = find_library_function(name);
    const struct node *call = find_call(loop, name);
    const char *plain = without_builtin(name);
    if (equal(plain, "memmove")) {
        put(out, "#ifndef REDUX_MOVES\n#define REDUX_MOVES\n%s#endif\n#define %s redux_move\n", long_move,
            name);
        return false;
    }
    if (!known || known->gpu == GPU_BUILTIN || known->gpu == GPU_OWN) {
        if (plain == name)
            put(out, "#define %s __builtin_%s\n", name, name);
        return false;
    }
    if (!libdevice_path()) {
        keep_on_cpu(loop, call->first,
                    format("'%s' needs CUDA's libdevice, which was not found; set REDUX_LIBDEVICE", name));
        return false;
    }
    struct text parameters = {0};
    for (int i = 1; i < call->children.count; i++)
        put(&parameters, "%s%s", i > 1 ? ", " : "", type_name(child(call, i)->type));
    const char *target =
        starts_with(plain, "lr") ? format("l%s", plain) : plain; /* libdevice has only the long long ones */
    put(out, "%s __nv_%s(%s);\n#define %s __nv_%s\n",
        starts_with(target, "llr") ? "long long" : type_name(call->type), target, text_string(&parameters),
        name, target);
    return true;
}

/* Going through address space 1 tells clang that it may use ld.global. */
static void emit_receive(struct text *out, const struct loop *loop)
{
    int n = loop->number;
    put(out,
        "#define REDUX_WORD(member, k) ({ redux_u64 w; __asm__(\"ld.param.b64 %%0, [redux_captures+%%1];\" : "
        "\"=l\"(w) : \\\n"
        "    \"n\"((__builtin_offsetof(REDUX_CAPTURES, member) & ~7) + 8 * (k))); w; })\n"
        "#define REDUX_VALUE(member) { redux_u64 w[2] = {REDUX_WORD(member, 0), REDUX_WORD(member, 1)}; \\\n"
        "    __builtin_memcpy(&redux_c->member, (char *)w + __builtin_offsetof(REDUX_CAPTURES, "
        "member) %% 8, sizeof redux_c->member); }\n"
        "#define REDUX_POINTER(member) redux_c->member = (void *)(__attribute__((address_space(1))) void "
        "*)REDUX_WORD(member, 0);\n"
        "#define REDUX_STORAGE(storage, k) REDUX_VALUE(storage.redux_bytes) "
        "REDUX_VALUE(storage.redux_runs) \\\n"
        "    __asm__(\"mov.b64 %%0, %%%%redux_cells\" #k \";\" : \"=l\"(redux_c->storage.redux_cells)); \\\n"
        "    __asm__(\"mov.b64 %%0, %%%%redux_summed\" #k \";\" : \"=l\"(redux_c->storage.redux_queues));\n"
        "REDUX_INLINE void redux_%d_receive(struct redux_%d_captures *redux_c)\n{\n"
        "    REDUX_VALUE(redux_trips) REDUX_VALUE(redux_rows) REDUX_VALUE(redux_length)\n    "
        "redux_c->redux_group = redux_c->redux_passed = 0;\n",
        n, n);
    for (int level = 1; level < row_levels(loop); level++)
        put(out, "    REDUX_VALUE(redux_trips%d)\n", level);
    for (int word = 0; word < test_words(loop); word++)
        put(out, "    REDUX_VALUE(redux_tests[%d])\n", word);
    for (int k = 0; k < loop->binned.count; k++)
        put(out, "    REDUX_STORAGE(%s, %d)\n", loop->binned.items[k]->bins->storage->name, k);
    EACH (capture, loop->captures)
        if (capture->type->kind != TYPE_RECORD && capture->is_needed)
            put(out, "    REDUX_%s(%s)\n", capture->type->kind == TYPE_POINTER ? "POINTER" : "VALUE",
                capture->name);
    put(out, "}\n\nREDUX_INLINE void redux_%d_send(const union redux_word *redux_words)\n{\n", n);
    for (int word = 0; word < loop->words; word++)
        put(out,
            "    __asm__ volatile(\"mov.b64 %%%%redux_word%d, %%0;\" : : \"l\"(redux_words[%d].redux_u));\n",
            word, word);
    put(out, "}\n\n");
}

static int64_t bytes_loaded(const struct loop *loop)
{
    string_list addresses = {0};
    int64_t bytes = 0;
    EACH (access, loop->accesses)
        if (access->kind == ACCESS_ELEMENT && !access->writes &&
            (!access->offset ||
             list_add_once(&addresses, format("%s %s", access->root->name, poly_key(access->offset, true)))))
            bytes += access->size < 4 ? 4 : access->size;
    return bytes;
}

/* Unrolling buys loads in flight, until registers run out; a costly term has enough to do without it. */
static unsigned most_unrolling(const struct loop *loop)
{
    enum { MAX_BYTES_IN_FLIGHT = 256, MAX_UNROLLED_COST = 400 };
    const int64_t bytes = bytes_loaded(loop);
    int64_t room = MAX_BYTES_IN_FLIGHT;
    EACH (a, loop->binned) /* the functions behind a summed section take nearly half the registers */
        room = a->bins->is_summed ? MAX_BYTES_IN_FLIGHT / 2 : room;
    unsigned unroll = 32;
    while (unroll > 4 && (unroll * bytes > room || unroll * loop->cost > MAX_UNROLLED_COST || !bytes))
        unroll /= 2;
    return unroll;
}

static void emit_lanes(struct text *out, const struct loop *loop)
{
    const unsigned unroll = most_unrolling(loop);
    if (loop->form == FORM_HEAVY || loop->scans.count || has_dense_sections(loop))
        return;
    if (loop->traits & REDUX_ONLY_STORES) { /* its lanes need not take whole tiles, so more of them run */
        put(out, "REDUX_LANE(%u, 0)\n", unroll > 4 && bytes_loaded(loop) < 8 ? 8 : 4);
        return;
    }
    if (loop->takes_fours) {
        put(out, "REDUX_LANE(8, 0)\n");
        return;
    }
    put(out, "REDUX_LANE(%u, %d)\n", unroll, unroll > 4);
    if (unroll > 4)
        put(out, "REDUX_LANE(%u, 0)\n", unroll == 32 ? 8 : unroll / 2);
}

static int count_translations(const struct loop *loop)
{
    int count = 0;
    EACH (access, loop->accesses)
        count += access->is_guessed && !access->root;
    return count;
}

/* A tested translation takes some fifty lines of PTX, with branches that keep a batch's loads apart. */
static void emit_batching(struct text *out, const struct loop *loop)
{
    enum { CHEAP = 48, FEW = 4 };
    const int translations = count_translations(loop);
    put(out, "#define REDUX_TAIL %d\n#define REDUX_HAS_BATCHES %s\n",
        loop->cost < CHEAP && translations <= FEW ? 4 : 1,
        translations > FEW ? "0"
        : translations     ? "redux_passed"
                           : "1");
}

static void put_lines(struct text *out, const char *const *lines)
{
    for (; *lines; lines++)
        put(out, "%s\n", *lines);
}

struct gpu_source gpu_source(struct loop *loop)
{
    struct text out = {0};
    bool calls_libdevice = false;
    put(&out, "#define REDUX_WRITTEN_FOR %d\n", REDUX_LOOP_VERSION);
    put(&out, "#define REDUX_CAPTURES struct redux_%d_captures\n", loop->number);
    put_lines(&out, support_lines);
    put(&out, "%s", loop->has_own_libm ? libm_text() : "");
    EACH (name, loop->library_calls)
        calls_libdevice |= find_call(loop, name) && declare_library_function(&out, loop, name);
    put(&out, "%s", emit_for_gpu(loop));
    if (loop->uses_complex)
        put(&out, "%sREDUX_COMPLEX_PRODUCT(__muldc3, double)\nREDUX_COMPLEX_PRODUCT(__mulsc3, float)\n",
            complex_product);
    emit_receive(&out, loop);
    emit_template_macros(&out, loop);
    emit_batching(&out, loop);
    put(&out, "#define REDUX_HAS_GROUPS %d\n#define REDUX_TAKES_FOURS %d\n", loop->has_groups,
        loop->takes_fours);
    put(&out, "#define REDUX_HAS_PASSED %s\n", has_passed(loop));
    put_lines(&out, template_lines);
    if (has_dense_sections(loop)) {
        put(&out, "#define REDUX_DENSE_BATCH %u\n", most_unrolling(loop) > 16 ? 16 : most_unrolling(loop));
        put_lines(&out, dense_lines);
    }
    emit_lanes(&out, loop);
    return (struct gpu_source){loop->cpu_only ? NULL : out.bytes, calls_libdevice ? libdevice_path() : NULL};
}
