// It needs its runtime. The routines see one device, which is the host; and a construct that is left sees current data.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000 };

static void keeps_data(double *x)
{
    int s = 1, w[4] = {0};
#pragma acc data copy(s) // left: needs it
    {
#pragma acc parallel num_gangs(1) firstprivate(w) // left: copy of the array
        { w[0] = 3; s = w[0] + 4; }
#pragma acc parallel loop // runs on the CPU
        for (int i = 0; i < N; i++) x[i] += s;
    }
    printf("%d %.0f %d\n", s, x[5], acc_is_present(x, 0));
}

int main(void)
{
    const size_t bytes = N * sizeof(double);
    double *x = calloc(1, bytes), *back = calloc(1, bytes), w[2] = {1, 2};
    acc_init(acc_device_default);
    printf("%d %d\n", acc_get_num_devices(acc_device_host), acc_get_device_type() == acc_device_host);
    double *on_device = acc_malloc(bytes), *mapped = acc_copyin(x, bytes);
    printf("%d %d\n", acc_is_present(x, bytes), mapped == acc_deviceptr(x));
#pragma acc parallel loop present(x[0:N]) async(2) // runs
    for (int i = 0; i < N; i++) x[i] = i % 9;
    acc_wait(2);
#pragma acc parallel loop firstprivate(w) present(x[0:N]) // left: copy of the array
    for (int i = 0; i < N; i++) { w[0] = i; x[i] += w[0] + w[1]; }
#pragma acc host_data use_device(x)
    mapped = x;
#pragma acc parallel loop deviceptr(on_device, mapped) // runs
    for (int i = 0; i < N; i++) on_device[i] = 2 * mapped[i];
    acc_memcpy_from_device(back, on_device, bytes);
    acc_update_self(x, bytes);
    printf("%.0f %.0f %.0f %d\n", x[N - 1], back[N - 2], w[0], acc_async_test_all());
    keeps_data(x);
    acc_delete(x, bytes);
    acc_free(on_device);
    free(x);
    free(back);
    return 0;
}
