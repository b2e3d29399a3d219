/// A context holds the threads and the memory that rendering uses.
/// One thread uses it at a time; separate contexts are independent.
#ifndef RASTRUM_CONTEXT_H
#define RASTRUM_CONTEXT_H

#include <rastrum/cpu.h>
#include <rastrum/memory.h>

RST_BEGIN_DECLS

typedef struct rst_context rst_context;

enum { RST_MAX_THREADS = 256 };

typedef void rst_job(void *data, int32_t index);

/// The host's job system. With it, rastrum starts no threads.
typedef struct rst_jobs {
    /// Runs `job(data, i)` for each i below `count`, and returns when all have finished.
    /// Jobs never wait for each other, so a plain loop is valid.
    void (*parallel_for)(void *user, int32_t count, rst_job *job, void *data);
    void *user;
} rst_jobs;

/// Hears how far long work has come, and can stop it.
typedef struct rst_progress {
    /// `activity` is a few words, such as "drawing", and `done` goes from 0 to 1 within it. Return
    /// false to cancel: the call at work then fails with RST_ERROR_CANCELLED, and the context stays
    /// usable. A pass calls this at its start and then every few milliseconds. It runs on any of
    /// the context's threads, but never on two at once, and must not use the context.
    bool (*report)(void *user, const char *activity, float done);
    void *user;
} rst_progress;

/// Zero fields select the defaults. No field changes a pixel.
typedef struct rst_context_desc {
    /// The caller's included. Default: rst_available_cores(). Without `jobs`, no more start than
    /// the process's affinity lets run at once.
    int32_t threads;
    rst_isa isa; ///< One that the processor lacks is an error. Default: the widest.
    /// A pass that needs more bytes than about this draws what it has and goes on. It then keeps
    /// the depth and samples of the whole target as well. What its draws saw of textures and meshes
    /// that have since been updated or released counts too. Default: 512 MiB.
    size_t pass_memory;
    rst_allocator allocator;
    rst_jobs jobs;
    rst_progress progress;
} rst_context_desc;

/// Figures for the last finished pass.
typedef struct rst_statistics {
    uint64_t draws;      ///< Accepted ones.
    uint64_t primitives; ///< Submitted by those draws.
    uint64_t rounds;     ///< 1 unless the pass ran into `pass_memory`.
    size_t memory;       ///< Bytes that the context keeps for the next pass.
} rst_statistics;

/// `desc` may be NULL. Threads start when first needed, and sleep between passes. If none can
/// start, the caller does the work. A context keeps working in the child of a fork.
RST_API rst_context *rst_context_create(const rst_context_desc *desc, rst_error *error);

/// Abandons any open pass. `context` may be NULL.
RST_API void rst_context_destroy(rst_context *context);

/// The description with its defaults filled in.
RST_API const rst_context_desc *rst_context_describe(const rst_context *context);

RST_API rst_statistics rst_context_statistics(const rst_context *context);

/// Gives back the memory kept for the next pass; within a pass it does nothing. A context does so
/// by itself after 64 passes in a row that needed only a small part of it.
RST_API void rst_context_trim(rst_context *context);

/// Replaces the hook. All zeros removes it.
RST_API void rst_context_set_progress(rst_context *context, rst_progress progress);

/// For long work of your own: calls the hook, and fails with RST_ERROR_CANCELLED if that refuses,
/// which also cancels an open pass. True at once without a hook, or if `context` is NULL.
/// Jobs may call this, and then take turns.
RST_API bool rst_report_progress(rst_context *context, const char *activity, float done,
                                 rst_error *error);

/// Runs `job(data, i)` for each i below `count` on the context's threads, in IEEE's default
/// floating-point mode, and waits. A NULL context runs them on the caller. Jobs must not use it,
/// except to report progress.
RST_API void rst_parallel_for(rst_context *context, int32_t count, rst_job *job, void *data);

/// The cores that this process may use, given its affinity and its container's quota.
RST_API int32_t rst_available_cores(void);

/// The bytes that this process may use, given the machine's memory, its container's limit and its
/// own resource limits.
RST_API uint64_t rst_available_memory(void);

RST_END_DECLS

#endif
