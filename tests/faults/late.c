/* A driver that the program loads for itself, after its first calls, is noticed. */
#include "config.h"

#include "base/linked.h"
#include "redux.h"
#include "tap.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool sums_on_host(void)
{
    static const float x[] = {1, 2, 4};
    float sum = 0;
    return redux_reduce(REDUX_SUM, REDUX_F32, x, 3, &sum, NULL) == REDUX_OK && sum == 7;
}

static void *load_driver(void)
{
    const char *top = getenv("top_builddir");
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/simulator/.libs/libcuda.so.1", top ? top : ".");
    void *driver = dlopen(path, RTLD_NOW);
    if (!driver) {
        printf("Bail out! %s\n", dlerror());
        exit(1);
    }
    return driver;
}

int main(void)
{
#ifdef __GLIBC__
    tap_ok(rdx_driver_is_absent() && sums_on_host(), "a program that has loaded nothing has no driver");
    void *driver = load_driver();
    tap_ok(!rdx_driver_is_absent(), "that is in doubt once it loads something");
    dlclose(driver);
    tap_ok(rdx_driver_is_absent() && sums_on_host(), "and known again when that has gone");
#endif
    usleep(1000); /* starting a real driver takes far longer */
    void *started = load_driver();
    int (*init)(unsigned) = (int (*)(unsigned))dlsym(started, "cuInit");
    tap_ok(init(0) == 0 && sums_on_host() && dlclose(started) == 0 &&
               dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD),
           "the next short call finds a driver that has been started, and holds on to it");
    return tap_done();
}
