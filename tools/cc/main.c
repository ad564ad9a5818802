/* redux-cc: a C compiler that rewrites the sources with directives, and hands the rest of the job to the real
 * compiler in one command. */
#include "config.h"

#include "caches.h"
#include "common/flags.h"
#include "devices.h"
#include "home.h"
#include "names.h"
#include "precompiled.h"
#include "rewrite.h"
#include "scratch.h"
#include "survey.h"
#include "whole.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "redux-cc takes a C compiler's arguments, and also:\n"
    "  --openmp, --openacc  take those directives too\n"
    "  --whole-program      let loops and data regions see into every file; main is a region\n"
    "  --explain            say what was inferred for each loop\n"
    "REDUX_FLAGS may hold the same. REDUX_CC names the real compiler (default: cc).\n\n";

struct job {
    struct command command;
    string_list extra;      /* flags for the rewritten files */
    string_list unsurveyed; /* sources that the preprocessor failed on */
};

static void report(const string_list *places, const char *message)
{
    EACH (place, *places)
        fprintf(stderr, "%s: %s\n", place, message);
}

static void report_left(const char *place)
{
    if (place)
        fprintf(stderr, "%s: note: redux rewrites only C, so this file's directives are left as they are\n",
                place);
}

static bool rewrote(const struct job *job)
{
    EACH (word, job->command.words)
        if (word->rewritten)
            return true;
    return false;
}

static void show(const char *path)
{
    struct text contents;
    if (read_file(path, &contents))
        fwrite(contents.bytes, 1, contents.length, stderr);
}

/* The first line of a tool's messages that reports an error. */
static const char *first_error(const char *path)
{
    struct text contents;
    const char *error = read_file(path, &contents) ? strstr(contents.bytes, "error: ") : NULL;
    return error ? substring(error + strlen("error: "), strcspn(error + strlen("error: "), "\n"))
                 : "it failed";
}

static bool is_whole_program(const struct command *command)
{
    return list_has(&command->rewriter_flags, "--whole-program");
}

/* The same command, with only these of the rewriter's flags. */
static struct command keeping(const struct command *command, const char *flags)
{
    struct command fewer = *command;
    fewer.rewriter_flags = (string_list){0};
    EACH (flag, command->rewriter_flags)
        if (among(flag, flags))
            PUSH(fewer.rewriter_flags, flag);
    return fewer;
}

/* --openmp, --openacc and --whole-program must not break a build. So if the rewriter fails under them, only
 * redux's own directives are rewritten, with a note. A source whose loops call other files is rewritten again
 * before the link, and its messages are shown then. */
static bool rewrite(struct job *job, struct word *source)
{
    const struct command *command = &job->command, bare = keeping(command, "--explain"),
                         own = keeping(command, "--explain --whole-program");
    if (bare.rewriter_flags.count == command->rewriter_flags.count || !home_can_link(command))
        return rewrite_source(&bare, source, NULL, &job->extra);
    const char *errors = scratch_path("errors");
    if (rewrite_source(command, source, errors, &job->extra)) {
        if (command->imports.count || command->stage != STAGE_LINK || !whole_waits(source))
            show(errors);
        return true;
    }
    if (source->has_own && !rewrite_source(&own, source, NULL, &job->extra))
        return false;
    fprintf(stderr, "%s: note: %s: %s\n", source->text,
            own.rewriter_flags.count < command->rewriter_flags.count
                ? "its OpenMP and OpenACC directives are left as they are"
                : "data regions will not see into it",
            first_error(errors));
    return true;
}

static bool prepare_source(struct job *job, struct word *source)
{
    capture_source(&job->command, source);
    const struct survey survey = survey_source(&job->command, source, &(string_list){0});
    if (!survey.complete) { /* the compiler explains that best */
        PUSH(job->unsurveyed, source->text);
        return true;
    }
    if (source->language != LANGUAGE_C) {
        report(&survey.directives, "warning: redux rewrites only C, so this directive is ignored");
        report_left(survey.foreign);
        return true;
    }
    report(&survey.misspelt, "warning: this pragma is ignored; did you mean '#pragma redux'?");
    report(&survey.blanks, "error: this directive holds a non-breaking space (U+00A0); type a plain one");
    if (survey.blanks.count)
        return false;
    if (!survey.directives.count && !keeping(&job->command, "--openmp --whole-program").rewriter_flags.count)
        return true;
    source->summary = is_whole_program(&job->command) ? scratch_path("summary") : NULL;
    source->needs_redux = survey.needs_redux;
    source->has_own = survey.directives.count > 0;
    if (!rewrite(job, source))
        return false;
    if (job->command.stage != STAGE_LINK)
        whole_add_record(&job->command, source);
    if (!source->has_own)
        return true;
    const struct survey after = survey_source(&job->command, source, &job->extra);
    report(&after.directives, "error: this directive was not rewritten; it must not be in a system header, "
                              "or one that -include names");
    return after.directives.count == 0;
}

