/* The interface between libredux and the files that redux-annotate writes. Programs do not use it by hand.
 *
 * Rewritten files include this before anything else, in any C dialect from C89 on, so it includes no other
 * header and declares only names that start with redux_ or REDUX_.
 *
 * A loop's work is `rows` rows of at most `length` terms, in one of three forms:
 *   light   One row, whose terms are the iterations. Up to 32 terms run as written; more in tile order.
 *   heavy   Each iteration, of one loop or several, is a row of one term, its own total, and the totals
 *           combine as a tree of adjacent pairs. With a merged accumulator a row may instead have up to 32
 *           iterations.
 *   nest    The innermost loop's iterations are the terms of a row. Each row is reduced in tile order, or
 *           left to right if it has at most 32 terms, and the rows combine as a tree of adjacent pairs.
 *
 * A partial result, or state, is an array of words that the loop's accumulators share out.
 */
#ifndef REDUX_LOOP_H
#define REDUX_LOOP_H

#define REDUX_LOOP_VERSION 2
#define REDUX_LOOP_API __attribute__((__visibility__("default")))

__extension__ typedef __UINT64_TYPE__ redux_u64;
__extension__ typedef __INT64_TYPE__ redux_i64;

/* The structs here have no padding, so that -fpack-struct does not change them. */

/* A 32-bit value lies in the first four bytes. */
union redux_word {
    redux_u64 redux_u;
    redux_i64 redux_i;
    double redux_d;
    float redux_f;
    unsigned redux_u32;
    int redux_i32;
};

/* How two states of an accumulator combine. In `a op b`, a is the lower lane, tile or row. The GPU's kernel
 * does this itself, and must get the same bits as the loop's own CPU code. */
enum redux_fold {
    REDUX_FOLD_SUM, /* a + b; the identity of floats is -0.0 */
    /* Integers: a * b. Floats take a second word, an i64 exponent, and stand for word0 * 2^word1. Word 0 is
     * zero, not finite, or of magnitude in [1, 2^64); after multiplying, a finite non-zero word 0 is scaled
     * into [1, 2). */
    REDUX_FOLD_PROD,
    REDUX_FOLD_MIN, /* b < a ? b : a, and never NaN */
    REDUX_FOLD_MAX, /* b > a ? b : a, and never NaN */
    REDUX_FOLD_BITAND,
    REDUX_FOLD_BITOR,
    REDUX_FOLD_BITXOR,
    /* A value that is never NaN, a u64 rank, and any number of u64 words that travel with them. b replaces a
     * if its value is better, or equal with a higher rank. The identity is the worst value with rank 0. */
    REDUX_FOLD_ARGMIN,
    REDUX_FOLD_ARGMAX,
    REDUX_FOLD_LAST, /* a u64 rank and words that travel with it; b replaces a if its rank is higher */
    /* For heavy loops only, since a and b cannot be swapped: a float and a u64 of the bits below. b replaces
     * a if it has met a NaN, or has terms and is not beaten by a. */
    REDUX_FOLD_ORDERED_MIN,
    REDUX_FOLD_ORDERED_MAX,
    /* Likewise: a u64 that is 0 without terms, and the bytes of a value that the program's own function
       merges. */
    REDUX_FOLD_MERGED
};

enum { REDUX_ORDERED_NAN = 1, REDUX_ORDERED_TERMS = 2, REDUX_ORDERED_LOSES_TIES = 4 };

enum redux_word_type {
    REDUX_WORD_I32,
    REDUX_WORD_U32,
    REDUX_WORD_I64,
    REDUX_WORD_U64,
    REDUX_WORD_F32,
    REDUX_WORD_F64,
    REDUX_WORD_LONG_DOUBLE /* two words; CPU only */
};

/* Accumulators take their words one after another. A complex sum is two real ones. */
struct redux_accumulator {
    const char *redux_name;
    unsigned short redux_fold, redux_type;
    unsigned redux_words;
};

/* An exact sum's cell is a fixed-point number: i64 digits, the first of weight 2^REDUX_EXACT_BOTTOM and each
 * 2^32 times the one before; then u32 flags (1: zero is +0; 2: +infinity; 4: -infinity; 8: NaN); then the
 * library's own. All zeros has no terms. A complex sum has two cells. */
