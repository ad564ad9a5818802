/* The real compiler preprocesses with nearly every flag, and the dialect is read from the macros that it
 * defines. What is left is the -f and -m flags that change a meaning, and any that are not known not to. */
#include "config.h"

#include "flags.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static const char *const path_flags[] = {"-I",       "-isystem",  "-iquote",    "-idirafter", "-include",
                                         "-imacros", "-isysroot", "--sysroot=", "--sysroot"};

/* In these lists a name is without -f or -fno-, and a star stands for any ending. */
static const char language_flags[] = "asm builtin builtin-* dollars-in-identifiers ms-extensions pack-struct "
                                     "pack-struct=* short-enums wrapv";

/* Macros, or the types in the tree, show all that these do. */
static const char visible_flags[] =
    "PIC PIE pic pie blocks extended-identifiers fast-math finite-math-only freestanding gnu-keywords "
    "gnu89-inline gnuc-version=* hosted math-errno openacc openacc-* openmp openmp=* "
    "openmp-* offload* permissive short-wchar signed-char trigraphs unsigned-char";

/* The compiler may round in other ways under these, but need not. */
static const char rounding_flags[] =
    "approx-func associative-math cx-* denormal-fp-math* excess-precision=* float-store fp-* honor-* "
    "protect-parens reciprocal-math rounding-math signaling-nans signed-zeros trapping-math "
    "unsafe-math-optimizations";

static const char optimising_flags[] =
    "aggressive-loop-optimizations align-* associative-* auto-* branch-* caller-saves code-hoisting "
    "combine-* compare-elim conserve-stack cprop-* crossjumping cse-* dce defer-pop delete-* devirtualize* "
    "dse early-inlining expensive-optimizations fat-lto-objects forward-propagate function-cse gcse* "
    "graphite* "
    "guess-branch-probability hoist-* if-conversion* indirect-inlining inline* ipa-* ira-* isolate-* ivopts "
    "jump-tables keep-* lifetime-dse* live-* loop-* lra-* lto* merge-* modulo-sched* move-* "
    "omit-frame-pointer "
    "optimize-* partial-inlining peel-* peephole* predictive-commoning prefetch-* printf-return-value ree "
    "rename-registers reorder-* rerun-* reroll-loops reschedule-* sched* sel-sched* selective-scheduling* "
    "semantic-interposition shrink-wrap* simd-cost-model=* slp-vectorize split-* ssa-* stdarg-opt "
    "store-merging strength-reduce strict-enums strict-flex-arrays* thread-jumps toplevel-reorder tracer "
    "tree-* "
    "unit-at-a-time unroll-* unswitch-loops variable-expansion-in-unroller vect-cost-model=* vectorize "
    "veclib=* "
    "version-loops-for-strides vpt web whole-program* finite-loops force-addr";

static const char building_flags[] =
    "addrsig analyzer* ansi-escape-codes asynchronous-unwind-tables bracket-depth=* callgraph-info* "
    "canon-prefix-map canonical-system-headers caret-diagnostics cf-protection* color-diagnostics common "
    "compare-debug* coverage-* crash-diagnostics* data-sections debug-* diagnostics-* direct-access-* dump-* "
    "dwarf* eliminate-* emulated-tls error-limit=* exceptions file-* function-sections gnu-unique harden* "
    "ident instrument-* integrated-* limit-debug-info linker-output=* macro-* max-errors=* mem-report* "
    "message-length=* opt-info* patchable-* pch-* plt profile-* random-seed* record-* sanitize* "
    "save-optimization-record show-* spell-checking stack-* standalone-debug tabstop=* test-coverage time-* "
    "tls-model=* track-macro-expansion* trampolines trivial-auto-var-init=* unique-* unwind-tables use-* "
    "var-tracking* verbose-asm visibility* working-directory zero-* syntax-only";

/* Other -m flags choose instructions. */
static const char unsupported_machine_flags[] =
    "-m16 -m32 -mx32 -m96bit-long-double -mabi=ms -mabi=ilp32 -mbig-endian -mfpmath=387* -mfpmath=both "
    "-mfpmath=sse,* -mfpmath=sse+* -mgeneral-regs-only -mlong-double-64 -mlong-double-128 -mms-bitfields "
    "-mno-sse "
    "-mno-sse2 -msoft-float";

static bool matches(const char *name, const char *patterns)
{
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        const bool open = patterns[length - 1] == '*';
        if (strncmp(name, patterns, length - open) == 0 && (open || !name[length]))
            return true;
    }
    return false;
}

static const char *name_of(const char *flag)
{
    return flag + strlen(starts_with(flag, "-fno-") ? "-fno-" : "-f");
}

bool flag_is_harmless(const char *flag)
{
    if (starts_with(flag, "-m"))
        return !matches(flag, unsupported_machine_flags);
    const char *name = name_of(flag);
    return matches(name, visible_flags) || matches(name, rounding_flags) || matches(name, optimising_flags) ||
           matches(name, building_flags) ||
           among(flag, "-fstrict-aliasing -fexec-charset=UTF-8 -fexec-charset=utf-8 -fsso-struct=native "
                       "-finput-charset=UTF-8 -finput-charset=utf-8");
}

bool flag_takes_value(const char *flag)
{
    return among(
        flag, "-A -B -D -F -I -L -MF -MJ -MQ -MT -T -U -Xassembler -Xclang -Xlinker -Xpreprocessor -arch "
              "-aux-info -dumpbase -dumpbase-ext -dumpdir -e -idirafter -imacros -imultilib -include "
              "-include-pch -iprefix -iquote -isysroot -isystem -iwithprefix -iwithprefixbefore -l -mllvm -o "
              "-resource-dir -rpath -specs -target -u -wrapper -x -z --config --output --param "
              "--serialize-diagnostics --std --sysroot");
}

