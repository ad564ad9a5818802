/* The input is an argument of `redux run --replace`. One that is accepted must describe a usable routine. */
#include "config.h"

#include "fuzz.h"
#include "redux/run.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(1, size + 1);
    struct replacement replacement;
    const struct rdx_replacement *r = &replacement.routine;
    insist(text != NULL);
    if (map_replacement(memcpy(text, data, size), &replacement) == REDUX_OK) {
        insist(*r->name && strlen(r->name) < sizeof r->name && strstr(text, r->name) && *replacement.entry);
        insist(r->roles[RDX_ROLE_X].index >= 0 && r->roles[RDX_ROLE_COUNT].index >= 0);
        for (unsigned role = 0; role < RDX_ROLES; role++)
            insist(r->roles[role].index < RDX_MAX_PARAMETERS);
    }
    free(text);
    return 0;
}
