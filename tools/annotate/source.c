/* Preprocesses the file, sorts the result into code, macros and pragmas, and traces pragmas back to the
 * original. */
#include "config.h"

#include "source.h"

#include "diagnostic.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>

const char *clang_program(void)
{
    const char *chosen = getenv("REDUX_CLANG");
    return chosen ? chosen : CLANG_PROGRAM;
}

static void add_all(string_list *to, const string_list *from)
{
    EACH (item, *from)
        PUSH(*to, item);
}

/* Headers such as omp.h may have come with gcc alone. */
static void add_gcc_headers(string_list *command)
{
    string_list query = {0};
    struct process gcc;
    PUSH(query, "gcc");
    PUSH(query, "-print-file-name=include");
    if (!process_start(&gcc, &query, NULL) || !process_finish(&gcc) || !gcc.output.length)
        return;
    PUSH(*command, "-idirafter");
    PUSH(*command, substring(gcc.output.bytes, gcc.output.length - 1));
    PUSH(*command, "-D__malloc__(...)=__malloc__"); /* gcc's form of the attribute */
}

enum attempt { AS_GIVEN, WITHOUT_MACHINE_FLAGS, WITH_GCC_HEADERS, ATTEMPTS };

static bool start_preprocessor(struct process *process, const char *program, const char *path,
                               const struct flags *flags, enum attempt attempt)
{
    string_list command = {0};
    PUSH(command, program);
    PUSH(command, "-E");
    PUSH(command, "-dD");
    PUSH(command, "-w");
    add_all(&command, &flags->preprocessor);
    add_all(&command, &flags->language);
    if (attempt == AS_GIVEN)
        add_all(&command, &flags->machine);
    if (attempt == WITH_GCC_HEADERS)
        add_gcc_headers(&command);
    PUSH(command, "-xc");
    PUSH(command, path[0] == '-' || path[0] == '@' ? format("./%s", path) : path);
    return process_start(process, &command, NULL);
}

static bool run_preprocessor(struct source *source, const struct flags *flags)
{
    struct process process;
    for (enum attempt attempt = AS_GIVEN; attempt < ATTEMPTS; attempt++) {
        if (!start_preprocessor(&process, clang_program(), source->path, flags, attempt) &&
            !start_preprocessor(&process, "cc", source->path, flags, attempt))
            return fail("cannot run clang or cc to preprocess '%s'; set REDUX_CLANG", source->path);
        if (process_finish(&process)) {
            source->preprocessed = process.output;
            return true;
        }
    }
    fputs(text_string(&process.errors), stderr);
    return fail("cannot preprocess '%s'; give its compiler flags after '--'", source->path);
}

static void add_macro(struct source *source, const struct token *hash, const struct token *end)
{
    struct macro *macro = NEW(struct macro);
    macro->name = hash[2].text;
    macro->position = source->code.items + source->code.count;
    macro->system = hash->system || equal(hash->file, "<built-in>");
    if (token_is(hash + 1, "define")) {
        macro->parameters = token_is(hash + 3, "(") && !hash[3].spaced ? hash + 3 : NULL;
        macro->body = macro->parameters ? closing_bracket(hash + 3) + 1 : hash + 3;
        macro->end = end;
    }
    PUSH(source->macros, macro);
}

static void add_pragma(struct source *source, const struct token *hash, const struct token *end)
{
    struct pragma *pragma = NEW(struct pragma);
    const char *words = spell_tokens(hash + 2, end);
    pragma->words = lex(words, strlen(words), hash->file);
    pragma->hash = hash;
    pragma->position = source->code.items + source->code.count;
    PUSH(source->pragmas, pragma);
}

/* Blanks what the parser must not see again. Offsets stay as they are. */
static void take_directive(struct source *source, const struct token *hash, const struct token *end)
{
    if (among(hash[1].text, "define undef"))
        add_macro(source, hash, end);
    else if (token_is(hash + 1, "pragma") && !token_is(hash + 2, "pack"))
        add_pragma(source, hash, end);
    else
        return;
    memset(source->preprocessed.bytes + hash->offset, ' ', end[-1].end - hash->offset);
}

