/* Decodes the instructions that become steps of arithmetic.def. */
#include "config.h"

#include "loader.h"

#include <fenv.h>

static operand unary(struct loader *l, const char *name, enum type type, operand a)
{
    return emit_step(l, name, type, temporary(l), a, NOWHERE, NOWHERE);
}

static operand binary(struct loader *l, const char *name, enum type type, operand a, operand b)
{
    return emit_step(l, name, type, temporary(l), a, b, NOWHERE);
}

static struct instruction *last_step(const struct loader *l)
{
    return &l->program->code[l->program->code_count - 1];
}

/* Makes the last step round as the opcode says. */
static void round_last_step(struct loader *l, const struct opcode *op)
{
    if (op->rounding == FE_TONEAREST)
        return;
    last_step(l)->run = compute_rounded;
    last_step(l)->choice = (uint32_t)op->rounding;
}

/* Sends the last step's result to `to`, in place of its temporary. */
static void deliver(struct loader *l, operand to)
{
    last_step(l)->operands[0] = to;
}

static bool is_half(enum type type)
{
    return type == F16 || type == BF16;
}

/* Arithmetic on 16-bit reals is done in f64. */
static enum type working_type(enum type type)
{
    return is_half(type) ? F64 : type;
}

static operand flushed(struct loader *l, const struct opcode *op, enum type type, operand value)
{
    return op->flags & FTZ ? unary(l, "step_ftz", type, value) : value;
}

static operand next_working_source(struct loader *l, const struct opcode *op)
{
    const operand source = flushed(l, op, op->type, next_source(l, op->type));
    return is_half(op->type) ? unary(l, "step_widen", op->type, source) : source;
}

static const struct operation *operation_named(struct loader *l, const struct opcode *op, const char *name)
{
    const struct operation *operation = find_operation(name, working_type(op->type));
    if (!operation)
        reject_opcode(l, op);
    if (op->type == BF16 && !strstr("fma min max min_NaN max_NaN abs neg", name))
        require(l, op, 90, 78);
    return operation;
}

void decode_arithmetic(struct loader *l, const struct opcode *op)
{
    char name[sizeof op->name + 4];
    const bool real = is_real(op->type);
    strcpy(stpcpy(name, op->name), op->flags & SAT && !real ? "_sat" : ""); /* NOLINT: it fits */
    if (op->type_count != 1 || (!real && op->flags & (FTZ | ROUNDED)))
        reject_opcode(l, op);
    const struct operation *operation = operation_named(l, op, name);
    const operand to = read_register(l);
    operand result = temporary(l);
    struct instruction step = {.compute = operation->compute, .operands = {result}};
    for (unsigned i = 1; i <= operation->sources; i++)
        step.operands[i] = next_working_source(l, op);
    emit(l, step);
    round_last_step(l, op);
    if (op->flags & SAT && real)
        result = unary(l, "step_sat", working_type(op->type), result);
    if (is_half(op->type))
        result = unary(l, "step_narrow", op->type, result);
    flushed(l, op, op->type, result);
    deliver(l, to);
}

/* dp4a and dp2a have a type for each factor. */
void decode_dot(struct loader *l, const struct opcode *op)
{
    struct opcode one = *op;
    if (op->type_count != 2 || strlen(op->name) > 8)
        reject_opcode(l, op);
    strcat(one.name, is_signed(op->types[0]) ? "_s32" : "_u32"); /* NOLINT: it fits */
    one.type_count = 1;
    decode_arithmetic(l, &one);
}

/* add.cc, sub.cc and mad.cc, and addc, subc and madc. */
void decode_carry(struct loader *l, const struct opcode *op)
{
    const bool subtracts = *op->name == 's', takes_carry = op->name[3] == 'c';
    const operand to = read_register(l), carry = takes_carry ? CARRY : constant(l, 0);
    operand a = next_source(l, op->type);
    if (*op->name == 'm' ? strcmp(op->variant, "lo") != 0 && strcmp(op->variant, "hi") != 0 : *op->variant)
        reject_opcode(l, op);
    if (*op->name == 'm')
        a = binary(l, *op->variant == 'l' ? "mul_lo" : "mul_hi", op->type, a, next_source(l, op->type));
    const operand b = next_source(l, op->type);
    const operand sum = emit_step(l, subtracts ? "subc" : "addc", op->type, temporary(l), a, b, carry);
    if (op->flags & CARRY_OUT)
        emit_step(l, subtracts ? "carry_of_subc" : "carry_of_addc", op->type, CARRY, a, b, carry);
    emit_step(l, "mov", op->type, to, sum, NOWHERE, NOWHERE);
}

