#include "contact.h"

#include "scene/render/painter.h"
#include "scene/render/scratch.h"

#include <rastrum/scalar.h>

#include <math.h>

enum {
    SIDE = RSTI_CONTACT_SIDE,
    PLANE = SIDE * RSTI_CONTACT_STRIDE + RSTI_CONTACT_REACH,
};

// Steps grow by a constant ratio, and the patterns fill each other's gaps.
static void lay_taps(rsti_contact_grid *grid)
{
    const float octaves = rst_log2(RSTI_CONTACT_REACH);
    grid->half_step = rst_exp2(octaves / (2 * RSTI_CONTACT_STEPS));
    for (int pattern = 0; pattern < RSTI_CONTACT_PATTERNS; pattern++) {
        for (int way = 0; way < RSTI_CONTACT_DIRECTIONS; way++) {
            const float angle = RST_TWO_PI * (float)(way * RSTI_CONTACT_PATTERNS + pattern) /
                                (RSTI_CONTACT_DIRECTIONS * RSTI_CONTACT_PATTERNS);
            const rst_vec2 direction = {rst_cos(angle), rst_sin(angle)};
            const float start = (float)((3 * pattern + way) % 4) / 4;
            for (int step = 0; step < RSTI_CONTACT_STEPS; step++) {
                const float length = rst_exp2(octaves * ((float)step + start) / RSTI_CONTACT_STEPS);
                const float x = floorf(direction.x * length + 0.5f);
                const float y = floorf(direction.y * length + 0.5f);
                grid->taps[pattern][way][step] =
                    (rsti_contact_tap){(int16_t)x, (int16_t)y, 1 / sqrtf(x * x + y * y)};
            }
        }
    }
}

static rst_image image_of(float *plane)
{
    return (rst_image){plane, SIDE, SIDE, RSTI_CONTACT_STRIDE * sizeof *plane, RST_FLOAT32};
}

// Reversed depths grow with the height. What reaches below the floor counts as standing on it.
static bool draw_heights(float *plane, rst_compare keeps, rst_context *context,
                         const rsti_camera *camera, const rsti_queue *casters, rst_error *error)
{
    rst_begin(context,
              &(rst_pass_desc){.depth = image_of(plane), .keep_depth = true, .reverse_z = true});
    const rsti_window window = rsti_whole_window(camera);
    rsti_painter painter;
    rsti_painter_open(&painter, context, casters, camera, &window);
    painter.both_sides = true;
    painter.state.point_size = 1;
    painter.state.depth_compare = keeps;
    painter.state.depth_clamp = true;
    rsti_paint_all_shapes(&painter, RSTI_PBR_COVERAGE);
    return rst_end(context, error);
}

bool rsti_contact_render(rsti_contact *contact, rst_context *context, const rsti_camera *above,
                         const rsti_queue *casters, rst_error *error)
{
    const rst_context_desc *desc = rst_context_describe(context);
    float *memory = rst_reserve(&desc->allocator, contact->memory, &contact->capacity,
                                (size_t)4 * PLANE, sizeof *memory, error);
    if (!memory) return false;
    contact->memory = memory;
    for (int32_t i = 0; i < 4 * PLANE; i++)
        memory[i] = i < PLANE ? 1 : 0;
    rsti_contact_grid grid;
    grid.bottoms = memory + RSTI_CONTACT_REACH;
    grid.tops = grid.bottoms + PLANE;
    grid.rough = grid.tops + PLANE;
    grid.hidden = grid.rough + PLANE;
    grid.height = (float)((above->far_plane - above->near_plane) / (2 * above->half_width) * SIDE);
    lay_taps(&grid);

    rsti_camera camera = *above;
    camera.width = camera.height = SIDE;
    if (!draw_heights(grid.bottoms, RST_COMPARE_LESS, context, &camera, casters, error) ||
        !draw_heights(grid.tops, RST_COMPARE_GREATER, context, &camera, casters, error))
        return false;
    const rsti_contact_kernels *kernels = rsti_contact_variants[desc->isa - RST_ISA_BASELINE];
    rst_parallel_for(context, SIDE, kernels->look_around, &grid);
    rst_parallel_for(context, SIDE, kernels->smooth, &grid);
    return rsti_reserve_texture(&contact->hidden, context,
                                (rst_texture_desc){.image = {.width = SIDE, .height = SIDE},
                                                   .format = RST_TEXTURE_R32F},
                                error) &&
           rst_texture_update(contact->hidden, NULL, image_of(grid.hidden), error);
}

void rsti_contact_release(rsti_contact *contact, const rst_allocator *allocator)
{
    rst_texture_release(contact->hidden);
    rst_free(allocator, contact->memory);
}
