/* The state of program_load, and what its files share. One instruction of PTX may become several steps. */
#ifndef SIMULATOR_LOADER_H
#define SIMULATOR_LOADER_H

#include "lex.h"
#include "machine.h"

/* The kinds of name. A variable's is its space, and its value is its address, within its frame if it is
 * local. */
enum { REGISTER = PARAMETER + 1, SPECIAL_REGISTER, FUNCTION, LABEL, BRANCH_TABLE };

/* The modifiers of an instruction that are not part of its name. */
enum {
    FTZ = 1 << 0,
    SAT = 1 << 1,
    CARRY_OUT = 1 << 2,
    ROUNDED = 1 << 3,
    TO_WHOLE = 1 << 4,
    IN_SPACE = 1 << 5,
    VECTOR = 1 << 6,
    ORDERED = 1 << 7, /* volatile, or with the semantics of the memory model */
    SYNC = 1 << 8,
    HINT = 1 << 9 /* makes no difference here */
};

struct opcode {
    struct word spelling;
    char name[48];            /* the words that are not modifiers or types, joined by _ */
    const char *variant;      /* the part of that after the first word */
    enum type types[3], type; /* all of them, and the last; b32 is U32, and so on */
    unsigned type_count, flags, vector;
    enum space space;
    int rounding;         /* as fesetround has it */
    const char *to_whole; /* the step that rounds so */
};

struct jump {
    struct word label;
    uint32_t from;
};

struct loader {
    struct lexer lex;
    struct program *program;
    struct function *function;
    struct names names;
    struct jump *jumps; /* whose labels are not yet known */
    size_t jump_count;
    char **spellings; /* of numbered registers */
    size_t spelling_count;
    uint32_t constants[NAME_BUCKETS]; /* recent ones, by a hash of their values */
    unsigned version, target;         /* 63 for 6.3, and 70 for sm_70 */
    int card;
    uint32_t local_bytes;
    operand guard, next_temporary;
    bool guard_is_negated;
};

/* opcode.c */
enum type type_named(struct word word);
void read_opcode(struct loader *l, struct word spelling, struct opcode *op);
void require(struct loader *l, const struct opcode *op, unsigned target, unsigned version);
const struct operation *find_operation(const char *name, enum type type);
_Noreturn void reject_opcode(struct loader *l, const struct opcode *op);

/* operand.c */
operand constant(struct loader *l, uint64_t value);
operand temporary(struct loader *l);
/* The result is valid until the next is emitted. */
struct instruction *emit(struct loader *l, struct instruction in);
/* Emits a row of arithmetic.def, and gives `to`. The sources that it lacks are NOWHERE. */
operand emit_step(struct loader *l, const char *name, enum type type, operand to, operand a, operand b,
                  operand c);
struct name *find_name(struct loader *l, struct word word);
uint64_t bits_for(struct number number, enum type type);
operand read_register(struct loader *l);
operand read_source(struct loader *l, enum type type);
/* A comma, and then a source. */
operand next_source(struct loader *l, enum type type);
/* Sets the instruction's space, base and offset from [...]. */
void read_address(struct loader *l, enum space space, struct instruction *in);
void emit_jump(struct loader *l, struct word label);

/* decode.c */
void decode_instruction(struct loader *l, struct word spelling);
typedef void decoder(struct loader *l, const struct opcode *op);

/* decode_arithmetic.c */
decoder decode_arithmetic, decode_mov, decode_setp, decode_set, decode_slct, decode_carry, decode_dot,
    decode_cvt;

#endif
