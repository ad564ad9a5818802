/* The code is cut into units: declarations, the heads of functions, and the stretches of a block between its
 * semicolons and braces. If a unit is unclear, outside its initializers, so is all that it declares. */
#include "config.h"

#include "unclear.h"

#include <string.h>

static const char harmless_attributes[] =
    "access aligned alloc_align alloc_size always_inline annotate artificial assume assume_aligned cleanup "
    "cold "
    "common const constructor counted_by deprecated designated_init destructor error ext_vector_type "
    "externally_visible fallthrough flatten format format_arg gnu_inline hot leaf likely malloc may_alias "
    "maybe_unused minsize mode ms_abi no_icf no_instrument_function no_profile_instrument_function "
    "no_sanitize "
    "no_sanitize_address no_sanitize_memory no_sanitize_thread no_sanitize_undefined no_stack_protector "
    "noclone "
    "nocommon nodebug nodiscard noescape noinit noinline noipa nonnull nonstring noplt noreturn nothrow "
    "optimize "
    "optnone overloadable packed pure regparm reproducible retain returns_nonnull section sentinel simd "
    "sysv_abi target target_clones tls_model transparent_union unavailable uninitialized unlikely "
    "unsequenced "
    "unused used vector_size visibility warn_unused_result warning weak gnu clang Noreturn";

static const char harmless_pragmas[] =
    "FENV_ACCESS FP_CONTRACT assume_nonnull dependency diagnostic error ivdep loop novector nounroll "
    "optimize "
    "poison pop_options push_options reset_options section system_header target unroll visibility warning";

void mark_unclear(struct program *program, const struct token *at, const char *reason)
{
    const struct diagnostic **slot = &program->unclear[at - program->source.code.items];
    struct diagnostic *diagnostic = NEW(struct diagnostic);
    *diagnostic = (struct diagnostic){at, reason, NULL};
    *slot = *slot ? *slot : diagnostic;
}

static bool is_attribute_keyword(const struct token *at)
{
    return token_is(at, "__attribute__") || token_is(at, "__attribute");
}

bool is_in_attribute(const struct source *source, const struct token *at)
{
    for (const struct token *open = at; open > source->code.items && !among(open->text, "; { }"); open--)
        if (is_attribute_keyword(open - 1) && at <= closing_bracket(open))
            return true;
    return false;
}

static const char *without_underscores(const char *name)
{
    name += strspn(name, "_");
    const size_t length = strlen(name);
    return length > 2 && equal(name + length - 2, "__") ? substring(name, length - 2) : name;
}

/* The strings after `optimize` or `target` are lists of flags. A function for another processor model cannot
 * have the library's helpers inlined. */
static bool has_harmless_options(const struct token *word, const struct token *end)
{
    const char *name = without_underscores(word->text);
    for (const struct token *at = word; at < end && among(name, "optimize target target_clones"); at++)
        for (const char *option = at->text + 1; at->kind == TOKEN_STRING && *option;) {
            const char *text = substring(option, strcspn(option, ",\" "));
            const char *flag = text[0] == '-' ? text : format("-%c%s", name[0] == 'o' ? 'f' : 'm', text);
            option += strlen(text) + 1;
            if (*text && !starts_with(flag, "-fO") && !starts_with(flag, "-O") &&
                (starts_with(flag, "-march=") || !flag_is_harmless(flag)))
                return false;
        }
    return true;
}

static void check_attributes(struct program *program, const struct token *first, const struct token *end)
{
    for (const struct token *at = first; at < end; at = closing_bracket(at) + 1) {
        const char *name = at->kind == TOKEN_NAME ? without_underscores(at->text) : NULL;
        program->aliases_freely |= equal(name, "may_alias");
        program->chooses_instructions |= among(name, "target target_clones");
        if (name && (!among(name, harmless_attributes) || !has_harmless_options(at, closing_bracket(at + 1))))
            mark_unclear(
                program, at,
                format("redux does not know what the attribute '%s' does",
                       spell_tokens(at, token_is(at + 1, "(") ? closing_bracket(at + 1) + 1 : at + 1)));
    }
}

static bool points_to(const struct type *type, enum type_kind kind)
{
    return type->kind == TYPE_POINTER && innermost_element(type->element)->kind == kind &&
           innermost_element(type->element)->size > 1;
}

