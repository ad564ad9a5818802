/* redux-cc: a C compiler that rewrites the sources with directives, and hands the rest of the job to the real
 * compiler in one command. */
#include "config.h"

#include "home.h"
#include "rewrite.h"
#include "scratch.h"
#include "survey.h"

#include <stdio.h>
#include <stdlib.h>

static const char running_variable[] = "REDUX_CC_RUNNING";

static const char help[] =
    "redux-cc takes a C compiler's arguments, and also:\n"
    "  --openmp, --openacc  rewrite those reduction directives too\n"
    "  --explain            say what was inferred for each loop\n"
    "REDUX_FLAGS may hold the same. REDUX_CC names the real compiler (default: cc).\n\n";

struct job {
    struct command command;
    string_list extra;      /* flags for the rewritten files */
    string_list unsurveyed; /* sources that the preprocessor failed on */
    bool rewrote;
};

static void report(const string_list *places, const char *message)
{
    EACH (place, *places)
        fprintf(stderr, "%s: %s\n", place, message);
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
        return true;
    }
    if (!survey.directives.count && !survey.foreign)
        return true;
    if (!rewrite_source(&job->command, source, &job->extra))
        return false;
    job->rewrote = true;
    const struct survey after = survey_source(&job->command, source, &job->extra);
    report(&after.directives,
           "error: this directive was not rewritten; it must be in the file being compiled, "
           "and not under a condition that only this compiler meets");
    return after.directives.count == 0;
}

/* Goes on after a refusal, so that one run shows every file's errors. */
static bool prepare_sources(struct job *job)
{
    bool ready = true;
    EACH (word, job->command.words)
        if (word->role == ROLE_SOURCE && word->language <= LANGUAGE_C_FAMILY)
            ready &= prepare_source(job, word);
    return ready;
}

static int run_compiler(const struct command *command, const string_list *arguments)
{
    string_list line = {0};
    append_all(&line, &command->compiler);
    if (command->had_response_file) { /* the words may be too many for a command line */
        const struct text text = response_text(arguments);
        PUSH(line, format("@%s", scratch_file("arguments", &text)));
    } else {
        append_all(&line, arguments);
    }
    return run(&line, (struct streams){.input = command->standard_input});
}

/* A pass over the originals writes the dependency files, so that they are just as the compiler makes them. */
static int write_dependencies(const struct command *command)
{
    string_list line = {0};
    command_select(command, ~(unsigned)ROLE_LINKER_INPUT, &line);
    home_add_headers(&line);
    PUSH(line, "-fsyntax-only");
    add_silence(&line);
    return run_compiler(command, &line);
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
        } else if (word->role != ROLE_DEPENDENCY || !job->rewrote) {
            if (word->forced && language_changed)
                PUSH(*line, format("-x%s", word->forced));
            PUSH(*line, word->text);
        }
    }
}

static int compile(const struct job *job)
{
    const struct command *command = &job->command;
    bool preprocesses = false, has_code = false;
    EACH (word, command->words) {
        preprocesses |= word->role == ROLE_SOURCE && word->language != LANGUAGE_OTHER;
        has_code |= word->role == ROLE_LINKER_INPUT ||
                    (word->role == ROLE_SOURCE && word->language != LANGUAGE_HEADER);
    }
    string_list line = {0};
    append_all(&line, &job->extra);
    add_words(job, &line);
    if (preprocesses)
        home_add_headers(&line);
    if (has_code && command->stage == STAGE_LINK)
        home_add_library(command, &line);
    return run_compiler(command, &line);
}

int main(int argc, char **argv)
{
    if (getenv(running_variable))
        die("the real compiler is redux-cc again; set REDUX_CC to gcc or clang");
    setenv(running_variable, "1", 1);
    struct job job = {.command = command_parse(argc, argv)};
    if (command_has_flag(&job.command, "--help")) {
        fputs(help, stdout);
        fflush(stdout);
    }
    if (job.command.stage != STAGE_PREPROCESS && !prepare_sources(&job))
        return EXIT_FAILURE;
    int status = 0;
    if (job.rewrote && command_has_role(&job.command, ROLE_DEPENDENCY))
        status = write_dependencies(&job.command);
    if (status == 0 && (status = compile(&job)) == 0)
        report(&job.unsurveyed,
               "warning: the compiler's -E fails on this file, so any directives are ignored");
    return status;
}
