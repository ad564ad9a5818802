/* The terms of a search run beyond its end, so they must leave no trace. */
#include "config.h"

#include "rules.h"

void check_search(struct loop *loop)
{
    if (!loop->directive->exits.count)
        return;
    EACH (a, loop->binned)
        run_in_order(loop, a->references.count ? a->references.items[0] : loop->statement,
                     format("it may end early, and stores to '%s'", a->text),
                     "find the end with one loop, and store with another");
    EACH (access, loop->accesses)
        if (access->writes && access->kind == ACCESS_ELEMENT)
            run_in_order(loop, access->node,
                         format("it may end early, and stores to '%s'", spell(access->node)),
                         "find the end with one loop, and store with another");
    EACH (pragma, loop->program->source.pragmas)
        if (is_inside(pragma, loop->statement) && !token_is(pragma->words.items, "redux"))
            run_in_order(loop, loop->statement, "it may end early, and has a pragma within it",
                         "move the code that needs the pragma out of the loop");
    loop->guards_floats = true;
    loop->first_exit = add_hidden(loop, OP_MIN, "redux exit", &bits_type);
}
