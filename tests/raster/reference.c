#include "reference.h"

#include "check.h"
#include "reference_color.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIXEL = 256, HALF = PIXEL / 2 };

const rst_point sample_offsets[4] = {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}};

typedef struct sample {
    uint8_t stencil;
    bool depth_is_exact;
    float depth;
    uint32_t id;
} sample;

typedef struct query {
    const uint64_t *counter;
    uint64_t expected;
} query;

struct reference {
    rst_pass_desc pass;
    int32_t width, height, sample_count, target_count;
    reference_target targets[RST_MAX_COLOR_TARGETS];
    reference_color *colors[RST_MAX_COLOR_TARGETS]; ///< Numbered as `samples`.
    query queries[8];
    sample samples[];
};

/// A vertex on the screen, in 256ths of a pixel.
typedef struct corner {
    int64_t x, y;
    double z, w, color[4], written_depth;
} corner;

typedef struct fragment {
    source_color colors[RST_MAX_COLOR_TARGETS];
    double depth;
    bool depth_is_exact, back_facing;
} fragment;

typedef struct box {
    int64_t left, top, right, bottom;
} box;

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static double clamp(double x, double low, double high)
{
    return x > high ? high : x > low ? x : low;
}

static box intersect(box b, rst_rect rect)
{
    return (box){most(b.left, rect.x), most(b.top, rect.y),
                 least(b.right, (int64_t)rect.x + rect.width),
                 least(b.bottom, (int64_t)rect.y + rect.height)};
}

static sample *samples_at(reference *r, int64_t x, int64_t y)
{
    return r->samples + (y * r->width + x) * r->sample_count;
}

// ---- Tests ------------------------------------------------------------------------------------

bool reference_compare(rst_compare compare, double incoming, double stored)
{
    switch (compare) {
    case RST_COMPARE_NEVER: return false;
    case RST_COMPARE_LESS: return incoming < stored;
    case RST_COMPARE_LESS_EQUAL: return incoming <= stored;
    case RST_COMPARE_EQUAL: return incoming == stored;
    case RST_COMPARE_GREATER_EQUAL: return incoming >= stored;
    case RST_COMPARE_GREATER: return incoming > stored;
    case RST_COMPARE_NOT_EQUAL: return incoming != stored;
    default: return true;
    }
}

static void apply_stencil(sample *s, const rst_stencil *stencil, rst_stencil_operation operation)
{
    const int old = s->stencil;
    const int results[] = {
        [RST_STENCIL_KEEP] = old,
        [RST_STENCIL_ZERO] = 0,
        [RST_STENCIL_REPLACE] = stencil->reference,
        [RST_STENCIL_INCREMENT] = (old + 1) % 256,
        [RST_STENCIL_DECREMENT] = (old + 255) % 256,
        [RST_STENCIL_INCREMENT_SATURATE] = old + (old < 255),
        [RST_STENCIL_DECREMENT_SATURATE] = old - (old > 0),
        [RST_STENCIL_INVERT] = 255 - old,
    };
    s->stencil = (uint8_t)((old & stencil->keep_bits) | (results[operation] & ~stencil->keep_bits));
}

static query *query_for(reference *r, const uint64_t *counter)
{
    query *q = r->queries;
    while (q->counter && q->counter != counter)
        if (++q == r->queries + COUNT_OF(r->queries)) abort();
    return q;
}

static void merge(reference *r, sample *s, const rst_state *state, const fragment *f)
{
    const rst_stencil *stencil = &state->stencil;
    const rst_stencil_face face =
        stencil->two_sided && f->back_facing ? stencil->back : stencil->front;
    const int mask = ~stencil->ignore_bits;
    const rst_compare nearer =
        r->pass.reverse_z ? RST_COMPARE_GREATER_EQUAL : RST_COMPARE_LESS_EQUAL;
    const rst_compare compare = state->depth_compare ? state->depth_compare : nearer;

    if (!reference_compare(face.compare, stencil->reference & mask, s->stencil & mask)) {
        apply_stencil(s, stencil, face.fail);
    } else if (state->depth != RST_DEPTH_NONE &&
               !reference_compare(compare, (float)f->depth, s->depth)) {
        apply_stencil(s, stencil, face.depth_fail);
    } else {
        apply_stencil(s, stencil, face.pass);
        if (state->depth == RST_DEPTH_AUTO || state->depth == RST_DEPTH_DEFAULT)
            s->depth = (float)f->depth, s->depth_is_exact = f->depth_is_exact;
        s->id = state->id;
        if (state->samples_passed) query_for(r, state->samples_passed)->expected++;
        for (int32_t t = 0; t < r->target_count; t++)
            color_blend(&r->colors[t][s - r->samples], &r->targets[t], state, f->colors[t]);
    }
}

