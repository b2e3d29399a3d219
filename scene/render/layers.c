#include "layers.h"

#include <rastrum/lane.h>

#include <string.h>

enum { FEWEST_LAYERS = 4, MOST_GLASS = 4, MOST_GLASS_AT_BEST = 8 };

// Under this many layers, exchanging two changes a pixel by a hundredth of their difference at
// most. That is not worth more passes for the few pixels, mostly on outlines, that lie so deep.
enum { DEEP_LAYER = 6 };

// Below this alpha a surface changes no pixel, and its place in the order does not matter.
#define FAINTEST_ALPHA 0.002f

// Each layer takes a picture of depths, and draws the items twice more.
static int32_t affordable_layers(const rsti_view *view, const rsti_window *window, uint64_t cost)
{
    const double primitives = view->quality == RST_QUALITY_BEST ? 64e6 : 4e6, depths = 0x1p25;
    const double layers =
        rsti_smaller(primitives / (double)cost, depths / ((double)window->width * window->height));
    return (int32_t)rsti_smaller(rsti_larger(layers, FEWEST_LAYERS), RSTI_MOST_LAYERS);
}

static void start(rsti_layers *layers, const rsti_window *window, const float *front)
{
    layers->count = 1;
    layers->width = window->width;
    layers->height = window->height;
    layers->front = front;
}

static size_t area_of(const rsti_layers *layers)
{
    return (size_t)layers->width * (size_t)layers->height;
}

// With zeros after its end, for a last whole vector. It has no pixels on failure.
static rst_image reserve(const rsti_layers *layers, rsti_plane *plane, const rst_context *context,
                         rst_error *error)
{
    float *values = rst_reserve(rsti_allocator_of(context), plane->values, &plane->capacity,
                                area_of(layers) + RST_LANES, sizeof *values, error);
    if (values) {
        plane->values = values;
        memset(values + area_of(layers), 0, RST_LANES * sizeof *values);
    }
    return (rst_image){values, layers->width, layers->height, 0, RST_FLOAT32};
}

static rsti_slab behind(const rsti_layers *layers, int32_t index)
{
    return (rsti_slab){index > 0 ? layers->borders[index - 1].values : layers->front, NULL,
                       layers->width, layers->height};
}

rsti_slab rsti_layer_slab(const rsti_layers *layers, int32_t index)
{
    rsti_slab slab = behind(layers, index);
    if (index + 1 < layers->count) slab.farther = layers->borders[index].values;
    return slab;
}

void rsti_layers_release(rsti_layers *layers, const rst_allocator *allocator)
{
    for (int i = 0; i < RSTI_MOST_LAYERS; i++)
        rst_free(allocator, layers->borders[i].values);
    for (int i = 0; i < 2; i++)
        rst_free(allocator, layers->spare[i].values);
}

// ---- Blended surfaces -------------------------------------------------------------------------

// Where a pixel's samples see different surfaces, the mean of their depths lies between those, and
// so takes the nearer off first. Depths within a pixel's width of each other are more likely those
// of one surface's triangles, which need no order, so there the border is moved past them all.
static void settle_border(const rsti_layers *layers, float *border, rst_vec2 depth_step)
{
    for (size_t i = 0, area = area_of(layers); i < area; i += RST_LANES) {
        const rst_lane covered = rst_lane_load(layers->spare[0].values + i);
        const rst_lane mean = rst_lane_keep(covered > 0, rst_lane_load(border + i) / covered);
        const rst_lane spread = rst_lane_abs(mean - rst_lane_load(layers->spare[1].values + i));
        const rst_mask close = spread < (mean * depth_step.x + depth_step.y) * 0.5f;
        rst_lane_store(border + i, mean - rst_lane_keep(close, spread));
    }
}

// What a peel has drawn, in samples.
typedef struct findings {
    uint64_t opaque, translucent;
} findings;