enum { REDUX_EXACT_CELL = 1120, REDUX_EXACT_DIGITS = 135, REDUX_EXACT_BOTTOM = -2176 };

/* On the CPU, the terms of a summed section, each with the number of its real cell, on their way to the
 * library. */
enum { REDUX_QUEUE_LENGTH = 1024 };
struct redux_queue {
    unsigned redux_index[REDUX_QUEUE_LENGTH];
    union {
        float redux_f[REDUX_QUEUE_LENGTH];
        double redux_d[REDUX_QUEUE_LENGTH];
    } redux_terms;
    unsigned redux_count, redux_slice;
    void *redux_sums, *redux_padding[6];
};

/* Of a dense section: the rows in each run, and the copies that each has. An exact sum on a GPU has only
 * copies. */
struct redux_runs {
    redux_u64 redux_rows, redux_lanes;
};

/* Where an accumulator's cells are, among the captures. The cells are also one of the call's extents. The
 * library gives private copies to redux_tile, redux_rows and the GPU's blocks, and the real cells to
 * redux_serial. */
struct redux_storage {
    void *redux_cells;
    redux_u64 redux_bytes;
    /* Of a summed section; if null, redux_serial updates the real cells. Terms are appended to the first
     * queue, and each slot has one of the next. On a GPU it only tells whether it is null. */
    struct redux_queue *redux_queues;
    double *redux_terms;       /* CPU: 1024 terms for each slot, by position in the tile or in the rows... */
    redux_u64 redux_first_row; /* ...from this one on */
    struct redux_runs redux_runs;
};

/* Dense sections: see redux/dense.h. Private copies share no cache line. */
enum { REDUX_SHORTEST_RUN = 256, REDUX_MOST_RUNS = 1 << 17 };
#define REDUX_COPY_STRIDE(bytes) (((bytes) / 128 + 1) * 128)

/* A section of floating sums is `summed`: the library takes its terms, which have one of these types. */
enum { REDUX_SINGLE_TERMS = 1, REDUX_DOUBLE_TERMS = 2, REDUX_MOST_GPU_SUMS = 12 };

/* Bins: an accumulator kept in memory and not in the state: an array section, or the cells of exact sums. */
struct redux_bins {
    unsigned redux_capture; /* the offset of its struct redux_storage in the captures */
    unsigned redux_cell_size;
    unsigned short redux_slots; /* if exact or summed: how many terms each term of the loop leaves */
    unsigned char redux_fold, redux_type, redux_calls_libm;
    unsigned char redux_direct; /* the real cells can serve as the first copy: the loop is never run again */
    unsigned char redux_terms;  /* 0 unless it is summed */
    unsigned char redux_exact;  /* the directive says so */
    /* Empties the cells of a private copy, and merges them into the real ones. NULL if exact or summed. */
    void (*redux_clear)(void *, redux_u64);
    void (*redux_merge)(void *, const void *, redux_u64);
    /* For the values of an argmin or argmax, in place of that: merges them, and the sections that go with
     * them, into the real cells that the captures lead to. It takes a private copy of each of the loop's
     * bins. */
    void (*redux_merge_ranked)(const void *, const void *const *);
};

/* With no more work than this (terms times cost), the CPU updates sections in the order written. */
enum { REDUX_FEW_UPDATES = 1 << 15 };

/* Bits of redux_extent.redux_access. */
enum {
    REDUX_READS = 1,
    REDUX_WRITES = 2,
    REDUX_WRITES_ALL = 4,     /* every byte of the extent is stored to */
    REDUX_GUARDED = 8,        /* the loop may skip parts of the extent, which then need not exist */
    REDUX_UNBOUNDED = 16,     /* the extent is not known: the loop cannot take a copy */
    REDUX_DEVICE_PTR = 32,    /* the host must not touch it */
    REDUX_STREAMED = 64,      /* the terms go through it once, evenly, from low to high */
    REDUX_STORES_REALS = 128, /* all that is stored is floating, and aligned to 4 if the pointer is */
    REDUX_GUESSED = 256,      /* it is unbounded, but GPU code tests each such access against a view */
    REDUX_ANYWHERE = 512      /* the last extent may be that of the pointers which terms load */
};

/* Addresses that code may use without asking the library. */
struct redux_window {
    __UINTPTR_TYPE__ redux_start, redux_end;
};