/* C does not allow what such a cast is for, but compilers mostly do. */
static void find_puns(struct program *program)
{
    EACH (declaration, program->declarations)
        EACH_NODE (node, declaration) {
            const struct type *from =
                node->kind == NODE_CAST && !node->is_implicit ? last_child(node)->type : NULL;
            program->puns_reals |=
                from && ((points_to(from, TYPE_FLOAT) && points_to(node->type, TYPE_INTEGER)) ||
                         (points_to(from, TYPE_INTEGER) && points_to(node->type, TYPE_FLOAT)));
        }
}

/* System headers are full of attributes, but only these bear on what a loop reads. */
static bool changes_layout(const struct token *first, const struct token *end)
{
    for (const struct token *at = first; at < end; at++)
        if (at->kind == TOKEN_NAME &&
            among(without_underscores(at->text), "scalar_storage_order ms_struct gcc_struct"))
            return true;
    return false;
}

static void find_unknown_attributes(struct program *program)
{
    const token_list *code = &program->source.code;
    for (const struct token *at = code->items; at + 3 < code->items + code->count; at++)
        if (!at->system && is_attribute_keyword(at))
            check_attributes(program, at + 3, closing_bracket(at + 2));
        else if (!at->system && token_is(at, "[") && token_is(at + 1, "["))
            check_attributes(program, at + 2, closing_bracket(at + 1));
        else if (at->system && is_attribute_keyword(at) && changes_layout(at + 3, closing_bracket(at + 2)))
            check_attributes(program, at + 3, closing_bracket(at + 2));
}

/* gcc and clang ignore other vendors' pragmas. */
static void find_unknown_pragma(struct program *program)
{
    EACH (pragma, program->source.pragmas) {
        const struct token *words = pragma->words.items, *end = words + pragma->words.count;
        if (words == end || (pragma->hash->system && !changes_layout(words, end)))
            continue;
        const bool is_theirs = among(words->text, "GCC clang STDC");
        program->chooses_instructions |= is_theirs && token_is(words + 1, "target");
        if (program->unknown_pragma ||
            !(is_theirs ? !among(words[1].text, harmless_pragmas) || !has_harmless_options(words + 1, end)
                        : among(words->text, "float_control ms_struct options redefine_extname "
                                             "scalar_storage_order")))
            continue;
        program->unknown_pragma = pragma;
    }
}

struct search {
    struct program *program;
    const struct token_note *notes;
    const struct diagnostic **of_declaration; /* by the token of its first */
    struct map dropped;                       /* the same by name, for uses that the tree lacks */
    struct map hiding; /* names that a dropped declaration may have hidden, in the function being searched */
};

static const struct diagnostic *inherited(const struct search *search, const struct token *at,
                                          const struct token_note *note)
{
    const struct diagnostic *hidden = at->kind == TOKEN_NAME ? map_get(&search->hiding, at->text) : NULL;
    if (hidden || at->kind != TOKEN_NAME || note->is_declared)
        return hidden;
    return note->target    ? search->of_declaration[note->target - search->program->source.code.items]
           : note->is_seen ? NULL
                           : map_get(&search->dropped, at->text);
}

/* Whether an initializer has a say in the type. */
static bool infers_type(const struct token *first, const struct token *end)
{
    for (const struct token *at = first; at < end; at++)
        if (among(at->text, "__auto_type auto") || (token_is(at, "[") && token_is(at + 1, "]")))
            return true;
    return false;
}

/* Visits a unit's tokens outside its initializers, and returns the first diagnostic among them. */
static const struct diagnostic *search_declarators(struct search *search, const struct token *first,
                                                   const struct token *end, const struct diagnostic *known)
{
    const struct token *code = search->program->source.code.items;
    const struct diagnostic *found = NULL;
    bool in_value = false;
    for (const struct token *at = first, *nested_end = first; at < end; at++) {
        const struct token_note *note = &search->notes[at - code];
        const bool is_outermost = at >= nested_end;
        if (is_outermost) {
            nested_end = among(at->text, "( [ {") ? closing_bracket(at) : at;
            in_value = token_is(at, "=") ? !infers_type(first, at) : in_value && !token_is(at, ",");
        }
        found = found || in_value ? found : search->program->unclear[at - code];
        if (known && note->is_declared) {
            search->of_declaration[note->target - code] = known;
            search->program->unclear[at - code] = known;
            if (!among(at->text, "struct union enum")) /* a type without a tag is declared there */
                map_put(&search->dropped, at->text, known);
        } else if (known && !note->is_seen && !in_value && is_outermost && at > first &&
                   at->kind == TOKEN_NAME && token_is(at + 1, "(") &&
                   token_is(closing_bracket(at + 1) + 1, "{")) {
            map_put(&search->hiding, at->text, known); /* a nested function */
        }
    }
    return found;
}

