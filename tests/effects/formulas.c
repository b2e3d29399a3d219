#include "formulas.h"

#include <math.h>

// ---- Algebra ----------------------------------------------------------------------------------

typedef struct vector {
    double v[4];
} vector;

typedef struct matrix {
    vector rows[4];
} matrix;

static vector of3(rst_vec3 a, double w)
{
    return (vector){{a.x, a.y, a.z, w}};
}

static vector of_color(rst_color c)
{
    return (vector){{c.r / 255.0, c.g / 255.0, c.b / 255.0, c.a / 255.0}};
}

static vector rgb_only(vector a)
{
    a.v[3] = 0;
    return a;
}

static vector plus(vector a, vector b, double amount)
{
    for (int i = 0; i < 4; i++)
        a.v[i] += b.v[i] * amount;
    return a;
}

static vector scaled(vector a, double factor)
{
    return plus((vector){0}, a, factor);
}

static vector times(vector a, vector b)
{
    for (int i = 0; i < 4; i++)
        a.v[i] *= b.v[i];
    return a;
}

static double unit_range(double x)
{
    return fmin(fmax(x, 0), 1);
}

static vector saturated(vector a)
{
    for (int i = 0; i < 4; i++)
        a.v[i] = unit_range(a.v[i]);
    return a;
}

static vector mixed_rgb(vector a, vector b, double amount)
{
    return plus(a, rgb_only(plus(b, a, -1)), amount);
}

