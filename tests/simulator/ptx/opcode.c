/* Takes an instruction's dotted name apart, and checks that the module's target and version have it. */
#include "config.h"

#include "loader.h"

#include <fenv.h>

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const struct modifier {
    const char *word;
    unsigned flag;
    int value;
    unsigned target, version;
    const char *step;
} modifiers[] = {
    // clang-format off
    /* Types have no flag. */
    {"pred", 0, PRED}, {"f16", 0, F16}, {"bf16", 0, BF16, 80, 70}, {"f32", 0, F32}, {"f64", 0, F64},
    {"b8", 0, U8}, {"b16", 0, U16}, {"b32", 0, U32}, {"b64", 0, U64},
    {"u8", 0, U8}, {"u16", 0, U16}, {"u32", 0, U32}, {"u64", 0, U64},
    {"s8", 0, S8}, {"s16", 0, S16}, {"s32", 0, S32}, {"s64", 0, S64},
    {"ftz", FTZ}, {"sat", SAT}, {"cc", CARRY_OUT}, {"sync", SYNC}, {"v2", VECTOR, 2}, {"v4", VECTOR, 4},
    {"rn", ROUNDED, FE_TONEAREST}, {"rz", ROUNDED, FE_TOWARDZERO}, {"rm", ROUNDED, FE_DOWNWARD}, {"rp", ROUNDED, FE_UPWARD},
    {"approx", ROUNDED, FE_TONEAREST}, {"full", ROUNDED, FE_TONEAREST},
    {"rni", TO_WHOLE, .step = "step_rni"}, {"rzi", TO_WHOLE, .step = "step_rzi"},
    {"rmi", TO_WHOLE, .step = "step_rmi"}, {"rpi", TO_WHOLE, .step = "step_rpi"},
    {"global", IN_SPACE, GLOBAL}, {"const", IN_SPACE, GLOBAL}, {"local", IN_SPACE, LOCAL}, {"param", IN_SPACE, PARAMETER},
    {"shared", IN_SPACE, SHARED}, {"shared::cta", IN_SPACE, SHARED, 0, 78},
    {"volatile", ORDERED}, {"relaxed", ORDERED, 0, 70, 60}, {"acquire", ORDERED, 0, 70, 60}, {"release", ORDERED, 0, 70, 60},
    {"acq_rel", ORDERED, 0, 70, 60}, {"sc", ORDERED, 0, 70, 60},
    {"cta", ORDERED}, {"gl", ORDERED}, {"gpu", ORDERED}, {"sys", ORDERED},
    {"uni", HINT}, {"aligned", HINT}, {"weak", HINT}, {"nc", HINT}, {"ca", HINT}, {"cg", HINT}, {"cs", HINT}, {"lu", HINT},
    {"cv", HINT}, {"wb", HINT}, {"wt", HINT}, {"L1", HINT}, {"L2", HINT}, {"to", HINT},
    {"L1::evict_first", HINT, 0, 70, 74}, {"L1::evict_last", HINT, 0, 70, 74}, {"L1::no_allocate", HINT, 0, 70, 74},
    {"L2::64B", HINT, 0, 75, 74}, {"L2::128B", HINT, 0, 75, 74}, {"L2::256B", HINT, 0, 80, 74},
    // clang-format on
};

/* The instructions that came after sm_50 and PTX 6.0, by how their names begin. */
static const struct {
    const char *start;
    unsigned target, version;
} later[] = {{"activemask", 0, 62}, {"dp2a", 61, 50},  {"dp4a", 61, 50},           {"fence", 70, 60},
             {"match", 70, 60},     {"bmsk", 70, 76},  {"szext", 70, 76},          {"nanosleep", 70, 63},
             {"tanh", 75, 70},      {"redux", 80, 70}, {"griddepcontrol", 90, 78}, {"min_NaN", 80, 70},
             {"max_NaN", 80, 70}};

static const struct modifier *find_modifier(struct word word)
{
    static struct names known;
    for (size_t i = known.count; i < COUNT(modifiers); i++)
        names_add(&known, word_of(modifiers[i].word), 0, i);
    const struct name *name = names_find(&known, word);
    return name ? &modifiers[name->value] : NULL;
}

const struct operation *find_operation(const char *name, enum type type)
{
    static struct names known;
    for (size_t i = known.count; operations[i].name; i++)
        names_add(&known, word_of(operations[i].name), 0, i);
    const struct name *last = names_find(&known, word_of(name));
    for (size_t i = last ? last->value + 1 : 0; i-- > 0;)
        if (operations[i].type == type && strcmp(operations[i].name, name) == 0)
            return &operations[i];
    return NULL;
}

enum type type_named(struct word word)
{
    const struct modifier *modifier = find_modifier(word);
    return modifier && !modifier->flag ? (enum type)modifier->value : NO_TYPE;
}

void reject_opcode(struct loader *l, const struct opcode *op)
{
    reject(&l->lex, "the simulator does not know the instruction '%.*s'", SPELLING(op->spelling));
}

void require(struct loader *l, const struct opcode *op, unsigned target, unsigned version)
{
    if (l->target < target)
        reject(&l->lex, "'%.*s' needs .target sm_%u", SPELLING(op->spelling), target);
    if (l->version < version)
        reject(&l->lex, "'%.*s' needs .version %u.%u", SPELLING(op->spelling), version / 10, version % 10);
}

static void modify(struct loader *l, struct opcode *op, const struct modifier *modifier)
{
    require(l, op, modifier->target, modifier->version);
    op->flags |= modifier->flag;
    if (modifier->flag == ROUNDED)
        op->rounding = modifier->value;
    else if (modifier->flag == TO_WHOLE)
        op->to_whole = modifier->step;
    else if (modifier->flag == IN_SPACE)
        op->space = (enum space)modifier->value;
    else if (modifier->flag == VECTOR)
        op->vector = (unsigned)modifier->value;
    else if (!modifier->flag && op->type_count == COUNT(op->types))
        reject_opcode(l, op);
    else if (!modifier->flag)
        op->type = op->types[op->type_count++] = (enum type)modifier->value;
}

void read_opcode(struct loader *l, struct word spelling, struct opcode *op)
{
    const char *end = spelling.text + spelling.length;
    char *name = op->name;
    *op = (struct opcode){.spelling = spelling, .vector = 1, .rounding = FE_TONEAREST, .variant = ""};
    for (struct word part = {spelling.text, 0}; part.text < end; part.text += part.length + 1) {
        const char *dot = memchr(part.text, '.', (size_t)(end - part.text));
        part.length = (size_t)((dot ? dot : end) - part.text);
        const struct modifier *modifier = name > op->name ? find_modifier(part) : NULL;
        if (modifier) {
            modify(l, op, modifier);
            continue;
        }
        if (part.length + 2 > (size_t)(op->name + sizeof op->name - name))
            reject_opcode(l, op);
        if (name > op->name) {
            *name++ = '_';
            op->variant = *op->variant ? op->variant : name;
        }
        name = mempcpy(name, part.text, part.length);
    }
    for (size_t i = 0; i < COUNT(later); i++)
        if (*op->name == *later[i].start && strncmp(op->name, later[i].start, strlen(later[i].start)) == 0)
            require(l, op, later[i].target, later[i].version);
}
