// Debevec's median cut ("A Median Cut Algorithm for Light Probe Sampling", 2005), but the region
// cut next is the one whose light is most spread out, so that a sun takes one light and not half.
#include "split.h"

#include "convolve.h"

#include <rastrum/dvec3.h>
#include <rastrum/scalar.h>

typedef struct sphere {
    const rst_environment *environment;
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

static void measure(const sphere *s, region *r)
{
    r->color = r->moment = (rst_dvec3){0, 0, 0};
    for (int32_t y = r->low[1]; y < r->high[1]; y++) {
        for (int32_t x = r->low[0]; x < r->high[0]; x++) {
            const rst_vec4 cell = s->environment->cells[y][x];
            const rst_dvec3 color = {cell.x, cell.y, cell.z};
            const rst_dvec3 direction = {s->around[x].x * s->down[y].y, s->down[y].x,
                                         s->around[x].y * s->down[y].y};
            r->color = rst_dvec3_add(r->color, color);
            r->moment = rst_dvec3_add_scaled(r->moment, direction, brightness(color));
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

static rsti_distant_light light_of(const region *r, double to_steradians)
{
    // An even disc's mean versine is a quarter of its radius squared.
    const double versine = spread(r) / brightness(r->color);
    const bool centred = rst_dvec3_length_squared(r->moment) > 0;
    return (rsti_distant_light){
        .toward = centred ? rst_dvec3_to_vec3(rst_dvec3_normalize(r->moment)) : (rst_vec3){0, 1, 0},
        .irradiance = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(r->color, to_steradians)),
        .radius = versine > 0 ? (float)(2 * sqrt(versine)) : 0};
}

int32_t rsti_environment_split(const rst_environment *environment, int32_t count,
                               rsti_distant_light *lights)
{
    sphere s = {.environment = environment};
    for (int32_t x = 0; x < RSTI_CELLS_ACROSS; x++) {
        const float angle = 2 * rsti_row_angle(x, RSTI_CELLS_ACROSS) - RST_PI;
        s.around[x] = (rst_vec2){rst_cos(angle), rst_sin(angle)};
    }
    double area = 0;
    for (int32_t y = 0; y < RSTI_CELLS_DOWN; y++) {
        const float angle = rsti_row_angle(y, RSTI_CELLS_DOWN);
        s.down[y] = (rst_vec2){rst_cos(angle), rst_sin(angle)};
        area += (double)environment->cells[y][0].w * RSTI_CELLS_ACROSS;
    }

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
    int32_t written = 0;
    for (int32_t i = 0; i < used; i++)
        if (brightness(regions[i].color) > 0)
            lights[written++] = light_of(&regions[i], 4 * RST_PI / area);
    return written;
}
