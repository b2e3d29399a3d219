// Workloads of upright rectangles: interfaces, photographs and passes over whole pictures.
#include "script.h"

enum { MAGNIFIED, MINIFIED, MIPMAPPED };
enum { ATLAS_WIDTH = 512, ATLAS_HEIGHT = 128 };

static void add_rectangle(script_mesh *mesh, rst_rect place, rst_vec4 uv, rst_color color)
{
    add_quad(mesh, (rst_vec3){(float)place.x, (float)place.y, -0.5f},
             (rst_vec3){(float)place.width, 0, 0}, (rst_vec3){0, (float)place.height, 0}, uv,
             color);
}

static void add_flat_pass(script *self, int32_t target, float width, float height)
{
    add_pass(self, target, RST_MAT4_IDENTITY,
             rst_mat4_orthographic_off_center(0, width, height, 0, 0, 1));
}

static int32_t add_unit_square(script *self)
{
    add_rectangle(&self->meshes[self->mesh_count], (rst_rect){0, 0, 1, 1}, (rst_vec4){0, 0, 1, 1},
                  RST_WHITE);
    return self->mesh_count++;
}

/// A pass that stretches one texture over its target.
static script_draw *add_copy(script *self, int32_t target, int32_t source)
{
    if (self->mesh_count == 0) add_unit_square(self);
    add_flat_pass(self, target, 1, 1);
    script_draw *draw = add_draw(self, 0, source, 0, RST_MAT4_IDENTITY);
    draw->flat = true;
    return draw;
}

// Noise in place of glyphs, with a white corner for fills.
static int32_t add_font_atlas(script *self)
{
    const int32_t atlas = add_pattern(self, ATLAS_WIDTH, ATLAS_HEIGHT, false);
    rst_color *texels = self->textures[atlas].image.pixels;
    for (int32_t i = 0; i < ATLAS_WIDTH * ATLAS_HEIGHT; i++) {
        uint8_t alpha = 255;
        if (i % ATLAS_WIDTH >= 4 || i / ATLAS_WIDTH >= 4)
            alpha = random_between(self, 0, 1) < 0.65f ? 0 : (uint8_t)random_between(self, 0, 255);
        texels[i] = (rst_color){alpha, alpha, alpha, alpha};
    }
    return atlas;
}

static void add_panel(script *self, rst_rect place, rst_color color, int32_t glyphs, bool clipped)
{
    const rst_vec2 white = {1.5f / ATLAS_WIDTH, 1.5f / ATLAS_HEIGHT};
    script_mesh *mesh = &self->meshes[0];
    script_draw *draw = add_draw(self, 0, 0, COLORED, RST_MAT4_IDENTITY);
    draw->blended = draw->flat = draw->two_sided = true;
    draw->first = (uint32_t)mesh->index_count;
    if (clipped) draw->scissor = place;
    add_rectangle(mesh, place, (rst_vec4){white.x, white.y, white.x, white.y}, color);
    for (int32_t i = 0; i < glyphs; i++) {
        const float u = 8 * floorf(random_between(self, 1, 63));
        const float v = 16 * floorf(random_between(self, 0, 8));
        const rst_vec4 uv = {u / ATLAS_WIDTH, v / ATLAS_HEIGHT, (u + 7) / ATLAS_WIDTH,
                             (v + 13) / ATLAS_HEIGHT};
        add_rectangle(mesh, (rst_rect){place.x + 3 + 8 * i, place.y + 2, 7, 13}, uv, RST_WHITE);
    }
    draw->count = (uint32_t)mesh->index_count - draw->first;
}

// As Dear ImGui hands it over.
static void write_interface(script *self, int32_t clipped)
{
    add_font_atlas(self);
    self->meshes[self->mesh_count++].loose = true;
    add_flat_pass(self, SCREEN, WIDTH, HEIGHT);
    for (int32_t window = 0; window < 12; window++) {
        const int32_t left = (int32_t)random_between(self, 0, WIDTH - 640);
        const int32_t top = (int32_t)random_between(self, 0, HEIGHT - 540);
        add_panel(self, (rst_rect){left, top, 640, 540}, (rst_color){14, 14, 14, 240}, 0, clipped);
        for (int32_t cell = 0; cell < 240; cell++)
            add_panel(self, (rst_rect){left + cell % 8 * 80, top + cell / 8 * 18, 78, 17},
                      (rst_color){20, 30, 50, 140}, 10, clipped);
    }
}

