/* The C file that clang compiles for the GPU. */
#ifndef ANNOTATE_GPU_SOURCE_H
#define ANNOTATE_GPU_SOURCE_H

#include "gpu.h"

struct gpu_source {
    const char *text;      /* null if the loop has turned out to be CPU only */
    const char *libdevice; /* its path, if the text calls it */
};

struct gpu_source gpu_source(struct loop *loop);

#endif
