/* What REDUX_PROFILE=1 is told of a loop. */
#ifndef RDX_LOOP_ACCOUNT_H
#define RDX_LOOP_ACCOUNT_H

#include "base/profile.h"
#include "loop.h"

void rdx_account_for(struct rdx_profile_mark began, const struct rdx_run *run);
void rdx_account_for_unrewritten(const char *where);

#endif
