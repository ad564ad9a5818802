/* Decodes an instruction by its form. Those for memory, control and warps are here. */
#include "config.h"

#include "loader.h"

/* Which of a list of variants the opcode's is. */
static uint32_t variant_among(struct loader *l, const struct opcode *op, const char *const *variants)
{
    for (uint32_t i = 0; variants[i]; i++)
        if (strcmp(op->variant, variants[i]) == 0)
            return i;
    reject_opcode(l, op);
}

#define VARIANT(l, op, ...) variant_among(l, op, (const char *const[]){__VA_ARGS__, NULL})

static struct instruction access_by(struct loader *l, const struct opcode *op, handler *run)
{
    if (op->type_count != 1 || op->type == PRED || op->vector * type_size(op->type) > 16)
        reject_opcode(l, op);
    return (struct instruction){.run = run,
                                .type = (uint8_t)op->type,
                                .count = (uint8_t)op->vector,
                                .is_volatile = op->flags & ORDERED};
}

static void read_values(struct loader *l, struct instruction *in)
{
    const bool braced = accept(&l->lex, "{");
    for (unsigned i = 0; i < in->count; i++) {
        if (i > 0)
            expect(&l->lex, ",");
        in->operands[i] = in->run == load ? read_register(l) : read_source(l, in->type);
    }
    if (braced)
        expect(&l->lex, "}");
}

static void decode_ld(struct loader *l, const struct opcode *op)
{
    struct instruction in = access_by(l, op, load);
    read_values(l, &in);
    expect(&l->lex, ",");
    read_address(l, op->space, &in);
    if (in.space == PARAMETER && in.operands[ADDRESS] % 2)
        in.run = load_parameter;
    emit(l, in);
}

static void decode_st(struct loader *l, const struct opcode *op)
{
    struct instruction in = access_by(l, op, store);
    read_address(l, op->space, &in);
    expect(&l->lex, ",");
    read_values(l, &in);
    if (in.space == PARAMETER)
        reject(&l->lex, "a kernel's parameters cannot be written");
    emit(l, in);
}

/* atom and red. Outside shared memory, an f32 addition flushes subnormal numbers. */
static void decode_atomic(struct loader *l, const struct opcode *op)
{
    static const char *const steps[] = {"add", "min",      "max",      "and",       "or",
                                        "xor", "step_inc", "step_dec", "step_exch", "step_cas"};
    struct instruction in = access_by(l, op, update_atomically);
    const uint32_t which =
        VARIANT(l, op, "add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas");
    const bool flushes = op->type == F32 && op->space != SHARED;
    const struct operation *operation = find_operation(flushes ? "step_add_flushed" : steps[which], op->type);
    if (!operation || (is_real(op->type) && which != 0))
        reject_opcode(l, op);
    if (op->type == F64)
        require(l, op, 60, 50);
    if (*op->name == 'a') {
        in.operands[0] = read_register(l);
        expect(&l->lex, ",");
    }
    read_address(l, op->space, &in);
    for (unsigned i = 1; i < operation->sources; i++)
        in.operands[i] = next_source(l, op->type);
    in.compute = operation->compute;
    emit(l, in);
}

static void decode_cvta(struct loader *l, const struct opcode *op)
{
    const operand to = read_register(l), from = next_source(l, op->type);
    const bool to_space = strncmp(op->spelling.text, "cvta.to.", 8) == 0;
    emit_step(l, to_space ? "sub" : "add", op->type, to, from, constant(l, window_of(op->space)), NOWHERE);
}

static void decode_isspacep(struct loader *l, const struct opcode *op)
{
    const operand to = read_register(l), address = next_source(l, U64);
    emit(l, (struct instruction){.run = test_space, .operands = {to, address}, .space = (uint8_t)op->space});
}

/* It never faults. */
static void decode_prefetch(struct loader *l, const struct opcode *op)
{
    read_address(l, op->space, &(struct instruction){0});
}

/* Memory is always in order here, and a kernel starts only when the one before it has ended. */
static void decode_fence(struct loader *l, const struct opcode *op)
{
    VARIANT(l, op, "", "wait", "launch_dependents");
}

static void decode_nanosleep(struct loader *l, const struct opcode *op)
{
    read_source(l, op->type);
}

static void decode_bra(struct loader *l, const struct opcode *op)
{
    (void)op;
    emit_jump(l, expect_word(&l->lex));
}

static void decode_brx(struct loader *l, const struct opcode *op)
{
    VARIANT(l, op, "idx");
    const operand index = read_source(l, U32);
    expect(&l->lex, ",");
    const struct name *table = find_name(l, expect_word(&l->lex));
    if (table->kind != BRANCH_TABLE)
        reject(&l->lex, "'%.*s' is not a list of targets", SPELLING(table->word));
    emit(l, (struct instruction){.run = branch_indexed,
                                 .operands = {index},
                                 .choice = (uint32_t)table->value,
                                 .offset = table->size});
}

