/* The edits that turn some code into its version. Each is made from the text of the node's parts, so the
 * notices are taken from the last to the first. */
#include "config.h"

#include "parts.h"
#include "redux/loop.h"

#include <string.h>

struct editor {
    struct output *output;
    const struct version *version;
    struct printer printer;
};

static const char *text_of(const struct editor *e, const struct token *first, const struct token *last)
{
    struct printer p = {e->printer.loop, .edits = e->printer.edits};
    print_tokens(&p, first, last);
    return text_string(&p.out);
}

static const char *edited(const struct editor *e, const struct node *node)
{
    return text_of(e, node->first, node->last);
}

static void replace(struct editor *e, const struct node *node, const char *text)
{
    add_edit(e->printer.edits, node, text)->is_literal = true;
}

static const char *block(const char *statements)
{
    return format("__extension__({ %s })", statements);
}

static const char *fresh_name(struct editor *e)
{
    return format("redux_t%d", ++e->output->names);
}

/* Files that call each other should not take turns with the same windows. */
static int first_window(const struct output *output)
{
    unsigned mixed = 0;
    for (const char *at = output->program->source.path; *at; at++)
        mixed = *at == '/' ? 0 : (mixed * 31 + (unsigned char)*at) % 65521;
    return (int)(mixed % REDUX_WINDOWS);
}

static const char *touch(struct editor *e, const char *start, const char *size, bool writes)
{
    return format("redux_touch((__UINTPTR_TYPE__)%s, %s, %d, %d);", start, size, writes,
                  first_window(e->output) + e->output->touches++);
}

static const char *touch_variable(struct editor *e, const struct symbol *variable, bool writes)
{
    return touch(e, format("&%s", variable->name), format("sizeof %s", variable->name), writes);
}

/* The members are selected outside the wrapper, where the compiler still knows if they are packed. */
static void edit_access(struct editor *e, const struct notice *notice)
{
    const struct node *node = notice->node, *base = notice->base;
    const bool is_pointer = base != node && token_is(base->last + 1, "->");
    const char *name = fresh_name(e);
    const struct token *first = base->last + 1, *end = node->last + (node->is_bit_field ? -1 : 1);
    const char *object = first < end && is_pointer
                             ? format("%s%s", name, spell_tokens(first, end))
                             : format("(*%s)%s", name, first < end ? spell_tokens(first, end) : "");
    const char *wrapper =
        block(format("__auto_type %s = %s(%s); %s %s;", name, is_pointer ? "" : "&", edited(e, base),
                     touch(e, format("&%s", object), format("sizeof(%s)", object), notice->writes), name));
    replace(e, base, format(is_pointer ? "(%s)" : "(*%s)", wrapper));
    if (notice->is_beside_launch && is_load(node) && !node->is_bit_field)
        replace(e, node, format("(%s)", block(format("%s;", edited(e, node)))));
}

static void edit_assignment(struct editor *e, const struct notice *notice)
{
    const struct node *node = notice->node;
    const char *value = fresh_name(e);
    if (notice->launching.count)
        replace(e, node,
                block(format("__auto_type %s = ((void)0, %s); %s %s %s;", value, edited(e, child(node, 1)),
                             edited(e, child(node, 0)), node->text, value)));
    else if (notice->is_beside_launch)
        replace(e, node, block(format("%s;", edited(e, node))));
}

/* The letters are those of front/library.h. */
static const char *notice_for(struct editor *e, char letter, const char *pointer, const char *count)
{
    switch (letter) {
    case 'r':
    case 'w': return touch(e, pointer, count, letter == 'w');
    case 'o': return touch(e, pointer, format("%s * sizeof *%s", count, pointer), true);
    case 's': return format("redux_region_read_string(%s); ", pointer);
    case 'f': return format("redux_region_forget(%s); ", pointer);
    default: return "";
    }
}

