#include "config.h"

#include "preprocess.h"

#include "common/process.h"
#include "diagnostic.h"

#include <stdlib.h>

const char *clang_program(void)
{
    const char *chosen = getenv("REDUX_CLANG");
    return chosen ? chosen : CLANG_PROGRAM;
}

static string_list command_for(const string_list *compiler, const string_list *flags, const char *path)
{
    string_list command = {0};
    list_append(&command, compiler);
    list_append(&command, flags);
    PUSH(command, "-w");
    PUSH(command, "-Wno-unused-command-line-argument");
    PUSH(command, "-xc");
    PUSH(command, path[0] == '-' || path[0] == '@' ? format("./%s", path) : path);
    return command;
}

static bool run_with(struct process *process, const string_list *command, const char *step)
{
    string_list line = {0};
    const string_list words = split_words(step);
    list_append(&line, command);
    list_append(&line, &words);
    return process_start(process, &line, NULL) && process_finish(process);
}

/* Unless a compiler has been named, the flags may be for one that is not here, or not `cc`. */
static bool run_preprocessor(struct source *source, const struct flags *flags)
{
    string_list cc = {0}, clang = {0};
    PUSH(cc, "cc");
    PUSH(clang, clang_program());
    const string_list *first = flags->compiler.count ? &flags->compiler : &cc;
    const struct {
        const string_list *compiler, *flags;
    } attempts[] = {{first, &flags->preprocessor},
                    {&clang, &flags->preprocessor},
                    {&cc, &flags->portable},
                    {&clang, &flags->portable}};
    const char *errors = "";
    for (size_t i = 0; i < (getenv("REDUX_CC") ? 1 : COUNT_OF(attempts)); i++) {
        struct process process;
        source->command = command_for(attempts[i].compiler, attempts[i].flags, source->path);
        if (run_with(&process, &source->command, "-E -dD")) {
            source->preprocessed = process.output;
            return true;
        }
        errors = *errors ? errors : text_string(&process.errors);
    }
    if (!*errors)
        return fail("cannot run '%s' to preprocess '%s'; set REDUX_CC", first->items[0], source->path);
    fputs(errors, stderr);
    return fail("cannot preprocess '%s'; give its compiler flags after '--'", source->path);
}

static const struct macro *predefined(const struct source *source, const char *name)
{
    return source_macro(source, name, source->code.items);
}

static long predefined_number(const struct source *source, const char *name, long otherwise)
{
    const struct macro *macro = predefined(source, name);
    return macro && macro->body < macro->end ? strtol(macro->body->text, NULL, 0) : otherwise;
}

/* Older clangs know C23 only by its working name. */
static const char *standard_of(const struct source *source)
{
    const long version = predefined_number(source, "__STDC_VERSION__", 0);
    return format("-std=%s%s", predefined(source, "__STRICT_ANSI__") ? "c" : "gnu",
                  version > 201710    ? "2x"
                  : version > 201112  ? "17"
                  : version == 201112 ? "11"
                  : version >= 199901 ? "99"
                                      : "89");
}

static void read_dialect(struct source *source, const struct flags *flags)
{
    struct dialect *dialect = &source->dialect;
    dialect->standard = standard_of(source);
    dialect->is_clang = predefined(source, "__clang__");
    dialect->is_fast_math = predefined(source, "__FAST_MATH__");
    dialect->math_sets_errno = !dialect->is_fast_math && !predefined(source, "__NO_MATH_ERRNO__");
    dialect->has_library = predefined_number(source, "__SIZEOF_POINTER__", sizeof(void *)) == sizeof(void *);
    PUSH(dialect->flags, predefined(source, "__CHAR_UNSIGNED__") ? "-funsigned-char" : "-fsigned-char");
    if (predefined_number(source, "__SIZEOF_WCHAR_T__", 0) == 2)
        PUSH(dialect->flags, "-fshort-wchar");
    if (predefined(source, "__GNUC_GNU_INLINE__"))
        PUSH(dialect->flags, "-fgnu89-inline");
    if (!predefined_number(source, "__STDC_HOSTED__", 1))
        PUSH(dialect->flags, "-ffreestanding");
    if (predefined(source, "__STRICT_ANSI__"))
        PUSH(dialect->flags, "-fno-asm");
    if (flags->wraps)
        PUSH(dialect->flags, "-fwrapv");
    EACH (flag, flags->language) /* clang knows only the negations of the others */
        if (!starts_with(flag, "-fbuiltin-"))
            PUSH(dialect->flags, flag);
}

bool source_preprocess(struct source *source, const struct flags *flags)
{
    if (!run_preprocessor(source, flags))
        return false;
    source_sort(source);
    read_dialect(source, flags);
    return true;
}

bool compiler_accepts(const struct source *source)
{
    struct process process;
    if (run_with(&process, &source->command, "-fsyntax-only"))
        return true;
    fputs(text_string(&process.errors), stderr);
    return fail("'%s' does not compile", source->path);
}
