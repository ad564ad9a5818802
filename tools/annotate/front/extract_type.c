/* The extract pass, for types. Each is described once, with its typedefs resolved. */
#include "config.h"

#include "extract.h"

#include <string.h>

struct known_type {
    CXType key;
    struct type type;
    struct known_type *next;
};

static const char *unqualified_name(CXType type)
{
    const char *name = take_string(clang_getTypeSpelling(type));
    while (starts_with(name, "const ") || starts_with(name, "volatile "))
        name = strchr(name, ' ') + 1;
    return name;
}

static void describe_record(const struct extractor *x, struct type *type, CXType record)
{
    type->kind = TYPE_RECORD;
    type->alignment = clang_Type_getAlignOf(record);
    type->is_union = clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl;
    const struct token *at = type->declared =
        token_at(x, clang_getCursorLocation(clang_getTypeDeclaration(record)));
    if (!strchr(type->name, '('))
        return;
    const struct token *fields = at;
    while (fields->kind != TOKEN_END && !token_is(fields, "{"))
        fields++;
    const struct token *after = closing_bracket(fields) + (fields->kind != TOKEN_END);
    if (at > x->program->source.code.items && token_is(at - 1, "typedef") && token_is(after, "*") &&
        after[1].kind == TOKEN_NAME && among(after[2].text, "; ,")) {
        type->name = format("__typeof__(*(%s)0)", after[1].text); /* typedef struct {...} *handle; */
        return;
    }
    type->name = format("%s redux_unnamed_%d", token_is(at, "union") ? "union" : "struct",
                        (int)(at - x->program->source.code.items));
    type->fields = fields;
}

static void describe_derived(struct extractor *x, struct type *type, enum type_kind kind, CXType element)
{
    type->kind = kind;
    type->name = NULL;
    type->element = convert_type(x, element);
    if (kind == TYPE_ARRAY && (type->is_const || type->is_volatile)) { /* clang keeps them on the array */
        struct type *qualified = NEW(struct type);
        *qualified = *type->element;
        qualified->is_const = type->is_const;
        qualified->is_volatile = type->is_volatile;
        type->element = qualified;
    }
}

static bool holds_pointer(CXType type);

static enum CXVisitorResult find_pointer(CXCursor field, CXClientData found)
{
    *(bool *)found |= holds_pointer(clang_getCursorType(field));
    return *(bool *)found ? CXVisit_Break : CXVisit_Continue;
}

static bool holds_pointer(CXType type)
{
    type = clang_getCanonicalType(type);
    bool found = type.kind == CXType_Pointer;
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, find_pointer, &found);
    else if (clang_getArrayElementType(type).kind != CXType_Invalid)
        found = holds_pointer(clang_getArrayElementType(type));
    return found;
}

static void describe_type(struct extractor *x, struct type *type, CXType from)
{
    type->is_const = clang_isConstQualifiedType(from);
    type->is_volatile = clang_isVolatileQualifiedType(from) || from.kind == CXType_Atomic;
    type->is_restrict = clang_isRestrictQualifiedType(from);
    if (from.kind == CXType_Enum)
        from = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(from)));
    type->name = from.kind == CXType_NullPtr ? NULLPTR_TYPE : unqualified_name(from);
    type->holds_pointer = holds_pointer(from);
    bool sized = from.kind == CXType_Record || from.kind == CXType_ConstantArray ||
                 from.kind == CXType_Pointer || from.kind == CXType_Complex || from.kind == CXType_Vector ||
                 (from.kind >= CXType_Bool && from.kind <= CXType_LongDouble);
    type->size = sized ? clang_Type_getSizeOf(from) : -1;
    if (from.kind == CXType_Bool) {
        type->kind = TYPE_BOOL;
    } else if (from.kind > CXType_Bool && from.kind <= CXType_Int128 && type->size <= 8) {
        type->kind = TYPE_INTEGER;
        type->is_signed = from.kind >= CXType_Char_S;
    } else if (from.kind >= CXType_Float && from.kind <= CXType_LongDouble) {
        type->kind = TYPE_FLOAT;
    } else if (from.kind == CXType_Complex) {
        type->kind = TYPE_COMPLEX;
        type->element = convert_type(x, clang_getElementType(from));
    } else if (from.kind == CXType_Pointer) {
        describe_derived(x, type, TYPE_POINTER, clang_getPointeeType(from));
    } else if (clang_getArrayElementType(from).kind != CXType_Invalid) {
        describe_derived(x, type, TYPE_ARRAY, clang_getArrayElementType(from));
        type->length = from.kind == CXType_VariableArray ? LENGTH_VARIABLE : clang_getArraySize(from);
    } else if (from.kind == CXType_Record) {
        describe_record(x, type, from);
    } else if (from.kind == CXType_FunctionProto || from.kind == CXType_FunctionNoProto) {
        type->kind = TYPE_FUNCTION;
        type->name = format("__typeof__(%s)", type->name);
        type->element = convert_type(x, clang_getResultType(from));
    }
}

const struct type *convert_type(struct extractor *x, CXType from)
{
    from = clang_getCanonicalType(from);
    struct known_type **bucket = &x->types[(uintptr_t)from.data[0] / 16 % TYPE_BUCKETS];
    for (struct known_type *known = *bucket; known; known = known->next)
        if (clang_equalTypes(known->key, from))
            return &known->type;
    struct known_type *known = NEW(struct known_type);
    *known = (struct known_type){.key = from, .next = *bucket};
    *bucket = known;
    describe_type(x, &known->type, from);
    return &known->type;
}

const struct type *decayed(const struct type *type)
{
    return type->kind == TYPE_ARRAY      ? pointer_to(type->element)
           : type->kind == TYPE_FUNCTION ? pointer_to(type)
                                         : type;
}

bool is_underaligned(CXType pointer)
{
    const CXType element = clang_getPointeeType(pointer);
    return clang_Type_getAlignOf(element) < clang_Type_getAlignOf(clang_getCanonicalType(element));
}