// ---- Primitives -------------------------------------------------------------------------------

/// One draw in progress.
typedef struct job {
    reference *r;
    const drawing *d;
    rst_viewport viewport;
    box bounds;
    bool back_facing;
    double bias;
} job;

static corner project(const job *j, const vertex *v, const vertex *first)
{
    const rst_viewport *p = &j->viewport;
    const double w = v->position.w;
    const rst_vec4 color = j->d->flat ? first->color : v->color, glow = j->d->paint.glow;
    return (corner){
        .x = llrint((p->x + (1 + v->position.x / w) * p->width / 2) * PIXEL),
        .y = llrint((p->y + (1 - v->position.y / w) * p->height / 2) * PIXEL),
        .z = p->min_depth + v->position.z / w * (p->max_depth - p->min_depth),
        .w = w,
        .color = {color.x + glow.x, color.y + glow.y, color.z + glow.z, color.w + glow.w},
        .written_depth = v->uv.z};
}

static box box_around(const job *j, const corner c[3], int64_t margin)
{
    const int64_t left = least(c[0].x, least(c[1].x, c[2].x)) - margin;
    const int64_t top = least(c[0].y, least(c[1].y, c[2].y)) - margin;
    const int64_t right = most(c[0].x, most(c[1].x, c[2].x)) + margin;
    const int64_t bottom = most(c[0].y, most(c[1].y, c[2].y)) + margin;
    return (box){most(left / PIXEL, j->bounds.left), most(top / PIXEL, j->bounds.top),
                 least(right / PIXEL + 1, j->bounds.right),
                 least(bottom / PIXEL + 1, j->bounds.bottom)};
}

/// Whether the sample is drawn, and then in what colour.
static bool cover_by_alpha(source_color *color, int32_t sample_count, int index)
{
    static const int turns[] = {0, 2, 3, 1};
    const double alpha = clamp(color->levels[3] / 255, 0, 1);
    if (alpha < (sample_count == 1 ? 0.5 : (turns[index] + 0.5) / 4)) return false;
    for (int c = 0; c < 3; c++)
        color->levels[c] /= alpha;
    color->levels[3] = 255;
    color->constant &= alpha == 1;
    return true;
}

/// `centre` and `here` weigh the corners, on the screen, at the pixel's centre and at the sample.
static void shade(const job *j, const corner c[3], const double centre[3], const double here[3],
                  int64_t x, int64_t y, int index)
{
    const paint_uniforms *paint = &j->d->paint;
    if (paint->holes >> (x + HOLE_SLANT * y) % HOLE_PERIOD & 1) return;

    const double q = centre[0] / c[0].w + centre[1] / c[1].w + centre[2] / c[2].w;
    const double b1 = centre[1] / c[1].w / q, b2 = centre[2] / c[2].w / q;
    source_color color = {.constant = true, .packed = is_plain(paint)};
    for (int i = 0; i < 4; i++) {
        const double d1 = c[1].color[i] - c[0].color[i], d2 = c[2].color[i] - c[0].color[i];
        color.levels[i] = (c[0].color[i] + b1 * d1 + b2 * d2) * 255;
        if (color.packed) color.levels[i] = clamp(color.levels[i], 0, 255);
        color.constant &= d1 == 0 && d2 == 0;
    }
    fragment f = {.back_facing = j->back_facing};
    for (int t = 0; t < j->r->target_count; t++) {
        f.colors[t] = color;
        for (int i = 0; i < 4 && t; i++)
            f.colors[t].levels[i] = paint->writes_all_targets ? color.levels[(i + t) % 4] : 0;
    }
    if (j->d->state.alpha_to_coverage && !cover_by_alpha(&color, j->r->sample_count, index)) return;
    f.colors[0] = color;

    f.depth = c[0].z + here[1] * (c[1].z - c[0].z) + here[2] * (c[2].z - c[0].z) + j->bias;
    f.depth_is_exact = c[0].z == c[1].z && c[0].z == c[2].z;
    if (paint->writes_depth) f.depth = c[0].written_depth, f.depth_is_exact = true;
    const double a = j->viewport.min_depth, b = j->viewport.max_depth;
    f.depth = clamp(f.depth, fmin(a, b), fmax(a, b));
    merge(j->r, samples_at(j->r, x, y) + index, &j->d->state, &f);
}