// With four samples, so that it meets every surface that the colour pass will.
static bool peel_blended(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                         rsti_choice choice, int32_t index, findings *found, rst_error *error)
{
    rst_context *context = view->context;
    const rst_image sums = reserve(layers, &layers->borders[index], context, error);
    const rst_image covered = reserve(layers, &layers->spare[0], context, error);
    const rst_image first = reserve(layers, &layers->spare[1], context, error);
    if (!sums.pixels || !covered.pixels || !first.pixels) return false;
    rst_begin(context, &(rst_pass_desc){.targets = {{.image = sums}, {.image = covered}},
                                        .depth = first,
                                        .reverse_z = true,
                                        .samples = 4});
    rsti_painter painter;
    rsti_painter_open(&painter, context, &view->queue, &view->camera, window);
    painter.choice = choice;
    if (index == 0 || found->opaque > 0) {
        painter.stage.slab = behind(layers, 0);
        painter.state.samples_passed = &found->opaque;
        painter.state.keep_channels = RST_CHANNEL_ALL;
        rsti_paint_shapes(&painter, &view->queue.blended, RSTI_PBR_DEPTH, RSTI_OPAQUE_ALPHA);
        painter.state.keep_channels = 0;
    }
    found->translucent = 0;
    painter.stage.slab = behind(layers, index);
    painter.state.samples_passed = &found->translucent;
    painter.state.depth_compare = RST_COMPARE_GREATER;
    rsti_paint_shapes(&painter, &view->queue.blended, RSTI_PBR_DEPTH, FAINTEST_ALPHA);
    if (!rst_end(context, error)) return false;
    const rst_vec2 step = rsti_camera_depth_step(&view->camera);
    if (found->translucent > 0)
        settle_border(layers, sums.pixels,
                      (rst_vec2){step.x / window->scale, step.y / window->scale});
    return true;
}

// Exporters mark whole models as blended. Their opaque pixels end the peeling, as a last layer.
bool rsti_layers_of_blended(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                            rsti_choice choice, const float *front, rst_error *error)
{
    start(layers, window, front);
    if (view->queue.blended_cost == 0) return true;
    const int32_t most = affordable_layers(view, window, view->queue.blended_cost);
    findings found = {0, 1};
    uint64_t first = 0;
    for (int32_t i = 0; i < most && found.translucent > 0; i++) {
        if (!peel_blended(layers, view, window, choice, i, &found, error)) return false;
        if (found.translucent > 0 || found.opaque > 0) layers->count = i + 1;
        if (i == 0) first = found.translucent;
        const bool deep = i >= DEEP_LAYER && view->quality != RST_QUALITY_BEST;
        if (deep && found.translucent < first / 32) break;
    }
    return true;
}

void rsti_paint_layers(rsti_painter *painter, const rsti_layers *layers)
{
    painter->stage.slab = behind(layers, 0);
    rsti_paint_shapes(painter, &painter->queue->blended, RSTI_PBR_COVERAGE, RSTI_OPAQUE_ALPHA);
    for (int32_t i = layers->count - 1; i >= 0; i--) {
        painter->stage.slab = rsti_layer_slab(layers, i);
        rsti_paint_blended(painter);
    }
}

// ---- Glass ------------------------------------------------------------------------------------

static bool peel_glass(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                       int32_t index, uint64_t *found, rst_error *error)
{
    const rst_image depth = reserve(layers, &layers->borders[index], view->context, error);
    if (!depth.pixels) return false;
    rst_begin(view->context, &(rst_pass_desc){.depth = depth, .reverse_z = true});
    rsti_painter painter;
    rsti_painter_open(&painter, view->context, &view->queue, &view->camera, window);
    *found = 0;
    painter.choice = RSTI_CHOOSE_GLASS;
    painter.state.samples_passed = found;
    painter.stage.slab = behind(layers, index);
    rsti_paint_shapes(&painter, &view->queue.solid, RSTI_PBR_COVERAGE, 0);
    rsti_paint_shapes(&painter, &view->queue.blended, RSTI_PBR_COVERAGE, FAINTEST_ALPHA);
    return rst_end(view->context, error);
}

// A surface in two layers would be seen through itself. So these are found at pixel centres, and
// their borders lie halfway between them.
bool rsti_layers_of_glass(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                          rst_error *error)
{
    const int32_t wanted = view->quality == RST_QUALITY_BEST ? MOST_GLASS_AT_BEST : MOST_GLASS;
    const int32_t most = affordable_layers(view, window, view->queue.glass_cost);
    start(layers, window, NULL);
    uint64_t found = 1;
    for (int32_t i = 0; i < wanted && i < most && found > 0; i++) {
        if (!peel_glass(layers, view, window, i, &found, error)) return false;
        if (found > 0) layers->count = i + 1;
    }
    float *front = reserve(layers, &layers->spare[0], view->context, error).pixels;
    if (!front) return false;
    const rst_lane before_all = rst_lane_splat(2);
    for (size_t i = 0, area = area_of(layers); i < area; i += RST_LANES) {
        const rst_lane nearest = rst_lane_load(layers->borders[0].values + i);
        rst_lane_store(front + i, rst_lane_select(nearest > 0, nearest, before_all));
        for (int32_t k = 0; k + 1 < layers->count; k++) {
            float *border = layers->borders[k].values + i;
            rst_lane_store(
                border,
                (rst_lane_load(border) + rst_lane_load(layers->borders[k + 1].values + i)) * 0.5f);
        }
    }
    layers->front = front;
    return true;
}
