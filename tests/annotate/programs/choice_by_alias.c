// A term that reads the running maximum through a macro's temporary. refuse: such
#include <stdio.h>

int main(void) {
    int m = 3;
#pragma redux max(m)
    for (int i = 0; i < 3000; i++)
        m = ({ int a = m; int b = a > 100 ? 0 : i; a > b ? a : b; });
    printf("%d\n", m);
    return 0;
}
