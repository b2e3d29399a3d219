#include "nearby.h"

#include <rastrum/scalar.h>

#include <math.h>

enum { MOST_CELLS = 640 * 640, LONGEST_SIDE = 2048, WIDEST_VECTOR = 16, ROWS_IN_JOB = 8 };

// A cell to a pixel, unless that would be many. The grid may overhang the picture by part of one.
static void lay_grid(rsti_nearby *nearby, const rsti_camera *camera)
{
    const double width = 2 * camera->half_width, height = 2 * camera->half_height;
    double cell = rsti_larger(width / camera->width, height / camera->height);
    cell = rsti_larger(cell, sqrt(width * height / MOST_CELLS));
    cell = rsti_larger(cell, rsti_larger(width, height) / LONGEST_SIDE);
    rsti_camera grid = *camera;
    grid.width = (int32_t)rsti_larger(width / cell + 0.999, 1);
    grid.height = (int32_t)rsti_larger(height / cell + 0.999, 1);
    grid.half_width = cell * grid.width / 2;
    grid.half_height = cell * grid.height / 2;

    const rst_mat4 projection = rsti_camera_projection(&grid, true);
    const double unit = rsti_power_of_two(camera->perspective ? camera->far_plane : width);
    nearby->camera = grid;
    nearby->unit = unit;
    nearby->cell = (float)(camera->perspective ? cell : cell / unit);
    nearby->corner = (rst_vec2){(float)((grid.centre_x - grid.half_width) / cell + 0.5),
                                (float)((grid.centre_y + grid.half_height) / cell - 0.5)};
    nearby->depth_slope = (float)(projection.m[2][2] * (camera->perspective ? 1 : unit));
    nearby->depth_offset = (float)(projection.m[3][2] / (camera->perspective ? unit : 1));
}

// Steps grow by a constant ratio, since what is near hides more of the sky. The patterns fill each
// other's gaps, both around and outward.
static void lay_taps(rsti_nearby *nearby, float share_of_side, int32_t directions, int32_t steps)
{
    static const float outward[RSTI_HORIZON_PATTERNS] = {0.25f, 0.75f, 1, 0.5f};
    nearby->reach =
        rst_max(share_of_side * (float)rsti_larger(nearby->camera.width, nearby->camera.height), 3);
    nearby->directions = directions;
    nearby->steps = steps;
    const float octaves = rst_log2(nearby->reach);
    for (int32_t pattern = 0; pattern < RSTI_HORIZON_PATTERNS; pattern++) {
        rst_point *tap = nearby->taps[pattern];
        for (int32_t way = 0; way < directions; way++) {
            const float angle = RST_TWO_PI * ((float)way + (float)pattern / RSTI_HORIZON_PATTERNS) /
                                (float)directions;
            const rst_vec2 direction = {rst_cos(angle), rst_sin(angle)};
            for (int32_t step = 0; step < steps; step++) {
                const float along = (float)step + outward[(pattern + way) % RSTI_HORIZON_PATTERNS];
                const float length = rst_exp2(octaves * along / (float)steps);
                *tap++ = (rst_point){(int32_t)floorf(direction.x * length + 0.5f),
                                     (int32_t)floorf(direction.y * length + 0.5f)};
            }
        }
    }
}

// The room after one row is also the room before the next, so a plane starts with a spare row.
static bool reserve_planes(rsti_nearby *nearby, const rst_allocator *allocator, rst_error *error)
{
    const bool with_light = nearby->plane_count > 1;
    nearby->stride =
        (nearby->camera.width + (int32_t)nearby->reach + 2 * WIDEST_VECTOR + 1) & -WIDEST_VECTOR;
    const size_t stride = (size_t)nearby->stride, above = (RSTI_NEARBY_BORDER + 1) * stride;
    const size_t plane = above + stride * (size_t)(nearby->camera.height + RSTI_NEARBY_BORDER);
    const size_t planes = 1 + 2 * (size_t)nearby->plane_count + (with_light ? 3 + 4 : 0);
    float *memory = rst_reserve(allocator, nearby->memory, &nearby->capacity, planes * plane,
                                sizeof *memory, error);
    if (!memory) return false;
    nearby->memory = memory;
    for (size_t i = 0; i < above; i++)
        memory[i] = memory[plane - above + i] = RSTI_EMPTY_DISTANCE;

    float *next = nearby->distances = memory + above;
    for (int32_t i = 0; i < nearby->plane_count; i++) {
        nearby->rough[i] = next += plane;
        nearby->result[i] = next += plane;
    }
    for (int i = 0; with_light && i < 3; i++)
        nearby->light[i] = next += plane;
    nearby->picture =
        (rst_image){with_light ? next + plane : NULL, nearby->camera.width, nearby->camera.height,
                    nearby->stride * (ptrdiff_t)sizeof(rst_vec4), RST_RGBA32F};
    return true;
}

bool rsti_nearby_start(rsti_nearby *nearby, rst_context *context, const rsti_camera *camera,
                       const rsti_queue *seen, bool with_light, rst_error *error)
{
    lay_grid(nearby, camera);
    if (with_light)
        lay_taps(nearby, 0.3f, 16, 14);
    else
        lay_taps(nearby, 0.12f, 8, 7);
    nearby->plane_count = with_light ? RSTI_NEARBY_PLANES : 1;
    if (!reserve_planes(nearby, &rst_context_describe(context)->allocator, error)) return false;

    const rst_image depth = {nearby->distances, nearby->camera.width, nearby->camera.height,
                             nearby->stride * (ptrdiff_t)sizeof(float), RST_FLOAT32};
    rst_begin(context, &(rst_pass_desc){.depth = depth, .reverse_z = true});
    rsti_queue_draw_occluders(seen, context, &nearby->camera, false);
    return rst_end(context, error);
}

typedef struct sweep {
    const rsti_nearby *nearby;
    void (*step)(const rsti_nearby *nearby, int32_t y);
} sweep;

static void sweep_rows(void *data, int32_t job)
{
    const sweep *s = data;
    for (int32_t y = job * ROWS_IN_JOB; y < (job + 1) * ROWS_IN_JOB && y < s->nearby->camera.height;
         y++)
        s->step(s->nearby, y);
}

void rsti_nearby_finish(const rsti_nearby *nearby, rst_context *context)
{
    const rst_isa isa = rst_context_describe(context)->isa;
    for (int i = 0; i < 3; i++) {
        sweep s = {nearby, rsti_horizon_variants[isa - RST_ISA_BASELINE]->steps[i]};
        rst_parallel_for(context, (nearby->camera.height + ROWS_IN_JOB - 1) / ROWS_IN_JOB,
                         sweep_rows, &s);
    }
}

void rsti_nearby_release(rsti_nearby *nearby, const rst_allocator *allocator)
{
    rst_free(allocator, nearby->memory);
}
