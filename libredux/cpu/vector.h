/* The vectors of the instruction set that this file is being compiled for (see base/isa.h). Without AVX they
 * have the 16 bytes of SSE2 and NEON. */
#ifndef RDX_CPU_VECTOR_H
#define RDX_CPU_VECTOR_H

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined __AVX512F__
#define VECTOR_SIZE 64
#elif defined __AVX2__
#define VECTOR_SIZE 32
#else
#define VECTOR_SIZE 16
#endif

#define UNROLLED _Pragma("GCC unroll 16")

#endif
