#include "nearby.h"

#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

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
    rsti_queue_draw_occluders(seen, context, &nearby->camera);
    return rst_end(context, error);
}

// Depths run from 0 to 1, and their upper bits rise with them, eight steps to a doubling.
double rsti_nearby_median(const rsti_nearby *nearby)
{
    enum { DROPPED_BITS = 20, STEPS = 1024 };
    int32_t counts[STEPS] = {0}, total = 0;
    for (int32_t y = 0; y < nearby->camera.height; y++) {
        for (int32_t x = 0; x < nearby->camera.width; x++) {
            uint32_t bits;
            memcpy(&bits, &nearby->distances[(ptrdiff_t)y * nearby->stride + x], sizeof bits);
            counts[(bits >> DROPPED_BITS) % STEPS]++;
            total += bits >> DROPPED_BITS > 0;
        }
    }
    if (total == 0) return INFINITY;
    uint32_t step = STEPS - 1;
    for (int32_t nearer = counts[step]; 2 * nearer < total; nearer += counts[step])
        step--;
    float depth;
    memcpy(&depth, &(uint32_t){step << DROPPED_BITS}, sizeof depth);
    return nearby->unit * nearby->depth_offset / (depth + nearby->depth_slope);
}

static void sweep_rows(void *data, int32_t job)
{
    const rsti_sweep *s = data;
    for (int32_t y = job * ROWS_IN_JOB; y < (job + 1) * ROWS_IN_JOB && y < s->nearby->camera.height;
         y++)
        s->step(s, y);
}

static void sweep(rst_context *context, rsti_sweep s)
{
    rst_parallel_for(context, (s.nearby->camera.height + ROWS_IN_JOB - 1) / ROWS_IN_JOB, sweep_rows,
                     &s);
}

void rsti_nearby_finish(const rsti_nearby *nearby, rst_context *context)
{
    const rsti_horizon_kernels *kernels =
        rsti_horizon_variants[rst_context_describe(context)->isa - RST_ISA_BASELINE];
    sweep(context, (rsti_sweep){nearby, kernels->find_distances});
    sweep(context, (rsti_sweep){nearby, kernels->find_horizons});
    sweep(context, (rsti_sweep){nearby, kernels->smooth, nearby->rough, nearby->result, 1});
    if (!nearby->picture.pixels) return;
    // Far taps lie far apart, and each would leave a ghost of whatever is bright.
    const int32_t spacing = 1 + (int32_t)(nearby->reach / 96);
    sweep(context, (rsti_sweep){nearby, kernels->smooth, nearby->result, nearby->rough, spacing});
    sweep(context,
          (rsti_sweep){nearby, kernels->smooth, nearby->rough, nearby->result, 3 * spacing});
}

rst_vec3 rsti_nearby_mean_light(const rsti_nearby *nearby)
{
    rst_dvec3 sum = {0, 0, 0};
    double total = 0;
    for (int32_t y = 0; y < nearby->camera.height; y++) {
        for (ptrdiff_t i = (ptrdiff_t)y * nearby->stride, end = i + nearby->camera.width; i < end;
             i++) {
            const double distance = nearby->distances[i];
            if (!(distance < RSTI_EMPTY_DISTANCE)) continue;
            const double area = nearby->camera.perspective ? distance * distance : 1;
            sum = rst_dvec3_add_scaled(
                sum, (rst_dvec3){nearby->light[0][i], nearby->light[1][i], nearby->light[2][i]},
                area);
            total += area;
        }
    }
    return rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(sum, total > 0 ? 1 / total : 0));
}

void rsti_nearby_release(rsti_nearby *nearby, const rst_allocator *allocator)
{
    rst_free(allocator, nearby->memory);
}
