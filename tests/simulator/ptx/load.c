/* Reads a module: its header, variables, functions and scopes. */
#include "config.h"

#include "loader.h"

enum { NEWEST_VERSION = 90, MAX_PARAMETER_BYTES = 4096, MAX_STATIC_SHARED = 48 << 10 };

struct declaration {
    struct word name;
    enum type type;
    uint32_t size, alignment; /* the size is 0 if it is left open */
};

static enum type read_type(struct loader *l)
{
    const struct word word = advance(&l->lex);
    const enum type type =
        *word.text == '.' ? type_named((struct word){word.text + 1, word.length - 1}) : NO_TYPE;
    if (!type)
        reject(&l->lex, "the simulator does not know the type '%.*s'", SPELLING(word));
    return type;
}

/* What follows the name of a space. */
static struct declaration read_declaration(struct loader *l)
{
    struct lexer *lex = &l->lex;
    struct declaration d = {.alignment = accept(lex, ".align") ? (uint32_t)read_whole_number(lex) : 0};
    d.type = read_type(l);
    d.size = type_size(d.type);
    d.alignment = d.alignment ? d.alignment : d.size;
    d.name = expect_word(lex);
    while (accept(lex, "[")) {
        d.size *= word_is(lex->token, "]") ? 0 : (uint32_t)read_whole_number(lex);
        expect(lex, "]");
    }
    return d;
}

static struct parameter place_next(struct loader *l, struct declaration d, enum space space, uint32_t *end)
{
    const struct parameter placed = {(uint32_t)round_up(*end, d.alignment), d.size};
    *end = placed.offset + d.size;
    names_add(&l->names, d.name, space, placed.offset)->size = d.size;
    return placed;
}

static struct parameter declare_local(struct loader *l)
{
    const struct parameter placed = place_next(l, read_declaration(l), LOCAL, &l->local_bytes);
    if (l->local_bytes > l->function->local_bytes)
        l->function->local_bytes = l->local_bytes;
    return placed;
}

static void declare_shared(struct loader *l, bool is_dynamic)
{
    struct program *program = l->program;
    const struct declaration d = read_declaration(l);
    const struct function *kernel = l->function && l->function->is_kernel ? l->function : NULL;
    APPEND(program->shared, program->shared_count,
           (struct shared_variable){kernel, d.size, d.alignment, is_dynamic});
    names_add(&l->names, d.name, SHARED, shared_address(program, program->shared_count - 1));
}

/* A number, or an address within a global variable. */
static uint64_t read_initial_value(struct loader *l, enum type type)
{
    if (l->lex.kind != WORD)
        return bits_for(read_expression(&l->lex), type);
    const bool wrapped = accept(&l->lex, "generic") && accept(&l->lex, "(");
    const struct name *name = find_name(l, expect_word(&l->lex));
    if (name->kind != GLOBAL)
        reject(&l->lex, "the simulator cannot take the address of '%.*s'", SPELLING(name->word));
    if (wrapped)
        expect(&l->lex, ")");
    return name->value + (word_is(l->lex.token, "+") ? read_whole_number(&l->lex) : 0);
}

static void read_initializer(struct loader *l, enum type type, struct range *rest)
{
    if (accept(&l->lex, "{")) {
        do
            read_initializer(l, type, rest);
        while (accept(&l->lex, ","));
        expect(&l->lex, "}");
        return;
    }
    const uint64_t value = read_initial_value(l, type);
    if (rest->size < type_size(type))
        reject(&l->lex, "there are too many initial values");
    for (unsigned i = 0; i < type_size(type); i++, rest->size--)
        *rest->bytes++ = (unsigned char)(value >> 8 * i);
}

/* Constants are in global memory too. */
static void declare_global(struct loader *l)
{
    const struct declaration d = read_declaration(l);
    if (d.size == 0)
        reject(&l->lex, "'%.*s' has no size", SPELLING(d.name));
    struct range range =
        memory_add((struct allocation){{.size = d.size}, MEMORY_DEVICE, l->card, l->program})->range;
    memset(range.bytes, 0, range.size);
    names_add(&l->names, d.name, GLOBAL, range.start);
    if (accept(&l->lex, "="))
        read_initializer(l, d.type, &range);
}

