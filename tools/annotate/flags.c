/* The allow-list of compiler flags. */
#include "config.h"

#include "flags.h"

#include <string.h>
#include <unistd.h>

static const char *const path_flags[] = {"-I",       "-isystem",  "-iquote",    "-idirafter", "-include",
                                         "-imacros", "-isysroot", "--sysroot=", "--sysroot"};

static const char language_flags[] =
    "-ansi -funsigned-char -fsigned-char -fno-signed-char -fno-unsigned-char -fshort-enums -fshort-wchar "
    "-fms-extensions -fgnu89-inline -ffreestanding -fpack-struct -fwrapv -fno-builtin -m32 -m64";

static const char macro_flags[] = "-nostdinc -pthread -trigraphs -undef -fPIC -fpic -fPIE -fpie -ffast-math "
                                  "-ffinite-math-only -O -O0 -O1 -O2 -O3 -Os -Og -Oz -Ofast";

bool flag_takes_value(const char *flag)
{
    return among(flag,
                 "-D -U -I -isystem -iquote -idirafter -include -imacros -isysroot --sysroot -o -x -MF -MT "
                 "-MQ -L -l -T -u -z -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm --param -target");
}

static const char *resolve(const char *flag, const char *path, const char *directory)
{
    if (!directory || path[0] == '/')
        return path;
    const char *joined = format("%s/%s", directory, path);
    bool searched_for = among(flag, "-include -imacros") && access(joined, F_OK) != 0;
    return searched_for ? path : joined;
}

static bool select_path(struct flags *flags, const char *flag, const char *value, const char *directory)
{
    for (size_t i = 0; i < COUNT_OF(path_flags); i++) {
        const char *name = path_flags[i];
        if (!starts_with(flag, name) || starts_with(flag, "-include-"))
            continue;
        PUSH(flags->preprocessor, starts_with(name, "--sysroot") ? "--sysroot" : name);
        PUSH(flags->preprocessor, resolve(name, value ? value : flag + strlen(name), directory));
        return true;
    }
    return false;
}

/* Older clangs know C23 only by its working name. */
static const char *standard(const char *flag)
{
    if (among(flag, "-std=c23 -std=c2y -std=iso9899:2024"))
        return "-std=c2x";
    return among(flag, "-std=gnu23 -std=gnu2y") ? "-std=gnu2x" : flag;
}

static void select_passed_through(struct flags *flags, const char *commas, const char *directory)
{
    string_list parts = {0};
    while (*commas++ == ',') {
        size_t length = strcspn(commas, ",");
        PUSH(parts, substring(commas, length));
        commas += length;
    }
    flags_select(flags, &parts, directory);
}

void flags_select(struct flags *flags, const string_list *arguments, const char *directory)
{
    for (int i = 0; i < arguments->count; i++) {
        const char *flag = arguments->items[i];
        const char *value = flag_takes_value(flag) && i + 1 < arguments->count ? arguments->items[++i] : NULL;
        if (select_path(flags, flag, value, directory))
            continue;
        if (starts_with(flag, "-std=") || equal(flag, "-ansi"))
            flags->is_c23 = among(standard(flag), "-std=c2x -std=gnu2x");
        if (starts_with(flag, "-D") || starts_with(flag, "-U") || among(flag, macro_flags))
            PUSH(flags->preprocessor, format("%s%s", flag, value ? value : ""));
        else if (starts_with(flag, "-Wp,"))
            select_passed_through(flags, flag + 3, directory);
        else if (equal(flag, "-fopenmp") || starts_with(flag, "-fopenmp="))
            PUSH(flags->preprocessor, "-D_OPENMP=201511"); /* the flag itself hides loops from libclang */
        else if (equal(flag, "-fopenacc"))
            PUSH(flags->preprocessor, "-D_OPENACC=201711");
        else if (equal(flag, "-fno-strict-overflow"))
            PUSH(flags->language, "-fwrapv");
        else if (equal(flag, "-fsingle-precision-constant"))
            flags->single_constants = true;
        else if (starts_with(flag, "-std=") || among(flag, language_flags))
            PUSH(flags->language, standard(flag));
        else if (starts_with(flag, "-m") && !value)
            PUSH(flags->machine, flag);
    }
}