static void edit_known_call(struct editor *e, const struct notice *notice)
{
    const struct node *call = notice->node;
    const char *reach = notice->reach, *size = "(redux_u64)1";
    struct text ahead = {0}, arguments = {0};
    string_list names = {0};
    if (equal(reach, "C")) {
        const char *name = fresh_name(e);
        replace(
            e, call,
            block(format("void *%s = %s; redux_region_forget(%s); %s;", name, edited(e, call), name, name)));
        return;
    }
    for (int i = 1; i < call->children.count; i++) {
        const struct node *argument = child(call, i);
        const bool is_kept = reach[i - 1] != '-' || find_kind(argument, NODE_CALL);
        PUSH(names, is_kept ? fresh_name(e) : edited(e, argument));
        if (is_kept)
            put(&ahead, "__auto_type %s = (%s)%s; ", names.items[i - 1], edited(e, argument),
                is_integer(argument->type) ? " + 0" : "");
        if (reach[i - 1] == 'n')
            size = format("%s * (redux_u64)%s", size, names.items[i - 1]);
        put(&arguments, "%s%s", i > 1 ? ", " : "", names.items[i - 1]);
    }
    for (int i = 0; i < names.count; i++)
        put(&ahead, "%s", notice_for(e, reach[i], names.items[i], size));
    const char *made = format("%s(%s)", spell(child(call, 0)), arguments.bytes);
    replace(e, call,
            block(starts_with(called_function(call)->name, "MPI_")
                      ? format("int redux_result; %s %s", text_string(&ahead),
                               around_mpi_call(made, reach, &names, size))
                      : format("%s %s;", ahead.bytes, made)));
}

static const char *suspend_call(const struct node *node, bool always)
{
    const struct symbol *callee = called_function(node);
    return format("redux_region_suspend(%s, %d)",
                  quoted(format("%s%s%s:%d", callee ? callee->name : "", callee ? " at " : "",
                                node->first->file, node->first->line)),
                  always);
}

static const char *suspension(const char *name, const char *value)
{
    return format(
        "struct redux_region *const %s __attribute__((__cleanup__(redux_region_resume), __unused__)) = %s; ",
        name, value);
}

/* The region goes on while an argument is worked out. Returns the declaration that suspends it. */
static const char *suspend_around(struct editor *e, const struct notice *notice, const char *unless)
{
    const char *name = fresh_name(e), *suspends = suspend_call(notice->node, notice->always_suspends);
    if (notice->node->kind == NODE_CALL)
        EACH (argument, notice->launching) {
            const char *value = fresh_name(e);
            replace(e, argument,
                    block(format("redux_region_resume(&%s); __auto_type %s = ((void)0, %s); if (%s) %s; %s;",
                                 name, value, edited(e, argument), name, suspends, value)));
        }
    return suspension(name, unless ? format("%s ? 0 : %s", unless, suspends) : suspends);
}

const char *suspension_in_place(const struct loop *loop)
{
    return loop->calls_loops ? suspension("redux_suspended", suspend_call(loop->statement, true)) : "";
}

static void edit_unseen(struct editor *e, const struct notice *notice)
{
    const char *declaration = suspend_around(e, notice, NULL);
    const char *value = starts_with(type_name(notice->node->type), "_Atomic") ? "(void)0, " : "";
    replace(e, notice->node,
            format("(%s)", block(format("%s%s%s;", declaration, value, edited(e, notice->node)))));
}

static void edit_foreign_call(struct editor *e, const struct notice *notice)
{
    const struct node *call = notice->node;
    const char *function = called_function(call)->name, *version = fresh_name(e);
    const char *declaration = suspend_around(e, notice, version);
    replace(
        e, call,
        format("(%s)",
               block(format("const redux_function %s = redux_version_in(%s, (redux_function)%s); %s"
                            "(%s ? (__typeof__(&%s))%s : %s)%s;",
                            version, declare_export(e->output, function), function, declaration, version,
                            function, version, function, text_of(e, child(call, 0)->last + 1, call->last)))));
}