void source_sort(struct source *source)
{
    token_list all = lex(text_string(&source->preprocessed), source->preprocessed.length, source->path);
    source->code.items = allocate(sizeof(struct token) * ((size_t)all.count + 1));
    for (const struct token *at = all.items; at->kind != TOKEN_END;) {
        const struct token *end = at->in_directive ? next_line(at) : at + 1;
        if (at->in_directive)
            take_directive(source, at, end);
        else
            source->code.items[source->code.count++] = *at;
        at = end;
    }
    source->code.items[source->code.count] = all.items[all.count];
}

bool source_preprocess(struct source *source, const struct flags *flags)
{
    if (!run_preprocessor(source, flags))
        return false;
    source_sort(source);
    return true;
}

const struct macro *source_macro(const struct source *source, const char *name, const struct token *position)
{
    for (int i = source->macros.count - 1; i >= 0; i--) {
        const struct macro *macro = source->macros.items[i];
        if (macro->position <= position && macro->name[0] == name[0] && equal(macro->name, name))
            return macro->body ? macro : NULL;
    }
    return NULL;
}

/* If a _Pragma, or a macro that stands for one alone, starts at this token, returns its last token. */
static const struct token *pragma_operator(const struct source *source, const struct token *at,
                                           const struct token *position, int depth)
{
    if (at->kind != TOKEN_NAME || depth > 16)
        return NULL;
    if (token_is(at, "_Pragma"))
        return closing_bracket(at + 1);
    const struct macro *macro = source_macro(source, at->text, position);
    if (!macro || pragma_operator(source, macro->body, position, depth + 1) != macro->end - 1)
        return NULL;
    return macro->parameters ? closing_bracket(at + 1) : at;
}

/* If a macro whose expansion starts with a _Pragma is called at this token, returns the call's last token. */
static const struct token *pragma_led_macro(const struct source *source, const struct token *at,
                                            const struct token *position, int depth)
{
    const struct macro *macro =
        at->kind == TOKEN_NAME && depth <= 16 ? source_macro(source, at->text, position) : NULL;
    if (!macro || macro->body == macro->end ||
        !(pragma_operator(source, macro->body, position, 0) ||
          pragma_led_macro(source, macro->body, position, depth + 1)))
        return NULL;
    return macro->parameters ? closing_bracket(at + 1) : at;
}

static bool covers(const struct range *range, const struct token *hash)
{
    bool same_file =
        equal(range->first->file, hash->file) || equal(format("./%s", range->first->file), hash->file);
    return range->first->line <= hash->line && hash->line <= range->last->line && same_file;
}

static int earlier_pragmas_on_line(const struct source *source, const struct pragma *pragma)
{
    int count = 0;
    for (struct pragma **other = source->pragmas.items; *other != pragma; other++)
        count +=
            (*other)->hash->line == pragma->hash->line && equal((*other)->hash->file, pragma->hash->file);
    return count;
}

bool source_find_pragma(const struct source *source, const struct pragma *pragma, struct range *range)
{
    int skip = earlier_pragmas_on_line(source, pragma);
    for (const struct token *at = source->written.items; at->kind != TOKEN_END; at++) {
        *range = (struct range){.first = at};
        bool near = !at->in_directive && at->line <= pragma->hash->line && at->line + 16 > pragma->hash->line;
        if (at->in_directive && at->starts_line && token_is(at + 1, "pragma"))
            range->last = next_line(at) - 1;
        else if (near)
            range->last = pragma_operator(source, at, pragma->position, 0);
        range->has_more = near && !range->last;
        if (range->has_more)
            range->last = pragma_led_macro(source, at, pragma->position, 0);
        if (!range->last || range->last->kind == TOKEN_END)
            continue;
        if (covers(range, pragma->hash) && skip-- == 0)
            return true;
        at = range->last;
    }
    return false;
}
