/* Just enough of an MPI that is not libredux-mpi's. Its other calls would misread that library's handles. */
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

int MPI_Get_library_version(char *text, int *length)
{
    *length = sprintf(text, "Other MPI 9.1, with more\nlines");
    return 0;
}

int MPI_Init(void)
{
    return 0;
}

int MPI_Initialized(void)
{
    abort();
}
