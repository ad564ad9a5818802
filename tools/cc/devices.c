#include "config.h"

#include "devices.h"

#include "common/flags.h"
#include "paths.h"

#include <string.h>

/* See redux/constructs.h. */
unsigned device_use(const struct text *rewritten)
{
    return (strstr(rewritten->bytes, "\n#define REDUX_OFFLOADS_") ? DEVICE_TAKEN_OVER : 0) |
           (strstr(rewritten->bytes, "\n#define REDUX_SHOWS_ADDRESSES_") ? DEVICE_SHOWS_ADDRESSES : 0);
}

static bool is_cuda_library(const char *name)
{
    const string_list stems =
        split_words("libcuda libcublas libcusparse libcusolver libcufft libcurand libnccl");
    EACH (stem, stems)
        if (starts_with(name, stem))
            return true;
    return false;
}

/* A library that holds CUDA's runtime, or needs it, has its name or the driver's. MPI takes either kind of
 * address. */
static bool loads_cuda(const char *path)
{
    struct text file;
    const char *name = base_name(path);
    return starts_with(name, "lib") && !starts_with(name, "libredux") && !starts_with(name, "libmpi") &&
           read_file(path, &file) && file.length &&
           (memmem(file.bytes, file.length, "libcuda.so", strlen("libcuda.so")) ||
            memmem(file.bytes, file.length, "libcudart.so", strlen("libcudart.so")));
}

/* The value of a flag such as -L, which may be the next word; or null. */
static const char *value_at(const struct command *command, int i, const char *flag)
{
    const char *text = command->words.items[i]->text;
    return !text || !starts_with(text, flag) ? NULL
           : text[strlen(flag)]              ? text + strlen(flag)
           : i + 1 < command->words.count    ? command->words.items[i + 1]->text
                                             : NULL;
}

static bool names_cuda(const struct command *command, const char *library)
{
    bool found = is_cuda_library(format("lib%s", library));
    for (int i = 0; i < command->words.count && !found; i++) {
        const char *folder = value_at(command, i, "-L");
        found = folder && loads_cuda(format("%s/lib%s.so", folder, library));
    }
    return found;
}

const char *cuda_input(const struct command *command)
{
    for (int i = 0; i < command->words.count; i++) {
        const struct word *word = command->words.items[i];
        const char *library = value_at(command, i, "-l");
        if (word->role == ROLE_LINKER_INPUT &&
            (library ? names_cuda(command, library)
                     : is_cuda_library(base_name(word->text)) || loads_cuda(word->text)))
            return library ? format("-l%s", library) : word->text;
    }
    return NULL;
}
