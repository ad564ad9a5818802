/* redux ptx: prints a kernel, without a GPU. */
#include "config.h"

#include "bins/gpu.h"
#include "commands.h"
#include "exact/array.h"
#include "exact/groups.h"
#include "names.h"
#include "shapes/array/gpu.h"
#include "shapes/axes/form.h"
#include "shapes/keys/gpu.h"
#include "shapes/scan/prefixes.h"
#include "shapes/segments/modules.h"
#include "shapes/variants/variants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct family {
    const char *name;
    redux_status (*text)(const struct rdx_recipe *recipe, unsigned number, char **text);
    unsigned number;
} families[] = {
#define FAMILY(name, text, number) {name, text, number},
#include "families.def"
};

static int list_families(void)
{
    for (size_t i = 0; i < RDX_COUNT(families); i++)
        puts(families[i].name);
    return EXIT_SUCCESS;
}

/* Every recipe without flags, each once. */
static int list(void)
{
    for (unsigned op = 0; op < RDX_OPS; op++) {
        for (unsigned map = 0; map < RDX_MAPS; map++) {
            for (unsigned type = 0; type < RDX_TYPES; type++) {
                struct rdx_recipe recipe;
                if (rdx_recipe_make(&recipe, op, type, map, 0) == REDUX_OK && recipe.map == map)
                    puts(rdx_recipe_name(&recipe).text);
            }
        }
    }
    return EXIT_SUCCESS;
}

int command_ptx(int argc, char **argv)
{
    struct rdx_recipe recipe;
    const struct family *family = families;
    char *text;
    if (argc == 2 && strcmp(argv[1], "--list") == 0)
        return list();
    if (argc == 2 && strcmp(argv[1], "--families") == 0)
        return list_families();
    if (argc < 2 || argc > 3)
        return complain(EXIT_USAGE, "ptx needs one kernel's name, such as sum.f32; see redux ptx --list");
    while (argc == 3 && strcmp(argv[2], family->name) != 0)
        if (++family == families + RDX_COUNT(families))
            return complain(EXIT_USAGE, "'%s' is not a family; see redux ptx --families", argv[2]);
    if (parse_recipe(argv[1], &recipe) != REDUX_OK)
        return complain(EXIT_USAGE, "%s", redux_last_error());
    if (family->text(&recipe, family->number, &text) != REDUX_OK)
        return complain(EXIT_FAILURE, "%s", redux_last_error());
    fputs(text, stdout);
    free(text);
    return EXIT_SUCCESS;
}