static void search_unit(struct search *search, const struct token *first, const struct token *end)
{
    struct program *program = search->program;
    const struct diagnostic *any = NULL;
    bool is_invalid = false;
    for (ptrdiff_t i = first - program->source.code.items; i < end - program->source.code.items; i++) {
        if (!program->unclear[i])
            program->unclear[i] = inherited(search, program->source.code.items + i, &search->notes[i]);
        any = any ? any : program->unclear[i];
        is_invalid |= search->notes[i].is_invalid;
    }
    const struct diagnostic *diagnostic =
        !any || is_invalid ? any : search_declarators(search, first, end, NULL);
    if (diagnostic)
        search_declarators(search, first, end, diagnostic);
}

static void search_units(struct search *search)
{
    const token_list *code = &search->program->source.code;
    int first = 0, blocks = 0, braces = 0;
    for (int i = 0; i < code->count; i++) {
        const struct token *at = &code->items[i];
        const int step = at->kind == TOKEN_PUNCTUATOR ? token_is(at, "{") - token_is(at, "}") : 0;
        *(search->notes[i].ends_unit ? &blocks : &braces) += step;
        if (!search->notes[i].ends_unit && (braces > 0 || !token_is(at, ";")))
            continue;
        search_unit(search, code->items + first, at + 1);
        first = i + 1;
        braces = 0;
        if (blocks == 0 && search->hiding.count)
            search->hiding = (struct map){0};
    }
}

/* The statements that clang has dropped from a function may do anything to the variables that they name. */
static void find_hidden_uses(struct program *program, const struct token_note *notes, struct map *globals,
                             const struct token *first, struct node *declaration)
{
    const token_list *code = &program->source.code;
    for (const struct token *at = first; at <= declaration->last; at++) {
        if (notes[at - code->items].is_seen || !is_plain_name(code, at))
            continue;
        struct symbol *variable = look_up_within(&(node_list){&declaration, 1}, at, at->text);
        if (!variable && map_put(globals, at->text, at))
            variable = look_up(program, code->items + code->count, at->text);
        if (variable)
            variable->has_hidden_uses = true;
    }
}

/* A file that writes the control register reads it for that. */
static bool tests_fp_flags(const struct source *source)
{
    bool reads = false, sets = false;
    EACH (pragma, source->pragmas)
        if (pragma->words.count > 1 && token_is(pragma->words.items + 1, "FENV_ACCESS") &&
            token_is(pragma->words.items + 2, "ON"))
            return true;
    for (const struct token *at = source->code.items; at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_NAME)
            continue;
        if (!at->system && among(at->text, "fetestexcept fegetexceptflag _MM_GET_EXCEPTION_STATE"))
            return true;
        reads |= !at->system && token_is(at, "_mm_getcsr");
        sets |= !at->system && token_is(at, "_mm_setcsr");
    }
    return reads && !sets;
}

void find_unclear_code(struct program *program, const struct token_note *notes)
{
    const token_list *code = &program->source.code;
    find_unknown_attributes(program);
    find_puns(program);
    find_unknown_pragma(program);
    for (const struct token *at = code->items; at->kind != TOKEN_END; at++)
        program->may_rename |=
            !at->system && among(at->text, "alias __alias__ weakref __weakref__ asm __asm __asm__");
    EACH (pragma, program->source.pragmas)
        program->may_rename |= among(pragma->words.items->text, "weak redefine_extname");
    program->tests_fp_flags = tests_fp_flags(&program->source);
    if (!first_unclear(program, code->items, code->items + code->count - 1))
        return;
    struct search search = {program, notes, allocate(sizeof(void *) * (size_t)code->count), {0}, {0}};
    search_units(&search);
    search_units(&search); /* a later declaration may have had the attribute */
    const struct token *first = code->items;
    struct map globals = {0}; /* the names that have been looked up */
    EACH (node, program->declarations) {
        if (!node->last->system && node->last >= first && first_unclear(program, first, node->last))
            find_hidden_uses(program, notes, &globals, first, node);
        first = node->last >= first ? node->last + 1 : first;
    }
}