/* A term stops short if a test of an address fails, and says so in the last word of the state. The library
 * then undoes the loop's stores. What the terms test against is an array of u64 among the captures, in this
 * order:
 *
 * - `misses`, on the GPU: null, or the address of a pair of words for each slot. They are the complement of
 * the least address that was not in a view, and the greatest end, and start at 0. It is REDUX_NO_MISSES if
 * every test is known to pass.
 * - `watched`: a start and an end for each store that no load of unknown extent may meet. The rewritten file
 * sets these, and the CPU tests them. The library keeps them out of the GPU's views.
 * - `views`, on the GPU: a start, an end and a shift. Each guessed extent has one, in the GPU's addresses,
 * and a slot. REDUX_ANYWHERE has several, in the host's and in order, and a slot for each granule of
 * addresses. */
enum {
    REDUX_NO_MISSES = 1,
    REDUX_VIEWS = 6,
    REDUX_FEW_VIEWS = 3,
    REDUX_GRANULE_BITS = 24,
    REDUX_GRANULES = 256
};
enum { REDUX_STOP_ADDRESS = 1, REDUX_STOP_ASSERTION = 2 };

/* The memory that a loop reaches through one captured pointer: the bytes from pointer + low up to, but not
 * including, pointer + high. To run on the GPU, the library changes the pointer in a copy of the captures. */
struct redux_extent {
    const char *redux_name;
    unsigned redux_capture; /* the pointer's offset in the captures */
    unsigned redux_access;
    redux_i64 redux_low, redux_high;
};

/* Each CPU function leaves the state of the terms that it is given, in the fixed order. */
struct redux_cpu_code {
    /* Light and nest: `count` terms, 1 to 1024, from position `first`, a multiple of 1024. A nest's row may
     * end sooner, or before `first`. */
    void (*redux_tile)(const void *, redux_u64 /* row */, redux_u64 /* first */, unsigned /* count */,
                       union redux_word *);
    /* Heavy, and nests whose length is at most 32: `count` whole rows from row `first`; 1 to 32, or under
     * REDUX_LONG_TILES to 1024. */
    void (*redux_rows)(const void *, redux_u64 /* first */, unsigned /* count */, union redux_word *);
};

/* A file's PTX is a series of texts, each ending in a null, that is packed in two stages.
 *
 * First, a number may become REDUX_PACKED_NUMBER and its difference, in decimal, from the last such number in
 * its text that was of the same kind. The two characters before it give the kind.
 *
 * Then a byte below REDUX_PACKED_COPY stands for itself, as does any after REDUX_PACKED_ESCAPE. Any other
 * repeats earlier bytes: REDUX_PACKED_LEAST, and as many more as it is above REDUX_PACKED_COPY. The next two,
 * low first, say from how far back. */
enum {
    REDUX_PACKED_NUMBER = 1,
    REDUX_PACKED_COPY = 0x80,
    REDUX_PACKED_ESCAPE = 0xff,
    REDUX_PACKED_LEAST = 4,
    REDUX_NUMBER_KINDS = 64
};
#define REDUX_NUMBER_KIND(a, b) ((((b) < 'a' ? 0 : (a)*7) + (b)) & (REDUX_NUMBER_KINDS - 1))

/* Where a text starts after the first stage, counted from 1; or 0 for none. */
typedef unsigned redux_text;

/* The PTX assembler does not inline functions, so a body is a block, `{ ... }`, that the library splices into
 * its kernel, for `.version 6.3` and `.target sm_60`. Control leaves a block by its end. It finds the
 * captures in the kernel parameter `redux_captures`, reads the registers %redux_row and %redux_first (.b64)
 * and %redux_count (.b32), and sets every word of the state in %redux_word0, %redux_word1, ... (.b64).
 * For binned accumulator k, the generic address %redux_cellsk and %redux_summedk (.b64) stand in for the
 * cells and queues of its storage, and the shared text has the functions that ptx/loop-bins.ptx calls.
 */
