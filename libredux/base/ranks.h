/* MPI ranks that share a machine share its CPUs, whether or not they give the library a communicator. Their
 * launcher says in the environment how many they are. */
#ifndef RDX_BASE_RANKS_H
#define RDX_BASE_RANKS_H

/* How many ranks of this job are on this machine; 1 if no launcher says. */
unsigned rdx_local_ranks(void);
/* Which of them this process is, from 0. */
unsigned rdx_local_rank(void);

/* This process's part of the `allowed` CPUs and of its control group's quota; at least 1. */
unsigned rdx_rank_share(unsigned allowed, unsigned quota);

#endif
