#include "edges.h"

#include "scratch.h"

#include <rastrum/basic.h>

#include <string.h>

enum { WIDEST_VECTOR = 16 };

// Two samples along a pixel smooth the lines.
enum { SCALE = 2, LONGEST_SMOOTHED = 4096 };

#define FAINTEST_OUTLINED 0.1f // An alpha.

// Lines are a pixel wide, and grow with a large picture.
static int32_t reach_of(const rsti_camera *camera)
{
    const int32_t shorter = camera->width < camera->height ? camera->width : camera->height;
    return 1 + shorter / 1000;
}

// The picture of normals and depths has a margin, so that lines carry on from tile to tile.
static bool find_lines(rsti_edges *edges, const rsti_view *view, rst_rect tile, int32_t scale,
                       rst_error *error)
{
    rst_context *context = view->context;
    const int32_t reach = reach_of(&view->camera);
    const int32_t width = scale * tile.width, height = scale * tile.height;
    rsti_camera camera = view->camera;
    camera.width *= scale;
    camera.height *= scale;
    camera = rsti_camera_crop(&camera, (rst_rect){scale * tile.x - reach, scale * tile.y - reach,
                                                  width + 2 * reach, height + 2 * reach});

    const int32_t stride = camera.width + WIDEST_VECTOR;
    const size_t plane = (size_t)stride * (size_t)camera.height;
    uint32_t *memory = rst_reserve(rsti_allocator_of(context), edges->memory, &edges->capacity,
                                   3 * plane, sizeof *memory, error);
    if (!memory) return false;
    edges->memory = memory;
    for (int32_t y = 0; y < 2 * camera.height; y++)
        memset(memory + (ptrdiff_t)y * stride + camera.width, 0, WIDEST_VECTOR * sizeof *memory);

    const ptrdiff_t bytes = stride * (ptrdiff_t)sizeof *memory;
    rst_begin(
        context,
        &(rst_pass_desc){.color = {memory, camera.width, camera.height, bytes, RST_RGBA8},
                         .depth = {memory + plane, camera.width, camera.height, bytes, RST_FLOAT32},
                         .reverse_z = true});
    const rsti_window window = rsti_whole_window(&camera);
    rsti_painter painter;
    rsti_painter_open(&painter, context, &view->queue, &camera, &window);
    painter.choice = RSTI_CHOOSE_TRIANGLES;
    rsti_paint_shapes(&painter, &view->queue.solid, RSTI_PBR_NORMALS, 0);
    rsti_paint_shapes(&painter, &view->queue.blended, RSTI_PBR_NORMALS, FAINTEST_OUTLINED);
    if (!rst_end(context, error)) return false;

    uint32_t *first = memory + (ptrdiff_t)reach * stride + reach;
    rsti_edge_samples samples = {
        first, (const float *)(first + plane), first + 2 * plane, width, stride, reach};
    samples.depth_step = rsti_camera_depth_step(&camera);
    const rst_isa isa = rst_context_describe(context)->isa;
    rst_parallel_for(context, height, rsti_edge_variants[isa - RST_ISA_BASELINE]->mark_row,
                     &samples);
    return rsti_reserve_texture(
               &edges->lines, context,
               (rst_texture_desc){.image = {NULL, width, height}, .format = RST_TEXTURE_RGBA8},
               error) &&
           rst_texture_update(edges->lines, NULL,
                              (rst_image){samples.lines, width, height, bytes, RST_RGBA8}, error);
}

bool rsti_edges_render(rsti_edges *edges, const rsti_view *view, rst_image color, rst_error *error)
{
    const rsti_tiling tiling = rsti_tile_picture(&view->camera, SCALE);
    for (int32_t i = 0; i < tiling.count; i++) {
        const rst_rect tile = rsti_tile_at(&tiling, i);
        if (!find_lines(edges, view, tile, SCALE, error)) return false;
        rst_begin(view->context,
                  &(rst_pass_desc){.color = rst_image_crop(color, tile), .keep_color = true});
        rsti_edges_draw(edges, view->context);
        if (!rst_end(view->context, error)) return false;
    }
    return true;
}

bool rsti_edges_prepare(rsti_edges *edges, const rsti_view *view, rst_error *error)
{
    const rsti_camera *camera = &view->camera;
    const bool large = camera->width > LONGEST_SMOOTHED || camera->height > LONGEST_SMOOTHED;
    return find_lines(edges, view, (rst_rect){0, 0, camera->width, camera->height},
                      large ? 1 : SCALE, error);
}

// A pixel's centre lies among its samples, so that filtering averages them.
void rsti_edges_draw(const rsti_edges *edges, rst_context *context)
{
    static const rst_vertex_pt corners[] = {
        {{-1, 1, 0.5f}, {0, 0}}, {{3, 1, 0.5f}, {2, 0}}, {{-1, -3, 0.5f}, {0, 2}}};
    rst_basic_effect effect = rst_basic_effect_default();
    effect.texture_enabled = true;
    effect.texture = edges->lines;
    effect.sampler = RST_LINEAR_CLAMP;
    rst_draw_basic(context, &effect,
                   &(rst_geometry){.layout = &rst_layout_pt, .vertices = RST_BYTES(corners)},
                   &(rst_state){.blend = RST_BLEND_ALPHA, .depth = RST_DEPTH_NONE});
}

void rsti_edges_release(rsti_edges *edges, const rst_allocator *allocator)
{
    rst_texture_release(edges->lines);
    rst_free(allocator, edges->memory);
}
