/* plugins global|local FILE...: loads every file in that scope, and then runs each one's call_all twice. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int (*call_all[8])(void), wrong = 0;
    for (int i = 2; i < argc && i < 8; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW | (argv[1][0] == 'g' ? RTLD_GLOBAL : RTLD_LOCAL));
        if (!plugin)
            return puts(dlerror());
        call_all[i] = (int (*)(void))dlsym(plugin, "call_all");
    }
    for (int round = 0; round < 2; round++)
        for (int i = 2; i < argc && i < 8; i++)
            wrong += call_all[i]();
    return wrong + (dlerror() != NULL);
}