static rst_point position_of(const job *j, int64_t x, int64_t y, int index)
{
    const bool spread = j->r->sample_count == 4 && !j->d->state.no_antialiasing;
    const rst_point offset = spread ? sample_offsets[index] : (rst_point){0, 0};
    return (rst_point){(int32_t)(x * PIXEL + HALF) + offset.x * 16,
                       (int32_t)(y * PIXEL + HALF) + offset.y * 16};
}

static int64_t cross(const corner *from, const corner *to, int64_t x, int64_t y)
{
    return (to->x - from->x) * (y - from->y) - (to->y - from->y) * (x - from->x);
}

static bool inside_edge(const corner *from, const corner *to, int64_t turn, rst_point p)
{
    const int64_t side = turn * cross(from, to, p.x, p.y);
    const int64_t dx = turn * (to->x - from->x), dy = turn * (to->y - from->y);
    return side > 0 || (side == 0 && (dy < 0 || (dy == 0 && dx > 0)));
}

static void weigh(const corner c[3], int64_t x, int64_t y, double weights[3])
{
    const double area = (double)cross(&c[0], &c[1], c[2].x, c[2].y);
    for (int i = 0; i < 3; i++)
        weights[i] = (double)cross(&c[(i + 1) % 3], &c[(i + 2) % 3], x, y) / area;
}

static void fill_triangle(const job *j, const corner c[3])
{
    const int64_t turn = j->back_facing ? -1 : 1;
    const box b = box_around(j, c, 0);
    for (int64_t y = b.top; y < b.bottom; y++)
        for (int64_t x = b.left; x < b.right; x++)
            for (int i = 0; i < j->r->sample_count; i++) {
                const rst_point p = position_of(j, x, y, i);
                if (!inside_edge(&c[0], &c[1], turn, p) || !inside_edge(&c[1], &c[2], turn, p) ||
                    !inside_edge(&c[2], &c[0], turn, p))
                    continue;
                double centre[3], here[3];
                weigh(c, x * PIXEL + HALF, y * PIXEL + HALF, centre);
                weigh(c, p.x, p.y, here);
                shade(j, c, centre, here, x, y, i);
            }
}

/// Whether the segment from (x, y) along (dx, dy) meets the diamond around the origin.
static bool meets_diamond(int64_t x, int64_t y, int64_t dx, int64_t dy, bool steep)
{
    // The right corner belongs to steep lines only.
    if (steep && (HALF - x) * dy == -y * dx && y * (y + dy) <= 0 && (dy != 0 || x == HALF))
        return true;
    // Each side limits the segment's parameter. Quotients of these small integers are equal as
    // doubles only when they are equal, and the upper sides are moved in by less than any gap.
    double enter = 0, leave = 1;
    for (int side = 0; side < 4; side++) {
        const int64_t nx = side & 1 ? 1 : -1, ny = side & 2 ? 1 : -1, rate = nx * dx + ny * dy;
        const double room = (double)(HALF - nx * x - ny * y) - (ny < 0 ? 0x1p-24 : 0);
        if (rate == 0 && room < 0) return false;
        if (rate > 0) leave = fmin(leave, room / (double)rate);
        if (rate < 0) enter = fmax(enter, room / (double)rate);
    }
    return enter <= leave;
}

/// The share of the way along the line at which it comes nearest to a point.
static double share_along(const corner c[3], int64_t x, int64_t y)
{
    const int64_t dx = c[1].x - c[0].x, dy = c[1].y - c[0].y;
    return (double)((x - c[0].x) * dx + (y - c[0].y) * dy) / (double)(dx * dx + dy * dy);
}

