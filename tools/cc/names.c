#include "config.h"

#include "names.h"

#include "command.h"
#include "paths.h"
#include "scratch.h"

#include <stdlib.h>
#include <string.h>

/* The compiler says where its own tools are, since their version must be its own. */
static int run_archiver(const char *name, int argc, char **argv)
{
    const struct command command = command_parse(1, argv);
    string_list line = {0};
    if (starts_with(name, "llvm-")) {
        PUSH(line, ask(&command.compiler, format("-print-prog-name=%s", name)));
    } else {
        PUSH(line, name + strlen("gcc-"));
        PUSH(line, format("--plugin=%s", ask(&command.compiler, "-print-file-name=liblto_plugin.so")));
    }
    for (int i = 1; i < argc; i++) /* after an option, ar's letters need a dash */
        PUSH(line,
             i == 1 && equal(name, "gcc-ar") && !strchr("-@", *argv[i]) ? format("-%s", argv[i]) : argv[i]);
    return run(&line, (struct streams){0});
}

void act_on_name(int argc, char **argv)
{
    const char *own = base_name(argv[0]), *name = starts_with(own, "redux-") ? own + strlen("redux-") : "";
    if (!among(name, "gcc clang gcc-ar gcc-ranlib llvm-ar llvm-ranlib"))
        return;
    setenv("REDUX_CC", starts_with(name, "gcc") ? "gcc" : "clang", 0);
    if (strchr(name, '-'))
        exit(run_archiver(name, argc, argv));
}