/* name<count> */
static void declare_numbered(struct loader *l, struct word stem)
{
    const uint64_t count = read_whole_number(&l->lex);
    const size_t room = stem.length + sizeof "4294967295";
    char *spelling = must(malloc(count * room + 1));
    APPEND(l->spellings, l->spelling_count, spelling);
    for (uint32_t i = 0; i < count; i++, spelling += room) {
        snprintf(spelling, room, "%.*s%u", SPELLING(stem), i);
        names_add(&l->names, word_of(spelling), REGISTER, NOWHERE);
    }
    expect(&l->lex, ">");
}

static void declare_registers(struct loader *l)
{
    read_type(l);
    do {
        const struct word name = expect_word(&l->lex);
        if (accept(&l->lex, "<"))
            declare_numbered(l, name);
        else
            names_add(&l->names, name, REGISTER, NOWHERE);
    } while (accept(&l->lex, ","));
}

/* What may be declared both in a function and outside one. */
static void read_variable(struct loader *l, bool is_extern)
{
    struct lexer *lex = &l->lex;
    if (accept(lex, ".shared"))
        declare_shared(l, is_extern);
    else if (!is_extern && (accept(lex, ".global") || accept(lex, ".const")))
        declare_global(l);
    else if (accept(lex, ".pragma"))
        advance(lex);
    else
        reject(lex, "the simulator does not know '%.*s' here", SPELLING(lex->token));
}

static void read_directive(struct loader *l)
{
    if (accept(&l->lex, ".reg"))
        declare_registers(l);
    else if (accept(&l->lex, ".local") || accept(&l->lex, ".param"))
        declare_local(l);
    else
        read_variable(l, false);
    expect(&l->lex, ";");
}

/* The table is a row of branches, which the code before it jumps over. */
static void read_branch_table(struct loader *l, struct word name)
{
    const size_t start = l->program->code_count + 1;
    emit(l, (struct instruction){.run = branch});
    do
        emit_jump(l, expect_word(&l->lex));
    while (accept(&l->lex, ","));
    expect(&l->lex, ";");
    l->program->code[start - 1].choice = (uint32_t)l->program->code_count;
    names_add(&l->names, name, BRANCH_TABLE, start)->size = (uint32_t)(l->program->code_count - start);
}

static void read_statement(struct loader *l)
{
    if (accept(&l->lex, "@")) {
        l->guard_is_negated = accept(&l->lex, "!");
        l->guard = read_register(l);
    }
    const struct word word = expect_word(&l->lex);
    if (l->guard || !accept(&l->lex, ":"))
        decode_instruction(l, word);
    else if (accept(&l->lex, ".branchtargets"))
        read_branch_table(l, word);
    else
        names_add(&l->names, word, LABEL, l->program->code_count);
}

/* Jumps to labels that this scope lacks are left to the one around it. */
static void resolve_jumps(struct loader *l, size_t first_jump, size_t first_name)
{
    size_t kept = first_jump;
    for (size_t i = first_jump; i < l->jump_count; i++) {
        const struct name *label = names_find(&l->names, l->jumps[i].label);
        if (label && label->kind == LABEL && label >= l->names.list + first_name)
            l->program->code[l->jumps[i].from].choice = (uint32_t)label->value;
        else
            l->jumps[kept++] = l->jumps[i];
    }
    l->jump_count = kept;
}

/* From after its opening brace. */
static void read_scope(struct loader *l)
{
    const size_t first_name = l->names.count, first_jump = l->jump_count;
    const uint32_t local_bytes = l->local_bytes;
    while (!accept(&l->lex, "}")) {
        if (accept(&l->lex, "{"))
            read_scope(l);
        else if (l->lex.kind == DIRECTIVE)
            read_directive(l);
        else
            read_statement(l);
    }
    resolve_jumps(l, first_jump, first_name);
    names_drop(&l->names, first_name);
    l->local_bytes = local_bytes;
}