// A rectangle that ends at the vertices. Its sides pass through points of the subpixel grid.
static void draw_wide_line(const job *j, const corner c[3], double width)
{
    const int64_t dx = c[1].x - c[0].x, dy = c[1].y - c[0].y;
    if (!dx && !dy) return;
    const double scale = width * HALF / hypot((double)dx, (double)dy);
    const int64_t nx = llrint((double)dy * scale), ny = llrint((double)-dx * scale);
    const corner starts[4] = {{c[0].x + nx, c[0].y + ny}, c[1], {c[0].x - nx, c[0].y - ny}, c[0]};
    const int64_t ways[4][2] = {{dx, dy}, {-dy, dx}, {-dx, -dy}, {dy, -dx}};
    const box b = box_around(j, c, llrint(width * HALF) + PIXEL);
    for (int64_t y = b.top; y < b.bottom; y++)
        for (int64_t x = b.left; x < b.right; x++)
            for (int i = 0; i < j->r->sample_count; i++) {
                const rst_point p = position_of(j, x, y, i);
                bool inside = true;
                for (int k = 0; k < 4; k++) {
                    const corner end = {starts[k].x + ways[k][0], starts[k].y + ways[k][1]};
                    inside &= inside_edge(&starts[k], &end, 1, p);
                }
                if (!inside) continue;
                const double t = clamp(share_along(c, x * PIXEL + HALF, y * PIXEL + HALF), 0, 1);
                const double u = share_along(c, p.x, p.y);
                shade(j, c, (double[]){1 - t, t, 0}, (double[]){1 - u, u, 0}, x, y, i);
            }
}

// A pixel takes the values of the line's nearest point.
static void draw_line(const job *j, corner from, corner to)
{
    const corner c[3] = {from, to, from};
    const double width = j->d->state.line_width;
    if (width > 1 || (j->r->sample_count == 4 && !j->d->state.no_antialiasing)) {
        draw_wide_line(j, c, width > 0 ? width : 1.4f);
        return;
    }
    const int64_t dx = to.x - from.x, dy = to.y - from.y;
    const bool steep = llabs(dy) > llabs(dx);
    const box b = box_around(j, c, PIXEL);
    for (int64_t y = b.top; y < b.bottom; y++)
        for (int64_t x = b.left; x < b.right; x++) {
            const int64_t sx = from.x - x * PIXEL - HALF, sy = from.y - y * PIXEL - HALF;
            if (llabs(sx * dy - sy * dx) > HALF * most(llabs(dx), llabs(dy))) continue;
            if (!meets_diamond(sx, sy, dx, dy, steep)) continue;
            if (meets_diamond(sx + dx, sy + dy, 0, 0, steep)) continue;
            const double t = clamp(share_along(c, x * PIXEL + HALF, y * PIXEL + HALF), 0, 1);
            const double weights[3] = {1 - t, t, 0};
            for (int i = 0; i < j->r->sample_count; i++)
                shade(j, c, weights, weights, x, y, i);
        }
}

static void draw_segment(job j, const vertex *first)
{
    const corner from = project(&j, first, first), to = project(&j, first + 1, first);
    const double dx = (double)(to.x - from.x) / PIXEL, dy = (double)(to.y - from.y) / PIXEL;
    if (dx == 0 && dy == 0) return;
    const double slope = fabs(to.z - from.z) * fmax(fabs(dx), fabs(dy)) / (dx * dx + dy * dy);
    j.bias += j.d->state.slope_depth_bias * slope;
    draw_line(&j, from, to);
}

static void draw_point(const job *j, corner centre)
{
    const corner c[3] = {centre, centre, centre};
    const float size = j->d->state.point_size;
    const int64_t reach = llrintf((size > 0 ? size : 1) * HALF);
    const double weights[3] = {1, 0, 0};
    const box b = box_around(j, c, reach);
    for (int64_t y = b.top; y < b.bottom; y++)
        for (int64_t x = b.left; x < b.right; x++)
            for (int i = 0; i < j->r->sample_count; i++) {
                const rst_point p = position_of(j, x, y, i);
                const int64_t dx = p.x - centre.x, dy = p.y - centre.y;
                if (dx >= -reach && dx < reach && dy >= -reach && dy < reach)
                    shade(j, c, weights, weights, x, y, i);
            }
}