string_list split_words(const char *at)
{
    string_list words = {0};
    while (at && *(at += strspn(at, " \t\n\v\f\r"))) {
        struct text word = {0};
        for (char quote = 0; *at && (quote || !isspace((unsigned char)*at)); at++) {
            if (*at == '\\' && at[1])
                text_append(&word, ++at, 1);
            else if (*at == quote)
                quote = 0;
            else if (!quote && (*at == '"' || *at == '\''))
                quote = *at;
            else
                text_append(&word, at, 1);
        }
        PUSH(words, text_string(&word));
    }
    return words;
}

static const char *resolve(const char *flag, const char *path, const char *directory)
{
    if (!directory || path[0] == '/')
        return path;
    const char *joined = format("%s/%s", directory, path);
    bool searched_for = among(flag, "-include -imacros") && access(joined, F_OK) != 0;
    return searched_for ? path : joined;
}

static void pass_on(struct flags *flags, const char *word, bool is_portable)
{
    PUSH(flags->preprocessor, word);
    if (is_portable)
        PUSH(flags->portable, word);
}

static bool select_path(struct flags *flags, const char *flag, const char *value, const char *directory)
{
    for (size_t i = 0; i < COUNT_OF(path_flags); i++) {
        const char *name = path_flags[i];
        if (!starts_with(flag, name) || starts_with(flag, "-include-"))
            continue;
        pass_on(flags, starts_with(name, "--sysroot") ? "--sysroot" : name, true);
        pass_on(flags, resolve(name, value ? value : flag + strlen(name), directory), true);
        return true;
    }
    return false;
}

static void select_passed_through(struct flags *flags, const char *commas, const char *directory)
{
    string_list parts = {0};
    while (*commas++ == ',') {
        size_t length = strcspn(commas, ",");
        PUSH(parts, substring(commas, length));
        commas += length;
    }
    flags_select(flags, &parts, directory);
}

/* Of a flag and its negation, the later counts. */
static void note_meaning(struct flags *flags, const char *flag)
{
    const char *name = flag[1] == 'f' ? name_of(flag) : "";
    const bool on = !starts_with(flag, "-fno-");
    if (matches(name, language_flags) && (on || !starts_with(name, "pack-struct=")))
        PUSH(flags->language, flag);
    if (equal(name, "wrapv") || equal(name, "strict-overflow"))
        flags->wraps = on == equal(name, "wrapv");
    else if (equal(name, "strict-aliasing"))
        flags->aliases_freely = !on;
    else if (equal(name, "single-precision-constant"))
        flags->single_constants = on;
    else if (among(name, "signed-bitfields unsigned-bitfields"))
        flags->unsigned_bit_fields = on == (name[0] == 'u');
    else if (equal(name, "semantic-interposition"))
        flags->binds_locally = !on;
    else if (equal(name, "function-sections"))
        flags->splits_sections = on;
    else if (equal(name, "openmp-simd"))
        flags->openmp_simd = on;
    else if (equal(name, "trapv") && !on)
        flags->unsupported = equal(flags->unsupported, "-ftrapv") ? NULL : flags->unsupported;
    else if (!matches(name, language_flags) && !equal(name, "wrapv-pointer") && !flag_is_harmless(flag) &&
             (!flags->unsupported || equal(flags->unsupported, "-ftrapv")))
        flags->unsupported = flag;
}

/* These write files, or change the form of the preprocessor's output. Warnings differ between compilers. */
static bool is_dropped(const char *flag)
{
    return flag[0] != '-' ||
           matches(flag,
                   "- -C -CC -E -H -L* -M* -P -S -W* -Xlinker -c -d* -emit-* -g* -l* -o* -save-temps* -v -x* "
                   "--output* --serialize-diagnostics -aux-info -fdirectives-only -fpch-preprocess "
                   "-fpreprocessed -fsyntax-only");
}

static void note_instruments(struct flags *flags, const char *flag)
{
    if (starts_with(flag, "-O"))
        flags->optimises = !among(flag, "-O0 -Og");
    flags->debugs |=
        matches(flag, "-g -g1 -g2 -g3 -ggdb* -gdwarf* -gline-* -glldb -gsplit-dwarf -fsanitize=*");
    flags->sanitizes |= starts_with(flag, "-fsanitize=");
    flags->optimises_in_link |= matches(flag, "-flto*");
    flags->counts_lines |= among(flag, "--coverage -coverage -ftest-coverage");
}

void flags_select(struct flags *flags, const string_list *arguments, const char *directory)
{
    for (int i = 0; i < arguments->count; i++) {
        const char *flag = arguments->items[i];
        const char *value = flag_takes_value(flag) && i + 1 < arguments->count ? arguments->items[++i] : NULL;
        if (starts_with(flag, "-Wp,"))
            select_passed_through(flags, flag + 3, directory);
        note_instruments(flags, flag);
        if (is_dropped(flag) || select_path(flags, flag, value, directory))
            continue;
        const bool is_portable = matches(
            flag, "-D* -U* -O* -ansi -std=* -nostdinc -pthread -fopenmp -fsigned-char -funsigned-char");
        pass_on(flags, flag, is_portable);
        if (value)
            pass_on(flags, value, is_portable);
        if (starts_with(flag, "-O"))
            flags->optimises_by_type = !among(flag, "-O -O0 -O1 -Og");
        if (equal(flag, "-Xclang") && value && starts_with(value, "-f"))
            note_meaning(flags, value);
        else if (flag[1] == 'f' || (flag[1] == 'm' && !value))
            note_meaning(flags, flag);
    }
}
