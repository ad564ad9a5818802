/* Reads operands. Anything but a register or a constant is first computed into a temporary register. */
#include "config.h"

#include "loader.h"

operand constant(struct loader *l, uint64_t value)
{
    struct program *program = l->program;
    uint32_t *recent = &l->constants[(value * UINT64_C(0x9e3779b97f4a7c15) >> 32) % COUNT(l->constants)];
    if (*recent >= program->constant_count || program->constants[*recent][0] != value) {
        program->constants = with_room(program->constants, program->constant_count, sizeof(lanes));
        *recent = (uint32_t)program->constant_count++;
        for (unsigned lane = 0; lane < LANES; lane++)
            program->constants[*recent][lane] = value;
    }
    return 2 * *recent + 1;
}

operand temporary(struct loader *l)
{
    if (l->next_temporary == 2 * FIXED_REGISTERS)
        reject(&l->lex, "the instruction takes too many steps");
    return (l->next_temporary += 2) - 2;
}

struct instruction *emit(struct loader *l, struct instruction in)
{
    in.guard = l->guard;
    in.guard_is_negated = l->guard_is_negated;
    in.line = l->lex.line;
    APPEND(l->program->code, l->program->code_count, in);
    return &l->program->code[l->program->code_count - 1];
}

operand emit_step(struct loader *l, const char *name, enum type type, operand to, operand a, operand b,
                  operand c)
{
    const struct operation *operation = find_operation(name, type);
    if (!operation)
        reject(&l->lex, "the simulator has no %s for this type", name);
    emit(l, (struct instruction){.compute = operation->compute, .operands = {to, a, b, c}});
    return to;
}

void emit_jump(struct loader *l, struct word label)
{
    APPEND(l->jumps, l->jump_count, (struct jump){label, (uint32_t)l->program->code_count});
    emit(l, (struct instruction){.run = branch});
}

struct name *find_name(struct loader *l, struct word word)
{
    struct name *name = names_find(&l->names, word);
    if (!name)
        reject(&l->lex, "'%.*s' is not declared", SPELLING(word));
    return name;
}

/* A register is given its place when it is first used, since many never are. */
static operand place_of(struct loader *l, struct name *name)
{
    if (name->kind != REGISTER)
        reject(&l->lex, "'%.*s' is not a register", SPELLING(name->word));
    if (!name->value)
        name->value = 2 * l->function->registers++;
    return (operand)name->value;
}

operand read_register(struct loader *l)
{
    return accept(&l->lex, "_") ? NOWHERE : place_of(l, find_name(l, expect_word(&l->lex)));
}

uint64_t bits_for(struct number number, enum type type)
{
    if (number.kind == WHOLE)
        return type == PRED ? number.bits != 0 : number.bits;
    return as_real(number, type_size(type) == 4).bits;
}

static uint64_t read_offset(struct loader *l)
{
    return word_is(l->lex.token, "+") || word_is(l->lex.token, "-") ? read_whole_number(&l->lex) : 0;
}

operand read_source(struct loader *l, enum type type)
{
    if (accept(&l->lex, "!")) {
        const operand plain = read_source(l, PRED);
        return emit_step(l, "not", PRED, temporary(l), plain, NOWHERE, NOWHERE);
    }
    if (l->lex.kind != WORD || word_is(l->lex.token, "WARP_SZ"))
        return constant(l, bits_for(read_expression(&l->lex), type));
    struct name *name = find_name(l, advance(&l->lex));
    if (name->kind == SPECIAL_REGISTER)
        return emit(l, (struct instruction){.run = read_special,
                                            .operands = {temporary(l)},
                                            .choice = (uint32_t)name->value})
            ->operands[0];
    if (name->kind > PARAMETER)
        return place_of(l, name);
    const operand address = constant(l, name->value + read_offset(l));
    return name->kind == LOCAL ? emit_step(l, "add", U64, temporary(l), LOCAL_BASE, address, NOWHERE)
                               : address;
}

operand next_source(struct loader *l, enum type type)
{
    expect(&l->lex, ",");
    return read_source(l, type);
}

/* The parameters of functions and of calls are in local memory. */
void read_address(struct loader *l, enum space space, struct instruction *in)
{
    expect(&l->lex, "[");
    struct name *name = find_name(l, expect_word(&l->lex));
    in->offset = read_offset(l);
    if (name->kind > PARAMETER) {
        in->operands[ADDRESS] = place_of(l, name);
        space = space == PARAMETER && !l->function->is_kernel ? LOCAL : space;
    } else if (space == GENERIC || space == name->kind || (space == PARAMETER && name->kind == LOCAL)) {
        in->operands[ADDRESS] = name->kind == LOCAL ? LOCAL_BASE : constant(l, 0);
        in->offset += name->value;
        space = (enum space)name->kind;
    } else {
        reject(&l->lex, "'%.*s' is in another space", SPELLING(name->word));
    }
    in->space = (uint8_t)space;
    expect(&l->lex, "]");
}
