#include "uniforms.h"
#include "effects/columns.h"

#include <rastrum/vector.h>

#include <math.h>

static float magnitude(rst_vec3 v)
{
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
}

static rst_vec3 row(const rst_mat4 *matrix, int index)
{
    return (rst_vec3){matrix->m[index][0], matrix->m[index][1], matrix->m[index][2]};
}

static rst_vec3 first_lane(rst_lane3 v)
{
    return (rst_vec3){v.x[0], v.y[0], v.z[0]};
}

// The cofactors of a matrix's upper 3x3, which is first brought near unit size, so that their
// products stay in range at any scale.
typedef struct unit_cofactors {
    rst_lane3 rows[3];
    float factor, determinant;
} unit_cofactors;

RST_INLINE unit_cofactors cofactors_of(const rst_mat4 *matrix)
{
    unit_cofactors c;
    c.factor =
        1 / (magnitude(row(matrix, 0)) + magnitude(row(matrix, 1)) + magnitude(row(matrix, 2)));
    const rst_lane factor = rst_lane_splat(c.factor);
    c.determinant = rsti_cofactors(
        rst_lane3_multiply_scalar(rst_lane3_splat(row(matrix, 0)), factor),
        rst_lane3_multiply_scalar(rst_lane3_splat(row(matrix, 1)), factor),
        rst_lane3_multiply_scalar(rst_lane3_splat(row(matrix, 2)), factor), c.rows)[0];
    return c;
}

// ---- Once for a run of draws ------------------------------------------------------------------

static rst_vec3 eye_position(const rst_mat4 *view)
{
    if (view->m[0][3] != 0 || view->m[1][3] != 0 || view->m[2][3] != 0 || view->m[3][3] != 1)
        return rst_mat4_get_translation(rst_mat4_inverse(*view));
    const unit_cofactors c = cofactors_of(view);
    const rst_lane3 offset =
        rst_lane3_splat(rst_vec3_multiply_scalar(row(view, 3), -c.factor / c.determinant));
    return first_lane((rst_lane3){rst_lane3_dot(offset, c.rows[0]),
                                  rst_lane3_dot(offset, c.rows[1]),
                                  rst_lane3_dot(offset, c.rows[2])});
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
    float brightest = 0;
    uint8_t specular_count = 0;
    for (uint8_t i = 0; i < surface->light_count; i++) {
        const rsti_surface_light *light = &surface->lights[i];
        const rst_vec3 specular = rst_vec3_multiply(light->specular_color, surface->specular_color);
        const float brightness = surface->features.specular ? magnitude(specular) : 0;
        uint8_t place = i;
        if (brightness > 0) {
            if (place != specular_count) u->lights[place] = u->lights[specular_count];
            place = specular_count++;
        }
        u->lights[place] = (rsti_light_uniforms){.to_light = rst_vec3_negate(light->direction),
                                                 .length_squared_plus_one =
                                                     rst_vec3_length_squared(light->direction) + 1,
                                                 .color = light->diffuse_color,
                                                 .specular = specular};
        brightest = brightness > brightest ? brightness : brightest;
    }
    u->light_count = surface->light_count;
    u->specular_light_count = specular_count;
    u->half_power = surface->specular_power / 2;
    u->faint_cosine_squared = faint_cosine_squared(u->half_power, brightest);
}

void rsti_prepare_surface(const void *shared, void *uniforms)
{
    const rsti_surface *surface = shared;
    const rsti_surface_features *has = &surface->features;
    rsti_surface_uniforms *u = uniforms;
    u->surface = surface;
    u->features = *has;
    u->varyings = surface->varyings;
    u->fog_color = surface->fog_color;
    if (has->lit) prepare_lights(surface, u);
    if (has->specular || has->reflection) u->eye = eye_position(&surface->view);
}

// ---- For each draw ----------------------------------------------------------------------------

// Normals are normalised later, so the determinant matters only by its sign. This also lights a
// model that has been flattened, whose matrix has no inverse.
static void prepare_normals(const rst_mat4 *world, rst_vec3 rows[3])
{
    const unit_cofactors c = cofactors_of(world);
    const rst_lane sign = rst_lane_splat(c.determinant < 0 ? -1 : 1);
    for (int i = 0; i < 3; i++)
        rows[i] = first_lane(rst_lane3_multiply_scalar(c.rows[i], sign));
}

static void prepare_lit_object(const rsti_surface_object *object, rsti_surface_uniforms *u)
{
    prepare_normals(&object->world, u->normal_rows);
    const rst_vec3 diffuse = rst_vec3_multiply_scalar(object->diffuse_color, object->alpha);
    u->unlit = rst_vec3_add(rst_vec3_multiply(u->surface->ambient_color, diffuse),
                            rst_vec3_multiply_scalar(object->emissive_color, object->alpha));
    for (int i = 0; i < u->light_count; i++)
        u->diffuse[i] = rst_vec3_multiply(u->lights[i].color, diffuse);
    if (!u->features.specular && !u->features.reflection) return;
    for (int i = 0; i < 3; i++)
        u->to_eye_rows[i] = rst_vec3_negate(row(&object->world, i));
    u->to_eye_rows[3] = rst_vec3_subtract(u->eye, row(&object->world, 3));
}

// Fog is (z + start) / (start - end) at the view-space depth z, which is negative in front.
static rst_vec4 fog_plane(const rst_mat4 *to_view, float start, float end)
{
    if (start == end) return (rst_vec4){0, 0, 0, 1};
    const float factor = 1 / (start - end);
    return (rst_vec4){to_view->m[0][2] * factor, to_view->m[1][2] * factor,
                      to_view->m[2][2] * factor, (to_view->m[3][2] + start) * factor};
}

void rsti_prepare_object(const void *parameters, void *uniforms)
{
    const rsti_surface_object *object = parameters;
    rsti_surface_uniforms *u = uniforms;
    const rsti_surface *surface = u->surface;
    const rst_mat4 to_view = rst_mat4_multiply(object->world, surface->view);
    u->to_clip = rst_mat4_multiply(to_view, surface->projection);
    if (u->features.fog) u->fog_plane = fog_plane(&to_view, surface->fog_start, surface->fog_end);
    if (u->features.lit) {
        u->color = (rst_vec4){1, 1, 1, object->alpha};
        prepare_lit_object(object, u);
    } else {
        const rst_vec3 color = rst_vec3_multiply_scalar(
            rst_vec3_add(object->diffuse_color, object->emissive_color), object->alpha);
        u->color = (rst_vec4){color.x, color.y, color.z, object->alpha};
    }
}

size_t rsti_skin_size(const rsti_skin *skin)
{
    return offsetof(rsti_skin, columns) + 3 * sizeof(rst_vec4) * skin->count;
}

void rsti_prepare_skinned(const void *parameters, void *uniforms)
{
    const rsti_skinned_object *skinned = parameters;
    rsti_skinned_uniforms *u = uniforms;
    rsti_prepare_object(&skinned->object, &u->surface);
    memcpy(&u->skin, &skinned->skin, rsti_skin_size(&skinned->skin));
}