static struct parameter read_parameter(struct loader *l)
{
    struct function *f = l->function;
    expect(&l->lex, ".param");
    return f->is_kernel ? place_next(l, read_declaration(l), PARAMETER, &f->parameter_bytes)
                        : declare_local(l);
}

static void read_parameters(struct loader *l)
{
    struct function *f = l->function;
    f->parameter_count = 0;
    if (!accept(&l->lex, "(") || accept(&l->lex, ")"))
        return;
    do {
        const struct parameter parameter = read_parameter(l);
        APPEND(f->parameters, f->parameter_count, parameter);
    } while (accept(&l->lex, ","));
    expect(&l->lex, ")");
    if (f->parameter_bytes > MAX_PARAMETER_BYTES)
        reject(&l->lex, "%s has more than %d bytes of parameters", f->name, MAX_PARAMETER_BYTES);
}

/* A block has 65536 registers. How many a kernel needs is not known, unless it sets its own limit. */
static void read_limits(struct loader *l)
{
    struct lexer *lex = &l->lex;
    uint64_t most = MAX_THREADS;
    while (lex->kind == DIRECTIVE) {
        uint64_t threads = MAX_THREADS;
        if (accept(lex, ".maxntid") || accept(lex, ".reqntid")) {
            for (threads = read_whole_number(lex); accept(lex, ",");)
                threads *= read_whole_number(lex);
        } else if (accept(lex, ".maxnreg")) {
            const uint64_t each = read_whole_number(lex);
            threads = each ? 65536 / round_up(each, 8) / LANES * LANES : threads;
        } else if (accept(lex, ".minnctapersm")) {
            read_whole_number(lex);
        } else {
            expect(lex, ".noreturn");
        }
        most = threads < most ? threads : most;
    }
    l->function->max_threads = (uint32_t)most;
}

static struct function *function_named(struct loader *l, struct word word)
{
    struct program *program = l->program;
    const struct name *known = names_find(&l->names, word);
    if (known && (known->kind != FUNCTION || program->functions[known->value]->is_defined))
        reject(&l->lex, "'%.*s' is defined twice", SPELLING(word));
    if (known)
        return program->functions[known->value];
    struct function *f = NEW(struct function);
    *f = (struct function){.name = must(strndup(word.text, word.length)), .program = program};
    names_add(&l->names, word, FUNCTION, program->function_count);
    APPEND(program->functions, program->function_count, f);
    return f;
}

static void read_body(struct loader *l)
{
    struct function *f = l->function;
    f->is_defined = true;
    f->entry = (uint32_t)l->program->code_count;
    f->registers = FIXED_REGISTERS;
    expect(&l->lex, "{");
    read_scope(l);
    emit(l, (struct instruction){.run = f->is_kernel ? exit_lanes : return_from_call});
    if (l->jump_count)
        reject(&l->lex, "%s has no label '%.*s'", f->name, SPELLING(l->jumps[0].label));
    if (f->is_kernel && static_shared_bytes(f) > MAX_STATIC_SHARED)
        reject(&l->lex, "%s has more than %d bytes of shared variables", f->name, MAX_STATIC_SHARED);
}

static void read_function(struct loader *l, bool is_kernel)
{
    struct declaration result = {0};
    if (accept(&l->lex, "(")) {
        expect(&l->lex, ".param");
        result = read_declaration(l);
        expect(&l->lex, ")");
    }
    l->function = function_named(l, expect_word(&l->lex));
    l->function->is_kernel = is_kernel;
    l->local_bytes = 0;
    const size_t first_name = l->names.count;
    if (result.size)
        l->function->result = place_next(l, result, LOCAL, &l->local_bytes);
    l->function->local_bytes = l->local_bytes;
    read_parameters(l);
    read_limits(l);
    if (!accept(&l->lex, ";"))
        read_body(l);
    names_drop(&l->names, first_name);
    l->function = NULL;
}

