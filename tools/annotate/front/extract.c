/* The extract pass: parses the preprocessed text with libclang and copies the tree into plain structs. With
 * macros gone, every node is a run of tokens and its operator can be read from them. */
#include "config.h"

#include "extract.h"

#include "gnu.h"
#include "limit.h"
#include "preprocess.h"

#include <limits.h>
#include <string.h>

const char *take_string(CXString string)
{
    const char *bytes = clang_getCString(string);
    const char *copy = format("%s", bytes ? bytes : "");
    clang_disposeString(string);
    return copy;
}

const struct token *token_at(const struct extractor *x, CXSourceLocation location)
{
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    const token_list *code = &x->program->source.code;
    int low = 0, high = code->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (code->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return code->items + low;
}

/* The keyword comes first, however many names a declaration has. */
static bool follows_constexpr(const struct extractor *x, const struct token *name)
{
    const struct token *at = name;
    while (at > x->program->source.code.items && !among(at->text, "constexpr ; { }"))
        at--;
    return at != name && token_is(at, "constexpr");
}

static struct symbol *convert_symbol(struct extractor *x, CXCursor cursor)
{
    CXCursor first = clang_getCanonicalCursor(cursor);
    const struct token *at = token_at(x, clang_getCursorLocation(first));
    struct symbol **slot = &x->symbols[at - x->program->source.code.items];
    const char *name = take_string(clang_getCursorSpelling(cursor));
    if (!*slot || !equal((*slot)->name, name)) {
        struct symbol *symbol = *slot = NEW(struct symbol);
        enum CX_StorageClass storage = clang_Cursor_getStorageClass(first);
        symbol->kind = cursor.kind == CXCursor_FunctionDecl ? SYMBOL_FUNCTION : SYMBOL_VARIABLE;
        symbol->name = name;
        symbol->at = at;
        symbol->is_parameter = cursor.kind == CXCursor_ParmDecl;
        symbol->file_scope = !symbol->is_parameter && !x->parent;
        symbol->is_external = clang_getCursorLinkage(first) == CXLinkage_External;
        symbol->is_static = symbol->file_scope || symbol->is_external || storage == CX_SC_Static;
        symbol->is_register = storage == CX_SC_Register;
        symbol->is_system = at->system;
        symbol->is_thread_local = clang_getCursorTLSKind(first) != CXTLS_None;
        symbol->is_constexpr = cursor.kind == CXCursor_VarDecl &&
                               clang_isConstQualifiedType(clang_getCursorType(first)) &&
                               follows_constexpr(x, at);
    }
    const struct type *type = convert_type(x, clang_getCursorType(cursor));
    if (!(*slot)->type || type->size > 0)
        (*slot)->type = (*slot)->is_parameter ? decayed(type) : type;
    return *slot;
}

static enum node_kind kind_of(enum CXCursorKind kind)
{
    switch (kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_CharacterLiteral: return NODE_LITERAL;
    case CXCursor_StringLiteral: return NODE_STRING;
    case CXCursor_DeclRefExpr: return NODE_NAME;
    case CXCursor_ParenExpr: return NODE_PARENS;
    case CXCursor_CStyleCastExpr: return NODE_CAST;
    case CXCursor_UnaryOperator: return NODE_UNARY;
    case CXCursor_BinaryOperator: return NODE_BINARY;
    case CXCursor_CompoundAssignOperator: return NODE_ASSIGN;
    case CXCursor_ConditionalOperator: return NODE_CONDITIONAL;
    case CXCursor_CallExpr: return NODE_CALL;
    case CXCursor_ArraySubscriptExpr: return NODE_SUBSCRIPT;
    case CXCursor_MemberRefExpr: return NODE_MEMBER;
    case CXCursor_UnaryExpr: return NODE_SIZEOF;
    case CXCursor_StmtExpr: return NODE_STATEMENT_EXPRESSION;
    case CXCursor_CompoundStmt: return NODE_BLOCK;
    case CXCursor_DeclStmt: return NODE_DECLARATIONS;
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl: return NODE_VARIABLE;
    case CXCursor_TypedefDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl: return NODE_TYPE;
    case CXCursor_FieldDecl: return NODE_FIELD;
    case CXCursor_EnumConstantDecl: return NODE_ENUMERATOR;
    case CXCursor_FunctionDecl: return NODE_FUNCTION;
    case CXCursor_IfStmt: return NODE_IF;
    case CXCursor_ForStmt: return NODE_FOR;
    case CXCursor_WhileStmt: return NODE_WHILE;
    case CXCursor_DoStmt: return NODE_DO;
    case CXCursor_SwitchStmt: return NODE_SWITCH;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: return NODE_CASE;
    case CXCursor_LabelStmt: return NODE_LABEL;
    case CXCursor_GotoStmt: return NODE_GOTO;
    case CXCursor_BreakStmt: return NODE_BREAK;
    case CXCursor_ContinueStmt: return NODE_CONTINUE;
    case CXCursor_ReturnStmt: return NODE_RETURN;
    case CXCursor_NullStmt:
    case CXCursor_StaticAssert: return NODE_EMPTY;
    case CXCursor_GCCAsmStmt:
    case CXCursor_IndirectGotoStmt:
    case CXCursor_AddrLabelExpr: return NODE_UNSUPPORTED;
    default: return NODE_OTHER;
    }
}

/* What is left of code that has errors may lack its parts. */
static int least_children(enum node_kind kind)
{
    switch (kind) {
    case NODE_CONDITIONAL: return 3;
    case NODE_BINARY:
    case NODE_ASSIGN:
    case NODE_SUBSCRIPT:
    case NODE_IF:
    case NODE_WHILE:
    case NODE_DO:
    case NODE_SWITCH: return 2;
    case NODE_PARENS:
    case NODE_CAST:
    case NODE_UNARY:
    case NODE_CALL:
    case NODE_STATEMENT_EXPRESSION:
    case NODE_CASE:
    case NODE_LABEL: return 1;
    default: return 0;
    }
}

static void evaluate(struct node *node, CXCursor cursor)
{
    if (!is_integer(node->type))
        return;
    /* Only what C calls a constant: clang would also fold const variables and drop side effects. */
    if (node->kind != NODE_SIZEOF && !token_is(node->first, "__builtin_offsetof"))
        EACH (part, node->children)
            if (!part->is_constant && bare(part)->kind != NODE_LITERAL)
                return;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return;
    node->is_constant = clang_EvalResult_getKind(result) == CXEval_Int;
    if (node->is_constant)
        node->value = clang_EvalResult_isUnsignedInt(result) ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                                                             : clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
}

/* libclang leaves out the parts that the source does. */
static void complete_for(struct node *loop)
{
    struct node *parts[4] = {0};
    const struct token *ends[3] = {0}, *close = closing_bracket(loop->first + 1);
    int found = 0;
    for (const struct token *at = loop->first + 2; at < close; at = closing_bracket(at) + 1)
        if (token_is(at, ";") && found < 2)
            ends[found++] = at;
    ends[2] = close;
    EACH (part, loop->children)
        parts[(part->first > ends[0]) + (part->first > ends[1]) + (part->first > close)] = part;
    loop->children = (node_list){0};
    for (int i = 0; i < 4; i++) {
        if (!parts[i]) {
            parts[i] = NEW(struct node);
            *parts[i] = (struct node){NODE_EMPTY, close, close - 1, loop->type, .parent = loop};
        }
        parts[i]->position = i;
        PUSH(loop->children, parts[i]);
    }
}

/* In a case label, compilers also take a const variable for a constant. */
static bool names_constant(const struct node *name)
{
    const struct node *above = parent_past_parens(name), *whole = name;
    if (!is_integer(name->symbol->type) || (above->kind == NODE_UNARY && token_is(above->first, "&")))
        return false;
    while (whole->parent && whole->parent->kind <= NODE_TYPEOF)
        whole = whole->parent;
    return name->symbol->is_constexpr ||
           (whole->parent && whole->parent->kind == NODE_CASE && among(whole->last[1].text, ": ..."));
}

static void complete_name(struct extractor *x, struct node *node, CXCursor cursor)
{
    CXCursor target = clang_getCursorReferenced(cursor);
    if (target.kind == CXCursor_EnumConstantDecl) {
        node->kind = NODE_LITERAL;
        return;
    }
    node->symbol = convert_symbol(x, target);
    if (names_constant(node))
        evaluate(node, cursor);
    if (node->is_constant) {
        node->kind = NODE_LITERAL;
        return;
    }
    if (node->symbol->is_parameter)
        node->type = node->symbol->type;
    PUSH(node->symbol->uses, node);
}

static void complete_member(const struct extractor *x, struct node *node, CXCursor cursor)
{
    CXCursor field = clang_getCursorReferenced(cursor);
    const struct token *end = token_at(x, clang_getCursorLocation(field));
    while (end->kind != TOKEN_END && !token_is(end, ";"))
        end++;
    node->is_trailing = (end->kind != TOKEN_END && token_is(end + 1, "}")) ||
                        clang_getCursorSemanticParent(field).kind == CXCursor_UnionDecl;
    node->text = take_string(clang_getCursorSpelling(field));
    node->is_bit_field = clang_Cursor_isBitField(field);
    node->value = clang_Cursor_getOffsetOfField(field) / CHAR_BIT;
}

static enum CXChildVisitResult take_first(CXCursor cursor, CXCursor parent, CXClientData first)
{
    (void)parent;
    *(CXCursor *)first = cursor;
    return CXChildVisit_Break;
}

/* The step through an anonymous struct or union may be hidden, so ask the record that is named. */
static void correct_member_offset(struct node *node, CXCursor cursor)
{
    CXCursor base = cursor;
    clang_visitChildren(cursor, take_first, &base);
    CXType record = clang_getCanonicalType(clang_getCursorType(base));
    if (record.kind != CXType_Record)
        record =
            record.kind == CXType_Pointer ? clang_getPointeeType(record) : clang_getArrayElementType(record);
    long long bits =
        *node->text && record.kind == CXType_Record ? clang_Type_getOffsetOf(record, node->text) : -1;
    if (bits >= 0)
        node->value = bits / CHAR_BIT;
}

static void complete_other(struct node *node, CXCursor cursor)
{
    const char *word = node->first->text;
    bool wraps = node->children.count == 1 && child(node, 0)->first == node->first &&
                 child(node, 0)->last == node->last;
    if (cursor.kind == CXCursor_UnexposedExpr && among(word, "__func__ __FUNCTION__ __PRETTY_FUNCTION__") &&
        node->first == node->last && node->type->kind == TYPE_ARRAY) {
        node->kind = NODE_STRING;
        node->children.count = 0;
    } else if (cursor.kind == CXCursor_UnexposedExpr && wraps) {
        node->kind = NODE_CAST;
        node->is_implicit = true;
    } else if (equal(word, "__builtin_va_arg") || starts_with(word, "__atomic_") ||
               starts_with(word, "__c11_atomic")) {
        node->kind = NODE_UNSUPPORTED;
    } else if (cursor.kind == CXCursor_UnexposedStmt) {
        node->kind = NODE_BLOCK;
    }
}

static void complete_operator(struct node *node)
{
    const struct node *operand = child(node, 0);
    bool prefix = node->kind == NODE_UNARY && operand->first != node->first;
    node->text = prefix ? node->first->text : operand->last[1].text;
    if (node->kind == NODE_UNARY && !prefix)
        node->kind = NODE_POSTFIX;
    if (equal(node->text, "="))
        node->kind = NODE_ASSIGN;
}

static bool has_only_auto(const struct node *variable)
{
    bool found = false;
    const struct token *at = variable->first;
    for (; among(at->text, "auto const static"); at++)
        found |= token_is(at, "auto");
    return found && at == variable->symbol->at;
}

static void complete_declaration(struct node *node, CXCursor cursor)
{
    node->text = take_string(clang_getCursorSpelling(cursor));
    if (node->kind == NODE_ENUMERATOR) {
        node->value = node->type->is_signed ? clang_getEnumConstantDeclValue(cursor)
                                            : (int64_t)clang_getEnumConstantDeclUnsignedValue(cursor);
    } else if (node->kind == NODE_FIELD) {
        node->value = clang_Cursor_getOffsetOfField(cursor) / CHAR_BIT;
        node->is_bit_field = clang_Cursor_isBitField(cursor);
    } else if (node->kind == NODE_FUNCTION && clang_isCursorDefinition(cursor) && node->children.count) {
        node->symbol->definition = node;
        node->symbol->is_system &= node->last->system;
    } else if (node->kind == NODE_VARIABLE && node->children.count &&
               token_is(last_child(node)->first - 1, "=")) {
        node->symbol->initializer = node->initializer = last_child(node);
        node->symbol->lacks_type = has_only_auto(node) && clang_getCursorType(cursor).kind == CXType_Int;
    }
}

/* Its names are the latest uses of their symbols. */
static void drop_operand(struct node *node)
{
    EACH_NODE (part, node)
        if (part->kind == NODE_NAME)
            part->symbol->uses.count--;
    node->kind = NODE_TYPEOF;
    node->children.count = 0;
}

static void complete(struct extractor *x, struct node *node, CXCursor cursor)
{
    switch (node->kind) {
    case NODE_FOR: complete_for(node); break;
    case NODE_NAME: complete_name(x, node, cursor); break;
    case NODE_PARENS: node->type = last_child(node)->type; break;
    case NODE_OTHER: complete_other(node, cursor); break;
    case NODE_LABEL: node->text = node->first->text; break;
    case NODE_GOTO: node->text = node->first[1].text; break;
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_ASSIGN: complete_operator(node); break;
    case NODE_MEMBER:
        complete_member(x, node, cursor);
        correct_member_offset(node, cursor);
        break;
    default: break;
    }
    if (node->kind == NODE_PARENS &&
        among(node->first[-1].text,
              "typeof __typeof __typeof__ typeof_unqual __typeof_unqual __typeof_unqual__") &&
        !is_variably_modified(node->type))
        drop_operand(node);
    if (clang_isDeclaration(cursor.kind))
        complete_declaration(node, cursor);
    if (node->kind == NODE_CAST || node->kind == NODE_BINARY || node->kind == NODE_ASSIGN ||
        node->kind == NODE_CONDITIONAL || node->kind == NODE_POSTFIX ||
        is_operator(node, NODE_UNARY, "++ --"))
        node->type = decayed(node->type);
    if (clang_isExpression(cursor.kind) && node->kind != NODE_NAME && node->kind != NODE_CALL &&
        node->kind != NODE_TYPEOF)
        evaluate(node, cursor);
}

static void note_attribute(const struct extractor *x, struct symbol *symbol, CXCursor attribute)
{
    const struct token *at = token_at(x, clang_getCursorLocation(attribute));
    const char *name = at->text;
    if (attribute.kind == CXCursor_AsmLabelAttr && symbol->kind == SYMBOL_VARIABLE && !at->system)
        mark_unclear(x->program, at, format("'%s' may be another name for other storage", symbol->name));
    symbol->is_pure |= attribute.kind == CXCursor_PureAttr;
    symbol->is_const |= attribute.kind == CXCursor_ConstAttr;
    symbol->is_weak |= among(name, "weak __weak__");
    symbol->has_section |= among(name, "section __section__");
    symbol->has_cleanup |= among(name, "cleanup __cleanup__");
}

/* The linker may put another function in place of a weak one. */
static void forget_weak_definitions(const struct program *program)
{
    string_list named = {0};
    EACH (pragma, program->source.pragmas)
        if (pragma->words.count > 1 && token_is(pragma->words.items, "weak"))
            PUSH(named, pragma->words.items[1].text);
    EACH (node, program->declarations)
        if (node->kind == NODE_FUNCTION && (node->symbol->is_weak || list_has(&named, node->symbol->name)))
            node->symbol->definition = NULL;
}

static struct token_note *note_for(const struct extractor *x, const struct token *at)
{
    return &x->notes[at - x->program->source.code.items];
}

static void note_name(const struct extractor *x, CXCursor cursor)
{
    const bool declares = clang_isDeclaration(cursor.kind);
    if (!declares && !clang_isReference(cursor.kind) && cursor.kind != CXCursor_DeclRefExpr &&
        cursor.kind != CXCursor_MemberRefExpr)
        return;
    struct token_note *note = note_for(x, token_at(x, clang_getCursorLocation(cursor)));
    const CXCursor first = clang_getCanonicalCursor(clang_getCursorReferenced(cursor));
    note->target = token_at(x, clang_getCursorLocation(first));
    note->is_seen = true;
    note->is_declared |= declares;
    note->is_invalid |= declares && clang_isInvalidDeclaration(cursor);
}

struct selection {
    CXType type;
    CXCursor chosen;
    int operands, matches;
};

static bool names_same(CXCursor a, CXCursor b)
{
    return a.kind == CXCursor_DeclRefExpr && b.kind == a.kind &&
           clang_equalCursors(clang_getCursorReferenced(a), clang_getCursorReferenced(b));
}

static enum CXChildVisitResult match_association(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct selection *selection = data;
    (void)parent;
    if (clang_isExpression(cursor.kind) && selection->operands++ > 0 &&
        clang_equalTypes(selection->type, clang_getCursorType(cursor)) &&
        !(selection->matches && names_same(cursor, selection->chosen))) {
        selection->chosen = cursor;
        selection->matches++;
    }
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult convert(CXCursor cursor, CXCursor parent, CXClientData data);

/* libclang does not say which operand _Generic takes, but often only one has the type of the whole. */
static void convert_children(struct extractor *x, struct node *node, CXCursor cursor)
{
    struct selection selection = {.type = clang_getCursorType(cursor)};
    if (cursor.kind == CXCursor_GenericSelectionExpr)
        clang_visitChildren(cursor, match_association, &selection);
    if (selection.matches != 1) {
        clang_visitChildren(cursor, convert, x);
        return;
    }
    node->kind = NODE_PARENS;
    for (const struct token *at = node->first; at <= node->last; at++)
        note_for(x, at)->is_seen = true;
    convert(selection.chosen, cursor, x);
}

static enum CXChildVisitResult convert(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct extractor *x = data;
    note_name(x, cursor);
    if (clang_isAttribute(cursor.kind) && x->parent && x->parent->symbol)
        note_attribute(x, x->parent->symbol, cursor);
    /* A type defined within a declarator has been seen by itself already. */
    bool repeated = kind_of(cursor.kind) == NODE_TYPE && x->parent && parent.kind != CXCursor_DeclStmt &&
                    parent.kind != CXCursor_StructDecl && parent.kind != CXCursor_UnionDecl;
    if (clang_isAttribute(cursor.kind) || clang_isReference(cursor.kind) || repeated)
        return CXChildVisit_Continue;
    struct node *node = NEW(struct node);
    CXSourceRange extent = clang_getCursorExtent(cursor);
    node->kind = kind_of(cursor.kind);
    node->first = token_at(x, clang_getRangeStart(extent));
    node->last = token_at(x, clang_getRangeEnd(extent)) - 1;
    node->type = convert_type(x, clang_getCursorType(cursor));
    node->parent = x->parent;
    node->is_underaligned = node->type->kind == TYPE_POINTER && node->type->element->size > 1 &&
                            is_underaligned(clang_getCursorType(cursor));
    if (node->last < node->first) /* the implied parts of an initializer have no text */
        return CXChildVisit_Continue;
    if (node->kind == NODE_VARIABLE || node->kind == NODE_FUNCTION)
        node->symbol = convert_symbol(x, cursor);
    if (cursor.kind == CXCursor_CompoundStmt && token_is(node->first, "{") && token_is(node->last, "}"))
        note_for(x, node->first)->ends_unit = note_for(x, node->last)->ends_unit = true;
    x->parent = node;
    if (++x->depth <= MAX_TREE_DEPTH)
        convert_children(x, node, cursor);
    else
        mark_unclear(
            x->program, node->first,
            format("the code nests beyond the limit of %d levels, where each operator of a chain such as "
                   "a + b + c is one",
                   MAX_TREE_DEPTH));
    x->parent = node->parent;
    if (x->depth-- > MAX_TREE_DEPTH || node->children.count < least_children(node->kind)) {
        node->kind = NODE_UNSUPPORTED;
        node->symbol = NULL;
    } else {
        complete(x, node, cursor);
    }
    node_list *siblings = x->parent ? &x->parent->children : &x->program->declarations;
    node->position = siblings->count;
    PUSH(*siblings, node);
    return CXChildVisit_Continue;
}

static CXTranslationUnit parse(CXIndex index, const struct source *source)
{
    string_list arguments = split_words(
        "-xc -undef -nostdinc -Wno-everything -ferror-limit=0 -fno-spell-checking -fbracket-depth=1024");
    PUSH(arguments, source->dialect.standard);
    list_append(&arguments, &source->dialect.flags);
    if (!source->dialect.is_clang)
        add_gnu_types(&arguments);
    struct CXUnsavedFile file = {"preprocessed.c", text_string(&source->parsed), source->parsed.length};
    return clang_parseTranslationUnit(index, file.Filename, arguments.items, arguments.count, &file, 1, 0);
}

/* clang only drops an attribute that it finds wrong, and keeps an initializer that gcc can fold. */
static diagnostic_list errors_in(const struct extractor *x, CXTranslationUnit unit)
{
    diagnostic_list errors = {0};
    for (unsigned i = 0, count = unit ? clang_getNumDiagnostics(unit) : 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        struct diagnostic *error = NEW(struct diagnostic);
        *error = (struct diagnostic){token_at(x, clang_getDiagnosticLocation(diagnostic)),
                                     take_string(clang_getDiagnosticSpelling(diagnostic)), NULL};
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            !is_in_attribute(&x->program->source, error->at) &&
            !strstr(error->message, "compile-time constant"))
            PUSH(errors, error);
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

static bool has_own_error(const diagnostic_list *errors)
{
    EACH (error, *errors)
        if (!error->at->system)
            return true;
    return false;
}

static void convert_unit(struct extractor *x, CXTranslationUnit unit, const diagnostic_list *errors)
{
    struct program *program = x->program;
    const size_t tokens = (size_t)program->source.code.count + 1;
    x->symbols = allocate(tokens * sizeof(void *));
    x->notes = allocate(tokens * sizeof *x->notes);
    program->unclear = allocate(tokens * sizeof(void *));
    EACH (error, *errors)
        mark_unclear(program, error->at, format("clang, which parses for redux, says: %s", error->message));
    clang_visitChildren(clang_getTranslationUnitCursor(unit), convert, x);
    forget_weak_definitions(program);
    find_unclear_code(program, x->notes);
}

/* Whether a file is right is for its own compiler to say. */
bool extract_program(struct program *program, const struct flags *flags)
{
    struct source *source = &program->source;
    struct extractor *x = NEW(struct extractor);
    x->program = program;
    program->flags = flags;
    program->aliases_freely = flags->aliases_freely;
    respell_generic_math(source);
    drop_alias_choices(source);
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = parse(index, source);
    diagnostic_list errors = errors_in(x, unit);
    bool parsed = unit ? !has_own_error(&errors) || compiler_accepts(source)
                       : fail("libclang cannot parse '%s' with these flags", source->path);
    if (parsed && end_labels(source, &errors)) {
        clang_disposeTranslationUnit(unit);
        unit = parse(index, source);
        errors = errors_in(x, unit);
    }
    if (parsed)
        convert_unit(x, unit, &errors);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return parsed;
}

struct program *parse_again(const struct program *program, struct text preprocessed)
{
    struct program *other = NEW(struct program);
    other->source = program->source;
    other->source.preprocessed = preprocessed;
    other->source.pragmas.items = NULL;
    source_sort(&other->source);
    return extract_program(other, program->flags) ? other : NULL;
}

const char *extract_version(void)
{
    return take_string(clang_getClangVersion());
}
