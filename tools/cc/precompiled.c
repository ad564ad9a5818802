#include "config.h"

#include "precompiled.h"

#include "paths.h"
#include "scratch.h"

#include <errno.h>
#include <string.h>

static const char banner[] = "/* Written by redux-cc, which cannot read a precompiled header. */\n";

void leave_header_beside(const struct command *command)
{
    const char *output = command_output(command), *ending = output ? strrchr(output, '.') : NULL;
    if (!equal(ending, ".gch") || command->stage == STAGE_PREPROCESS)
        return;
    const char *path = substring(output, (size_t)(ending - output));
    struct text old, text = {0};
    if (read_file(path, &old) && !starts_with(text_string(&old), banner))
        return;
    EACH (source, command->words)
        if (source->role == ROLE_SOURCE && source->language == LANGUAGE_HEADER)
            put(&text, "%s#include \"%s\"\n", banner, absolute(source->text));
    if (text.length && !write_file(path, &text))
        die("cannot write '%s': %s", path, strerror(errno));
}
