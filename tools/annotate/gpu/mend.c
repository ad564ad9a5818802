/* Corrects what older versions of clang, 14 and 16 among them, get wrong in PTX. The lines are tidy. */
#include "config.h"

#include "mend.h"

#include <stdlib.h>
#include <string.h>

/* What follows an instruction's name, or none if the line is another instruction. */
static string_list operands_of(const char *line, const char *instruction)
{
    string_list operands = {0};
    if (!starts_with(line, instruction) || line[strlen(instruction)] != ' ')
        return operands;
    for (const char *at = line + strlen(instruction); *at == ' '; at += strcspn(at, ",;") + 1)
        PUSH(operands, substring(at + 1, strcspn(at + 1, ",;")));
    return operands;
}

/* A field that reaches past the top stands for a signed shift and a mask. An unsigned one needs no mask. */
static void mend_field(const char **line)
{
    const string_list operands = operands_of(*line, "bfe.u64");
    if (operands.count != 4)
        return;
    const char *const *o = operands.items;
    const long first = strtol(o[2], NULL, 10), length = strtol(o[3], NULL, 10);
    if (first + length > 64 && length < 64)
        *line = format("shr.s64 %s, %s, %ld;\nand.b64 %s, %s, %llu;", o[0], o[1], first, o[0], o[0],
                       (1ULL << length) - 1);
}

/* A rotation takes its count modulo 64, which the two shifts that it is made of do not. */
static void mend_rotation(const char **shift, const char **subtraction)
{
    const string_list operands = operands_of(*subtraction, "sub.u32");
    if (operands.count != 3 || !equal(operands.items[0], "%amt2") || !equal(operands.items[1], "64"))
        return;
    *shift = format("and.b32 %%amt2, %s, 63;\n%.*s %%amt2;", operands.items[2],
                    (int)(strrchr(*shift, ' ') - *shift), *shift);
    *subtraction = "sub.u32 %amt2, 64, %amt2;";
}

/* `x < 0 ? x : 0` is 0 for -0, which PTX takes to be the lesser; and likewise the other way round. */
static void mend_extreme(const char **line)
{
    static const struct {
        const char *instruction, *zero, *relation, *type;
    } faults[] = {{"min.f32", "0f00000000", "lt", "f32"},
                  {"min.f64", "0d0000000000000000", "lt", "f64"},
                  {"max.f32", "0f80000000", "gt", "f32"},
                  {"max.f64", "0d8000000000000000", "gt", "f64"}};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) {
        const string_list operands = operands_of(*line, faults[k].instruction);
        const char *const *o = operands.items;
        if (operands.count == 3 && equal(o[2], faults[k].zero))
            *line =
                format("{\n.reg .pred %%takes;\nsetp.%s.%s %%takes, %s, %s;\nselp.%s %s, %s, %s, %%takes;\n}",
                       faults[k].relation, faults[k].type, o[1], o[2], faults[k].type, o[0], o[1], o[2]);
    }
}

/* A truth that is -1 or 0 becomes 1 or 0 on its way to a real number. Right code could look the same. */
static bool may_lose_sign(const char *line, struct map *truths)
{
    const string_list choice = operands_of(line, "selp.u32");
    const string_list conversion =
        operands_of(line, starts_with(line, "cvt.rn.f32") ? "cvt.rn.f32.s32" : "cvt.rn.f64.s32");
    if (strstr(line, ".func"))
        *truths = (struct map){0};
    if (choice.count == 4 && equal(choice.items[1], "1") && equal(choice.items[2], "0"))
        map_put(truths, choice.items[0], line);
    return conversion.count == 2 && map_get(truths, conversion.items[1]);
}

const char *mend_ptx(string_list *lines)
{
    struct map truths = {0};
    for (int at = 1; at < lines->count; at++) {
        if (may_lose_sign(lines->items[at], &truths))
            return "this clang may lose the sign of a -1 that a condition chooses; write it as -1.0";
        mend_field(&lines->items[at]);
        mend_extreme(&lines->items[at]);
        mend_rotation(&lines->items[at - 1], &lines->items[at]);
    }
    return NULL;
}
