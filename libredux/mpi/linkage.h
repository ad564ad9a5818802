/* MPIs share their functions' names but not their types. If the program has another than the one that this
 * library was built with, the library's calls reach the program's, and would crash there. */
#ifndef RDX_MPI_LINKAGE_H
#define RDX_MPI_LINKAGE_H

#include "redux.h"

/* Fails, as rdx_mpi_fail does, unless it is safe to call MPI. */
redux_status rdx_mpi_check_linkage(void);

#endif
