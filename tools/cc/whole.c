/* A record is a mark, and then strings that each end with a null: the summary, the use of a device as a
 * digit, the folder, the real compiler, the source, and the flags. It lies in a section that the linker
 * drops. */
#include "config.h"

#include "whole.h"

#include "common/flags.h"
#include "devices.h"
#include "paths.h"
#include "scratch.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUMMARY, DEVICE, FOLDER, COMPILER, SOURCE, FLAGS, PARTS };

struct record {
    const char *parts[PARTS];
};

static const char *mark(void)
{
    return format("%c%s", 1, "redux " PACKAGE_VERSION " record\n");
}

static const char *summary_of(const struct word *source)
{
    struct text summary;
    return source->summary && read_file(source->summary, &summary) ? text_string(&summary) : NULL;
}

static bool waits(const char *summary)
{
    return summary && starts_with(summary, "#waits");
}

bool whole_waits(const struct word *source)
{
    return waits(summary_of(source));
}

/* Each statement is short enough for C89, and whole, since a compiler may put its own lines between them. */
static void put_bytes(struct text *out, const char *bytes, size_t count)
{
    enum { PIECE = 100 };
    for (size_t start = 0; start < count; start += PIECE) {
        put(out, "__asm__(\".pushsection .redux,\\\"e\\\"\\n.ascii \\\"");
        for (const char *at = bytes + start; at < bytes + count && at < bytes + start + PIECE; at++)
            put(out, isalnum((unsigned char)*at) || (*at && strchr(" _()[]*,.=+-", *at)) ? "%c" : "\\\\%03o",
                (unsigned char)*at);
        put(out, "\\\"\\n.popsection\");\n");
    }
}

void whole_add_record(const struct command *command, const struct word *source)
{
    const char *summary = summary_of(source);
    struct text out, record = {0};
    string_list flags = {0};
    if (!(summary || source->device_use) || !source->rewritten || !read_file(source->rewritten, &out))
        return;
    if (waits(summary) || source->device_use) {
        list_append(&flags, &command->rewriter_flags);
        command_select(command, ROLE_FLAG, &flags);
    }
    const struct text compiler = response_text(&command->compiler), words = response_text(&flags);
    const char *const parts[PARTS] = {
        summary ? summary : "", format("%u", source->device_use), flags.count ? current_folder() : "",
        compiler.bytes,         flags.count ? source->text : "",  text_string(&words)};
    put(&record, "%s", mark());
    for (int i = 0; i < PARTS; i++)
        text_append(&record, parts[i], strlen(parts[i]) + 1);
    put(&out, "\n");
    if (waits(summary) && !command->imports.count)
        put(&out, "__asm__(\".pushsection .gnu.warning\\n.asciz \\\"%s\\\"\\n.popsection\");\n",
            "its loops that call other files run as written, unless redux-cc is given this object to link");
    put_bytes(&out, record.bytes, record.length);
    if (!write_file(source->rewritten, &out))
        die("cannot write '%s': %s", source->rewritten, strerror(errno));
}

/* Moves `at` past the record that it finds. */
static bool next_record(const char **at, const char *end, struct record *record)
{
    if (!(*at = memmem(*at, (size_t)(end - *at), mark(), strlen(mark()))))
        return false;
    *at += strlen(mark());
    for (int i = 0; i < PARTS; i++) {
        const char *null = memchr(record->parts[i] = *at, '\0', (size_t)(end - *at));
        if (!null)
            return false;
        *at = null + 1;
    }
    return true;
}

static void warn_of_lost_calls(const struct record *record, const char *cause)
{
    fprintf(stderr, "%s: warning: its loops cannot call other files' functions, since %s\n",
            record->parts[SOURCE], cause);
}

/* The record of an object that is one file's. The linker may leave out any member of an archive. */
static bool read_record(const struct word *input, struct record *record, bool warns)
{
    struct text file;
    struct record other;
    if (input->role != ROLE_LINKER_INPUT || input->text[0] == '-' || !read_file(input->text, &file) ||
        !file.length)
        return false;
    const char *at = file.bytes, *end = at + file.length;
    if (!next_record(&at, end, record))
        return false;
    if (!starts_with(file.bytes, "!<arch>") && !next_record(&at, end, &other))
        return true;
    for (at = file.bytes; warns && next_record(&at, end, &other);)
        if (waits(other.parts[SUMMARY]))
            warn_of_lost_calls(&other, format("it is inside '%s'; link its object itself", input->text));
    return false;
}

static const char *import_flag(const char *path)
{
    return format("--import=%s", absolute(path));
}

/* The words that go to the linker as they are. */
static string_list linker_words(const struct command *command)
{
    string_list words = {0};
    const char *before = "";
    EACH (word, command->words) {
        const char *text = word->text;
        if (among(before, "-Xlinker --for-linker -z") || starts_with(text, "-z"))
            PUSH(words, text);
        else if (starts_with(text, "--for-linker="))
            PUSH(words, strchr(text, '=') + 1);
        else if (starts_with(text, "-Wl,"))
            for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
                PUSH(words, substring(comma + 1, strcspn(comma + 1, ",")));
        before = text;
    }
    return words;
}

/* A link may choose among definitions, or put another function in the place of one; so may the dynamic
 * linker. A linker's option may have one dash or two, and its response file may hold anything. */
