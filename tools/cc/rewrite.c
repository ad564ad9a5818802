/* The rewritten file keeps the original's base name, so that the compiler names its outputs as it would have.
 * It lies in another folder, which quoted includes and debug information must not notice. */
#include "config.h"

#include "rewrite.h"

#include "common/marks.h"
#include "devices.h"
#include "home.h"
#include "paths.h"
#include "scratch.h"
#include "survey.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct text contents_of(const char *path)
{
    struct text contents;
    if (!read_file(path, &contents))
        die("cannot read '%s': %s", path, strerror(errno));
    return contents;
}

static const char *labelled_copy(const char *path, const char *label, const char *name)
{
    const struct text contents = contents_of(path);
    struct text copy = {0};
    put(&copy, "#line 1 %s\n", quoted(label));
    text_append(&copy, contents.bytes, contents.length);
    return scratch_file(name, &copy);
}

void capture_source(struct command *command, struct word *source)
{
    struct stat status;
    if (equal(source->text, "-") && !command->standard_input) {
        struct text contents = {0};
        char buffer[BUFSIZ];
        for (size_t length; (length = fread(buffer, 1, sizeof buffer, stdin)) > 0;)
            text_append(&contents, buffer, length);
        if (ferror(stdin))
            die("cannot read standard input: %s", strerror(errno));
        command->standard_input = scratch_file("input", &contents);
    } else if (stat(source->text, &status) == 0 && S_ISFIFO(status.st_mode)) {
        source->text = labelled_copy(source->text, source->text, base_name(source->text));
    }
}

/* What makes a relative path absolute. Its "/./" marks the paths made here, which are mapped back. */
static const char *anchor(void)
{
    return format("%s/./", current_folder());
}

/* If this line includes a file that lies in `folder`, copies it up to the name and adds the folder. Returns
 * the rest of the line. Sets *needs_search if only a search path will do. */
static const char *pin_include(struct text *out, const char *line, const char *folder, bool *needs_search)
{
    const char *at = line;
    struct stat status;
    take_word(&at, "\xef\xbb\xbf");
    if (!take_word(&at, "#") || !take_word(&at, "include") || take_word(&at, "<"))
        return line;
    if (!take_word(&at, "\"") || strpbrk(folder, "\"\n") || strstr(folder, "??")) {
        *needs_search = true;
        return line;
    }
    const char *name = substring(at, strcspn(at, "\"\n"));
    if (name[0] == '/' || stat(format("%s%s", folder, name), &status) != 0 || S_ISDIR(status.st_mode))
        return line;
    text_append(out, line, (size_t)(at - line));
    put(out, "%s", folder);
    return at;
}

/* -iquote would be simpler, but it also changes what headers and other sources find, so it is the last
 * resort. */
static struct text pin_includes(const struct text *text, const char *folder, string_list *extra)
{
    const char *anchored = folder[0] == '/' ? folder : format("%s%s", anchor(), folder);
    const char *end = text->bytes + text->length;
    bool needs_search = strstr(text->bytes, "__has_include");
    struct text out = {0};
    for (const char *line = text->bytes, *next; line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        line = pin_include(&out, line, anchored, &needs_search);
        text_append(&out, line, (size_t)(next - line));
    }
    if (needs_search)
        list_add_once(extra, format("-iquote%s", *folder ? folder : "."));
    list_add_once(extra, format("-ffile-prefix-map=%s=", anchor()));
    return out;
}

/* A name as the user's own prefix maps leave it: the compiler applies only one map to a path. */
static const char *as_mapped(const struct command *command, const char *path)
{
    const char *mapped = path;
    EACH (word, command->words) {
        if (!starts_with(word->text, "-ffile-prefix-map=") && !starts_with(word->text, "-fdebug-prefix-map="))
            continue;
        const char *old = strchr(word->text, '=') + 1, *equals = strrchr(old, '=');
        if (equals && strncmp(path, old, (size_t)(equals - old)) == 0)
            mapped = format("%s%s", equals + 1, path + (equals - old));
    }
    return mapped;
}

static bool run_rewriter(const struct command *command, const struct word *source, const char *output,
                         const char *errors)
{
    const bool piped = equal(source->text, "-");
    string_list line = {0};
    PUSH(line, home_rewriter());
    list_append(&line, &command->rewriter_flags);
    list_append(&line, &command->imports);
    if (source->summary && list_has(&line, "--whole-program"))
        PUSH(line, format("--summary=%s", source->summary));
    PUSH(line, piped ? labelled_copy(command->standard_input, "<stdin>", "stdin.c") : source->text);
    PUSH(line, "-o");
    PUSH(line, output);
    PUSH(line, "--");
    if (piped)
        PUSH(line, "-iquote.");
    command_select(command, ROLE_FLAG, &line);
    home_add_headers(command, &line);
    const struct text compiler = response_text(&command->compiler);
    setenv("REDUX_CC", compiler.bytes, 1);
    return run(&line, (struct streams){.errors = errors}) == 0;
}

bool rewrite_source(const struct command *command, struct word *source, const char *errors,
                    string_list *extra)
{
    const char *output = scratch_path("rewritten.c"), *folder = folder_of(source->text);
    if (!run_rewriter(command, source, output, errors))
        return false;
    const struct text rewritten = contents_of(output);
    if (!strstr(rewritten.bytes, MARK_REWRITTEN))
        return true; /* every directive was left as it is */
    source->device_use = device_use(&rewritten);
    source->is_flat = strstr(rewritten.bytes, MARK_FLAT);
    const struct text pinned = pin_includes(&rewritten, folder, extra);
    source->rewritten = scratch_file(base_name(source->text), &pinned);
    PUSH(*extra, format("-ffile-prefix-map=%s=%s", folder_of(source->rewritten), as_mapped(command, folder)));
    return true;
}