/* Goes on after a refusal, so that one run shows every file's errors. */
static bool prepare_sources(struct job *job)
{
    bool ready = true;
    EACH (word, job->command.words)
        if (word->role == ROLE_SOURCE && word->language <= LANGUAGE_C_FAMILY)
            ready &= prepare_source(job, word);
        else if (word->role & (ROLE_SOURCE | ROLE_LINKER_INPUT))
            report_left(survey_fortran(&job->command, word));
    return ready;
}

static bool give_back_device(struct job *job)
{
    struct command *command = &job->command;
    bool ready = true;
    command->rewriter_flags = keeping(command, "--explain --whole-program").rewriter_flags;
    EACH (source, command->words)
        if (source->device_use & DEVICE_TAKEN_OVER) {
            source->rewritten = NULL;
            ready &= (!source->has_own && !source->summary) || rewrite(job, source);
        }
    whole_give_back_device(command);
    return ready;
}

/* Objects carry their records, so the link itself needs no --whole-program. */
static bool complete_program(struct job *job)
{
    struct command *command = &job->command;
    bool ready = !whole_shares_with_cuda(command) || give_back_device(job);
    command->imports = whole_imports(command);
    EACH (source, command->words)
        if (whole_waits(source))
            ready &= rewrite(job, source);
    return whole_compile_again(command, &command->imports) && ready;
}

static int run_compiler(const struct command *command, const string_list *arguments, const char *errors)
{
    string_list line = {0};
    list_append(&line, &command->compiler);
    if (command->had_response_file) { /* the words may be too many for a command line */
        const struct text text = response_text(arguments);
        PUSH(line, format("@%s", scratch_file("arguments", &text)));
    } else {
        list_append(&line, arguments);
    }
    return run(&line, (struct streams){.input = command->standard_input, .errors = errors});
}

/* A pass over the originals writes the dependency files, so that they are just as the compiler makes them. */
static int write_dependencies(const struct command *command)
{
    string_list line = {0};
    command_select(command, ~(unsigned)ROLE_LINKER_INPUT, &line);
    home_add_headers(command, &line);
    caches_add_flags(command, &line);
    PUSH(line, "-fsyntax-only");
    add_silence(&line);
    return run_compiler(command, &line, NULL);
}

/* A rewritten file needs preprocessing, even if the original had had it. */
static void add_rewritten(const struct word *source, string_list *line)
{
    PUSH(*line, "-xc");
    PUSH(*line, source->rewritten);
}

static void add_words(const struct job *job, string_list *line)
{
    bool language_changed = false;
    EACH (word, job->command.words) {
        if (word->rewritten) {
            add_rewritten(word, line);
            language_changed = true;
        } else if (word->role != ROLE_DEPENDENCY || !rewrote(job)) {
            if (word->forced && language_changed)
                PUSH(*line, format("-x%s", word->forced));
            PUSH(*line, word->text);
        }
    }
}

/* For clang it must follow the user's -Wall. */
static void repeat_pragma_flag(const struct job *job, string_list *line)
{
    if (list_has(&job->extra, "-Wno-unknown-pragmas"))
        PUSH(*line, "-Wno-unknown-pragmas");
}

/* Threads share the counters of a loop's lines. Older compilers lack the flag. */
static void add_atomic_counters(const struct command *command, string_list *line)
{
    struct flags flags = {0};
    string_list words = {0}, trial = {0};
    const string_list step = split_words("-fprofile-update=atomic -E -xc /dev/null");
    command_select(command, ROLE_FLAG, &words);
    flags_select(&flags, &words, NULL);
    list_append(&trial, &command->compiler);
    list_append(&trial, &step);
    if (flags.counts_lines && run(&trial, (struct streams){NULL, "/dev/null", "/dev/null"}) == 0)
        PUSH(*line, step.items[0]);
}

static int compile(const struct job *job, const char *errors)
{
    const struct command *command = &job->command;
    bool preprocesses = false, has_code = false;
    EACH (word, command->words) {
        preprocesses |= word->role == ROLE_SOURCE && word->language != LANGUAGE_OTHER;
        has_code |= word->role == ROLE_LINKER_INPUT ||
                    (word->role == ROLE_SOURCE && word->language != LANGUAGE_HEADER);
    }
    string_list line = {0};
    list_append(&line, &job->extra);
    if (rewrote(job))
        add_atomic_counters(command, &line);
    if (errors && isatty(STDERR_FILENO) && !equal(getenv("TERM"), "dumb"))
        PUSH(line, "-fdiagnostics-color=always");
    add_words(job, &line);
    repeat_pragma_flag(job, &line);
    if (is_whole_program(command) && command->stage != STAGE_LINK && rewrote(job))
        PUSH(line, "-fno-lto"); /* the link must be able to read the object's record */
    if (preprocesses)
        home_add_headers(command, &line);
    if (preprocesses && !rewrote(job))
        caches_add_flags(command, &line);
    if (has_code && command->stage == STAGE_LINK)
        home_add_library(command, &line);
    return run_compiler(command, &line, errors);
}

