#include "layers.h"

#include <string.h>

enum { FEWEST_LAYERS = 3, MOST_GLASS = 4, MOST_GLASS_AT_BEST = 8 };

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

static size_t area_of(const rsti_layers *layers)
{
    return (size_t)layers->width * (size_t)layers->height;
}

typedef struct peeling {
    rsti_layers *layers;
    const rsti_view *view;
    const rsti_window *window;
    rsti_choice choice;
    bool with_solid;
    const float *back; ///< What hides all behind it. NULL: nothing.
} peeling;

// Fills a plane with the nearest depths behind `nearer`, or those of `back`. `found` receives
// whether there were any.
static bool peel(const peeling *p, int32_t index, const float *nearer, float cutoff, bool *found,
                 rst_error *error)
{
    rsti_layers *layers = p->layers;
    rst_context *context = p->view->context;
    float *plane = rst_reserve(rsti_allocator_of(context), layers->planes[index],
                               &layers->capacities[index], area_of(layers), sizeof *plane, error);
    if (!plane) return false;
    layers->planes[index] = plane;
    if (p->back) memcpy(plane, p->back, area_of(layers) * sizeof *plane);
    rst_begin(context,
              &(rst_pass_desc){.depth = {plane, layers->width, layers->height, 0, RST_FLOAT32},
                               .keep_depth = p->back != NULL,
                               .reverse_z = true});
    const rsti_queue *queue = &p->view->queue;
    uint64_t samples = 0;
    rsti_painter painter;
    rsti_painter_open(&painter, context, queue, &p->view->camera, p->window);
    painter.choice = p->choice;
    painter.state.depth_compare = RST_COMPARE_GREATER;
    painter.state.samples_passed = &samples;
    painter.stage.slab = (rsti_slab){nearer, NULL, layers->width, layers->height};
    if (p->with_solid) rsti_paint_shapes(&painter, &queue->solid, RSTI_PBR_COVERAGE, cutoff);
    rsti_paint_shapes(&painter, &queue->blended, RSTI_PBR_COVERAGE, cutoff);
    const bool ok = rst_end(context, error);
    *found = samples > 0;
    return ok;
}

static void move_halfway(float *restrict depths, const float *restrict toward, size_t count)
{
    for (size_t i = 0; i < count; i++)
        depths[i] = (depths[i] + toward[i]) * 0.5f;
}

static bool peel_all(const peeling *p, int32_t most, rst_error *error)
{
    rsti_layers *layers = p->layers;
    int32_t count = 0;
    for (bool found = true; found && count < most;) {
        const float *nearer = count > 0 ? layers->planes[count - 1] : layers->front;
        if (!peel(p, count, nearer, FAINTEST_ALPHA, &found, error)) return false;
        // What is opaque is the last layer.
        count += found || p->back;
    }
    for (int32_t i = count - 1; i > 0; i--)
        move_halfway(layers->planes[i], layers->planes[i - 1], area_of(layers));
    if (count > 0) layers->count = count;
    return true;
}

static void start(rsti_layers *layers, const rsti_window *window, const float *front)
{
    layers->count = 1;
    layers->width = window->width;
    layers->height = window->height;
    layers->front = front;
}

bool rsti_layers_of_blended(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                            rsti_choice choice, const float *front, rst_error *error)
{
    start(layers, window, front);
    if (view->queue.blended_cost == 0) return true;
    // Exporters mark whole models as blended. Those have a single layer, of opaque pixels.
    peeling p = {layers, view, window, choice};
    bool has_opaque;
    if (!peel(&p, RSTI_MOST_LAYERS, front, RSTI_OPAQUE_ALPHA, &has_opaque, error)) return false;
    if (has_opaque) p.back = layers->planes[RSTI_MOST_LAYERS];
    return peel_all(&p, affordable_layers(view, window, view->queue.blended_cost), error);
}

void rsti_paint_layers(rsti_painter *painter, const rsti_layers *layers)
{
    painter->stage.slab = (rsti_slab){layers->front, NULL, layers->width, layers->height};
    rsti_paint_shapes(painter, &painter->queue->blended, RSTI_PBR_COVERAGE, RSTI_OPAQUE_ALPHA);
    for (int32_t i = layers->count - 1; i >= 0; i--) {
        painter->stage.slab = rsti_layer_slab(layers, i);
        // Surfaces share the first layer along outlines, and the last if there were too many.
        rsti_paint_blended(painter, i == 0 || i == layers->count - 1);
    }
}

bool rsti_layers_of_glass(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                          rst_error *error)
{
    const int32_t most = view->quality == RST_QUALITY_BEST ? MOST_GLASS_AT_BEST : MOST_GLASS;
    const int32_t affordable = affordable_layers(view, window, view->queue.glass_cost);
    start(layers, window, NULL);
    const peeling p = {layers, view, window, RSTI_CHOOSE_GLASS, true};
    if (!peel_all(&p, affordable < most ? affordable : most, error)) return false;
    const float before_all = 2;
    float *front = layers->planes[0];
    for (size_t i = 0, count = area_of(layers); i < count; i++)
        front[i] = front[i] > 0 ? front[i] : before_all;
    layers->front = front;
    return true;
}

rsti_slab rsti_layer_slab(const rsti_layers *layers, int32_t index)
{
    return (rsti_slab){index > 0 ? layers->planes[index] : layers->front,
                       index + 1 < layers->count ? layers->planes[index + 1] : NULL, layers->width,
                       layers->height};
}

void rsti_layers_release(rsti_layers *layers, const rst_allocator *allocator)
{
    for (int i = 0; i <= RSTI_MOST_LAYERS; i++)
        rst_free(allocator, layers->planes[i]);
}
