// Debevec's median cut ("A Median Cut Algorithm for Light Probe Sampling", 2005), but the region
// cut next is the one whose light is most spread out, so that a sun takes one light and not half.
#include "split.h"

#include "convolve.h"
#include "effects/affine.h"
#include "effects/pbr/shader/studio.h"

#include <rastrum/dvec3.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

typedef struct sphere {
    const rst_pbr_effect *effect;
    float studio[RSTI_CELLS_DOWN][RSTI_CELLS_ACROSS];          ///< Unless there is a panorama.
    rst_vec2 around[RSTI_CELLS_ACROSS], down[RSTI_CELLS_DOWN]; ///< Cosines and sines.
} sphere;

typedef struct region {
    int32_t low[2], high[2]; ///< Columns, then rows.
    rst_dvec3 color;
    rst_dvec3 moment; ///< The sum of directions times their brightness.
} region;

static double brightness(rst_dvec3 color)
{
    return color.x + color.y + color.z;
}

// Brightness times the mean versine from the centre.
static double spread(const region *r)
{
    const bool divisible = r->high[0] - r->low[0] > 1 || r->high[1] - r->low[1] > 1;
    return divisible ? brightness(r->color) - rst_dvec3_length(r->moment) : 0;
}

static rst_dvec3 direction_of(const sphere *s, int32_t x, int32_t y)
{
    return (rst_dvec3){s->around[x].x * s->down[y].y, s->down[y].x, s->around[x].y * s->down[y].y};
}

static double cell_size(const sphere *s, int32_t y)
{
    const double side = RST_PI / RSTI_CELLS_DOWN;
    return side * side * s->down[y].y;
}

// Radiance times solid angle.
static rst_dvec3 light_from(const sphere *s, int32_t x, int32_t y)
{
    const rst_vec3 tint = s->effect->environment, even = s->effect->ambient;
    const rst_environment *panorama = s->effect->panorama;
    const rst_vec3 cell = panorama ? panorama->cells[y][x]
                                   : (rst_vec3){s->studio[y][x], s->studio[y][x], s->studio[y][x]};
    return rst_dvec3_multiply_scalar((rst_dvec3){(double)cell.x * tint.x + even.x,
                                                 (double)cell.y * tint.y + even.y,
                                                 (double)cell.z * tint.z + even.z},
                                     cell_size(s, y));
}

static void measure(const sphere *s, region *r)
{
    r->color = r->moment = (rst_dvec3){0, 0, 0};
    for (int32_t y = r->low[1]; y < r->high[1]; y++) {
        for (int32_t x = r->low[0]; x < r->high[0]; x++) {
            const rst_dvec3 color = light_from(s, x, y);
            r->color = rst_dvec3_add(r->color, color);
            r->moment = rst_dvec3_add_scaled(r->moment, direction_of(s, x, y), brightness(color));
        }
    }
}

// Makes the cut, across either axis, that leaves the least spread.
static void cut(const sphere *s, region *r, region *other)
{
    const region whole = *r;
    double best = -1;
    for (int axis = 0; axis < 2; axis++) {
        region first = whole, rest = whole;
        first.color = first.moment = (rst_dvec3){0, 0, 0};
        for (int32_t at = whole.low[axis] + 1; at < whole.high[axis]; at++) {
            region slice = whole;
            slice.low[axis] = at - 1;
            slice.high[axis] = first.high[axis] = rest.low[axis] = at;
            measure(s, &slice);
            first.color = rst_dvec3_add(first.color, slice.color);
            first.moment = rst_dvec3_add(first.moment, slice.moment);
            rest.color = rst_dvec3_subtract(whole.color, first.color);
            rest.moment = rst_dvec3_subtract(whole.moment, first.moment);
            const double focus = rst_dvec3_length(first.moment) + rst_dvec3_length(rest.moment);
            if (focus <= best) continue;
            best = focus;
            *r = first;
            *other = rest;
        }
    }
}

static double solid_angle_of(const sphere *s, const region *r)
{
    double sum = 0;
    for (int32_t y = r->low[1]; y < r->high[1]; y++)
        sum += cell_size(s, y);
    return sum * (r->high[0] - r->low[0]);
}

static rsti_distant_light light_of(const sphere *s, const region *r, const rsti_affine *frame)
{
    // An even disc's mean versine is a quarter of its radius squared.
    const double versine = spread(r) / brightness(r->color);
    const bool centred = rst_dvec3_length_squared(r->moment) > 0;
    return (rsti_distant_light){.toward = centred ? rst_dvec3_to_vec3(rst_dvec3_normalize(
                                                        rsti_transform_direction(r->moment, frame)))
                                                  : (rst_vec3){0, 1, 0},
                                .irradiance = rst_dvec3_to_vec3(r->color),
                                .radius = versine > 0 ? (float)(2 * sqrt(versine)) : 0,
                                .solid_angle = (float)solid_angle_of(s, r)};
}

// Where the panorama, or the camera with its studio, stands in the world.
static rsti_affine frame_of(const rst_pbr_effect *effect)
{
    if (effect->panorama)
        return rsti_affine_compose(RST_VEC3_ONE, effect->panorama_rotation, RST_VEC3_ZERO);
    const rsti_affine view = rsti_affine_from_mat4(&effect->view);
    rsti_affine camera = RSTI_IDENTITY;
    rsti_affine_invert(&view, &camera);
    return camera;
}

static void start_sphere(sphere *s, const rst_pbr_effect *effect)
{
    s->effect = effect;
    for (int32_t x = 0; x < RSTI_CELLS_ACROSS; x++) {
        const float angle = 2 * rsti_row_angle(x, RSTI_CELLS_ACROSS) - RST_PI;
        s->around[x] = (rst_vec2){rst_cos(angle), rst_sin(angle)};
    }
    for (int32_t y = 0; y < RSTI_CELLS_DOWN; y++) {
        const float angle = rsti_row_angle(y, RSTI_CELLS_DOWN);
        s->down[y] = (rst_vec2){rst_cos(angle), rst_sin(angle)};
        for (int32_t x = 0; !effect->panorama && x < RSTI_CELLS_ACROSS; x += RST_LANES) {
            rst_lane3 directions = {0};
            for (int i = 0; i < RST_LANES; i++) {
                const rst_vec3 d = rst_dvec3_to_vec3(direction_of(s, x + i, y));
                directions.x[i] = d.x, directions.y[i] = d.y, directions.z[i] = d.z;
            }
            rst_lane_store(&s->studio[y][x], sharp_studio(directions));
        }
    }
}

int32_t rsti_surroundings_split(const rst_pbr_effect *effect, int32_t count,
                                rsti_distant_light *lights)
{
    sphere s;
    start_sphere(&s, effect);
    region regions[RSTI_MAX_DISTANT_LIGHTS] = {{.high = {RSTI_CELLS_ACROSS, RSTI_CELLS_DOWN}}};
    measure(&s, regions);
    int32_t used = 1;
    for (; used < count; used++) {
        region *widest = regions;
        for (int32_t i = 1; i < used; i++)
            if (spread(&regions[i]) > spread(widest)) widest = &regions[i];
        if (!(spread(widest) > 0)) break;
        cut(&s, widest, &regions[used]);
    }
    const rsti_affine frame = frame_of(effect);
    int32_t written = 0;
    for (int32_t i = 0; i < used; i++)
        if (brightness(regions[i].color) > 0) lights[written++] = light_of(&s, &regions[i], &frame);
    return written;
}