struct redux_gpu_code {
    const unsigned char *redux_packed;
    redux_text redux_shared; /* the functions and constants that the blocks use; may be 0 */
    /* Light and nest: one lane's terms, at the `count` (0 to 32) positions first, first + 32, ... of a row.
     * Unrolled 4, 8, 16 and 32 times; any but one may be 0. */
    redux_text redux_lane[4];
    redux_text redux_row;    /* heavy and nest: one whole row, for a nest only if it has at most 32 terms */
    redux_text redux_serial; /* as redux_loop.redux_serial, on one thread */
    /* Heavy: one row on each aligned group of REDUX_GROUP_SIZE lanes, which all get its state. May be 0.
     */
    redux_text redux_group;
    /* Merges the words %redux_next0, ... into %redux_word0, ..., as the accumulator that starts at word
     * %redux_row. */
    redux_text redux_merge;
    /* With scans, these take the place of the lanes. Each takes a batch of a lane's terms, from its row
     * %redux_row on. The first two set %redux_afterR_K (.b64) to the share of term R in scan K, and
     * %redux_stopped to why any has stopped. The others find the prefixes there and in %redux_beforeR_K, and
     * go on from the words of the last batch. The first of each pair needs a whole batch; for the second,
     * `count` is signed. */
    redux_text redux_scanning[4];
    int redux_calls_libm; /* so its last bits may differ from the CPU's */
};

/* Up to so many iterations, a loop with scans runs as written. */
enum { REDUX_SHORT_SCAN = 1024 };

/* The scans of a light loop are its first accumulators, of one word each. Terms leave those words alone. */
struct redux_scans {
    unsigned redux_count, redux_batch;
    /* The offset in the captures of a pointer for each, to an array of the prefixes before each position. */
    unsigned redux_prefixes;
    unsigned redux_is_exact; /* no accumulator rounds, so any order gives the same bits */
    void (*redux_starts)(const void *, union redux_word *); /* leaves the starting values */
    /* For each instruction set: fills each scan's array with the shares of up to 1024 terms. */
    void (*redux_shares[3])(const void *, redux_u64 /* first */, unsigned /* count */, void *const *);
};

enum { REDUX_FORM_LIGHT, REDUX_FORM_HEAVY, REDUX_FORM_NEST };
enum { REDUX_PREFER_AUTO, REDUX_PREFER_CPU, REDUX_PREFER_GPU };
enum { REDUX_CODE_GENERIC, REDUX_CODE_AVX2, REDUX_CODE_AVX512, REDUX_CODES };

/* Bits of redux_loop.redux_traits. */
enum {
    REDUX_REPEATABLE = 1,      /* it stores to no array that it reads */
    REDUX_USES_FLOATS = 2,     /* and so depends on the floating-point environment, and may change it */
    REDUX_GUARDS_FLOATS = 4,   /* a condition skips a division or the like, which vectors do all the same */
    REDUX_FAST_MATH = 8,       /* its compiler was told that subnormal numbers do not matter */
    REDUX_FLAGS_TESTED = 16,   /* its file tests the exception flags */
    REDUX_CALLS_UNSEEN = 32,   /* a function of the program's, whose body is in another file */
    REDUX_SETS_SIGNGAM = 64,   /* by lgamma */
    REDUX_UNKNOWN_STACK = 128, /* a term may use more than the call's redux_stack */
    REDUX_MAY_STOP = 256,
    REDUX_ASSERTS = 512,       /* on a GPU, a false assertion stops its term */
    REDUX_ONLY_STORES = 1024,  /* its one word says at most that a term has stopped */
    REDUX_GROUPS_STORE = 2048, /* redux_group is right only if no array that is stored to overlaps another */
    REDUX_FIXED_PATHS = 4096,  /* no address or condition depends on a floating value */
    REDUX_GOES_ACROSS = 1 << 23, /* a nest whose neighbouring rows, and not columns, store side by side */
    REDUX_ROWS_IN_TILES =
        1 << 24,           /* a nest whose order is free: a count of several lengths takes so many rows */
    REDUX_DENSE = 1 << 25, /* redux_tile takes some columns of one run, and redux_row one column */
    REDUX_LONG_TILES = 1 << 26, /* the order is free, and one call takes up to REDUX_LONGEST_TILE terms */
    REDUX_ROWS_SIDE_BY_SIDE = 1 << 27, /* redux_rows is quickest for multiples of REDUX_SIDE_BY_SIDE */
    REDUX_SMALL_GROUPS = 1 << 28,      /* so that a warp has more rows, whose elements lie side by side */
    REDUX_GROUPS_LOAD_AHEAD = 1 << 29  /* redux_group wants registers for many loads */
};