static void read_header(struct loader *l, unsigned capability)
{
    static const struct {
        unsigned target, version;
    } targets[] = {{50, 40}, {52, 41}, {60, 50}, {61, 50}, {70, 60},
                   {75, 63}, {80, 70}, {86, 71}, {89, 78}, {90, 78}};
    struct lexer *lex = &l->lex;
    unsigned major = 0, minor = 0;
    expect(lex, ".version");
    if (sscanf(advance(lex).text, "%1u.%1u", &major, &minor) != 2 || 10 * major + minor > NEWEST_VERSION)
        reject(lex, "this version of PTX is not supported");
    l->version = 10 * major + minor;
    expect(lex, ".target");
    const struct word target = expect_word(lex);
    l->target = strncmp(target.text, "sm_", 3) == 0 ? (unsigned)strtoul(target.text + 3, NULL, 10) : 0;
    size_t i = 0;
    while (i < COUNT(targets) && targets[i].target != l->target)
        i++;
    if (i == COUNT(targets) || targets[i].version > l->version)
        reject(lex, "PTX %u.%u has no target '%.*s'", major, minor, SPELLING(target));
    if (l->target > capability)
        reject(lex, "the target sm_%u is beyond this GPU's sm_%u", l->target, capability);
    if (accept(lex, ".address_size"))
        expect(lex, "64");
}

static void read_module(struct loader *l, unsigned capability)
{
    struct lexer *lex = &l->lex;
    for (size_t i = 0; special_names[i]; i++)
        names_add(&l->names, word_of(special_names[i]), SPECIAL_REGISTER, i);
    advance(lex);
    read_header(l, capability);
    while (lex->kind != END) {
        const bool is_extern = !accept(lex, ".visible") && !accept(lex, ".weak") && accept(lex, ".extern");
        const bool is_kernel = accept(lex, ".entry");
        if (is_kernel || accept(lex, ".func")) {
            read_function(l, is_kernel);
        } else {
            read_variable(l, is_extern);
            expect(lex, ";");
        }
    }
    for (size_t i = 0; i < l->program->function_count; i++)
        if (l->program->functions[i]->is_called && !l->program->functions[i]->is_defined)
            reject(lex, "the function %s is not defined", l->program->functions[i]->name);
}

static bool try_to_read(struct loader *l, unsigned capability)
{
    if (setjmp(l->lex.escape) != 0)
        return false;
    read_module(l, capability);
    return true;
}

/* So that no vector of them straddles two cache lines. */
static void align_constants(struct program *program)
{
    const size_t bytes = program->constant_count * sizeof(lanes);
    lanes *loose = program->constants;
    if (!loose)
        return;
    program->constants = memcpy(must(aligned_alloc(sizeof(lanes), bytes)), loose, bytes);
    free(loose);
}

struct program *program_load(const char *text, int card, unsigned capability, char cause[MESSAGE_SIZE])
{
    struct program *program = NEW(struct program);
    struct loader l = {
        .lex = {.token = {text, 0}, .line = 1, .cause = cause}, .program = program, .card = card};
    const bool loaded = try_to_read(&l, capability);
    while (l.spelling_count > 0)
        free(l.spellings[--l.spelling_count]);
    free(l.spellings);
    free(l.names.list);
    free(l.jumps);
    if (loaded)
        align_constants(program);
    else
        program_free(program);
    return loaded ? program : NULL;
}

void program_free(struct program *program)
{
    for (size_t i = 0; i < program->code_count; i++)
        if (program->code[i].run == call)
            free(program->code[i].call);
    for (size_t i = 0; i < program->function_count; i++) {
        free(program->functions[i]->name);
        free(program->functions[i]->parameters);
        free(program->functions[i]);
    }
    memory_remove_owned(program);
    free(program->functions);
    free(program->code);
    free(program->constants);
    free(program->shared);
    free(program);
}
