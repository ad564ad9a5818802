/* Scans the preprocessor's output, where every pragma has a line of its own. */
#include "config.h"

#include "survey.h"

#include "home.h"
#include "scratch.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool take_word(const char **at, const char *word)
{
    const char *start = *at + strspn(*at, " \t");
    const size_t length = strlen(word);
    if (strncmp(start, word, length) != 0 || (in_name(word[0]) && in_name(start[length])))
        return false;
    *at = start + length;
    return true;
}

static bool is_wanted(const struct command *command, const char *words)
{
    return take_word(&words, "omp")
               ? list_has(&command->rewriter_flags, "--openmp")
               : take_word(&words, "acc") && list_has(&command->rewriter_flags, "--openacc");
}

const char *survey_fortran(const struct command *command, const struct word *source)
{
    struct text text;
    if (!among(strrchr(source->text, '.'),
               ".f .for .ftn .f90 .f95 .f03 .f08 .F .FOR .FTN .F90 .F95 .F03 .F08") ||
        !read_file(source->text, &text))
        return NULL;
    const char *line = text_string(&text);
    for (int number = 1; *line; number++) {
        char *words = substring(line, strcspn(line, "\n"));
        for (char *at = words; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        const char *at = words;
        if ((take_word(&at, "!$") || take_word(&at, "*$") || (starts_with(at, "c$") && (at += 2))) &&
            is_wanted(command, at))
            return format("%s:%d", source->text, number);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return NULL;
}

/* Whether the next word, in either case, starts with "redux" or is within two slips of the hand of it. */
static bool resembles_redux(const char *words)
{
    struct text word = {0};
    for (words += strspn(words, " \t"); in_name(*words); words++)
        put(&word, "%c", tolower((unsigned char)*words));
    return starts_with(text_string(&word), "redux") || edit_distance(text_string(&word), "redux", 2) <= 2;
}

/* gcc writes one as a universal character name. */
static bool has_hard_space(const char *words)
{
    return strstr(words, "\xc2\xa0") || strstr(words, "\\U000000a0");
}

static void note_pragma(struct survey *survey, const struct command *command, const char *words,
                        const char *place)
{
    if (has_hard_space(words) && strstr(words, "redux") && !strchr(words, '"')) {
        PUSH(survey->blanks, place);
    } else if (take_word(&words, "redux")) {
        PUSH(survey->directives, place);
        for (; *words; words++)
            survey->needs_redux |= !in_name(*words) && (take_word(&(const char *){words + 1}, "exact") ||
                                                        take_word(&(const char *){words + 1}, "comm") ||
                                                        take_word(&(const char *){words + 1}, "deviceptr"));
    } else if (is_wanted(command, words) && !survey->in_system_header) {
        survey->foreign = survey->foreign ? survey->foreign : place;
    } else if (!survey->in_system_header && resembles_redux(words)) {
        PUSH(survey->misspelt, place);
    }
}

/* Follows `# 12 "file.c"`. */
static void note_marker(struct survey *survey, const char *at, const char **file, long *next_line)
{
    char *end;
    const long line = strtol(at, &end, 10);
    const char *open = strchr(at, '"'), *close = strrchr(at, '"');
    if (end == at || open == close)
        return;
    *next_line = line;
    survey->in_system_header = strchr(close, '3');
    *file = substring(open + 1, (size_t)(close - open - 1));
}

static void scan(struct survey *survey, const struct command *command, struct text *text, const char *file)
{
    long next_line = 1;
    for (char *line = text->bytes, *end; line < text->bytes + text->length; line = end + 1) {
        end = memchr(line, '\n', (size_t)(text->bytes + text->length - line));
        end = end ? end : text->bytes + text->length;
        *end = '\0';
        const char *at = line;
        const long number = next_line++;
        if (!take_word(&at, "#"))
            continue;
        if (take_word(&at, "pragma"))
            note_pragma(survey, command, at, format("%s:%ld", file, number));
        else
            note_marker(survey, at, &file, &next_line);
    }
}

/* gcc prints nothing for a file that it takes to be preprocessed already, so the language is always named. */
static const char *language_name(const struct word *source)
{
    return source->language == LANGUAGE_C                                                    ? "c"
           : among(source->forced, "objective-c") || among(strrchr(source->text, '.'), ".m") ? "objective-c"
                                                                                             : "c++";
}

struct survey survey_source(const struct command *command, const struct word *source,
                            const string_list *extra)
{
    const char *output = scratch_path("preprocessed");
    string_list line = {0};
    list_append(&line, &command->compiler);
    list_append(&line, extra);
    command_select(command, ROLE_FLAG, &line);
    home_add_headers(command, &line);
    PUSH(line, "-E");
    add_silence(&line);
    PUSH(line, format("-x%s", language_name(source)));
    PUSH(line, source->rewritten ? source->rewritten : source->text);
    struct survey survey = {
        .complete = run(&line, (struct streams){command->standard_input, output, "/dev/null"}) == 0};
    struct text text;
    if (read_file(output, &text))
        scan(&survey, command, &text, source->text);
    else
        survey.complete = false;
    return survey;
}
