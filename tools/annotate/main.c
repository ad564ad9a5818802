/* redux-annotate: rewrites the annotated loops of one C file. */
#include "config.h"

#include "emit/emit.h"
#include "front/flatten.h"
#include "front/preprocess.h"
#include "rewrite.h"
#include "suggest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: redux-annotate FILE.c [-o OUT.c] [OPTION...] [-- COMPILER_FLAGS]\n"
    "Rewrites the loops marked '#pragma redux' so that they run on all CPU cores, or on a GPU.\n"
    "\n"
    "  -o OUT.c      write here instead of to standard output\n"
    "  -p DIR        take FILE.c's compiler flags from DIR/compile_commands.json\n"
    "  --openmp      also take OpenMP's directives\n"
    "  --openacc     likewise for OpenACC\n"
    "  --whole-program  make main a data region, and let regions see into every function\n"
    "  --explain     say what was inferred about each loop; writes C only if -o is given\n"
    "  --suggest     instead of C, list the loops that could take a directive, and what stops the others\n"
    "  --emit-ptx    write each loop's GPU code instead of C\n"
    "  --help, --version\n"
    "\n"
    "Build the result with: cc OUT.c $(pkg-config --cflags --libs redux)\n"
    "REDUX_CC names the compiler that will build it (default: cc), which also preprocesses FILE.c.\n"
    "REDUX_CLANG and REDUX_LIBDEVICE name the clang and the libdevice.10.bc for GPU code.\n";

static bool parse_flag(struct options *options, const char *argument)
{
    bool *flag = equal(argument, "--openmp")          ? &options->openmp
                 : equal(argument, "--openacc")       ? &options->openacc
                 : equal(argument, "--explain")       ? &options->explain
                 : equal(argument, "--suggest")       ? &options->suggest
                 : equal(argument, "--emit-ptx")      ? &options->emit_ptx
                 : equal(argument, "--whole-program") ? &options->whole_program
                 : equal(argument, "--linking")       ? &options->linking
                                                      : NULL;
    if (flag)
        *flag = true;
    else if (starts_with(argument, "--summary="))
        options->summary = strchr(argument, '=') + 1;
    else if (starts_with(argument, "--import="))
        PUSH(options->imports, strchr(argument, '=') + 1);
    else
        return fail("unknown option '%s'; compiler flags go after '--'", argument);
    return true;
}

static bool parse_arguments(struct options *options, char **arguments, string_list *compiler_flags)
{
    for (; *arguments && !equal(*arguments, "--"); arguments++) {
        const char *argument = *arguments;
        if (starts_with(argument, "-o") || equal(argument, "-p")) {
            const char *value = argument[2] ? argument + 2 : *++arguments;
            if (!value)
                return fail("'%s' needs a value", argument);
            *(argument[1] == 'o' ? &options->output : &options->build_directory) = value;
        } else if (argument[0] == '-') {
            if (!parse_flag(options, argument))
                return false;
        } else if (options->input) {
            return fail("more than one input file: '%s' and '%s'", options->input, argument);
        } else {
            options->input = argument;
        }
    }
    while (*arguments && *++arguments)
        PUSH(*compiler_flags, *arguments);
    return options->input || fail("no input file; try --help");
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Text that was left inactive by #if is still there, so a directive in a rewritten file is only worth a
 * warning. */
static void warn_of_directives(const struct source *source)
{
    int conditionals = 0;
    for (const struct token *at = source->written.items; at->kind != TOKEN_END; at = next_line(at)) {
        conditionals += at->in_directive * (among(at[1].text, "if ifdef ifndef") - token_is(at + 1, "endif"));
        if (at->in_directive && !conditionals && token_is(at + 1, "pragma") && token_is(at + 2, "redux"))
            report(source, "warning",
                   &(struct diagnostic){at, "this directive has no effect: the file is rewritten already",
                                        "add it to the original"});
    }
}

static bool transform(const struct options *options, struct text *out)
{
    struct program *program = NEW(struct program);
    struct source *source = &program->source;
    source->path = options->input;
    struct stat status; /* the preprocessor reads it again */
    if (stat(source->path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return fail("cannot read '%s': it is not a regular file", source->path);
    if (!read_file(source->path, &source->original))
        return fail("cannot read '%s': %s", source->path, strerror(errno));
    source->written = lex(text_string(&source->original), source->original.length, source->path);
    if (options->suggest)
        return source_preprocess(source, &options->flags) && extract_program(program, &options->flags) &&
               suggest(program, out);
    if (is_rewritten(&source->original))
        warn_of_directives(source);
    else if (!source_preprocess(source, &options->flags))
        return false;
    if (has_directives(source) || (sees_all(options) && source->code.count)) {
        flatten_if_needed(source, wanted_dialects(options));
        return extract_program(program, &options->flags) && rewrite(program, options, out);
    }
    if (!options->emit_ptx)
        *out = source->original;
    return true;
}

static bool deliver(const struct options *options, const struct text *out)
{
    bool to_file = options->output && !equal(options->output, "-");
    if (!to_file && (options->output || !options->explain || options->emit_ptx || options->suggest))
        fwrite(text_string(out), 1, out->length, stdout);
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail("cannot write to standard output: %s", strerror(errno));
    return !to_file || write_file(options->output, out) ||
           fail("cannot write '%s': %s", options->output, strerror(errno));
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count && !equal(arguments[i], "--"); i++) {
        if (among(arguments[i], "--help -h"))
            return fputs(usage, stdout) < 0;
        if (equal(arguments[i], "--version"))
            return printf("redux-annotate %s\nlibclang: %s\n", PACKAGE_VERSION, extract_version()) < 0;
    }
    struct options options = {0};
    string_list compiler_flags = {0};
    struct text out = {0};
    if (!parse_arguments(&options, arguments + 1, &compiler_flags) || !options.input)
        return EXIT_USAGE;
    if (options.output && is_same_file(options.input, options.output))
        return !fail("the output '%s' is the input file", options.output);
    options.flags.compiler = split_words(getenv("REDUX_CC"));
    flags_select(&options.flags, &options.flags.compiler, NULL);
    if (options.build_directory && !extract_flags(&options.flags, options.build_directory, options.input))
        return EXIT_REFUSED;
    flags_select(&options.flags, &compiler_flags, NULL);
    return transform(&options, &out) && deliver(&options, &out) ? 0 : EXIT_REFUSED;
}
