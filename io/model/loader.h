// What every reader works with: the scene being filled, limits, warnings, memory and threads.
#ifndef MODEL_LOADER_H
#define MODEL_LOADER_H

#include <rastrum/model.h>

#define RSTI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// A growing array. It starts as all zeros, and its items are freed with rst_free.
typedef struct rsti_array {
    void *items;
    size_t count, capacity;
} rsti_array;

/// Jobs may read it; only the thread that loads may call the functions that change it.
typedef struct rsti_loader {
    rst_scene *scene;
    rst_model_options options; ///< With the defaults filled in.
    const rst_allocator *allocator;
    rst_error *error; ///< Never NULL.
    uint64_t geometry_bytes, primitives;
    uint32_t loss_count, remark_count;
    rst_model_finder *finder; ///< Made when a file is first looked for.
    rsti_array scratch;       ///< Of pointers to blocks.
    rsti_array files;         ///< Of paths.
    /// In scratch memory, a bool for each material: only a guess keeps it from being opaque.
    rsti_array guessed_cut_outs;
    rsti_array postponed_textures; ///< In scratch memory: the jobs of rsti_textures_finish.
} rsti_loader;

/// Reports a damaged file, and is false.
#define rsti_refuse(error, ...) (rst_fail(error, RST_ERROR_FORMAT, __VA_ARGS__), false)

void rsti_notify(rsti_loader *loader, rst_model_notice kind, const char *format, ...) RST_PRINTF(3);

/// Tells of something that the picture lacks.
#define rsti_warn(loader, ...) rsti_notify(loader, RST_NOTICE_LOSS, __VA_ARGS__)
/// Tells of an oddity that leaves the picture whole.
#define rsti_remark(loader, ...) rsti_notify(loader, RST_NOTICE_REMARK, __VA_ARGS__)

/// Replaces control characters, which names from a file may bring into a message.
void rsti_make_printable(char *message);

/// Zeroed memory that lasts until rsti_finish.
void *rsti_scratch(rsti_loader *loader, size_t count, size_t item_size);

/// Records a file that the model draws on, and returns a copy of the path in scratch memory.
const char *rsti_note_file(rsti_loader *loader, const char *path);

/// Once the scene has all of its parts (cut_outs.c).
bool rsti_review_cut_outs(rsti_loader *loader);

/// Reports the files, and frees all but the scene.
void rsti_finish(rsti_loader *loader);

/// Lets the context's hook cancel, from long work on the loading thread. Jobs and claims of
/// geometry do this by themselves.
bool rsti_poll_loader(rsti_loader *loader);

/// Other libraries take their memory from malloc. While one works, a block of about its size stands
/// in for it, untouched, so that an allocator with a budget has its say. For rst_free.
static inline void *rsti_stand_in(const rst_allocator *allocator, uint64_t size, rst_error *error)
{
    return rst_allocate(allocator, size < SIZE_MAX ? (size_t)size : SIZE_MAX, 1, error);
}

/// Count `count` items of `each` against a limit, before they are made.
bool rsti_claim_geometry(rsti_loader *loader, uint64_t count, uint64_t each);
bool rsti_claim_primitives(rsti_loader *loader, uint64_t count, uint64_t each);
bool rsti_check_nodes(rsti_loader *loader, uint64_t count);

typedef bool rsti_job(void *data, size_t index, rst_error *error);

/// Runs jobs on the context's threads, telling its progress hook of each. Of those that fail, the
/// lowest index is reported.
bool rsti_run_jobs(rsti_loader *loader, size_t count, rsti_job *job, void *data);

/// Adds a root that shows the scene's parts from `first_part` on.
void rsti_add_node(rsti_loader *loader, const char *name, int32_t first_part);

/// Adds `count` uninitialised items and returns the first, or NULL.
static inline void *rsti_array_extend(const rst_allocator *allocator, rsti_array *array,
                                      size_t count, size_t item_size, rst_error *error)
{
    if (!array->items || count > array->capacity - array->count) {
        void *items = rst_reserve(allocator, array->items, &array->capacity, array->count + count,
                                  item_size, error);
        if (!items) return NULL;
        array->items = items;
    }
    array->count += count;
    return (uint8_t *)array->items + (array->count - count) * item_size;
}

static inline size_t rsti_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

/// Little-endian, at any alignment.
static inline uint32_t rsti_load32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