/* Compiles one file, and assembles it if the build would. Keeps nothing but its messages. */
static bool compiles(const struct job *job, const char *path, const char *errors)
{
    string_list line = {0};
    list_append(&line, &job->extra);
    command_select(&job->command, ROLE_FLAG, &line);
    repeat_pragma_flag(job, &line);
    home_add_headers(&job->command, &line);
    PUSH(line, command_has_flag(&job->command, "-S -fsyntax-only -emit-llvm") ? "-S" : "-c");
    const string_list step = split_words("-Wno-unused-command-line-argument -xc -o");
    list_append(&line, &step);
    PUSH(line, scratch_path("trial.o"));
    PUSH(line, path);
    return run_compiler(&job->command, &line, errors) == 0;
}

/* Compiles each original for the sake of its messages, and then builds with no warnings. */
static bool builds_quietly(const struct job *job, const char *errors)
{
    struct job quiet = *job;
    quiet.extra = (string_list){0};
    list_append(&quiet.extra, &job->extra);
    PUSH(quiet.extra, "-Wno-unknown-pragmas");
    EACH (source, job->command.words)
        if (source->role == ROLE_SOURCE &&
            (source->language != LANGUAGE_C || !compiles(&quiet, source->text, errors)))
            return false;
    PUSH(quiet.extra, "-w");
    return compile(&quiet, errors) == 0;
}

/* Whether the build gave warnings that the originals might not. A flat file has lost the macros and comments
 * that keep a compiler quiet, such as those that mark a fall-through. */
static bool has_doubtful_warnings(const struct job *job, const char *errors)
{
    struct text messages;
    bool has_flat = false;
    EACH (source, job->command.words) {
        has_flat |= source->is_flat;
        if (source->role == ROLE_SOURCE && (source->language != LANGUAGE_C || equal(source->text, "-")))
            return false;
    }
    return has_flat && read_file(errors, &messages) && messages.length;
}

/* If the compiler rejects generated code, the original has the same meaning, unless a directive gives it
 * another. Returns whether there was such a file. */
static bool restore_originals(struct job *job)
{
    bool restored = false;
    EACH (source, job->command.words) {
        const char *errors = source->rewritten && !source->needs_redux ? scratch_path("errors") : NULL;
        if (!errors || compiles(job, source->rewritten, errors))
            continue;
        source->rewritten = NULL;
        restored = true;
        if (source->has_own)
            list_add_once(&job->extra, "-Wno-unknown-pragmas");
        if (compiles(job, source->text, "/dev/null"))
            fprintf(stderr,
                    "%s: %s: its loops will run as written, since the compiler rejects their rewriting: %s\n",
                    source->text, source->has_own ? "warning" : "note", first_error(errors));
    }
    return restored;
}

static int build(struct job *job)
{
    if (!rewrote(job))
        return compile(job, NULL);
    int status = command_has_role(&job->command, ROLE_DEPENDENCY) ? write_dependencies(&job->command) : 0;
    if (status != 0)
        return status;
    const char *errors = scratch_path("errors");
    status = compile(job, errors);
    /* A warning that the build makes an error counts only if an original gives it too. */
    if (status != 0 ? builds_quietly(job, "/dev/null")
                    : has_doubtful_warnings(job, errors) && builds_quietly(job, NULL))
        return 0;
    if (status != 0 && restore_originals(job))
        return compile(job, NULL);
    show(errors);
    return status;
}

int main(int argc, char **argv)
{
    if (getenv(running_variable))
        die("the real compiler is redux-cc again; set REDUX_CC to gcc or clang");
    setenv(running_variable, "1", 1);
    scratch_name_after(argv);
    act_on_name(argc, argv);
    struct job job = {.command = command_parse(argc, argv)};
    if (command_has_flag(&job.command, "--help")) {
        fputs(help, stdout);
        fflush(stdout);
    }
    if (job.command.stage != STAGE_PREPROCESS && !prepare_sources(&job))
        return EXIT_FAILURE;
    if (job.command.stage == STAGE_LINK && !complete_program(&job))
        return EXIT_FAILURE;
    const int status = build(&job);
    if (status == 0) {
        report(&job.unsurveyed,
               "warning: the compiler's -E fails on this file, so any directives are ignored");
        caches_declare_settings(&job.command);
        leave_header_beside(&job.command);
    }
    return status;
}