enum { REDUX_SIDE_BY_SIDE = 16, REDUX_LONGEST_TILE = REDUX_FEW_UPDATES };
#define REDUX_GROUP_SIZE(traits) ((traits)&REDUX_SMALL_GROUPS ? 4 : 8)

enum {
    REDUX_AGAIN = 1, /* run it again as written; only for a loop that is repeatable */
    /* A sum is not finite, or a GPU has met terms for which its order matters. On the CPU, the order can be
     * to blame only if an operation has overflowed. */
    REDUX_AGAIN_IF_UNSAFE = 2
};

/* What is constant about a loop. The first argument of each function is the captures: the values that the
 * body uses, its bounds, and the accumulators' starting values. They start with its trips, as a u64. */
struct redux_loop {
    unsigned redux_version; /* REDUX_LOOP_VERSION; it and redux_where stay where they are in every version */
    unsigned redux_traits;
    const char *redux_where; /* file:line */
    unsigned redux_form, redux_prefer;
    unsigned redux_cost; /* rough scalar operations in one term; steers threads and placement, never bits */
    unsigned redux_captures_size;
    unsigned redux_accumulator_count, redux_binned_count;
    const struct redux_accumulator *redux_accumulators;
    struct redux_cpu_code redux_cpu[REDUX_CODES]; /* by instruction set; if NULL, the one below serves */
    /* a = a op b */
    void (*redux_combine)(union redux_word * /* a */, const union redux_word * /* b */);
    /* Turns the state of all terms into the final values, by bringing in the starting values. Returns 0, or
     * the reasons to run the loop again as written. */
    int (*redux_finish)(const void *, union redux_word *);
    /* Runs the whole loop as written, and leaves the final values. */
    void (*redux_serial)(const void *, union redux_word *);
    const struct redux_gpu_code *redux_gpu; /* NULL if the loop is CPU only */
    void **redux_plan; /* a static pointer, initially NULL, that belongs to the library */
    const struct redux_bins *redux_binned;
    unsigned redux_tests, redux_watched_count; /* the first is that array's offset in the captures */
    const struct redux_scans *redux_scans;     /* NULL if it has none */
    const struct redux_loop *const
        *redux_listed[2]; /* the start and end of all in its executable or library */
};

/* Bits of redux_call.redux_flags. */
enum {
    REDUX_CALL_IN_ORDER = 1, /* the pointers overlap: run as written */
    REDUX_CALL_IF_FALSE = 2, /* run as written, on the CPU if it can reach the data */
    REDUX_CALL_IN_PLACE = 4, /* the caller will run the original loop: only log it, and ready its data */
    REDUX_CALL_SURVEY = 8,   /* only find the totals of its scans, and store nothing */
    REDUX_CALL_SHORT = 16    /* its rows have at most 32 terms in all: run as written, wherever the data is */
};

/* One execution of a loop. */
struct redux_call {
    const void *redux_captures;
    redux_u64 redux_rows, redux_length;
    unsigned redux_flags, redux_extent_count;
    const struct redux_extent *redux_extents;
    redux_u64 redux_cost;    /* replaces the loop's, unless it is 0 */
    redux_u64 redux_stack;   /* bytes for a term's variables, if they are many */
    redux_i64 redux_threads; /* what the directive asks for, if positive */
};

/* Runs a loop, leaves the final values in the state, and returns 1. Returns 0 if the caller is to run the
 * original loop instead. Calls the error handler if neither will do. */
REDUX_LOOP_API int redux_loop_run(const struct redux_loop *, const struct redux_call *, union redux_word *);
/* Readies the data regions for a loop that has not been rewritten, at this file:line. Returns 0. */
REDUX_LOOP_API int redux_loop_as_written(const char *);
/* Sets errno, and returns what it was. */
REDUX_LOOP_API int redux_loop_swap_errno(int);

/* While this is not zero, a rewritten file may run a loop over host data without the library, with the code
 * in redux_cpu[redux_loop_direct - 1]. It is zero until the first redux_loop_run, while a data region has
 * an array on the GPU, and under logging, checking or a forced GPU. Read it with a relaxed atomic load. */
REDUX_LOOP_API extern int redux_loop_direct;

/* For a loop that uses floats, the floating-point control register must also have this value, apart from
 * flushing. In a program that tests the exception flags, the value is an impossible one. */
REDUX_LOOP_API extern unsigned redux_loop_usual_mode;