static unsigned bits_in_each(struct loader *l, const struct opcode *op, unsigned parts)
{
    if ((parts != 2 && parts != 4) || type_size(op->type) < parts)
        reject(&l->lex, "'%.*s' cannot have %u parts", SPELLING(op->spelling), parts);
    return 8 * type_size(op->type) / parts;
}

/* Reads the rest of {a, b} or {a, b, c, d}, and gives how many there are. */
static unsigned read_parts(struct loader *l, operand parts[4], bool are_results)
{
    unsigned count = 0;
    do
        parts[count++] = are_results ? read_register(l) : read_source(l, U32);
    while (count < 4 && accept(&l->lex, ","));
    expect(&l->lex, "}");
    return count;
}

static void unpack(struct loader *l, const struct opcode *op)
{
    operand parts[4];
    const unsigned count = read_parts(l, parts, true), bits = bits_in_each(l, op, count);
    const operand whole = next_source(l, op->type);
    for (unsigned i = 0; i < count; i++)
        emit_step(l, "step_unpack", U64, parts[i], whole, constant(l, i * bits),
                  constant(l, (UINT64_C(1) << bits) - 1));
}

static void pack(struct loader *l, const struct opcode *op, operand to)
{
    operand parts[4];
    const unsigned count = read_parts(l, parts, false), bits = bits_in_each(l, op, count);
    for (unsigned i = 1; i < count; i++)
        parts[0] = emit_step(l, "step_pack", U64, temporary(l), parts[0], parts[i], constant(l, i * bits));
    deliver(l, to);
}

void decode_mov(struct loader *l, const struct opcode *op)
{
    if (accept(&l->lex, "{")) {
        unpack(l, op);
        return;
    }
    const operand to = read_register(l);
    expect(&l->lex, ",");
    if (accept(&l->lex, "{"))
        pack(l, op, to);
    else
        emit_step(l, "mov", op->type, to, read_source(l, op->type), NOWHERE, NOWHERE);
}

/* From the comma before the two sources on. Gives the result, and its opposite if that is wanted. */
static operand compare(struct loader *l, const struct opcode *op, operand *opposite)
{
    char name[sizeof op->name + 8];
    const char *joint = strchr(op->variant, '_');
    const size_t length = joint ? (size_t)(joint++ - op->variant) : strlen(op->variant);
    *(char *)mempcpy(stpcpy(name, "setp_"), op->variant, length) = '\0';
    const struct operation *operation = operation_named(l, op, name);
    const operand a = next_working_source(l, op), b = next_working_source(l, op);
    const operand other = joint ? next_source(l, PRED) : NOWHERE, holds = temporary(l);
    emit(l, (struct instruction){.compute = operation->compute, .operands = {holds, a, b}});
    if (opposite)
        *opposite = unary(l, "not", PRED, holds);
    if (opposite && joint)
        *opposite = binary(l, joint, PRED, *opposite, other);
    return joint ? binary(l, joint, PRED, holds, other) : holds;
}

void decode_setp(struct loader *l, const struct opcode *op)
{
    const operand first = read_register(l);
    if (!accept(&l->lex, "|")) {
        compare(l, op, NULL);
        deliver(l, first);
        return;
    }
    operand opposite;
    const operand second = read_register(l), holds = compare(l, op, &opposite);
    emit_step(l, "mov", PRED, second, opposite, NOWHERE, NOWHERE);
    emit_step(l, "mov", PRED, first, holds, NOWHERE, NOWHERE);
}

