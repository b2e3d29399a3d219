// Sutherland and Hodgman, "Reentrant polygon clipping" (1974), in double precision.
#include "clip.h"

#include <math.h>
#include <string.h>

enum { X, Y, Z, W, SECOND, THIRD, FIELD_COUNT };

// A clip-space position, and the weights of the primitive's second and third corners.
typedef struct point {
    double fields[FIELD_COUNT];
    int32_t corner; // Or -1 for a new point.
} point;

typedef struct polygon {
    point points[RSTI_MAX_CLIPPED];
    uint32_t count;
} polygon;

// Keeps `side * (fields[axis] - bound * w) >= 0`.
typedef struct plane {
    int axis;
    double side, bound;
} plane;

static double distance(const point *p, plane by)
{
    return by.side * (p->fields[by.axis] - by.bound * p->fields[W]);
}

// The result depends only on which end is inside, so primitives that share an edge get the same
// bits. It starts from the nearer end, whose precision a far end would swamp.
static point crossing(const point *inside, const point *outside, plane by)
{
    const double in = distance(inside, by), out = -distance(outside, by);
    const point *from = in <= out ? inside : outside, *to = in <= out ? outside : inside;
    const double amount = (in <= out ? in : out) / (in + out);
    point result = {.corner = -1};
    for (int i = 0; i < FIELD_COUNT; i++)
        result.fields[i] = from->fields[i] + (to->fields[i] - from->fields[i]) * amount;
    result.fields[by.axis] = by.bound * result.fields[W];
    return result;
}

static void add(polygon *shape, point p)
{
    // Rounding can dent a polygon enough to cross a plane more than twice.
    if (shape->count < RSTI_MAX_CLIPPED) shape->points[shape->count++] = p;
}

static void cut(polygon *shape, plane by, bool closed)
{
    uint32_t outside = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        outside |= (uint32_t)(distance(&shape->points[i], by) < 0) << i;
    if (!outside) return;

    const polygon before = *shape;
    shape->count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        const uint32_t next = i + 1 < before.count ? i + 1 : 0;
        const point *here = &before.points[i], *there = &before.points[next];
        const bool here_inside = !(outside >> i & 1), there_inside = !(outside >> next & 1);
        if (here_inside) add(shape, *here);
        if (here_inside != there_inside && (closed || next))
            add(shape, here_inside ? crossing(here, there, by) : crossing(there, here, by));
    }
}

static double clamp(double value, double low, double high)
{
    return value > low ? value < high ? value : high : low;
}

static rsti_screen_vertex project(const rsti_pipeline *pipeline, const point *p,
                                  const double high[2])
{
    const double low = -RSTI_GUARD_BAND * RSTI_SUBPIXELS, w = p->fields[W];
    double screen[3];
    for (int axis = X; axis <= Z; axis++)
        screen[axis] = p->fields[axis] / w * pipeline->scale[axis] + pipeline->offset[axis];
    const double depth = pipeline->key.state.depth_clamp
                             ? clamp(screen[Z], -RSTI_DEPTH_LIMIT, RSTI_DEPTH_LIMIT)
                             : clamp(screen[Z], pipeline->depth_low, pipeline->depth_high);
    return (rsti_screen_vertex){(int32_t)rint(clamp(screen[X], low, high[X])),
                                (int32_t)rint(clamp(screen[Y], low, high[Y])), (float)depth,
                                (float)clamp(w, 0x1p-126, 0x1p127)};
}

static void write_varyings(const rsti_pipeline *pipeline, const rsti_clip_corner *corners,
                           const point *p, float *varyings)
{
    const float *first = (const float *)(corners[0].shaded + 1);
    const float *second = (const float *)(corners[1].shaded + 1);
    const float *third = (const float *)(corners[2].shaded + 1);
    for (uint32_t i = 0;
         i < (pipeline->vertex_size - sizeof(rsti_screen_vertex)) / sizeof *varyings; i++) {
        const double base = first[i];
        varyings[i] = pipeline->key.shader.flat_varyings >> i & 1
                          ? first[i]
                          : (float)(base + (second[i] - base) * p->fields[SECOND] +
                                    (third[i] - base) * p->fields[THIRD]);
    }
}

uint32_t rsti_clip(const rsti_pipeline *pipeline, rst_pass_info pass,
                   const rsti_clip_corner *corners, uint8_t *vertices)
{
    polygon shape;
    shape.count = pipeline->key.corner_count;
    for (int32_t i = 0; i < (int32_t)shape.count; i++) {
        const rst_vec4 p = corners[i].position;
        shape.points[i] = (point){{p.x, p.y, p.z, p.w, i == 1, i == 2}, i};
    }

    const bool closed = pipeline->key.corner_count == 3;
    const double low = -RSTI_GUARD_BAND * RSTI_SUBPIXELS;
    const double high[2] = {(pass.width + RSTI_GUARD_BAND) * RSTI_SUBPIXELS,
                            (pass.height + RSTI_GUARD_BAND) * RSTI_SUBPIXELS};
    // Without these, the sides of the guard band still cut off what is behind the eye: between
    // two opposite ones, low w <= x <= high w, which no negative w satisfies.
    if (!pipeline->key.state.depth_clamp) {
        cut(&shape, (plane){Z, 1, 0}, closed);
        cut(&shape, (plane){Z, -1, 1}, closed);
    }
    for (int axis = X; axis <= Y; axis++) {
        const double scale = pipeline->scale[axis], offset = pipeline->offset[axis];
        const double side = scale > 0 ? 1 : -1;
        cut(&shape, (plane){axis, side, (low - offset) / scale}, closed);
        cut(&shape, (plane){axis, -side, (high[axis] - offset) / scale}, closed);
    }
    if (shape.count < pipeline->key.corner_count) return 0;

    for (uint32_t i = 0; i < shape.count; i++) {
        const point *p = &shape.points[i];
        // Only the eye itself can be left with no w, and what passes through it is seen edge-on.
        if (!(p->fields[W] > 0)) return 0;
        rsti_screen_vertex *vertex = (rsti_screen_vertex *)(vertices + i * pipeline->vertex_size);
        const bool projected = p->corner >= 0 && corners[p->corner].shaded->x != RSTI_UNPROJECTED;
        *vertex = projected ? *corners[p->corner].shaded : project(pipeline, p, high);
        write_varyings(pipeline, corners, p, (float *)(vertex + 1));
    }
    return shape.count;
}