static void draw_triangle(job j, const vertex *first, const vertex *second, const vertex *third)
{
    const corner c[3] = {project(&j, first, first), project(&j, second, first),
                         project(&j, third, first)};
    const rst_state *state = &j.d->state;
    const int64_t area = cross(&c[0], &c[1], c[2].x, c[2].y);
    j.back_facing = area < 0;
    if (area == 0) return;
    const rst_cull cull = state->cull == RST_CULL_AUTO ? RST_CULL_COUNTER_CLOCKWISE : state->cull;
    if (cull == (j.back_facing ? RST_CULL_COUNTER_CLOCKWISE : RST_CULL_CLOCKWISE)) return;

    double right[3], down[3];
    weigh(c, c[0].x + PIXEL, c[0].y, right);
    weigh(c, c[0].x, c[0].y + PIXEL, down);
    const double dz1 = c[1].z - c[0].z, dz2 = c[2].z - c[0].z;
    const double slope =
        fmax(fabs(right[1] * dz1 + right[2] * dz2), fabs(down[1] * dz1 + down[2] * dz2));
    j.bias += state->slope_depth_bias * slope;

    if (!state->wireframe) fill_triangle(&j, c);
    for (int i = 0; i < 3 && state->wireframe; i++)
        draw_line(&j, c[i], c[(i + 1) % 3]);
}

void reference_draw(reference *r, const drawing *d)
{
    job j = {.r = r, .d = d, .viewport = d->state.viewport, .bounds = {0, 0, r->width, r->height}};
    rst_viewport *p = &j.viewport;
    if (!p->width && !p->height) p->width = r->width, p->height = r->height;
    if (p->min_depth == 0 && p->max_depth == 0) p->max_depth = 1;
    j.bounds = intersect(j.bounds, (rst_rect){p->x, p->y, p->width, p->height});
    if (d->state.scissor_enabled) j.bounds = intersect(j.bounds, d->state.scissor);
    j.bias = d->state.depth_bias;
    const uint64_t *counter = d->state.samples_passed;
    if (counter && !query_for(r, counter)->counter) *query_for(r, counter) = (query){counter};

    for (uint32_t i = 0; i < d->count; i++) {
        const vertex *v = d->vertices + i;
        const uint32_t left = d->count - i, odd = i % 2;
        if (d->primitive == RST_TRIANGLES && i % 3 == 0 && left >= 3)
            draw_triangle(j, v, v + 1, v + 2);
        if (d->primitive == RST_TRIANGLE_STRIP && left >= 3)
            draw_triangle(j, v, v + 1 + odd, v + 2 - odd);
        if ((d->primitive == RST_LINE_STRIP || (d->primitive == RST_LINES && !odd)) && left >= 2)
            draw_segment(j, v);
        if (d->primitive == RST_POINTS) draw_point(&j, project(&j, v, v));
    }
}

// ---- Passes -----------------------------------------------------------------------------------

void reference_clear(reference *r, const rst_clear_desc *clear)
{
    reference_color colors[RST_MAX_COLOR_TARGETS] = {0};
    for (int32_t t = 0; t < r->target_count; t++)
        colors[t] = clear->value ? color_of_value(&r->targets[t], *clear->value)
                                 : color_of_bytes(&r->targets[t], clear->color);
    const float far_plane = r->pass.reverse_z ? 0 : 1;
    box b = {0, 0, r->width, r->height};
    if (clear->rect) b = intersect(b, *clear->rect);
    for (int64_t y = b.top; y < b.bottom; y++)
        for (int64_t x = b.left; x < b.right; x++)
            for (int i = 0; i < r->sample_count; i++) {
                sample *s = samples_at(r, x, y) + i;
                for (int32_t k = 0; k < 4 * r->target_count; k++) {
                    const int32_t t = k / 4, c = k % 4;
                    if (clear->keep_channels >> c & 1) continue;
                    r->colors[t][s - r->samples].levels[c] = colors[t].levels[c];
                    r->colors[t][s - r->samples].slack[c] = colors[t].slack[c];
                }
                if (!clear->keep_stencil) s->stencil = clear->stencil;
                if (clear->keep_depth) continue;
                s->depth = clear->depth ? *clear->depth : far_plane;
                s->depth_is_exact = true, s->id = 0;
            }
}

/// Leaves `value` alone if the pass lacks the image.
static void read_pixel(rst_image image, int32_t x, int32_t y, void *value, ptrdiff_t size)
{
    if (!image.pixels) return;
    const ptrdiff_t stride = image.stride ? image.stride : size * image.width;
    memcpy(value, (const uint8_t *)image.pixels + y * stride + size * x, (size_t)size);
}

