// Workloads with depth: much of each is hidden, tiny or out of view.
#include "script.h"

#include <stdlib.h>

enum { NEAREST_FIRST, FARTHEST_FIRST, SHUFFLED, MULTISAMPLED };

// A bumpy ball of 2 * side * side triangles, listed in patches as a mesh optimiser would.
static int32_t add_ball(script *self, uint32_t side)
{
    enum { PATCH_WIDTH = 24, PATCH_HEIGHT = 21 };
    script_mesh *mesh = &self->meshes[self->mesh_count];
    const float steps = (float)side;
    for (uint32_t j = 0; j <= side; j++) {
        for (uint32_t i = 0; i <= side; i++) {
            const float around = 2 * RST_PI * (float)i / steps, down = RST_PI * (float)j / steps;
            const float radius = 1 + 0.03f * sinf(17 * around) * sinf(13 * down);
            const rst_vec3 normal = {sinf(around) * sinf(down), cosf(down),
                                     cosf(around) * sinf(down)};
            const rst_vec2 uv = {4 * (float)i / steps, 2 * (float)j / steps};
            add_vertex(mesh, (script_vertex){rst_vec3_multiply_scalar(normal, radius), normal, uv,
                                             RST_WHITE});
        }
    }
    const uint32_t row = side + 1;
    for (uint32_t top = 0; top < side; top += PATCH_HEIGHT)
        for (uint32_t left = 0; left < side; left += PATCH_WIDTH)
            for (uint32_t j = top; j < top + PATCH_HEIGHT && j < side; j++)
                for (uint32_t i = left, k = j * row + i; i < left + PATCH_WIDTH && i < side;
                     i++, k++)
                    add_quad_indices(mesh, k, k + 1, k + row + 1, k + row);
    return self->mesh_count++;
}

static script_pass *add_camera(script *self, rst_vec3 eye, rst_vec3 target, float near, float far)
{
    return add_pass(self, SCREEN, rst_mat4_look_at(eye, target, RST_VEC3_UP),
                    rst_mat4_perspective_field_of_view(1.04f, (float)WIDTH / HEIGHT, near, far));
}

static rst_vec3 random_point(script *self, rst_vec3 low, rst_vec3 high)
{
    const float x = random_between(self, low.x, high.x), y = random_between(self, low.y, high.y);
    return (rst_vec3){x, y, random_between(self, low.z, high.z)};
}

static rst_mat4 placed(rst_vec3 size, rst_vec3 position)
{
    return rst_mat4_multiply(rst_mat4_scale(size), rst_mat4_translation(position));
}

static int compare_draws(const void *a, const void *b)
{
    const float x = ((const script_draw *)a)->order, y = ((const script_draw *)b)->order;
    return (x > y) - (x < y);
}

static void sort_draws(script *self, int32_t order, rst_vec3 eye)
{
    for (script_draw *draw = self->draws; draw < self->draws + self->draw_count; draw++) {
        const float distance = rst_vec3_distance(rst_mat4_get_translation(draw->world), eye);
        draw->order = order == SHUFFLED         ? random_between(self, 0, 1)
                      : order == FARTHEST_FIRST ? -distance
                                                : distance;
    }
    qsort(self->draws, (size_t)self->draw_count, sizeof *self->draws, compare_draws);
}

static void write_city(script *self, int32_t variant)
{
    enum { BLOCKS = 64, FACADES = 8 };
    const rst_vec3 eye = {3, 3, 2};
    const int32_t box = add_box(self);
    for (int32_t i = 0; i < FACADES; i++)
        add_pattern(self, 512, 512, true);
    add_camera(self, eye, (rst_vec3){100, 12, 80}, 0.5f, 2000)->samples =
        variant == MULTISAMPLED ? 4 : 1;
    for (int32_t z = 0; z < BLOCKS; z++) {
        for (int32_t x = 0; x < BLOCKS; x++) {
            const rst_vec3 size = random_point(self, (rst_vec3){7, 40, 7}, (rst_vec3){10, 260, 10});
            const rst_vec3 foot = {14 * (float)x + 10, 0, 14 * (float)z + 10};
            add_draw(self, box, x % FACADES, VERTEX_LIT, placed(size, foot));
        }
    }
    sort_draws(self, variant, eye);
}