/* Reads a few bytes that a loop needs before it starts, wherever their current value is. The loop itself
 * might never have read them, so bytes that do not exist are zero. */
REDUX_LOOP_API void redux_loop_fetch(void * /* to */, const void * /* from */, unsigned /* size */);
/* Whether every one of these bytes can be read without a fault. */
REDUX_LOOP_API int redux_loop_readable(const void *, redux_i64 /* size */);

/* Where an access goes that may follow pointers on its way. For each value of its axes, the address starts at
 * the root, and takes each step in turn, with a pointer loaded between one and the next. A step is a constant
 * and a factor for each axis. The first axes tell which iterations make the access: they are its owner. */
enum { REDUX_ROW_LEVELS = 5, REDUX_ROW_AXES = 6 };
struct redux_path {
    redux_i64 redux_root, redux_writes, redux_loads, redux_axes;
    redux_i64 redux_owning; /* how many axes; -1 if any iteration may make it */
    redux_i64 redux_size;
    redux_i64 redux_stride; /* from one column to the next, if an owner has several */
    redux_i64 redux_all[2]; /* the least and greatest offsets from the last step's address */
    redux_i64 redux_one[2]; /* and the same, for column 0 */
    redux_i64 redux_axis[REDUX_ROW_AXES][2];
    redux_i64 redux_step[REDUX_ROW_LEVELS][1 + REDUX_ROW_AXES];
};
/* Whether no iteration stores to what another reaches. Two paths without a load are not compared. */
REDUX_LOOP_API int redux_loop_rows_apart(const struct redux_path *, unsigned, int /* has columns */);

/* Stores a result in the host's memory, and in any data region that holds it. */
REDUX_LOOP_API void redux_loop_store(void * /* to */, const void * /* from */, unsigned /* size */);

/* Where the next functions take a string first, it is the directive's file:line, for the error handler. */
REDUX_LOOP_API void redux_loop_fail(const char *, int /* status */, const char * /* cause */);
REDUX_LOOP_API void redux_loop_stray(const char *, const char * /* section */) __attribute__((__noreturn__));
/* Returns zeroed memory. */
REDUX_LOOP_API void *redux_loop_allocate(const char *, redux_u64);
REDUX_LOOP_API void redux_loop_free(void *);
/* Lends the host the current bytes at an address in any kind of memory, and takes them back changed. */
REDUX_LOOP_API void *redux_loop_borrow(const char *, void *, redux_u64);
REDUX_LOOP_API void redux_loop_give_back(const char *, void *, redux_u64, void * /* as borrowed */);

/* A copy of a section whose rows are pointers. There are no cells if it is empty, or if some rows overlap or
 * are missing. */
struct redux_gathered {
    void *redux_cells;
    char *redux_start; /* of the lowest row; the highest ends `reach` bytes further on */
    redux_i64 redux_reach;
    redux_u64 redux_rows, redux_row_bytes;
};
REDUX_LOOP_API struct redux_gathered redux_loop_gather(const void * /* table */, redux_u64 /* rows */,
                                                       redux_i64 /* bytes skipped in each */,
                                                       redux_u64 /* bytes taken */);
/* Frees the cells; if the loop has run on them, after storing them in the rows. */
REDUX_LOOP_API void redux_loop_scatter(const char *, const struct redux_gathered *,
                                       unsigned /* cell's size */, int /* has run */);

/* Takes the terms out of a queue. */
REDUX_LOOP_API void redux_loop_drain(struct redux_queue *);

/* Exact sums. The values are `count` floats of `size` bytes, one for each cell. A cell takes its starting
 * value once: from redux_loop_start_exact, or else when it is rounded. A value without terms is kept. */
REDUX_LOOP_API void redux_loop_deposit(void * /* cell */, double);
REDUX_LOOP_API void redux_loop_merge_exact(void *, const void *, redux_u64 /* count */);
REDUX_LOOP_API void redux_loop_start_exact(void *, const void *, redux_u64 /* count */, unsigned /* size */);
/* For a loop that runs in place: if something else then changes a value, its cell's terms are dropped. */
REDUX_LOOP_API void redux_loop_watch_exact(void *, const void *, redux_u64 /* count */, unsigned /* size */);
REDUX_LOOP_API void redux_loop_round_exact(void *, void *, redux_u64 /* count */, unsigned /* size */);

