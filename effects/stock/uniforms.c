// This runs for every draw, and a scene may have tens of thousands. The vector arithmetic is
// therefore inline here, where <rastrum/vector.h> would make a call of each operation.
#include "uniforms.h"

#include <math.h>
#include <string.h>

static inline rst_vec3 scaled(rst_vec3 v, float factor)
{
    return (rst_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline rst_vec3 product(rst_vec3 a, rst_vec3 b)
{
    return (rst_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline rst_vec3 sum(rst_vec3 a, rst_vec3 b)
{
    return (rst_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline float dot(rst_vec3 a, rst_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rst_vec3 cross(rst_vec3 a, rst_vec3 b)
{
    return (rst_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float magnitude(rst_vec3 v)
{
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
}

static inline rst_vec3 row(const rst_mat4 *matrix, int index)
{
    return (rst_vec3){matrix->m[index][0], matrix->m[index][1], matrix->m[index][2]};
}

// Fills in the cofactors of the upper 3x3 times `factor`, and returns that matrix's determinant.
static inline float cofactors(const rst_mat4 *matrix, float factor, rst_vec3 rows[3])
{
    const rst_vec3 x = scaled(row(matrix, 0), factor), y = scaled(row(matrix, 1), factor),
                   z = scaled(row(matrix, 2), factor);
    rows[0] = cross(y, z), rows[1] = cross(z, x), rows[2] = cross(x, y);
    return dot(x, rows[0]);
}

// A factor that keeps products of the upper 3x3 in range, whatever the matrix's scale.
static inline float unit_factor(const rst_mat4 *matrix)
{
    return 1 / (magnitude(row(matrix, 0)) + magnitude(row(matrix, 1)) + magnitude(row(matrix, 2)));
}

// Normals are normalised later, so the determinant matters only by its sign. This also lights a
// model that has been flattened, whose matrix has no inverse.
static void prepare_normals(const rst_mat4 *world, rst_vec3 rows[3])
{
    if (cofactors(world, unit_factor(world), rows) < 0)
        for (int i = 0; i < 3; i++)
            rows[i] = scaled(rows[i], -1);
}

static rst_vec3 eye_position(const rst_mat4 *view)
{
    if (view->m[0][3] != 0 || view->m[1][3] != 0 || view->m[2][3] != 0 || view->m[3][3] != 1)
        return rst_mat4_get_translation(rst_mat4_inverse(*view));
    rst_vec3 rows[3];
    const float factor = unit_factor(view), determinant = cofactors(view, factor, rows);
    const rst_vec3 offset = scaled(row(view, 3), -factor / determinant);
    return (rst_vec3){dot(offset, rows[0]), dot(offset, rows[1]), dot(offset, rows[2])};
}

static void prepare_to_eye(const rsti_surface *surface, rst_vec3 rows[4])
{
    for (int i = 0; i < 4; i++)
        rows[i] = scaled(row(&surface->world, i), -1);
    rows[3] = sum(rows[3], eye_position(&surface->view));
}

// A squared cosine under which the highlight is less than an eighth of a level. It needs no pow,
// since ln(brightness) < brightness - 1 and (1 - x / 8)^8 < exp(-x).
static float faint_cosine_squared(float half_power, float brightness)
{
    const float log_of_2000 = 7.6f;
    const float root = 1 - (log_of_2000 + (brightness > 1 ? brightness - 1 : 0)) / (8 * half_power);
    if (!(half_power > 0 && root > 0)) return 0;
    const float fourth = (root * root) * (root * root);
    return fourth * fourth;
}

static void prepare_lights(const rsti_surface *surface, rsti_surface_uniforms *u)
{
    const rst_vec3 diffuse = scaled(surface->diffuse_color, surface->alpha);
    u->unlit = sum(product(surface->lighting.ambient_color, diffuse),
                   scaled(surface->emissive_color, surface->alpha));
    float brightest = 0;
    uint8_t count = 0, specular_count = 0;
    for (int i = 0; i < RST_DIRECTIONAL_LIGHTS; i++) {
        const rst_directional_light *light = &surface->lighting.lights[i];
        if (!light->enabled) continue;
        const rst_vec3 specular = product(light->specular_color, surface->specular_color);
        const float brightness = surface->features.specular ? magnitude(specular) : 0;
        uint8_t place = count++;
        if (brightness > 0) {
            if (place != specular_count) u->lights[place] = u->lights[specular_count];
            place = specular_count++;
        }
        u->lights[place] = (rsti_light_uniforms){.to_light = scaled(light->direction, -1),
                                                 .length_squared_plus_one =
                                                     dot(light->direction, light->direction) + 1,
                                                 .diffuse = product(light->diffuse_color, diffuse),
                                                 .specular = specular};
        brightest = brightness > brightest ? brightness : brightest;
    }
    u->light_count = count;
    u->specular_light_count = specular_count;
    u->half_power = surface->specular_power / 2;
    u->faint_cosine_squared = faint_cosine_squared(u->half_power, brightest);
}

static rst_vec4 fog_plane(const rst_mat4 *to_view, const rst_fog *fog)
{
    if (fog->start == fog->end) return (rst_vec4){0, 0, 0, 1};
    const float factor = 1 / (fog->start - fog->end);
    return (rst_vec4){to_view->m[0][2] * factor, to_view->m[1][2] * factor,
                      to_view->m[2][2] * factor, (to_view->m[3][2] + fog->start) * factor};
}

void rsti_prepare_surface(const void *parameters, void *uniforms)
{
    const rsti_surface *surface = parameters;
    const rsti_surface_features *has = &surface->features;
    rsti_surface_uniforms *u = uniforms;
    u->features = *has;
    u->varyings = surface->varyings;
    u->alpha_range = surface->alpha_range;

    const rst_mat4 to_view = rst_mat4_multiply(surface->world, surface->view);
    u->to_clip = rst_mat4_multiply(to_view, surface->projection);
    if (has->fog) {
        u->fog_plane = fog_plane(&to_view, &surface->fog);
        u->fog_color = surface->fog.color;
    }
    if (!has->lit) {
        const rst_vec3 color =
            scaled(sum(surface->diffuse_color, surface->emissive_color), surface->alpha);
        u->color = (rst_vec4){color.x, color.y, color.z, surface->alpha};
        return;
    }
    u->color = (rst_vec4){1, 1, 1, surface->alpha};
    prepare_normals(&surface->world, u->normal_rows);
    prepare_lights(surface, u);
    if (has->specular || has->reflection) prepare_to_eye(surface, u->to_eye_rows);
    if (has->reflection) {
        u->reflection_amount = surface->reflection_amount;
        u->fresnel_factor = surface->fresnel_factor;
        u->reflection_specular = surface->specular_color;
    }
}

size_t rsti_skin_size(const rsti_skin *skin)
{
    return offsetof(rsti_skin, columns) + 3 * sizeof(rst_vec4) * skin->count;
}

void rsti_prepare_skinned(const void *parameters, void *uniforms)
{
    const rsti_skinned_surface *skinned = parameters;
    rsti_skinned_uniforms *u = uniforms;
    rsti_prepare_surface(&skinned->surface, &u->surface);
    memcpy(&u->skin, &skinned->skin, rsti_skin_size(&skinned->skin));
}