static void write_crowd(script *self, int32_t order)
{
    const rst_vec3 eye = {0, 2, 8};
    const int32_t box = add_box(self), ball = add_ball(self, 100);
    const int32_t texture = add_pattern(self, 512, 512, true);
    add_camera(self, eye, (rst_vec3){0, 2, 0}, 0.5f, 500);
    for (int32_t side = -1; side <= 1; side += 2)
        add_draw(self, box, texture, PIXEL_LIT,
                 placed((rst_vec3){7, 12, 0.5f}, (rst_vec3){4.2f * (float)side, -3, 2}));
    for (int32_t i = 0; i < 400; i++) {
        const rst_vec3 middle = random_point(self, (rst_vec3){-12, -5, -30}, (rst_vec3){12, 9, -8});
        add_draw(self, ball, texture, PIXEL_LIT, rst_mat4_translation(middle));
    }
    sort_draws(self, order, eye);
}

static void write_scan(script *self, int32_t close)
{
    add_camera(self, (rst_vec3){0, 0, close ? 1.25f : 2.3f}, RST_VEC3_ZERO, 0.05f, 10);
    add_draw(self, add_ball(self, 1414), NO_TEXTURE, PIXEL_LIT, RST_MAT4_IDENTITY);
}

static void write_shadow_map(script *self, int32_t side)
{
    const int32_t box = add_box(self), ball = add_ball(self, 32);
    add_pass(self, add_target(self, side, side, RST_FLOAT32),
             rst_mat4_look_at((rst_vec3){8, 40, 6}, RST_VEC3_ZERO, RST_VEC3_UP),
             rst_mat4_orthographic(40, 40, 1, 80));
    for (int32_t i = 0; i < 50; i++) {
        const float x = random_between(self, -15, 15), z = random_between(self, -15, 15);
        add_draw(self, ball, NO_TEXTURE, 0, rst_mat4_translation((rst_vec3){x, 2, z}));
    }
    add_draw(self, box, NO_TEXTURE, 0, placed((rst_vec3){34, 0.1f, 34}, RST_VEC3_ZERO));
}

static void write_points(script *self, int32_t shuffled)
{
    enum { SIDE = 3162 };
    script_mesh *mesh = &self->meshes[self->mesh_count++];
    mesh->points = rst_allocate(NULL, (size_t)SIDE * SIDE, sizeof *mesh->points, NULL);
    require(mesh->points, "out of memory");
    for (int32_t row = 0; row < SIDE; row++) {
        for (int32_t column = 0; column < SIDE; column++) {
            const float across = random_between(self, 0, 1), along = random_between(self, 0, 1);
            const float x = shuffled ? 2 * across - 1 : ((float)column + across) * 2 / SIDE - 1;
            const float z = shuffled ? 2 * along - 1 : ((float)row + along) * 2 / SIDE - 1;
            const float y = 0.15f * sinf(7 * x) * cosf(5 * z);
            const rst_color color = {(uint8_t)(128 + 800 * y), (uint8_t)(128 + 120 * x),
                                     (uint8_t)(128 + 120 * z), 255};
            mesh->points[mesh->vertex_count++] = (rst_vertex_pc){{x, y, z}, color};
        }
    }
    add_camera(self, (rst_vec3){0.3f, 1.3f, 1.4f}, (rst_vec3){0, -0.2f, 0}, 0.1f, 10);
    add_draw(self, 0, NO_TEXTURE, COLORED, RST_MAT4_IDENTITY);
}

const script_author authors_3d[] = {
    {"shadow_cast", "A shadow map of 4096x4096, with 50 small casters", write_shadow_map, 4096},
    {"city_front", "4,096 towers from the street, nearest first", write_city, NEAREST_FIRST},
    {"city_back", "The same, farthest first", write_city, FARTHEST_FIRST},
    {"city_shuffled", "The same, in no order", write_city, SHUFFLED},
    {"city_front_msaa", "`city_front` with four samples", write_city, MULTISAMPLED},
    {"crowd_front", "400 balls of 20,000 triangles, most behind a wall", write_crowd,
     NEAREST_FIRST},
    {"crowd_back", "The same, farthest first", write_crowd, FARTHEST_FIRST},
    {"scan_whole", "One mesh of four million triangles", write_scan, false},
    {"scan_close", "The same, close up", write_scan, true},
    {"points", "Ten million points of a terrain, in scan lines", write_points, false},
    {"points_shuffled", "The same, in no order", write_points, true},
    {0}};
