/* The program as plain structs: types, symbols and a syntax tree over the preprocessed tokens. */
#ifndef ANNOTATE_AST_H
#define ANNOTATE_AST_H

#include "diagnostic.h"

enum type_kind {
    TYPE_OTHER,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION
};

#define NULLPTR_TYPE "__typeof__(nullptr)"

enum { LENGTH_UNKNOWN = -1, LENGTH_VARIABLE = -2 };

/* Typedefs are resolved, and an enum is its integer type. */
struct type {
    enum type_kind kind;
    const char *name;             /* without qualifiers; null for pointers and arrays */
    int64_t size;                 /* negative if it is not a constant */
    int64_t alignment;            /* of a record */
    int64_t length;               /* of an array */
    const struct type *element;   /* of a pointer, array or complex number */
    const struct token *fields;   /* the opening brace of a record that has no name of its own */
    const struct token *declared; /* where a record is */
    bool is_signed, is_const, is_volatile, is_restrict, is_union;
    bool holds_pointer; /* is one, or has one among its elements or members */
};

enum symbol_kind { SYMBOL_VARIABLE, SYMBOL_FUNCTION };

struct symbol {
    enum symbol_kind kind;
    const char *name;
    const struct type *type;
    const struct token *at;
    struct node *definition;  /* of a function */
    struct node *initializer; /* of a variable */
    bool file_scope, is_static, is_external, is_parameter, is_register, is_system;
    bool is_constexpr, is_thread_local;
    bool is_imported;     /* its definition is another file's */
    bool has_hidden_uses; /* in code that clang could not parse */
    bool lacks_type;      /* declared `auto` alone, in a dialect that takes that for int */
    bool is_pure, is_const, is_weak, has_cleanup, has_section; /* attributes */
    LIST(struct node *) uses;
    LIST(struct node *) copied_for; /* statements that start by reading it into a copy of their own */
};

enum node_kind {
    NODE_OTHER,       /* an expression that only evaluates its children */
    NODE_UNSUPPORTED, /* assembly, atomics, va_arg, computed goto */
    NODE_LITERAL,     /* or an enumerator; or a variable that counts as a constant, which keeps its symbol */
    NODE_STRING,
    NODE_NAME,
    NODE_PARENS,
    NODE_CAST, /* the last child is the operand */
    NODE_UNARY,
    NODE_POSTFIX,
    NODE_BINARY,
    NODE_ASSIGN, /* = and the compound assignments */
    NODE_CONDITIONAL,
    NODE_CALL,
    NODE_SUBSCRIPT,
    NODE_MEMBER,
    NODE_SIZEOF,
    NODE_TYPEOF, /* its operand, which has no children since nothing evaluates it */
    NODE_STATEMENT_EXPRESSION,
    NODE_BLOCK,
    NODE_DECLARATIONS,
    NODE_VARIABLE, /* children: expressions within its type, then any initializer */
    NODE_TYPE,     /* a typedef, record or enum */
    NODE_FIELD,
    NODE_ENUMERATOR,
    NODE_FUNCTION, /* children: parameters, then the body */
    NODE_IF,
    NODE_FOR, /* always four children; a part left out is NODE_EMPTY */
    NODE_WHILE,
    NODE_DO,
    NODE_SWITCH,
    NODE_CASE, /* or default */
    NODE_LABEL,
    NODE_GOTO,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN,
    NODE_EXIT, /* while a search is analysed: a branch that leaves it, whose own node is the `initializer` */
    NODE_EMPTY
};

enum { FOR_INIT, FOR_CONDITION, FOR_STEP, FOR_BODY };

typedef LIST(struct node *) node_list;

struct node {
    enum node_kind kind;
    const struct token *first, *last;
    const struct type *type;
    const char *text; /* the operator, or the name of a member, label or type */
    struct symbol *symbol;
    struct node *parent, *initializer;
    node_list children;
    int position;          /* among its parent's children */
    uint64_t kinds_within; /* a bit for each, once find_kind has looked */
    int64_t value;         /* of a constant; a member's offset in bytes */
    bool is_constant, is_implicit, is_bit_field;
    bool is_construct; /* of OpenMP's or OpenACC's, whose assignments may be to copies of its own */
    bool is_trailing;  /* a member that may end its record, and so be allocated longer than it is declared */
    bool is_underaligned; /* a pointer whose typedef asks for less alignment than `type` shows */
};

/* An expression that is known to have the value of another. */
struct stand_in {
    const struct node *node, *value;
};
typedef LIST(struct stand_in *) stand_in_list;

/* A variable that takes another's place within a statement, as OpenMP's private ones do. */
struct copy {
    struct symbol *original, *variable;
    const struct node *statement;
    bool is_initialised;
};
typedef LIST(struct copy *) copy_list;

struct program {
    struct source source;
    node_list declarations; /* at file scope */
    copy_list *copies;      /* outer ones first; may be null */
    const struct flags *flags;
    const char *imports;                 /* the declarations that other files' functions need, or null */
    const struct diagnostic **unclear;   /* for each token of the code, why it is so: see unclear.h */
    const struct pragma *unknown_pragma; /* the first that may change what later code means */
    bool puns_reals;                     /* it casts between pointers to floating values and to integers */
    bool aliases_freely;                 /* by a flag, or by an attribute */
    bool tests_fp_flags;
    bool may_rename;        /* by an attribute, a pragma or assembly, so that two names may mean one thing */
    bool keeps_device_code; /* a runtime's compiler will still build functions for its own device */
    bool keeps_own_device;  /* and the runtime must go on using that device */
    bool chooses_instructions; /* some function may have more than the flags give it */
};

/* Starts the body of another file's function, if that has directives which its copy lacks. */
#define HAD_DIRECTIVES "\"redux: it had directives\""