static double dot3(vector a, vector b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static vector normalized(vector a)
{
    return scaled(rgb_only(a), 1 / sqrt(dot3(a, a)));
}

static matrix of_mat4(const rst_mat4 *m)
{
    matrix result;
    for (int i = 0; i < 16; i++)
        result.rows[i / 4].v[i % 4] = m->m[i / 4][i % 4];
    return result;
}

static vector transformed(vector a, matrix m)
{
    vector result = {0};
    for (int i = 0; i < 4; i++)
        result = plus(result, m.rows[i], a.v[i]);
    return result;
}

static matrix product(matrix a, matrix b)
{
    for (int i = 0; i < 4; i++)
        a.rows[i] = transformed(a.rows[i], b);
    return a;
}

// Gauss-Jordan. Adding the best row to the pivot's, with the right sign, stands in for a swap.
static matrix inverse(matrix m)
{
    matrix result = of_mat4(&RST_MAT4_IDENTITY);
    for (int pivot = 0; pivot < 4; pivot++) {
        for (int row = pivot + 1; row < 4; row++) {
            const double sign = m.rows[row].v[pivot] * m.rows[pivot].v[pivot] < 0 ? -1 : 1;
            if (fabs(m.rows[row].v[pivot]) <= fabs(m.rows[pivot].v[pivot])) continue;
            m.rows[pivot] = plus(m.rows[pivot], m.rows[row], sign);
            result.rows[pivot] = plus(result.rows[pivot], result.rows[row], sign);
        }
        const double diagonal = m.rows[pivot].v[pivot];
        m.rows[pivot] = scaled(m.rows[pivot], 1 / diagonal);
        result.rows[pivot] = scaled(result.rows[pivot], 1 / diagonal);
        for (int row = 0; row < 4; row++) {
            const double amount = row == pivot ? 0 : -m.rows[row].v[pivot];
            m.rows[row] = plus(m.rows[row], m.rows[pivot], amount);
            result.rows[row] = plus(result.rows[row], result.rows[pivot], amount);
        }
    }
    return result;
}

// ---- Lighting ---------------------------------------------------------------------------------

typedef struct light_sum {
    vector diffuse, specular;
    bool on_terminator; // Where a highlight is cut off.
} light_sum;

static vector toward_eye(const trial *subject, vector world_position)
{
    return normalized(plus(inverse(of_mat4(&subject->basic.view)).rows[3], world_position, -1));
}

static light_sum lit(const trial *subject, vector world_position, vector normal)
{
    const rst_basic_effect *e = &subject->basic;
    const vector eye = toward_eye(subject, world_position), kd = of3(e->diffuse_color, 0);
    light_sum sum = {0};
    for (int i = 0; i < RST_DIRECTIONAL_LIGHTS; i++) {
        const rst_directional_light *light = &e->lighting.lights[i];
        if (!light->enabled) continue;
        const vector travel = of3(light->direction, 0);
        const double l = -dot3(travel, normal);
        const double h = l < 0 ? 0 : fmax(dot3(normalized(plus(eye, travel, -1)), normal), 0);
        sum.diffuse = plus(sum.diffuse, of3(light->diffuse_color, 0), fmax(l, 0));
        sum.specular = plus(sum.specular, of3(light->specular_color, 0), pow(h, e->specular_power));
        sum.on_terminator |= fabs(l) < 1e-4;
    }
    const vector glow =
        plus(of3(e->emissive_color, 0), times(of3(e->lighting.ambient_color, 0), kd), 1);
    sum.diffuse = scaled(plus(times(sum.diffuse, kd), glow, 1), e->alpha);
    sum.specular = times(sum.specular, of3(e->specular_color, 0));
    return sum;
}

static bool is_lit(const trial *subject)
{
    return subject->kind == BASIC ? subject->basic.lighting_enabled
                                  : subject->kind == ENVIRONMENT_MAP || subject->kind == SKINNED;
}

static bool is_lit_per_pixel(const trial *subject)
{
    return is_lit(subject) && subject->kind != ENVIRONMENT_MAP &&
           subject->basic.prefer_per_pixel_lighting;
}

// ---- The vertex stage -------------------------------------------------------------------------

enum { CLIP, COLOR, SPECULAR, NORMAL, WORLD, UVS, REFLECTION, FOG_AND_K, OUTPUT_COUNT };

typedef struct outputs {
    vector at[OUTPUT_COUNT];
} outputs;

static matrix blended_bones(const trial *subject, const full_vertex *vertex)
{
    matrix blend = {0};
    for (uint32_t j = 0; j < subject->weights_per_vertex; j++)
        for (int i = 0; i < 4; i++)
            blend.rows[i] = plus(blend.rows[i], of_mat4(&subject->bones[vertex->bones[j]]).rows[i],
                                 vertex->weights[j]);
    return blend;
}

static double fog_at(const rst_fog *fog, vector view_position)
{
    if (!fog->enabled) return 0;
    if (fog->start == fog->end) return 1;
    return unit_range((view_position.v[2] + fog->start) / ((double)fog->start - fog->end));
}

static vector vertex_color(const trial *subject, const full_vertex *vertex, const light_sum *light)
{
    const rst_basic_effect *e = &subject->basic;
    vector color = is_lit_per_pixel(subject) ? (vector){{1, 1, 1}} : light->diffuse;
    if (!is_lit(subject))
        color = scaled(
            plus(of3(e->diffuse_color, 0), of3(e->emissive_color, 0), subject->kind == BASIC),
            e->alpha);
    color.v[3] = e->alpha;
    const bool tinted = e->vertex_color_enabled && subject->kind <= DUAL_TEXTURE;
    return saturated(tinted ? times(color, of_color(vertex->color)) : color);
}

static outputs shade_vertex(const trial *subject, const full_vertex *vertex)
{
    const rst_basic_effect *e = &subject->basic;
    vector position = of3(vertex->position, 1), normal = of3(vertex->normal, 0);
    if (subject->kind == SKINNED) {
        position = transformed(position, blended_bones(subject, vertex));
        position.v[3] = 1;
        normal = transformed(normal, blended_bones(subject, vertex));
    }
    matrix world = of_mat4(&e->world);
    if (subject->instanced) world = product(of_mat4(&subject->instance), world);
    const matrix undo = inverse(world);

    outputs out;
    out.at[WORLD] = transformed(position, world);
    out.at[NORMAL] = normalized((vector){
        {dot3(normal, undo.rows[0]), dot3(normal, undo.rows[1]), dot3(normal, undo.rows[2])}});
    const vector view_position = transformed(out.at[WORLD], of_mat4(&e->view));
    out.at[CLIP] = transformed(view_position, of_mat4(&e->projection));
    out.at[UVS] = (vector){{vertex->uv[0].x, vertex->uv[0].y, vertex->uv[1].x, vertex->uv[1].y}};

    const light_sum light = lit(subject, out.at[WORLD], out.at[NORMAL]);
    out.at[COLOR] = vertex_color(subject, vertex, &light);
    out.at[SPECULAR] = saturated(light.specular);

    const vector eye = toward_eye(subject, out.at[WORLD]);
    const double cosine = dot3(out.at[NORMAL], eye);
    out.at[REFLECTION] = plus(scaled(out.at[NORMAL], 2 * cosine), eye, -1);
    const double k = subject->amount * pow(fmax(1 - fabs(cosine), 0), subject->fresnel_factor);
    out.at[FOG_AND_K] = (vector){{fog_at(&e->fog, view_position), unit_range(k)}};
    return out;
}

// ---- The pixel stage --------------------------------------------------------------------------

static vector bilinear(const trial *subject, int slot, vector uvs)
{
    const double x = uvs.v[2 * slot] * TEXTURE_SIZE - 0.5,
                 y = uvs.v[2 * slot + 1] * TEXTURE_SIZE - 0.5;
    vector sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        const int column = (int)floor(x) + corner % 2, row = (int)floor(y) + corner / 2;
        const rst_color texel =
            subject->texels[slot][row & (TEXTURE_SIZE - 1)][column & (TEXTURE_SIZE - 1)];
        sum = plus(sum, of_color(texel), (1 - fabs(x - column)) * (1 - fabs(y - row)));
    }
    return sum;
}

