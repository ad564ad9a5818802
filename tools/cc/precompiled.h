/* gcc lets a precompiled header stand for one that is not on the include path at all, as under Meson. The
 * rewriter needs the text. */
#ifndef CC_PRECOMPILED_H
#define CC_PRECOMPILED_H

#include "command.h"

/* If the command has made NAME.gch and there is no NAME, writes one that includes the header. */
void leave_header_beside(const struct command *command);

#endif