static void add_target(reference *r, rst_color_target desc, rst_color default_clear)
{
    const int32_t t = r->target_count++, count = r->width * r->height * r->sample_count;
    const reference_target *target = &r->targets[t];
    r->targets[t] = target_describe(desc.image, t, r->pass.store_shader);
    r->colors[t] = malloc((size_t)count * sizeof *r->colors[t]);
    if (!r->colors[t]) abort();
    const rst_vec4 v = desc.clear;
    const reference_color clear = v.x != 0 || v.y != 0 || v.z != 0 || v.w != 0
                                      ? color_of_value(target, v)
                                      : color_of_bytes(target, default_clear);
    for (int32_t i = 0; i < count; i++) {
        const div_t place = div(i / r->sample_count, r->width);
        r->colors[t][i] = desc.keep ? color_of_pixel(target, place.rem, place.quot) : clear;
    }
}

reference *reference_begin(const rst_pass_desc *pass, int32_t width, int32_t height)
{
    const int32_t sample_count = pass->samples == 4 ? 4 : 1;
    reference *r = calloc(1, sizeof *r + (size_t)(width * height * sample_count) * sizeof(sample));
    if (!r) abort();
    r->pass = *pass, r->width = width, r->height = height, r->sample_count = sample_count;
    reference_clear(r, &(rst_clear_desc){0});
    rst_color_target *targets = r->pass.targets;
    if (pass->color.pixels) targets[0].image = pass->color;
    targets[0].keep |= pass->keep_color;
    for (int t = 0; t < RST_MAX_COLOR_TARGETS; t++)
        if (targets[t].image.pixels || targets[t].transient)
            add_target(r, targets[t], t ? (rst_color){0} : pass->clear);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            for (int i = 0; i < sample_count; i++) {
                sample *s = samples_at(r, x, y) + i;
                if (pass->keep_depth) read_pixel(pass->depth, x, y, &s->depth, sizeof s->depth);
                if (pass->keep_depth) read_pixel(pass->ids, x, y, &s->id, sizeof s->id);
                if (pass->keep_stencil) read_pixel(pass->stencil, x, y, &s->stencil, 1);
            }
    return r;
}

/// What squash_shader does. It changes no more than its inputs do.
static void squash(reference *r, ptrdiff_t number)
{
    const double share = ((const squash_uniforms *)r->pass.store_uniforms)->share_of_second;
    reference_color *first = &r->colors[0][number], second = {0};
    if (r->target_count > 1) second = r->colors[1][number];
    if (r->target_count > 1 && r->targets[1].single)
        second = (reference_color){{second.levels[0], 0, 0, 255}, {second.slack[0]}};
    for (int c = 0; c < 4; c++) {
        first->levels[c] /= 1 + fabs(first->levels[c]) / 255;
        first->levels[c] += share * second.levels[c];
        first->slack[c] += share * second.slack[c];
    }
}

static bool pixel_agrees(reference *r, int32_t x, int32_t y)
{
    const sample *s = samples_at(r, x, y);
    sample drawn = *s;
    read_pixel(r->pass.depth, x, y, &drawn.depth, sizeof drawn.depth);
    read_pixel(r->pass.ids, x, y, &drawn.id, sizeof drawn.id);
    read_pixel(r->pass.stencil, x, y, &drawn.stencil, 1);
    bool ok = value_agrees("id", x, y, drawn.id, s->id, 0);
    ok &= value_agrees("stencil", x, y, drawn.stencil, s->stencil, 0);
    ok &= value_agrees("depth", x, y, drawn.depth, s->depth, s->depth_is_exact ? 0 : 1e-4);
    for (int i = 0; i < r->sample_count && r->pass.store_shader; i++)
        squash(r, s + i - r->samples);
    for (int32_t t = 0; t < r->target_count; t++)
        if (r->targets[t].image.pixels)
            ok &=
                color_agrees(&r->targets[t], x, y, &r->colors[t][s - r->samples], r->sample_count);
    return ok;
}

bool reference_end(reference *r)
{
    bool ok = true;
    for (int32_t y = 0; y < r->height && ok; y++)
        for (int32_t x = 0; x < r->width && ok; x++)
            ok = pixel_agrees(r, x, y);
    for (size_t i = 0; i < COUNT_OF(r->queries) && r->queries[i].counter; i++)
        ok &= value_agrees("samples passed", 0, 0, (double)*r->queries[i].counter,
                           (double)r->queries[i].expected, 0);
    for (int32_t t = 0; t < r->target_count; t++)
        free(r->colors[t]);
    free(r);
    return ok;
}
