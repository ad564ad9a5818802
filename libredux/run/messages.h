/* The transfers that a region's code has begun. The rest of messages.c is in redux/loop.h. */
#ifndef RDX_MESSAGES_H
#define RDX_MESSAGES_H

/* Before unseen code, which may end them and reuse their requests. */
void rdx_messages_forget(void);

#endif
