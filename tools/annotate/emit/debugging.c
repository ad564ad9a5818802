/* Lines and names for debuggers, sanitizers and coverage. Left alone, generated code would count on from the
 * last line that was named, and so stand on lines of the user's that have nothing to do with it. */
#include "config.h"

#include "parts.h"

#include <string.h>

static const char pin_mark[] = " /* and the lines below */";

const char *pin_at(const struct program *program, const struct token *token)
{
    return program->flags->debugs || program->flags->counts_lines
               ? format("\n#line %d %s%s\n", token->line, quoted(token->file), pin_mark)
               : "";
}

const char *users_function(const struct program *program, const char *otherwise)
{
    return program->flags->counts_lines ? "static __attribute__((__unused__))" : otherwise;
}

/* Where a line has two copies, gcov adds up only the blocks that end on it, and passes over a function's
 * last. Each `asm` ends one. */
const char *count_line(const struct program *program, const struct token *token)
{
    return format("%s%s", pin_at(program, token),
                  program->flags->counts_lines ? "__asm__(\"\"); __asm__(\"\");\n" : "");
}

/* A directive may go between statements, but not among a macro's arguments. */
struct text apply_pins(const struct text *text)
{
    struct text out = {0};
    const char *pin = NULL;
    bool is_open = false, is_continued = false;
    for (const char *at = text->bytes, *end = at + text->length, *next; at < end; at = next + 1) {
        next = memchr(at, '\n', (size_t)(end - at));
        next = next ? next : end;
        const char *line = substring(at, (size_t)(next - at)), *start = line + strspn(line, " ");
        const bool is_directive = is_continued || *start == '#';
        is_continued = is_directive && next > at && next[-1] == '\\';
        if (starts_with(start, "#line")) {
            const char *mark = strstr(line, pin_mark);
            if ((pin = mark ? substring(line, (size_t)(mark - line)) : NULL))
                continue;
        }
        if (pin && !*start)
            continue;
        if (is_open)
            put(&out, is_directive ? "\n" : " ");
        else if (pin && !is_directive)
            put(&out, "%s\n", pin);
        text_append(&out, at, (size_t)(next - at));
        is_open = pin && !is_directive && !strchr(";{}", next[-1]);
        put(&out, "%s", is_open || next == end ? "" : "\n");
    }
    return out;
}

static bool names(const token_list *tokens, const char *name)
{
    for (const struct token *at = tokens->items; at->kind != TOKEN_END; at++)
        if (token_is(at, name) && is_plain_name(tokens, at))
            return true;
    return false;
}

const char *shown_variables(const struct loop *loop, const char *code)
{
    struct text out = {0};
    if (!shows_variables(loop->program->flags))
        return "";
    const token_list tokens = lex(code, strlen(code), "");
    EACH (capture, loop->captures)
        if (capture->kind == CAPTURE_SHOWN && !names(&tokens, capture->text))
            put(&out, "    %s = redux_c->%s;\n", declare(capture->type, capture->text, NULL), capture->name);
    EACH (field, loop->fields) {
        const struct accumulator *a = field->owner;
        if (field->role == FIELD_VALUE && a->variable && !a->is_hidden && !names(&tokens, a->variable->name))
            put(&out, "    __typeof__(redux_a->%s) %s = redux_a->%s;\n", a->name, a->variable->name, a->name);
    }
    return text_string(&out);
}