static void edit_indirect_call(struct editor *e, const struct notice *notice)
{
    const struct node *call = notice->node;
    const char *target = fresh_name(e), *version = fresh_name(e),
               *declaration = suspend_around(e, notice, version);
    replace(e, call,
            format("(%s)",
                   block(format("__auto_type %s = &*(%s); const redux_function %s = "
                                "redux_version_at((redux_function)%s); %s(%s ? (__typeof__(%s))%s : %s)%s;",
                                target, edited(e, child(call, 0)), version, target, declaration, version,
                                target, version, target, text_of(e, child(call, 0)->last + 1, call->last)))));
}

static void edit_call(struct editor *e, const struct notice *notice)
{
    const struct version *callee = notice->callee;
    if (callee->obstacle)
        edit_unseen(e, notice);
    else if (callee->differs)
        replace(e, child(notice->node, 0),
                format("((__typeof__(&%s))redux_version_%d)", callee->function->name, callee->number));
}

static void enclose(struct editor *e, const struct node *statement, const char *opening)
{
    insert_before(e->printer.edits, statement->first, format("{ %s", opening));
    insert_after(e->printer.edits, end_of_statement(statement), " }");
}

const char *fetch_for(const struct directive *d, enum reading reading)
{
    return reading == READS_NOTHING
               ? ""
               : format("redux_region_fetch(%s, %d); ", where_is(d), reading > READS_INTEGERS);
}

static void edit_loop(struct editor *e, const struct notice *notice)
{
    struct text ahead = {0};
    put(&ahead, "%s",
        notice->reading == RUNS_UNSEEN_CODE
            ? suspension(fresh_name(e), suspend_call(notice->node, notice->always_suspends))
            : fetch_for(notice->loop->directive, notice->reading));
    EACH (variable, notice->assigned) /* a kernel may have stored to any but a scalar */
        put(&ahead, "%s", is_scalar(variable->type) ? "" : touch_variable(e, variable, true));
    EACH (expression, notice->evaluated_ahead) {
        put(&ahead, "(void)(%s); ", edited(e, expression));
        replace(e, expression, spell(expression));
    }
    enclose(e, notice->node,
            format("%s\n%s%s\n%s", text_string(&ahead), pin_at(e->output->program, notice->node->first),
                   emit_site(notice->loop, (struct guards){"", ""}), line_directive(notice->node->first)));
    if (!notice->assigned.count)
        return;
    EACH (variable, notice->assigned)
        insert_after(e->printer.edits, end_of_statement(notice->node), touch_variable(e, variable, true));
    enclose(e, notice->node, "");
}

static void edit_notice(struct editor *e, const struct notice *notice)
{
    switch (notice->kind) {
    case NOTICE_ACCESS: edit_access(e, notice); break;
    case NOTICE_ASSIGNMENT: edit_assignment(e, notice); break;
    case NOTICE_KNOWN_CALL:
        if (*notice->reach)
            edit_known_call(e, notice);
        break;
    case NOTICE_CALL: edit_call(e, notice); break;
    case NOTICE_FOREIGN_CALL: edit_foreign_call(e, notice); break;
    case NOTICE_INDIRECT_CALL: edit_indirect_call(e, notice); break;
    case NOTICE_UNSEEN: edit_unseen(e, notice); break;
    case NOTICE_LOOP: edit_loop(e, notice); break;
    case NOTICE_OWN_NAME: replace(e, notice->node, quoted(e->version->code->symbol->name)); break;
    case NOTICE_CONSTRUCT: break;
    }
}

static void edit_plain_loop(struct editor *e, const struct node *loop)
{
    const struct editor original = {.printer = {e->printer.loop, .edits = NEW(struct edits)}};
    const char *name = fresh_name(e);
    enclose(e, loop,
            format("%sif (%s || !redux_region_current()) { %s } else ",
                   suspension(name, "redux_region_suspend_if_empty()"), name,
                   text_of(&original, loop->first, end_of_statement(loop))));
}