static void write_tiny_passes(script *self, int32_t side)
{
    enum { COLUMNS = 40, ROWS = 25 };
    const int32_t box = add_box(self), square = add_unit_square(self);
    const int32_t texture = add_pattern(self, side, side, true), first = self->texture_count;
    for (int32_t i = 0; i < COLUMNS * ROWS; i++) {
        add_pass(
            self, add_target(self, side, side, RST_RGBA8),
            rst_mat4_look_at((rst_vec3){1.3f, 1.6f, 1.3f}, (rst_vec3){0, 0.5f, 0}, RST_VEC3_UP),
            rst_mat4_perspective_field_of_view(0.9f, 1, 0.1f, 10));
        add_draw(self, box, texture, VERTEX_LIT, rst_mat4_rotation_y((float)i));
    }
    add_flat_pass(self, SCREEN, COLUMNS, ROWS);
    for (int32_t y = 0; y < ROWS; y++) {
        for (int32_t x = 0; x < COLUMNS; x++) {
            const rst_mat4 world = rst_mat4_translation((rst_vec3){(float)x, (float)y, 0});
            add_draw(self, square, first + y * COLUMNS + x, 0, world)->flat = true;
        }
    }
}

static void write_blur(script *self, int32_t unused)
{
    (void)unused;
    const int32_t source = add_pattern(self, WIDTH, HEIGHT, false);
    const int32_t middle = add_target(self, WIDTH, HEIGHT, RST_RGBA8);
    script_draw *across = add_copy(self, middle, source), *down = add_copy(self, SCREEN, middle);
    across->look = down->look = TEXTURED | BLURRED;
    across->blur_step.x = 1.5f / WIDTH;
    down->blur_step.y = 1.5f / HEIGHT;
}

static void write_bloom(script *self, int32_t halvings)
{
    int32_t source = add_pattern(self, WIDTH, HEIGHT, false);
    for (int32_t i = 1; i < 2 * halvings; i++) {
        const int32_t level = i <= halvings ? i : 2 * halvings - i;
        const int32_t target = add_target(self, WIDTH >> level, HEIGHT >> level, RST_RGBA8);
        add_copy(self, target, source);
        source = target;
    }
    add_copy(self, SCREEN, source);
}

static void write_copies(script *self, int32_t count)
{
    int32_t source = add_pattern(self, WIDTH, HEIGHT, false);
    for (int32_t i = 1; i < count; i++) {
        const int32_t target = add_target(self, WIDTH, HEIGHT, RST_RGBA8);
        add_copy(self, target, source);
        source = target;
    }
    add_copy(self, SCREEN, source);
}

static void write_photo(script *self, int32_t variant)
{
    const int32_t side = variant == MAGNIFIED ? 256 : 8192;
    add_copy(self, SCREEN, add_pattern(self, side, side, variant == MIPMAPPED));
}

const script_author authors_2d[] = {
    {"ui", "12 windows with 2,880 scissored cells of text", write_interface, true},
    {"ui_unclipped", "The same without scissors", write_interface, false},
    {"tiny_passes", "1,000 passes of 64x64 into textures, then a sheet of them", write_tiny_passes,
     64},
    {"blur", "A user's separable blur, of nine taps each way", write_blur},
    {"bloom", "Six halvings by bilinear copies, and back up", write_bloom, 6},
    {"copies", "Four passes, each a copy of the last", write_copies, 4},
    {"photo_magnified", "A texture of 256x256 over the screen", write_photo, MAGNIFIED},
    {"photo_minified", "One of 8192x8192", write_photo, MINIFIED},
    {"photo_mipmapped", "The same with mipmaps", write_photo, MIPMAPPED},
    {0}};
