#include "nearby.h"

#include <rastrum/scalar.h>

#include <math.h>

enum { MOST_CELLS = 640 * 640, LONGEST_SIDE = 2048, WIDEST_VECTOR = 16, ROWS_IN_JOB = 8 };

// A cell to a pixel, unless that would be many. The grid may overhang the picture by part of one.
static rsti_camera lay_grid(rsti_nearby *nearby, const rsti_camera *camera)
{
    const double width = 2 * camera->half_width, height = 2 * camera->half_height;
    double cell = rsti_larger(width / camera->width, height / camera->height);
    cell = rsti_larger(cell, sqrt(width * height / MOST_CELLS));
    cell = rsti_larger(cell, rsti_larger(width, height) / LONGEST_SIDE);
    rsti_camera grid = *camera;
    grid.width = nearby->width = (int32_t)(width / cell + 0.999);
    grid.height = nearby->height = (int32_t)(height / cell + 0.999);
    if (grid.width < 1) grid.width = nearby->width = 1;
    if (grid.height < 1) grid.height = nearby->height = 1;
    grid.half_width = cell * grid.width / 2;
    grid.half_height = cell * grid.height / 2;

    const rst_mat4 projection = rsti_camera_projection(&grid, true);
    const double unit = rsti_power_of_two(camera->perspective ? camera->far_plane : width);
    nearby->perspective = camera->perspective;
    nearby->unit = unit;
    nearby->cell = (float)(camera->perspective ? cell : cell / unit);
    nearby->corner = (rst_vec2){(float)((grid.centre_x - grid.half_width) / cell + 0.5),
                                (float)((grid.centre_y + grid.half_height) / cell - 0.5)};
    nearby->depth_slope = (float)(projection.m[2][2] * (camera->perspective ? 1 : unit));
    nearby->depth_offset = (float)(projection.m[3][2] / (camera->perspective ? unit : 1));
    return grid;
}

// Steps grow by a constant ratio, since what is near hides more of the sky. The patterns fill each
// other's gaps, both around and outward.
static void lay_taps(rsti_nearby *nearby)
{
    static const float outward[RSTI_HORIZON_PATTERNS] = {0.25f, 0.75f, 1, 0.5f};
    const float octaves = rst_log2(nearby->reach);
    for (int pattern = 0; pattern < RSTI_HORIZON_PATTERNS; pattern++) {
        for (int way = 0; way < RSTI_HORIZON_DIRECTIONS; way++) {
            const float turns =
                ((float)way + (float)pattern / RSTI_HORIZON_PATTERNS) / RSTI_HORIZON_DIRECTIONS;
            const rst_vec2 direction = {rst_cos(RST_TWO_PI * turns), rst_sin(RST_TWO_PI * turns)};
            for (int step = 0; step < RSTI_HORIZON_STEPS; step++) {
                const float along = (float)step + outward[(pattern + way) % RSTI_HORIZON_PATTERNS];
                const float length = rst_exp2(octaves * along / RSTI_HORIZON_STEPS);
                nearby->taps[pattern][way][step] =
                    (rst_point){(int32_t)floorf(direction.x * length + 0.5f),
                                (int32_t)floorf(direction.y * length + 0.5f)};
            }
        }
    }
}

static bool reserve_planes(rsti_nearby *nearby, const rst_allocator *allocator, rst_error *error)
{
    // One margin serves the end of a row and the start of the next.
    nearby->margin = (int32_t)nearby->reach + 2;
    nearby->stride = (nearby->width + nearby->margin + 2 * WIDEST_VECTOR - 1) & -WIDEST_VECTOR;
    const size_t stride = (size_t)nearby->stride;
    const size_t plane = stride * (size_t)(nearby->height + 2 * RSTI_NEARBY_BORDER + 1);
    float *memory =
        rst_reserve(allocator, nearby->memory, &nearby->capacity, 3 * plane, sizeof *memory, error);
    if (!memory) return false;
    nearby->memory = memory;
    nearby->distances = memory + (RSTI_NEARBY_BORDER + 1) * stride;
    nearby->rough = nearby->distances + plane;
    nearby->open = nearby->rough + plane;
    for (size_t i = 0; i < (RSTI_NEARBY_BORDER + 1) * stride; i++)
        memory[i] = RSTI_EMPTY_DISTANCE;
    for (size_t i = plane - RSTI_NEARBY_BORDER * stride; i < plane; i++)
        memory[i] = RSTI_EMPTY_DISTANCE;
    return true;
}

typedef struct sweep {
    const rsti_nearby *nearby;
    void (*step)(const rsti_nearby *nearby, int32_t y);
} sweep;

static void sweep_rows(void *data, int32_t job)
{
    const sweep *s = data;
    for (int32_t y = job * ROWS_IN_JOB; y < (job + 1) * ROWS_IN_JOB && y < s->nearby->height; y++)
        s->step(s->nearby, y);
}

bool rsti_nearby_render(rsti_nearby *nearby, rst_context *context, const rsti_camera *camera,
                        const rsti_queue *seen, float reach, rst_error *error)
{
    const rst_context_desc *desc = rst_context_describe(context);
    const rsti_camera grid = lay_grid(nearby, camera);
    nearby->reach =
        rst_max(reach * (float)(grid.width > grid.height ? grid.width : grid.height), 3);
    lay_taps(nearby);
    if (!reserve_planes(nearby, &desc->allocator, error)) return false;

    const rst_image depth = {nearby->distances, grid.width, grid.height,
                             nearby->stride * (ptrdiff_t)sizeof(float), RST_FLOAT32};
    rst_begin(context, &(rst_pass_desc){.depth = depth, .reverse_z = true});
    rsti_queue_draw_occluders(seen, context, &grid, false);
    if (!rst_end(context, error)) return false;
    for (int i = 0; i < 3; i++) {
        sweep s = {nearby, rsti_horizon_variants[desc->isa - RST_ISA_BASELINE]->steps[i]};
        rst_parallel_for(context, (grid.height + ROWS_IN_JOB - 1) / ROWS_IN_JOB, sweep_rows, &s);
    }
    return true;
}

void rsti_nearby_release(rsti_nearby *nearby, const rst_allocator *allocator)
{
    rst_free(allocator, nearby->memory);
}
