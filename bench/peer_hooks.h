// Put before the peer's source, this gives it the variants and has it report its start-up time and
// memory. No hook lies inside a timed frame.
#ifndef BENCH_PEER_HOOKS_H
#define BENCH_PEER_HOOKS_H

#include "usage.h"
#include "variants.h"

#include <EGL/egl.h>

static double scene_ready_ms;

static bool create_scene_and_start_clock(scn_scene *scene, const char *name, uint32_t seed,
                                         float scale)
{
    const bool created = variant_create(scene, name, seed, scale);
    scene_ready_ms = clock_ms();
    return created;
}

static void report_and_terminate(EGLDisplay display)
{
    // peer.sh keeps only one line of the standard output.
    print_usage(stderr, scene_ready_ms);
    eglTerminate(display);
}

#define scn_create create_scene_and_start_clock
#define eglTerminate report_and_terminate

#endif
