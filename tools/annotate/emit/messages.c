/* The notices around a call of MPI in a region's code. */
#include "config.h"

#include "parts.h"

#include <string.h>

/* Sets redux_bytes to the span of a message, by its datatype's extents. */
static const char *touch_message(const char *buffer, const char *count, const char *type, bool writes)
{
    return format(
        "redux_bytes.redux_start = redux_bytes.redux_end = (__UINTPTR_TYPE__)%s; "
        "if (%s > 0 && !MPI_Type_get_extent(%s, &redux_low, &redux_step) && "
        "!MPI_Type_get_true_extent(%s, &redux_low, &redux_one)) { redux_step *= %s - 1; "
        "redux_bytes.redux_start += (redux_u64)(redux_low + (redux_step < 0 ? redux_step : 0)); "
        "redux_bytes.redux_end += (redux_u64)(redux_low + redux_one + (redux_step < 0 ? 0 : redux_step)); "
        "redux_region_touch((void *)(__UINTPTR_TYPE__)redux_bytes.redux_start, "
        "redux_bytes.redux_end - redux_bytes.redux_start, %d, 0); } ",
        buffer, count, type, type, count, writes);
}

const char *around_mpi_call(const char *call, const char *reach, const string_list *arguments,
                            const char *count)
{
    struct text before = {0}, after = {0};
    for (const char *letter = reach; *letter; letter++) {
        const char *name = arguments->items[letter - reach];
        if (strchr("RW", *letter)) {
            const char *const *counted = arguments->items + (strchr(letter, 'c') - reach);
            put(&before, "%s", touch_message(name, counted[0], counted[1], *letter == 'W'));
        }
        if (strchr("qQ", *letter))
            put(&before, "redux_region_touch(%s, %s * sizeof *%s, 1, 0); ", name, count, name);
        if (*letter == 'q')
            put(&after, "%sredux_region_start_transfer((__UINTPTR_TYPE__)*%s, redux_bytes); ",
                strchr(reach, 'W') ? "" : "redux_bytes.redux_end = redux_bytes.redux_start; ", name);
        if (*letter == 'Q')
            put(&before,
                "for (redux_one = 0; redux_one < (MPI_Aint)(%s); redux_one++) if (%s[redux_one] != "
                "MPI_REQUEST_NULL) "
                "redux_region_end_transfer((__UINTPTR_TYPE__)%s[redux_one]); ",
                count, name, name);
    }
    return format(
        "{ MPI_Aint redux_low __attribute__((__unused__)), redux_step __attribute__((__unused__)), "
        "redux_one __attribute__((__unused__)); struct redux_window redux_bytes __attribute__((__unused__)); "
        "redux_region_communicate(); %sredux_result = %s; %s} redux_result;",
        text_string(&before), call, text_string(&after));
}