static struct parameter read_argument(struct loader *l, struct parameter declared)
{
    const struct name *name = find_name(l, expect_word(&l->lex));
    if (name->kind != LOCAL || name->size != declared.size)
        reject(&l->lex, "'%.*s' is not a .param of %u bytes", SPELLING(name->word), declared.size);
    return (struct parameter){(uint32_t)name->value, name->size};
}

static void decode_call(struct loader *l, const struct opcode *op)
{
    struct name result = {0};
    (void)op;
    if (accept(&l->lex, "(")) {
        result = *find_name(l, expect_word(&l->lex));
        expect(&l->lex, ")");
        expect(&l->lex, ",");
    }
    const struct name *name = find_name(l, expect_word(&l->lex));
    if (name->kind != FUNCTION)
        reject(&l->lex, "the simulator cannot call '%.*s'", SPELLING(name->word));
    struct function *callee = l->program->functions[name->value];
    if (result.size != callee->result.size)
        reject(&l->lex, "%s returns %u bytes", callee->name, callee->result.size);
    struct call *made = must(malloc(sizeof *made + callee->parameter_count * sizeof *made->arguments));
    emit(l, (struct instruction){.run = call})->call = made;
    *made = (struct call){l->function, callee, {(uint32_t)result.value, result.size}};
    callee->is_called = true;
    if (callee->parameter_count == 0 && word_is(l->lex.token, ";"))
        return;
    expect(&l->lex, ",");
    expect(&l->lex, "(");
    for (size_t i = 0; i < callee->parameter_count; i++) {
        if (i > 0)
            expect(&l->lex, ",");
        made->arguments[i] = read_argument(l, callee->parameters[i]);
    }
    expect(&l->lex, ")");
}

/* ret, exit and trap. */
static void decode_end(struct loader *l, const struct opcode *op)
{
    const bool returns = *op->name == 'r' && !l->function->is_kernel;
    emit(l, (struct instruction){.run = *op->name == 't' ? trap : returns ? return_from_call : exit_lanes});
}

static void decode_barrier(struct loader *l, const struct opcode *op)
{
    enum { SYNC_BLOCK = REDUCE_ANY + 1, ARRIVE, SYNC_WARP };
    const uint32_t kind = VARIANT(l, op, "red_popc", "red_and", "red_or", "", "arrive", "warp");
    const bool reduces = kind < SYNC_BLOCK;
    const operand result = reduces ? read_register(l) : NOWHERE;
    struct instruction in = {.run = kind == SYNC_WARP ? sync_warp
                                    : kind == ARRIVE  ? arrive_at_barrier
                                                      : wait_at_barrier};
    in.operands[0] = reduces ? next_source(l, U32) : read_source(l, U32);
    in.operands[1] = constant(l, 0);
    if (reduces)
        in.operands[2] = next_source(l, U32);
    if (word_is(l->lex.token, ",")) { /* a count comes before any predicate */
        const operand last = next_source(l, U32);
        in.operands[1] = reduces ? in.operands[2] : last;
        in.operands[2] = last;
    }
    emit(l, in);
    if (reduces)
        emit(l, (struct instruction){.run = read_barrier, .operands = {result}, .choice = kind});
}

/* Those of collective.c, which are written as d|p, the sources, and the members. */
static void decode_collective(struct loader *l, const struct opcode *op, struct instruction in,
                              unsigned sources)
{
    if (!(op->flags & SYNC))
        reject_opcode(l, op);
    in.type = (uint8_t)op->type;
    in.operands[0] = read_register(l);
    if (accept(&l->lex, "|"))
        in.operands[1] = read_register(l);
    for (unsigned i = 0; i < sources; i++)
        in.operands[3 + i] = next_source(l, op->type);
    in.operands[2] = next_source(l, U32);
    emit(l, in);
}

static void decode_shfl(struct loader *l, const struct opcode *op)
{
    const uint32_t mode = VARIANT(l, op, "up", "down", "bfly", "idx");
    decode_collective(l, op, (struct instruction){.run = shuffle, .choice = mode}, 3);
}

/* vote.uni has no variant, since uni is a modifier elsewhere. */
static void decode_vote(struct loader *l, const struct opcode *op)
{
    const uint32_t kind = VARIANT(l, op, "all", "any", "", "ballot");
    decode_collective(l, op, (struct instruction){.run = vote, .choice = kind}, 1);
}

static void decode_match(struct loader *l, const struct opcode *op)
{
    decode_collective(l, op, (struct instruction){.run = match, .choice = VARIANT(l, op, "all", "any")}, 1);
}

