#include "script.h"

#include <string.h>

const script_author *const script_authors[] = {authors_3d, authors_2d, NULL};

const script_author *script_find(const char *name)
{
    for (const script_author *const *table = script_authors; *table; table++)
        for (const script_author *entry = *table; entry->name; entry++)
            if (strcmp(entry->name, name) == 0) return entry;
    return NULL;
}

const script *script_write(const char *name, uint32_t seed)
{
    static script written;
    const script_author *author = script_find(name);
    written.random = seed;
    if (author) author->write(&written, author->variant);
    return &written;
}

bool script_draws_depth(const script *self, const script_pass *pass)
{
    return pass->target != SCREEN && self->textures[pass->target].image.format == RST_FLOAT32;
}

rst_bytes script_vertex_bytes(const script_mesh *mesh)
{
    return mesh->points ? (rst_bytes){mesh->points, mesh->vertex_count * sizeof *mesh->points}
                        : (rst_bytes){mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices};
}

rst_bytes script_index_bytes(const script_mesh *mesh)
{
    return (rst_bytes){mesh->indices, mesh->index_count * sizeof *mesh->indices};
}

float random_between(script *self, float low, float high)
{
    self->random = self->random * 1664525u + 1013904223u;
    return low + (high - low) * ((float)(self->random >> 8) / 16777216);
}

void add_vertex(script_mesh *mesh, script_vertex vertex)
{
    mesh->vertices = rst_reserve(NULL, mesh->vertices, &mesh->vertex_capacity,
                                 mesh->vertex_count + 1, sizeof vertex, NULL);
    require(mesh->vertices, "out of memory");
    mesh->vertices[mesh->vertex_count++] = vertex;
}

void add_quad_indices(script_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t corners[] = {a, b, c, a, c, d};
    mesh->indices = rst_reserve(NULL, mesh->indices, &mesh->index_capacity, mesh->index_count + 6,
                                sizeof *corners, NULL);
    require(mesh->indices, "out of memory");
    memcpy(mesh->indices + mesh->index_count, corners, sizeof corners);
    mesh->index_count += 6;
}

void add_quad(script_mesh *mesh, rst_vec3 corner, rst_vec3 u, rst_vec3 v, rst_vec4 uv,
              rst_color color)
{
    const rst_vec3 normal = rst_vec3_normalize(rst_vec3_cross(v, u));
    const rst_vec3 second = rst_vec3_add(corner, u);
    const uint32_t first = (uint32_t)mesh->vertex_count;
    add_vertex(mesh, (script_vertex){corner, normal, {uv.x, uv.y}, color});
    add_vertex(mesh, (script_vertex){second, normal, {uv.z, uv.y}, color});
    add_vertex(mesh, (script_vertex){rst_vec3_add(second, v), normal, {uv.z, uv.w}, color});
    add_vertex(mesh, (script_vertex){rst_vec3_add(corner, v), normal, {uv.x, uv.w}, color});
    add_quad_indices(mesh, first, first + 1, first + 2, first + 3);
}

int32_t add_box(script *self)
{
    static const rst_vec3 faces[][3] = {{{-0.5f, 1, 0.5f}, {1, 0, 0}, {0, -1, 0}},
                                        {{0.5f, 1, 0.5f}, {0, 0, -1}, {0, -1, 0}},
                                        {{0.5f, 1, -0.5f}, {-1, 0, 0}, {0, -1, 0}},
                                        {{-0.5f, 1, -0.5f}, {0, 0, 1}, {0, -1, 0}},
                                        {{-0.5f, 1, -0.5f}, {1, 0, 0}, {0, 0, 1}}};
    for (size_t i = 0; i < sizeof faces / sizeof *faces; i++)
        add_quad(&self->meshes[self->mesh_count], faces[i][0], faces[i][1], faces[i][2],
                 (rst_vec4){0, 0, 2, 4}, RST_WHITE);
    return self->mesh_count++;
}

// A noisy chequerboard of one hue.
int32_t add_pattern(script *self, int32_t width, int32_t height, bool mipmaps)
{
    const rst_image image = rst_image_create(width, height, RST_RGBA8, NULL);
    require(image.pixels, "out of memory");
    float hue[3];
    for (int i = 0; i < 3; i++)
        hue[i] = floorf(random_between(self, 60, 255));
    rst_color *texel = image.pixels;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const bool light = ((x * 16 / width) ^ (y * 16 / height)) & 1;
            const float shade = (light ? 0.9f : 0.5f) + random_between(self, 0, 0.1f);
            *texel++ = (rst_color){(uint8_t)(hue[0] * shade), (uint8_t)(hue[1] * shade),
                                   (uint8_t)(hue[2] * shade), 255};
        }
    }
    self->textures[self->texture_count] = (script_texture){image, mipmaps};
    return self->texture_count++;
}

int32_t add_target(script *self, int32_t width, int32_t height, rst_pixel_format format)
{
    self->textures[self->texture_count] = (script_texture){{NULL, width, height, 0, format}};
    return self->texture_count++;
}

script_pass *add_pass(script *self, int32_t target, rst_mat4 view, rst_mat4 projection)
{
    script_pass *pass = &self->passes[self->pass_count++];
    *pass = (script_pass){target, 1, self->draws + self->draw_count, 0, view, projection};
    return pass;
}

script_draw *add_draw(script *self, int32_t mesh, int32_t texture, uint32_t look, rst_mat4 world)
{
    script_draw *draw = &self->draws[self->draw_count++];
    *draw = (script_draw){mesh, texture, texture == NO_TEXTURE ? look : look | TEXTURED,
                          .world = world};
    self->passes[self->pass_count - 1].draw_count++;
    return draw;
}
