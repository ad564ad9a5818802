/* Decides which of OpenMP's and OpenACC's constructs are taken, and has their loops analysed. */
#ifndef ANNOTATE_FOREIGN_H
#define ANNOTATE_FOREIGN_H

#include "model/version.h"

/* Returns the file's constructs, each with its outcome. Adds their loops and data regions to the lists. */
construct_list take_constructs(struct program *program, bool wants_openmp, bool wants_openacc,
                               loop_list *loops, directive_list *data);
/* Once redux's own loops have been analysed: the constructs within them go with them. */
void absorb_constructs(const construct_list *constructs, const loop_list *loops);

#endif