// Direct3D's table of faces. With two texels a side, the signs of s and t pick the texel.
static vector cube_texel(const trial *subject, vector direction, bool *too_close)
{
    const double x = direction.v[0], y = direction.v[1], z = direction.v[2];
    const double s[6] = {-z, z, x, x, x, -x}, t[6] = {-y, -y, z, -z, -y, -y};
    const int axis = fabs(z) >= fmax(fabs(x), fabs(y)) ? 2 : fabs(y) >= fabs(x) ? 1 : 0;
    const int face = 2 * axis + (direction.v[axis] < 0);
    const double major = fabs(direction.v[axis]), margin = 0.01 * major;
    *too_close |= fmin(fabs(s[face]), fabs(t[face])) < margin ||
                  fmax(fabs(s[face]), fabs(t[face])) > major - margin;
    return of_color(subject->cube[face][t[face] > 0][s[face] > 0]);
}

static bool survives(rst_compare function, double alpha, double r)
{
    const double t = 0.5 / 255;
    switch (function) {
    case RST_COMPARE_ALWAYS: return true;
    case RST_COMPARE_NEVER: return false;
    case RST_COMPARE_LESS: return alpha < r - t;
    case RST_COMPARE_LESS_EQUAL: return alpha < r + t;
    case RST_COMPARE_EQUAL: return fabs(alpha - r) < t;
    case RST_COMPARE_NOT_EQUAL: return fabs(alpha - r) >= t;
    case RST_COMPARE_GREATER_EQUAL: return alpha >= r - t;
    default: return alpha >= r + t;
    }
}

static expected_pixel shade_pixel(const trial *subject, const outputs *in)
{
    bool too_close = false;
    vector c = in->at[COLOR];
    if (subject->kind != BASIC || subject->basic.texture_enabled)
        c = times(c, bilinear(subject, 0, in->at[UVS]));
    if (subject->kind == DUAL_TEXTURE)
        c = times(times(c, bilinear(subject, 1, in->at[UVS])), (vector){{2, 2, 2, 1}});
    const double alpha = c.v[3];

    if (subject->kind == ALPHA_TEST) {
        const double level = alpha * 255 - subject->reference_alpha;
        if (fabs(fabs(level) - 0.5) < 0.4) return (expected_pixel){TOO_CLOSE};
        if (!survives(subject->alpha_function, alpha, subject->reference_alpha / 255.0))
            return (expected_pixel){DISCARDED};
    } else if (subject->kind == ENVIRONMENT_MAP) {
        const vector e = scaled(cube_texel(subject, in->at[REFLECTION], &too_close), alpha);
        c = plus(mixed_rgb(c, e, in->at[FOG_AND_K].v[1]), of3(subject->map_specular, 0), e.v[3]);
    } else if (is_lit_per_pixel(subject)) {
        light_sum light = lit(subject, in->at[WORLD], normalized(in->at[NORMAL]));
        light.diffuse.v[3] = 1;
        c = plus(times(c, light.diffuse), light.specular, alpha);
        too_close = light.on_terminator;
    } else if (is_lit(subject)) {
        c = plus(c, in->at[SPECULAR], alpha);
    }
    c = mixed_rgb(c, scaled(of3(subject->basic.fog.color, 0), alpha), in->at[FOG_AND_K].v[0]);
    c = scaled(saturated(c), 255);
    return (expected_pixel){too_close ? TOO_CLOSE : SHADED, {c.v[0], c.v[1], c.v[2], c.v[3]}};
}

// ---- The triangle -----------------------------------------------------------------------------

typedef struct placed_vertex {
    double x, y;
    outputs out;
} placed_vertex;

static expected_pixel pixel_at(const trial *subject, const placed_vertex corners[3], double x,
                               double y)
{
    double areas[3], whole = 0, total_weight = 0;
    for (int i = 0; i < 3; i++) {
        const placed_vertex *a = &corners[(i + 1) % 3], *b = &corners[(i + 2) % 3];
        whole += areas[i] = (a->x - x) * (b->y - y) - (a->y - y) * (b->x - x);
        total_weight += areas[i] / corners[i].out.at[CLIP].v[3];
    }
    const double least = fmin(fmin(areas[0] / whole, areas[1] / whole), areas[2] / whole);
    if (least < 1e-3) return (expected_pixel){least < -1e-3 ? EMPTY : TOO_CLOSE};
    outputs in = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < OUTPUT_COUNT; j++)
            in.at[j] = plus(in.at[j], corners[i].out.at[j],
                            areas[i] / corners[i].out.at[CLIP].v[3] / total_weight);
    return shade_pixel(subject, &in);
}

void evaluate(const trial *subject, expected_pixel picture[CANVAS_HEIGHT][CANVAS_WIDTH])
{
    placed_vertex corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i].out = shade_vertex(subject, &subject->vertices[i]);
        const double *clip = corners[i].out.at[CLIP].v;
        assert_true(clip[2] > 0 && clip[2] < clip[3]);
        corners[i].x = round((1 + clip[0] / clip[3]) * CANVAS_WIDTH * 128) / 256;
        corners[i].y = round((1 - clip[1] / clip[3]) * CANVAS_HEIGHT * 128) / 256;
    }
    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++)
            picture[y][x] = pixel_at(subject, corners, x + 0.5, y + 0.5);
}
