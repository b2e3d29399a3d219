// What the scene tests share: a small target, a square to draw, and assertions.
#ifndef TESTS_SCENE_STAGE_H
#define TESTS_SCENE_STAGE_H

#include "check.h"
#include "random_vec3.h"
#include "srgb.h"

#include <rastrum/animation.h>
#include <rastrum/math.h>
#include <rastrum/renderer.h>
#include <rastrum/shapes.h>

enum { SIDE = 32, MIDDLE = SIDE / 2 };

typedef struct stage {
    rst_context *context;
    rst_renderer *renderer;
    rst_scene *scene;
    rst_mesh *square; ///< From -1 to 1 in x and y, facing +Z, counter-clockwise; bare positions.
    /// Orthographic from z = 10, with x and y from -4 to 4: a unit is 4 pixels.
    rst_render_settings settings;
    rst_error error;
    rst_color colors[SIDE][SIDE];
    float depths[SIDE][SIDE];
    uint32_t ids[SIDE][SIDE];
} stage;

int open_stage(void **state);
int close_stage(void **state);
#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, open_stage, close_stage)

rst_material unlit_material(float red, float green, float blue, float alpha);

/// Adds a node that shows the mesh's counter-clockwise triangles. `material` may be NULL.
int32_t show(stage *s, rst_mesh *mesh, const rst_material *material, rst_mat4 matrix);

/// The square, without light on it, or white, fully rough and lit by the scene's lights alone.
int32_t show_unlit(stage *s, rst_vec4 color, rst_mat4 matrix);
void show_white_wall(stage *s, rst_mat4 matrix);

static inline rst_mat4 at(float x, float y, float z)
{
    return rst_mat4_translation((rst_vec3){x, y, z});
}

/// Makes the square reach `half` to each side, and puts it at a place.
static inline rst_mat4 sized_at(float half, float x, float y, float z)
{
    return rst_mat4_multiply(rst_mat4_scale_uniform(half), at(x, y, z));
}

void update(stage *s);
void assert_update_fails(stage *s, const char *message);

/// Updates, and renders all three images with one sample.
void render(stage *s);

/// Updates, and renders what the target asks for.
void render_to(stage *s, rst_render_target target);

/// The pixel that holds a point of the plane z = 0 under the initial settings.
rst_color color_at(const stage *s, double x, double y);

int32_t covered_pixels(const stage *s);

/// A texture of straight colours.
rst_texture *make_texture(const rst_color *texels, int32_t width, int32_t height,
                          rst_texture_format format);

#define assert_vec3_near(actual, ex, ey, ez, tolerance) \
    check_vec3(actual, (const double[]){ex, ey, ez}, tolerance, __FILE__, __LINE__)
#define assert_color_near(actual, r, g, b, a, tolerance) \
    check_color(actual, (const double[]){r, g, b, a}, tolerance, __FILE__, __LINE__)

void check_vec3(rst_vec3 actual, const double expected[3], double tolerance, const char *file,
                int line);
void check_color(rst_color actual, const double expected[4], double tolerance, const char *file,
                 int line);

#endif