static void decode_redux(struct loader *l, const struct opcode *op)
{
    VARIANT(l, op, "add", "min", "max", "and", "or", "xor");
    if (op->type != U32 && op->type != S32)
        reject_opcode(l, op);
    const struct operation *operation = find_operation(op->variant, op->type);
    if (!operation)
        reject_opcode(l, op);
    decode_collective(l, op, (struct instruction){.run = reduce_lanes, .compute = operation->compute}, 1);
}

static void decode_activemask(struct loader *l, const struct opcode *op)
{
    (void)op;
    emit(l, (struct instruction){.run = read_active_mask, .operands = {read_register(l)}});
}

/* What a form may have, beside modifiers. */
enum {
    VARIANTS = HINT << 1,
    TOGETHER = HINT << 2 /* its handler is for all the active lanes, so a guard becomes a branch around it */
};

static const struct form {
    const char *name;
    decoder *decode;
    unsigned allowed;
} forms[] = {{"mov", decode_mov, 0},
             {"ld", decode_ld, IN_SPACE | VECTOR | ORDERED | HINT},
             {"st", decode_st, IN_SPACE | VECTOR | ORDERED | HINT},
             {"setp", decode_setp, VARIANTS | FTZ},
             {"bra", decode_bra, HINT},
             {"cvt", decode_cvt, FTZ | SAT | ROUNDED | TO_WHOLE},
             {"shfl", decode_shfl, VARIANTS | TOGETHER | SYNC},
             {"set", decode_set, VARIANTS | FTZ},
             {"slct", decode_slct, FTZ},
             {"addc", decode_carry, CARRY_OUT},
             {"subc", decode_carry, CARRY_OUT},
             {"madc", decode_carry, VARIANTS | CARRY_OUT},
             {"dp4a", decode_dot, 0},
             {"dp2a", decode_dot, VARIANTS},
             {"ldu", decode_ld, IN_SPACE | VECTOR},
             {"atom", decode_atomic, VARIANTS | IN_SPACE | ORDERED},
             {"red", decode_atomic, VARIANTS | IN_SPACE | ORDERED},
             {"cvta", decode_cvta, IN_SPACE | HINT},
             {"isspacep", decode_isspacep, IN_SPACE},
             {"prefetch", decode_prefetch, IN_SPACE | HINT},
             {"membar", decode_fence, ORDERED},
             {"fence", decode_fence, ORDERED},
             {"griddepcontrol", decode_fence, VARIANTS},
             {"nanosleep", decode_nanosleep, 0},
             {"brx", decode_brx, VARIANTS | HINT},
             {"call", decode_call, TOGETHER | HINT},
             {"ret", decode_end, HINT},
             {"exit", decode_end, 0},
             {"trap", decode_end, 0},
             {"bar", decode_barrier, VARIANTS | TOGETHER | SYNC | ORDERED},
             {"barrier", decode_barrier, VARIANTS | TOGETHER | SYNC | ORDERED | HINT},
             {"vote", decode_vote, VARIANTS | TOGETHER | SYNC | HINT},
             {"match", decode_match, VARIANTS | TOGETHER | SYNC},
             {"redux", decode_redux, VARIANTS | TOGETHER | SYNC},
             {"activemask", decode_activemask, 0}};

static const struct form *form_of(const struct opcode *op)
{
    static const struct form arithmetic = {NULL, decode_arithmetic, VARIANTS | FTZ | SAT | ROUNDED},
                             carrying = {NULL, decode_carry, VARIANTS | CARRY_OUT};
    const struct word first = {op->name, strcspn(op->name, "_")};
    for (const struct form *form = forms; form < forms + COUNT(forms); form++)
        if (*form->name == *first.text && word_is(first, form->name))
            return form;
    const bool can_carry = word_is(first, "add") || word_is(first, "sub") || word_is(first, "mad");
    return op->flags & CARRY_OUT && can_carry ? &carrying : &arithmetic;
}

void decode_instruction(struct loader *l, struct word spelling)
{
    struct opcode op;
    read_opcode(l, spelling, &op);
    const struct form *form = form_of(&op);
    if ((op.flags | (*op.variant ? VARIANTS : 0)) & ~form->allowed)
        reject_opcode(l, &op);
    const size_t start = l->program->code_count;
    const bool branches_around = l->guard && form->allowed & TOGETHER;
    l->next_temporary = FIRST_TEMPORARY;
    if (branches_around) {
        emit(l, (struct instruction){.run = branch})->guard_is_negated ^= true;
        l->guard = NOWHERE;
    }
    form->decode(l, &op);
    if (branches_around)
        l->program->code[start].choice = (uint32_t)l->program->code_count;
    l->guard = NOWHERE;
    expect(&l->lex, ";");
}
