/* Reads a command line as gcc and clang do, as far as it takes to tell sources, flags and outputs apart. */
#include "config.h"

#include "command.h"

#include "common/flags.h"
#include "scratch.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RESPONSE_DEPTH = 64 };

const char running_variable[] = "REDUX_CC_RUNNING";

static const char rewriter_flags[] = "--openmp --openacc --explain --whole-program";

/* Recent clangs warn of unused linker flags in spite of -w, and under -Werror they then stop. */
void add_silence(string_list *line)
{
    PUSH(*line, "-w");
    PUSH(*line, "-Wno-unused-command-line-argument");
}

struct text response_text(const string_list *words)
{
    struct text text = {0};
    for (int i = 0; i < words->count; i++) {
        put(&text, "\"");
        for (const char *at = words->items[i]; *at; at++)
            put(&text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        put(&text, "\"\n");
    }
    return text;
}

/* An @FILE that cannot be read stays, for the compiler to complain of. */
static void expand(struct command *command, const char *argument, int depth, string_list *to)
{
    struct text contents;
    if (argument[0] != '@' || !read_file(argument + 1, &contents)) {
        PUSH(*to, argument);
        return;
    }
    if (depth == MAX_RESPONSE_DEPTH)
        die("the response file '%s' includes itself", argument + 1);
    command->had_response_file = true;
    const string_list words = split_words(text_string(&contents));
    EACH (word, words)
        expand(command, word, depth + 1, to);
}

static enum role role_of_flag(const char *flag)
{
    if (starts_with(flag, "-M") || starts_with(flag, "-Wp,-M"))
        return starts_with(flag, "-MJ") ? ROLE_OUTPUT : ROLE_DEPENDENCY;
    if (starts_with(flag, "-x"))
        return ROLE_LANGUAGE;
    if (starts_with(flag, "-o") || starts_with(flag, "--output") || starts_with(flag, "-save-temps") ||
        among(
            flag,
            "-c -S -E -fsyntax-only -emit-llvm -v -H -P -C -CC -dM -fpch-preprocess --serialize-diagnostics"))
        return ROLE_OUTPUT;
    return starts_with(flag, "-l") ? ROLE_LINKER_INPUT : ROLE_FLAG;
}

static enum stage stage_of_flag(const char *flag)
{
    if (among(flag, "-E -M -MM -###"))
        return STAGE_PREPROCESS;
    return among(flag, "-c -S -fsyntax-only") ? STAGE_COMPILE : STAGE_LINK;
}

static void classify_input(struct word *word)
{
    const bool forced = !equal(word->forced, "none");
    const char *kind = forced ? word->forced : strrchr(word->text, '.');
    word->role = ROLE_SOURCE;
    if (among(kind, "c .c cpp-output .i") || (!forced && equal(word->text, "-")))
        word->language = LANGUAGE_C;
    else if (among(kind, "c++ .cc .cp .cpp .cxx .c++ .C .CPP c++-cpp-output .ii objective-c .m .mm"))
        word->language = LANGUAGE_C_FAMILY;
    else if (among(kind, "c-header .h c++-header .hh .hpp .hxx .H"))
        word->language = LANGUAGE_HEADER;
    else if (forced || among(kind, ".s .S .sx"))
        word->language = LANGUAGE_OTHER;
    else
        word->role = ROLE_LINKER_INPUT;
}

static struct word *add_word(struct command *command, const char *text, enum role role)
{
    struct word *word = NEW(struct word);
    *word = (struct word){.text = text, .role = role};
    PUSH(command->words, word);
    return word;
}

static void sort_words(struct command *command, const string_list *arguments)
{
    const char *forced = "none";
    for (int i = 0; i < arguments->count; i++) {
        const char *text = arguments->items[i];
        if (among(text, rewriter_flags)) {
            list_add_once(&command->rewriter_flags, text);
        } else if (starts_with(text, "--import=") || equal(text, "--linking")) {
            PUSH(command->imports, text);
        } else if (text[0] != '-' || !text[1]) {
            struct word *input = add_word(command, text, ROLE_SOURCE);
            input->forced = forced;
            classify_input(input);
        } else {
            const enum role role = add_word(command, text, role_of_flag(text))->role;
            const bool has_value = flag_takes_value(text) && i + 1 < arguments->count;
            const char *value = has_value ? add_word(command, arguments->items[++i], role)->text : text + 2;
            forced = role == ROLE_LANGUAGE ? value : forced;
            if (stage_of_flag(text) > command->stage)
                command->stage = stage_of_flag(text);
        }
    }
}

struct command command_parse(int argc, char **argv)
{
    struct command command = {.rewriter_flags = split_words(getenv("REDUX_FLAGS"))};
    EACH (flag, command.rewriter_flags)
        if (!among(flag, rewriter_flags))
            die("REDUX_FLAGS holds '%s', which is not one of: %s", flag, rewriter_flags);

    /* The flags in REDUX_CC='ccache gcc -std=c99' matter to the rewriter like any others. */
    const string_list compiler = split_words(getenv("REDUX_CC"));
    string_list arguments = {0};
    EACH (word, compiler) {
        string_list *to = word[0] == '-' || arguments.count ? &arguments : &command.compiler;
        PUSH(*to, word);
    }
    if (!command.compiler.count)
        PUSH(command.compiler, "cc");
    for (int i = 1; i < argc; i++)
        expand(&command, argv[i], 0, &arguments);
    sort_words(&command, &arguments);
    if (list_has(&command.rewriter_flags, "--openacc")) /* a routine may be in another file */
        list_add_once(&command.rewriter_flags, "--whole-program");
    return command;
}

void command_select(const struct command *command, unsigned roles, string_list *to)
{
    EACH (word, command->words)
        if (word->role & roles)
            PUSH(*to, word->text);
}

bool command_has_role(const struct command *command, unsigned roles)
{
    string_list found = {0};
    command_select(command, roles, &found);
    return found.count > 0;
}

bool command_has_flag(const struct command *command, const char *flags)
{
    EACH (word, command->words)
        if (among(word->text, flags))
            return true;
    return false;
}

const char *command_output(const struct command *command)
{
    string_list words = {0};
    const char *output = NULL;
    command_select(command, ROLE_OUTPUT, &words);
    for (int i = 0; i < words.count; i++)
        if (among(words.items[i], "-o --output"))
            output = ++i < words.count ? words.items[i] : NULL;
        else if (starts_with(words.items[i], "-o") || starts_with(words.items[i], "--output="))
            output = words.items[i] + strlen(words.items[i][1] == 'o' ? "-o" : "--output=");
    return output;
}
