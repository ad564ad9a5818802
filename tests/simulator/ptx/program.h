/* A PTX module, decoded once, and how to run its kernels. This is all that the driver sees of this folder. */
#ifndef SIMULATOR_PROGRAM_H
#define SIMULATOR_PROGRAM_H

#include "common.h"

enum { LANES = 32, MAX_THREADS = 1024, MESSAGE_SIZE = 400 };

/* One register of a warp. A narrower value is extended to 64 bits, and a predicate is 0 or 1. */
typedef uint64_t lanes[LANES];

/* A kernel's parameters lie in the launch's buffer, and a function's in its frame of local memory. */
struct parameter {
    uint32_t offset, size;
};

struct function {
    char *name;
    struct program *program;
    bool is_kernel, is_defined, is_called;
    uint32_t entry, registers, local_bytes;
    struct parameter *parameters, result;
    size_t parameter_count;
    uint32_t parameter_bytes, max_threads;
    uint32_t max_dynamic_shared; /* for the driver */
};

struct shared_variable {
    const struct function *kernel; /* null if every kernel has it */
    uint32_t size, alignment;
    bool is_dynamic;
};

struct program {
    struct instruction *code;
    lanes *constants;
    struct function **functions;
    struct shared_variable *shared;
    size_t code_count, constant_count, function_count, shared_count;
    void *context; /* for the driver */
};

/* `capability` is 75 for 7.5. Gives null, with the cause, if the card cannot run the text. */
struct program *program_load(const char *text, int card, unsigned capability, char cause[MESSAGE_SIZE]);
void program_free(struct program *program);
uint32_t static_shared_bytes(const struct function *kernel);

struct launch {
    const struct function *kernel;
    unsigned grid[3], block[3], shared_bytes;
    unsigned char *parameters;
    int card;
    unsigned multiprocessors;
    uint64_t seed; /* of the order of blocks and warps */
};

struct outcome {
    int error;
    uint64_t instructions; /* each for one warp */
    char cause[MESSAGE_SIZE];
};

/* One at a time. */
void run_kernel(const struct launch *launch, struct outcome *outcome);

#endif