void decode_set(struct loader *l, const struct opcode *op)
{
    const operand to = read_register(l), holds = compare(l, op, NULL);
    if (op->type_count != 2 || type_size(op->types[0]) != 4)
        reject_opcode(l, op);
    emit_step(l, "selp", U32, to, constant(l, op->types[0] == F32 ? 0x3f800000 : UINT32_MAX), constant(l, 0),
              holds);
}

void decode_slct(struct loader *l, const struct opcode *op)
{
    const operand to = read_register(l), a = next_source(l, op->types[0]), b = next_source(l, op->types[0]);
    const operand c = next_working_source(l, op);
    emit_step(l, "selp", op->types[0], to, a, b, binary(l, "setp_ge", op->type, c, constant(l, 0)));
}

/* Brings a 64-bit integer within the range of a type. */
static operand saturated(struct loader *l, operand value, bool has_sign, enum type to)
{
    const uint64_t most = UINT64_MAX >> (64 - 8 * type_size(to) + is_signed(to));
    if (has_sign)
        value = binary(l, "max", S64, value, constant(l, is_signed(to) ? ~most : 0));
    return binary(l, "min", has_sign && to != U64 ? S64 : U64, value, constant(l, most));
}

/* NaN gives zero, except from f64 or to 64 bits, where it gives the highest bit alone. */
static void real_to_integer(struct loader *l, operand wide, enum type from, enum type to)
{
    const operand whole = unary(l, is_signed(to) ? "step_to_signed" : "step_to_unsigned", F64, wide);
    const operand clamped = saturated(l, whole, is_signed(to), to),
                  is_nan = binary(l, "setp_nan", F64, wide, wide);
    const uint64_t top = (is_signed(to) ? UINT64_MAX : 1) << (8 * type_size(to) - 1);
    emit_step(l, "selp", to, NOWHERE, constant(l, from == F64 || type_size(to) == 8 ? top : 0), clamped,
              is_nan);
}

static void convert_integer(struct loader *l, const struct opcode *op, operand value, enum type from,
                            enum type to)
{
    if (op->flags & SAT && !is_real(to)) {
        saturated(l, unary(l, "mov", from, value), is_signed(from), to);
    } else if (!is_real(to)) {
        value = type_size(to) > type_size(from) ? unary(l, "mov", from, value) : value;
        if (type_size(to) <= type_size(from) || type_size(to) < 8)
            unary(l, "mov", to, value);
    } else {
        const char *name = from == U64 ? "step_from_unsigned" : "step_from_signed";
        value = unary(l, name, working_type(to), unary(l, "mov", from, value));
        round_last_step(l, op);
        if (op->flags & SAT)
            value = unary(l, "step_sat", working_type(to), value);
        if (is_half(to))
            unary(l, "step_narrow", to, value);
        round_last_step(l, op);
    }
}

/* Every real goes by way of f64, which holds it exactly. */
static void convert_real(struct loader *l, const struct opcode *op, operand value, enum type from,
                         enum type to)
{
    value = from == F32 ? flushed(l, op, F32, value) : value;
    value = unary(l, from == F64 ? "mov" : "step_widen", from, value);
    if (op->to_whole)
        value = unary(l, op->to_whole, F64, value);
    if (!is_real(to)) {
        real_to_integer(l, value, from, to);
        return;
    }
    if (op->flags & SAT)
        value = unary(l, "step_sat", F64, value);
    if (to != F64)
        value = unary(l, "step_narrow", to, value);
    round_last_step(l, op);
    if (to == F32)
        flushed(l, op, F32, value);
}

void decode_cvt(struct loader *l, const struct opcode *op)
{
    const enum type to = op->types[0], from = op->types[1];
    if (op->type_count != 2 || to == PRED || from == PRED || (is_real(from) && !is_real(to) && !op->to_whole))
        reject_opcode(l, op);
    if ((from == BF16 && to != F32) || (to == BF16 && from != F32))
        require(l, op, 90, 78);
    else if (from == BF16)
        require(l, op, 80, 71);
    const operand result = read_register(l);
    (is_real(from) ? convert_real : convert_integer)(l, op, next_source(l, from), from, to);
    deliver(l, result);
}