static bool may_redirect_calls(const struct command *command)
{
    const string_list words = linker_words(command);
    EACH (word, words) {
        const char *option = word + starts_with(word, "--");
        if (word[0] == '@' || among(substring(option, strcspn(option, "=")),
                                    "-wrap -defsym -allow-multiple-definition muldefs -zmuldefs"))
            return true;
    }
    return command_has_flag(command, "-shared -r");
}

string_list whole_imports(const struct command *command)
{
    string_list flags = {0};
    struct record record;
    EACH (word, command->words) {
        if (summary_of(word))
            PUSH(flags, import_flag(word->summary));
        if ((word->has_record = read_record(word, &record, true) && *record.parts[SUMMARY]))
            PUSH(flags,
                 import_flag(scratch_file("summary", &(struct text){.bytes = (char *)record.parts[SUMMARY],
                                                                    strlen(record.parts[SUMMARY])})));
    }
    flags.count = may_redirect_calls(command) ? 0 : flags.count;
    PUSH(flags, "--linking");
    return flags;
}

static int compile_in_its_folder(const struct record *record, const string_list *imports, const char *object)
{
    const char *here = current_folder();
    string_list line = {0};
    const string_list flags = split_words(record->parts[FLAGS]), step = split_words("-w -c -xc");
    PUSH(line, "/proc/self/exe");
    list_append(&line, &flags);
    list_append(&line, imports);
    list_append(&line, &step);
    PUSH(line, record->parts[SOURCE]);
    PUSH(line, format("-o%s", absolute(object)));
    if (chdir(record->parts[FOLDER]) != 0 || access(record->parts[SOURCE], R_OK) != 0)
        line.count = 0;
    setenv("REDUX_CC", record->parts[COMPILER], 1);
    unsetenv(running_variable);
    const int status = line.count ? run(&line, (struct streams){0}) : 0;
    setenv(running_variable, "1", 1);
    if (chdir(here) != 0)
        die("cannot return to '%s': %s", here, strerror(errno));
    return status;
}

/* The first line has the hash of the file's code. */
static bool have_same_code(const struct record *a, const struct record *b)
{
    return strncmp(a->parts[SUMMARY], b->parts[SUMMARY], strcspn(a->parts[SUMMARY], "\n")) == 0;
}

/* Under these flags an object has files beside it, which are named after it. */
static bool has_companions(const struct record *record)
{
    const string_list flags = split_words(record->parts[FLAGS]);
    EACH (flag, flags)
        if (among(flag, "--coverage -coverage -fprofile-arcs -gsplit-dwarf") ||
            starts_with(flag, "-fprofile-generate") || starts_with(flag, "-fprofile-use"))
            return true;
    return false;
}

/* The old object is put back, since the fresh one suits only this link. */
static bool replace_object(struct word *input, const struct record *record, const string_list *imports,
                           const char *fresh)
{
    struct text old, named;
    const char *path = input->text;
    input->text = fresh;
    if (!has_companions(record) || !read_file(path, &old))
        return true;
    const bool made = compile_in_its_folder(record, imports, path) == 0 && read_file(path, &named) &&
                      write_file(fresh, &named);
    return write_file(path, &old) && made;
}

bool whole_compile_again(struct command *command, const string_list *imports)
{
    bool compiled = true;
    struct record old, fresh;
    EACH (input, command->words) {
        if (!input->has_record || !read_record(input, &old, false) || !waits(old.parts[SUMMARY]))
            continue;
        const struct word object = {.text = scratch_path("again.o"), ROLE_LINKER_INPUT};
        if (compile_in_its_folder(&old, imports, object.text) != 0)
            compiled = false;
        else if (read_record(&object, &fresh, false) && have_same_code(&old, &fresh))
            compiled &= replace_object(input, &old, imports, object.text);
        else
            warn_of_lost_calls(
                &old, format("it has changed or gone after '%s' was made; compile it again", input->text));
    }
    return compiled;
}

static unsigned recorded_use(const struct record *record)
{
    return (unsigned)(*record->parts[DEVICE] - '0');
}

static unsigned device_use_of(const struct word *word, struct record *record)
{
    return read_record(word, record, false) ? recorded_use(record) : word->device_use;
}

bool whole_shares_with_cuda(const struct command *command)
{
    struct record record;
    EACH (word, command->words) {
        const char *cuda = device_use_of(word, &record) & DEVICE_SHOWS_ADDRESSES ? cuda_input(command) : NULL;
        if (!cuda)
            continue;
        fprintf(
            stderr,
            "%s: note: the program's directives for a device are left to their runtime, since this file may "
            "share that device's memory with CUDA (%s)\n",
            word->role == ROLE_SOURCE ? word->text : record.parts[SOURCE], cuda);
        return true;
    }
    return false;
}

/* An object that cannot be made again stays, and the program then says at its start if that matters. */
void whole_give_back_device(struct command *command)
{
    struct record record;
    unsetenv("REDUX_FLAGS");
    EACH (input, command->words) {
        if (input->role != ROLE_LINKER_INPUT || !read_record(input, &record, false) ||
            !(recorded_use(&record) & DEVICE_TAKEN_OVER))
            continue;
        const string_list flags = split_words(record.parts[FLAGS]), none = {0};
        const char *object = scratch_path("again.o");
        string_list kept = {0};
        EACH (flag, flags)
            if (!among(flag, "--openmp --openacc"))
                PUSH(kept, flag);
        record.parts[FLAGS] = response_text(&kept).bytes;
        if (compile_in_its_folder(&record, &none, object) == 0 && access(object, R_OK) == 0)
            replace_object(input, &record, &none, object);
    }
}
