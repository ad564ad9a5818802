#include "config.h"

#include "base/status.h"
#include "names.h"

#include <string.h>

static bool is_word(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && strncmp(word, name, length) == 0;
}

redux_status parse_recipe(const char *name, struct rdx_recipe *recipe)
{
    unsigned op = RDX_OPS, type = RDX_TYPES, map = REDUX_MAP_NONE, flags = 0;
    for (const char *word = name; *word; word += *word == '.') {
        const size_t length = strcspn(word, ".");
        bool known = false;
        for (unsigned i = 0; i < RDX_OPS && !known; i++)
            op = (known = is_word(word, length, rdx_ops[i].name)) ? i : op;
        for (unsigned i = 0; i < RDX_TYPES && !known; i++)
            type = (known = is_word(word, length, rdx_types[i].name)) ? i : type;
        for (unsigned i = 0; i < RDX_MAPS && !known; i++)
            map = (known = is_word(word, length, rdx_maps[i].name)) ? i : map;
        for (unsigned i = 0; i < RDX_FLAGS && !known; i++)
            flags |= (known = is_word(word, length, rdx_flags[i].name)) ? rdx_flags[i].bit : 0;
        if (!known)
            return rdx_fail(REDUX_ERROR_ARGUMENT, "'%.*s' is not an operator, a map, a type or a flag",
                            (int)length, word);
        word += length;
    }
    if (op == RDX_OPS || type == RDX_TYPES)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "'%s' needs an operator and a type, as sum.f32 has", name);
    return rdx_recipe_make(recipe, op, type, map, flags);
}
