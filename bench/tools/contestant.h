// A renderer of one family of workloads. A process runs one contestant on one workload.
#ifndef BENCH_TOOLS_CONTESTANT_H
#define BENCH_TOOLS_CONTESTANT_H

#include <rastrum/rastrum.h>

enum { WIDTH = 1920, HEIGHT = 1080 };

typedef struct contestant {
    /// Builds and uploads the workload. Only rastrum uses `context`.
    void (*prepare)(const char *name, uint32_t seed, rst_context *context);
    void (*frame)(void); ///< Returns when the last pixel is in memory.
    /// The last frame, of WIDTH by HEIGHT pixels. Of a depth texture, a part as RST_FLOAT32.
    rst_image (*picture)(void);
} contestant;

extern const contestant script_on_rastrum, script_on_gl, flat_on_rastrum, flat_on_pixman;

/// Exits with `message` unless `succeeded`.
void require(bool succeeded, const char *message);

#endif