/* The extract pass, the only one that knows libclang. Both report their own errors. */
bool extract_program(struct program *program, const struct flags *flags);
/* The program that some other preprocessed text makes, or null. */
struct program *parse_again(const struct program *program, struct text preprocessed);
bool extract_flags(struct flags *flags, const char *build_directory, const char *path);
const char *extract_version(void);

const struct diagnostic *first_unclear(const struct program *program, const struct token *first,
                                       const struct token *last);
/* The function whose body holds a token, or null. */
struct node *function_around(const struct program *program, const struct token *at);
struct node *child(const struct node *node, int index);
struct node *last_child(const struct node *node);
/* Looks through parentheses and implicit conversions. */
struct node *bare(const struct node *node);
struct node *parent_past_parens(const struct node *node);
/* Looks through subscripts too, to their array. */
struct node *subscripted(const struct node *node);
/* The variable that an expression merely names, or null. */
struct symbol *named_variable(const struct node *node);
/* The function that a call names, or null. */
struct symbol *called_function(const struct node *call);
bool is_operator(const struct node *node, enum node_kind kind, const char *operators);
/* A _Generic that stands for its one child. */
bool is_selection(const struct node *node);
bool is_variadic(const struct node *definition);
bool is_declared_inline(const struct symbol *function);
bool is_loop(const struct node *node);
/* `do ... while (0)` is how macros spell a block. */
bool runs_once(const struct node *loop);
/* What an assignment, ++ or -- changes; null for other nodes. */
struct node *assigned_by(const struct node *node);
/* The same, if it is a whole variable. */
struct symbol *assigned_variable(const struct node *node);
bool contains(const struct node *outer, const struct node *inner);
/* Also if it is first declared `extern` in a block. */
bool is_global(const struct symbol *symbol);
bool declared_in(const struct symbol *symbol, const struct node *node);
/* The next node in source order, within `root`. */
struct node *next_node(const struct node *node, const struct node *root);
#define EACH_NODE(item, root)                                                                                \
    for (struct node *item = (struct node *)(root); item; item = next_node(item, root))
struct node *find_kind(const struct node *root, enum node_kind kind);
/* The loop or switch that a `break` leaves. */
const struct node *break_target(const struct node *node);
bool has_label(const struct node *root, const char *name);
struct node *enclosing(const struct node *node, enum node_kind kind);
bool is_in_static_initializer(const struct node *node);
bool is_in_constant_sizeof(const struct node *node);
/* Whether this is a variable that counts as an integer constant, and is declared outside `code`. */
bool is_outer_constant(const struct node *node, const struct node *code);
bool mentions(const struct node *root, const struct symbol *symbol);
bool assigns(const struct node *root, const struct symbol *symbol);
/* The variable that an lvalue is, or is a member or an element of, or that it is reached from by subscripts.
 */
struct symbol *base_variable(const struct node *object);
/* Looks through members and elements, but not through pointers. */
const struct node *whole_object(const struct node *part);
/* Whether an lvalue is an automatic variable, or a part of one. */
bool is_own_storage(const struct node *target);
/* Whether this use of a variable stores to it or to a part of it, or lets other code do so. */
bool may_change(const struct node *use);
bool may_change_in(const struct node *root, const struct symbol *variable);
bool has_assignment(const struct node *root);
/* Also counts what the functions called may change outside themselves. */
bool has_effects(const struct node *root);
/* Whether this use of a variable yields its address, or that of a part of it. */
bool takes_address(const struct node *use);
/* A compound literal whose address is taken, and whose life new braces might cut short; or null. */
const struct node *addressed_literal(const struct node *root);
bool address_is_taken(const struct symbol *symbol);
bool same_expression(const struct node *a, const struct node *b);
/* Likewise, with the stand-ins' values for parts of `b`. */
bool same_expression_but(const struct node *a, const struct node *b, const stand_in_list *stand_ins);
const struct node *stand_in_for(const stand_in_list *stand_ins, const struct node *node);
/* Whether an expression is an lvalue whose contents are read. */
bool is_load(const struct node *node);
/* Whether evaluating `root` is sure to evaluate a part of it. */
bool is_unconditional(const struct node *part, const struct node *root);
bool constant_value(const struct node *node, int64_t *value);
/* Whether nothing uses the value of an expression. */
bool is_discarded(const struct node *node);
/* The statements of a block, or the operands of commas, with nesting and empty statements removed. */
node_list flatten(const struct node *node);
/* Its semicolon or closing brace. */
const struct token *end_of_statement(const struct node *statement);
const char *spell(const struct node *node);
/* A constant's value, with its type. */
const char *constant_text(const struct node *node);
/* The variable that a name means just before a token, or null. */
struct symbol *look_up(const struct program *program, const struct token *position, const char *name);
/* The same, among some declarations only. */
struct symbol *look_up_within(const node_list *nodes, const struct token *position, const char *name);

bool is_integer(const struct type *type);
bool is_scalar(const struct type *type);
/* The type itself, unless it is an array. */
const struct type *innermost_element(const struct type *type);
bool is_long_double(const struct type *type);
/* Whether every value of `from` is one of `to`. */
bool holds_all(const struct type *to, const struct type *from);
const struct type *pointer_to(const struct type *element);
/* What a type's pointers and arrays lead to. */
const struct type *base_of(const struct type *type);
bool is_variably_modified(const struct type *type);
/* How many levels of arrays a type has. */
int rank_of(const struct type *type);
/* A declaration of `name`, without its own qualifiers. The length of a variable array of rank R is
 * `lengths`R. */
const char *declare(const struct type *type, const char *name, const char *lengths);
const char *type_name(const struct type *type);

#endif
