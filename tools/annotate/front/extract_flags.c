/* A file's flags, from compile_commands.json. */
#include "config.h"

#include "diagnostic.h"
#include "extract.h"

#include <clang-c/CXCompilationDatabase.h>
#include <limits.h>
#include <stdlib.h>

static bool same_file(const char *a, const char *b)
{
    char real_a[PATH_MAX], real_b[PATH_MAX];
    return equal(realpath(a, real_a), realpath(b, real_b));
}

static bool take_command(struct flags *flags, CXCompileCommand command, const char *path)
{
    const char *directory = take_string(clang_CompileCommand_getDirectory(command));
    const char *file = take_string(clang_CompileCommand_getFilename(command));
    if (!same_file(file[0] == '/' ? file : format("%s/%s", directory, file), path))
        return false;
    string_list arguments = {0};
    for (unsigned i = 0; i < clang_CompileCommand_getNumArgs(command); i++)
        if (!starts_with(take_string(clang_CompileCommand_getArg(command, i)), "--driver-mode"))
            PUSH(arguments, take_string(clang_CompileCommand_getArg(command, i)));
    if (arguments.count && !flags->compiler.count)
        PUSH(flags->compiler, arguments.items[0]);
    flags_select(flags, &arguments, directory);
    return true;
}

bool extract_flags(struct flags *flags, const char *build_directory, const char *path)
{
    CXCompilationDatabase_Error error;
    CXCompilationDatabase database = clang_CompilationDatabase_fromDirectory(build_directory, &error);
    if (error != CXCompilationDatabase_NoError)
        return fail("cannot read compile_commands.json in '%s'", build_directory);
    CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
    bool found = false;
    for (unsigned i = 0; !found && i < clang_CompileCommands_getSize(commands); i++)
        found = take_command(flags, clang_CompileCommands_getCommand(commands, i), path);
    clang_CompileCommands_dispose(commands);
    clang_CompilationDatabase_dispose(database);
    return found || fail("'%s' is not in %s/compile_commands.json", path, build_directory);
}