/* The prefix reads the originals of a construct's own variables, and merges into some. */
static void edit_prefix(struct editor *e, const struct construct *c, const char *line)
{
    const struct node *statement = c->directive->statement;
    struct text reads = {0}, writes = {0};
    insert_before(e->printer.edits, c->directive->pragma->position,
                  format("%s%s", construct_prefix(c, first_window(e->output) + e->output->touches++), line));
    put(&reads, "%s", c->flags.count ? fetch_for(c->directive, c->directive->reading) : "");
    EACH (copy, c->copies)
        if (copy->is_initialised && !is_scalar(copy->original->type) && !copy->original->is_register)
            put(&reads, "%s", touch_variable(e, copy->original, false));
    EACH (reduction, c->merged) {
        const struct symbol *variable =
            look_up(e->output->program, statement->first, reduction->target->name);
        if (!variable->is_register && (variable->is_static || !is_scalar(variable->type)))
            put(&writes, "%s", touch_variable(e, variable, true));
    }
    if (!reads.length && !writes.length)
        return;
    insert_after(e->printer.edits, end_of_statement(statement), text_string(&writes));
    enclose(e, statement, format("%s%s\n", text_string(&reads), text_string(&writes)));
}

static void edit_construct(struct editor *e, const struct repeated *repeated)
{
    const struct construct *c = repeated->construct;
    const struct pragma *pragma = repeated->pragma;
    const struct node *statement = c->directive->statement,
                      place = {NODE_EMPTY, pragma->position, pragma->position, .parent = NULL};
    const char *line = line_directive(pragma->position),
               *kept = repeated->is_printed ? format("%s%s", pragma_line(pragma, c), line) : "",
               *unless_alone = c->guard ? suspension(fresh_name(e), format("%s ? 0 : %s", guard_test(c),
                                                                           suspend_call(&place, false)))
                                        : "";
    insert_before(e->printer.edits, pragma->position,
                  c->guard && !statement ? format("{ %s%s}", unless_alone, kept) : kept);
    if (c->guard && statement)
        enclose(e, statement, unless_alone);
    EACH (notice, e->version->notices)
        if (statement && notice->kind == NOTICE_CONSTRUCT && notice->node == statement &&
            repeated->is_printed && !(c->outer && c->outer->is_enabled && c->outer->outcome == OUTCOME_LEFT))
            enclose(e, statement, suspension(fresh_name(e), suspend_call(statement, false)));
    if (*construct_prefix(c, NO_WINDOW))
        edit_prefix(e, c, line);
}

/* Of the pragmas before one statement, the last comes first here. */
static void edit_pragma(struct editor *e, const struct repeated *repeated)
{
    const struct directive *d = repeated->directive;
    const char *line = line_directive(repeated->pragma->position);
    if (!d)
        edit_construct(e, repeated);
    else if (d->kind == DIRECTIVE_UPDATE)
        insert_before(e->printer.edits, repeated->pragma->position, format("%s;\n%s", region_call(d), line));
    else
        enclose(e, d->statement, format("%s\n%s", hold_region(fresh_name(e), region_call(d)), line));
}

const char *print_version(struct output *output, const struct version *version)
{
    const struct node *code = version->function ? last_child(version->code) : version->code;
    struct editor e = {
        output,
        version,
        {&(struct loop){.program = output->program}, .edits = NEW(struct edits), .line = code->first->line}};
    for (int i = version->notices.count; i-- > 0;)
        edit_notice(&e, version->notices.items[i]);
    EACH (loop, version->plain_loops)
        edit_plain_loop(&e, loop);
    for (int i = version->pragmas.count; i-- > 0;)
        edit_pragma(&e, version->pragmas.items[i]);
    put(&e.printer.out, "%s%s", line_directive(code->first), inserted_before(e.printer.edits, code->first));
    print_node(&e.printer, code);
    return e.printer.out.bytes;
}
