// A workload as plain data that either rastrum or OpenGL can draw: a list of passes.
#ifndef BENCH_TOOLS_SCRIPT_H
#define BENCH_TOOLS_SCRIPT_H

#include "contestant.h"

enum { MAX_MESHES = 4, MAX_TEXTURES = 1024, MAX_PASSES = 1024, MAX_DRAWS = 4096 };

/// In place of a texture's index: no texture, or as a target the screen.
enum { NO_TEXTURE = -1, SCREEN = -1 };

/// The corner of the part of a depth texture that is checked.
enum { CHECKED_X = 1000, CHECKED_Y = 1500 };

#define SCRIPT_CLEAR ((rst_color){40, 60, 90, 255})
#define SCRIPT_LIGHT ((rst_vec3){-0.48f, -0.8f, -0.36f})

typedef struct script_vertex {
    rst_vec3 position, normal;
    rst_vec2 uv;
    rst_color color;
} script_vertex;

typedef struct script_mesh {
    script_vertex *vertices;
    rst_vertex_pc *points; ///< In place of `vertices` and `indices`.
    uint32_t *indices;
    size_t vertex_count, vertex_capacity, index_count, index_capacity;
    bool loose; ///< Handed over again in every frame.
} script_mesh;

typedef struct script_texture {
    rst_image image; ///< Without pixels for a target, and RST_FLOAT32 for one of depth.
    bool mipmaps;
} script_texture;

/// The bits of a draw's `look`.
enum { COLORED = 1, VERTEX_LIT = 2, PIXEL_LIT = 4, BLURRED = 8, TEXTURED = 16, LOOK_COUNT = 32 };

/// The draws of one pass agree in `blended`, `flat`, `two_sided`, and in having a scissor.
typedef struct script_draw {
    int32_t mesh, texture;
    uint32_t look;
    uint32_t first, count; ///< Of indices. Zero: all.
    rst_mat4 world;
    bool blended, two_sided;
    bool flat; ///< It has no depth, and clamps its texture.
    rst_rect scissor;
    rst_vec2 blur_step;
    float order;
} script_draw;

typedef struct script_pass {
    int32_t target, samples;
    script_draw *draws;
    int32_t draw_count;
    rst_mat4 view, projection;
} script_pass;

typedef struct script {
    script_mesh meshes[MAX_MESHES];
    script_texture textures[MAX_TEXTURES];
    script_pass passes[MAX_PASSES];
    script_draw draws[MAX_DRAWS];
    int32_t mesh_count, texture_count, pass_count, draw_count;
    uint32_t random;
} script;

typedef struct script_author {
    const char *name, *description;
    void (*write)(script *self, int32_t variant);
    int32_t variant;
} script_author;

/// Each ends with a NULL name, and the list of them with NULL.
extern const script_author authors_2d[], authors_3d[], *const script_authors[];

/// NULL if there is none.
const script_author *script_find(const char *name);

/// It lasts as long as the process.
const script *script_write(const char *name, uint32_t seed);

bool script_draws_depth(const script *self, const script_pass *pass);

rst_bytes script_vertex_bytes(const script_mesh *mesh);
rst_bytes script_index_bytes(const script_mesh *mesh);

// ---- For authors ------------------------------------------------------------------------------

float random_between(script *self, float low, float high);

void add_vertex(script_mesh *mesh, script_vertex vertex);
void add_quad_indices(script_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d);

/// Clockwise from `corner` along `u`, then `v`. `uv` holds left, top, right and bottom.
void add_quad(script_mesh *mesh, rst_vec3 corner, rst_vec3 u, rst_vec3 v, rst_vec4 uv,
              rst_color color);

/// Each gives the new thing's index.
int32_t add_box(script *self); ///< A unit cube that stands on the origin.
int32_t add_pattern(script *self, int32_t width, int32_t height, bool mipmaps);
int32_t add_target(script *self, int32_t width, int32_t height, rst_pixel_format format);

script_pass *add_pass(script *self, int32_t target, rst_mat4 view, rst_mat4 projection);

/// To the last pass.
script_draw *add_draw(script *self, int32_t mesh, int32_t texture, uint32_t look, rst_mat4 world);

#endif