/* Until it is called again, or fails, this thread's loops use at most so many threads (0: any number), and a
 * failure first calls the function, if there is one, with the status and the cause. */
REDUX_LOOP_API void redux_loop_join(unsigned, void (*)(int, const char *));

/* These two are collective, and in libredux-mpi. The int is a communicator, from MPI_Comm_c2f. The first
 * returns the rank; from then until the last exchange, a failure on one rank is a failure on all. */
REDUX_LOOP_API int redux_comm_begin(const char *, int, unsigned /* exchanges */);
/* One exchange, with `gap` at first 0. Returns 1 each time that the caller is to merge `theirs`, from higher
 * ranks, into `mine`, and 0 once `mine` is the total. */
REDUX_LOOP_API int redux_comm_step(const char *, void * /* mine */, void * /* theirs */, redux_u64 /* size */,
                                   redux_i64 * /* gap */);

/* One array of a `data` or `update` directive. */
struct redux_region_array {
    const char *redux_name;
    const void *redux_start;
    redux_i64 redux_bytes;
    redux_u64 redux_access; /* in or update device: REDUX_READS; out or update host: REDUX_WRITES */
};

struct redux_region;

/* The first argument is the directive's file:line. The first function opens an independent region, and the
 * second one whose code makes the calls below; both return null if a region could do nothing.
 * redux_region_close takes the address of the variable that holds the region, to suit the cleanup attribute.
 */
REDUX_LOOP_API struct redux_region *redux_region_open(const char *, const struct redux_region_array *,
                                                      unsigned);
REDUX_LOOP_API struct redux_region *redux_region_open_coherent(const char *,
                                                               const struct redux_region_array *, unsigned);
/* The region around main. */
REDUX_LOOP_API struct redux_region *redux_region_open_program(const char *);
REDUX_LOOP_API struct redux_region *redux_region_current(void);
REDUX_LOOP_API void redux_region_close(struct redux_region **);
REDUX_LOOP_API void redux_region_update(const char *, const struct redux_region_array *, unsigned);

/* Around unseen code, which the string describes. Unless `always`, an independent region goes on. */
REDUX_LOOP_API struct redux_region *redux_region_suspend(const char *, int /* always */);
/* Around a plain loop. While the GPU has nothing, it can run as written. */
REDUX_LOOP_API struct redux_region *redux_region_suspend_if_empty(void);
REDUX_LOOP_API void redux_region_resume(struct redux_region *const *);

/* This thread's windows for plain code: so many for reading, and as many after them for writing. A kernel's
 * launch empties them all. */
enum { REDUX_WINDOWS = 256 };
REDUX_LOOP_API struct redux_window *redux_region_windows(void) __attribute__((__const__));
/* Before plain code reads or writes these bytes. If there is a window, their neighbours move too, and it
 * is set to lie around them. */
REDUX_LOOP_API void redux_region_touch(const volatile void *, redux_u64, int /* writes */,
                                       struct redux_window *);
REDUX_LOOP_API void redux_region_read_string(const volatile void *);
/* Before plain code reads at addresses that it cannot name: integers and pointers, or anything. */
REDUX_LOOP_API void redux_region_fetch(const char *, int /* reals too */);
/* Before a block of memory is freed, or after it has been allocated and cleared. */
REDUX_LOOP_API void redux_region_forget(const volatile void *);

/* A file with a directive of OpenMP's or OpenACC's for a device calls the first before main. */
REDUX_LOOP_API void redux_note_offloading(void);
REDUX_LOOP_API int redux_program_offloads(void);
/* So does this file, which may share a real device's addresses with CUDA. A program cannot have both kinds.
 */
REDUX_LOOP_API void redux_note_cuda_addresses(const char *);
/* Sets whether the loop that this thread is about to run in place should have a team, and returns what that
 * was. */
REDUX_LOOP_API int redux_loop_swap_team(int);
/* Whether no other thread of the program can be running. */
REDUX_LOOP_API int redux_is_only_thread(void);

/* Before any call of MPI; after one that begins a transfer, with its request and the bytes that it will fill;
 * and before one that ends it. */
REDUX_LOOP_API void redux_region_communicate(void);
REDUX_LOOP_API void redux_region_start_transfer(redux_u64, struct redux_window);
REDUX_LOOP_API void redux_region_end_transfer(redux_u64);

#endif
