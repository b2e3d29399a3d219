// A world of blocks to fly through. The camera is millions of blocks from the origin, further than
// floats can tell blocks apart, so chunks are culled and drawn relative to it.
#include "sample.h"

#include <math.h>
#include <stdio.h>

// The world repeats every SIZE blocks, which is twice as far as one can see.
enum { CHUNK = 16, CHUNKS = 16, SIZE = CHUNK * CHUNKS, HEIGHT = 40, REACH = 7, SEA_LEVEL = 7 };
enum { AIR, WATER, SAND, GRASS, ROCK, SNOW, WOOD, LEAVES, BRICK };

typedef struct voxels {
    uint8_t blocks[SIZE][SIZE][HEIGHT];
    rst_mesh *meshes[CHUNKS][CHUNKS]; // Made when first seen.
    rst_vertex_pc *scratch;
    size_t scratch_capacity;
    double camera[3];
} voxels;

static int32_t wrap(int32_t value, int32_t power_of_two)
{
    return value & (power_of_two - 1);
}

static uint8_t *block_at(voxels *self, rst_cell cell)
{
    if (cell.y < 0 || cell.y >= HEIGHT) return NULL;
    return &self->blocks[wrap(cell.x, SIZE)][wrap(cell.z, SIZE)][cell.y];
}

static bool is_solid(void *self, rst_cell cell)
{
    const uint8_t *block = block_at(self, cell);
    return block ? *block != AIR : cell.y < 0;
}

static rst_cell step(rst_cell from, rst_cell direction, int32_t count)
{
    return (rst_cell){from.x + count * direction.x, from.y + count * direction.y,
                      from.z + count * direction.z};
}

// ---- The landscape ----------------------------------------------------------------------------

static float noise(int32_t x, int32_t z, int32_t period)
{
    float corners[4];
    for (int32_t i = 0; i < 4; i++)
        corners[i] = sample_hash(wrap(x / period + i % 2, SIZE / period) + period,
                                 wrap(z / period + i / 2, SIZE / period));
    const float across = (float)(x % period) / (float)period;
    return rst_smooth_step(rst_smooth_step(corners[0], corners[1], across),
                           rst_smooth_step(corners[2], corners[3], across),
                           (float)(z % period) / (float)period);
}

static void plant_tree(voxels *self, rst_cell root)
{
    for (int32_t y = 0; y < 6; y++)
        for (int32_t x = -2; x <= 2; x++)
            for (int32_t z = -2; z <= 2; z++) {
                uint8_t *block = block_at(self, step(root, (rst_cell){x, y, z}, 1));
                if (x * x + z * z + 2 * (y - 3) * (y - 4) <= 4) *block = LEAVES;
                if (x == 0 && z == 0 && y < 3) *block = WOOD;
            }
}

static bool create(sample_host *host, void *state)
{
    (void)host;
    voxels *self = state;
    for (int32_t x = 0; x < SIZE; x++)
        for (int32_t z = 0; z < SIZE; z++) {
            const float hills = noise(x, z, 32);
            const int32_t top =
                (int32_t)(26 * hills * hills + 7 * noise(x, z, 16) + 3 * noise(x, z, 8));
            for (int32_t y = 0; y <= top || y <= SEA_LEVEL; y++)
                self->blocks[x][z][y] = y > top              ? WATER
                                        : y <= SEA_LEVEL + 1 ? SAND
                                        : y < 19             ? GRASS
                                        : y < 25             ? ROCK
                                                             : SNOW;
            if (self->blocks[x][z][top] == GRASS && sample_hash(x, z) < 0.008f)
                plant_tree(self, (rst_cell){x, top + 1, z});
        }
    self->camera[0] = self->camera[2] = 100000 * SIZE + 40.5;
    self->camera[1] = 28;
    return true;
}

// ---- Meshes -----------------------------------------------------------------------------------

// A face as a strip of two triangles. Each corner darkens with the blocks that crowd it.
static void make_face(voxels *self, rst_cell cell, rst_cell normal, rst_vec3 color,
                      rst_vertex_pc corners[4])
{
    const int32_t sign = normal.x + normal.y + normal.z;
    const rst_cell u = {normal.z, normal.x, normal.y};
    const rst_cell v = {sign * normal.y, sign * normal.z, sign * normal.x};
    const rst_cell outside = step(cell, normal, 1);
    const float sun = 0.76f + 0.24f * (float)normal.y + 0.1f * (float)normal.x;
    for (int32_t i = 0; i < 4; i++) {
        const int32_t a = i < 2 ? -1 : 1, b = i % 2 ? 1 : -1;
        const int crowd = is_solid(self, step(outside, u, a)) +
                          is_solid(self, step(outside, v, b)) +
                          is_solid(self, step(step(outside, u, a), v, b));
        const rst_cell twice = step(step(step(normal, cell, 2), u, a), v, b);
        corners[i].position = (rst_vec3){(float)(twice.x + 1) / 2, (float)(twice.y + 1) / 2,
                                         (float)(twice.z + 1) / 2};
        corners[i].color =
            rst_color_from_vec3(rst_vec3_multiply_scalar(color, sun * (1 - 0.13f * (float)crowd)));
    }
}

static rst_mesh *make_chunk(voxels *self, int32_t chunk_x, int32_t chunk_z, rst_error *error)
{
    static const rst_vec3 colors[] = {[WATER] = {0.24f, 0.58f, 0.86f},
                                      [SAND] = {0.96f, 0.87f, 0.64f},
                                      [GRASS] = {0.48f, 0.78f, 0.36f},
                                      [ROCK] = {0.62f, 0.6f, 0.62f},
                                      [SNOW] = {1, 1, 1},
                                      [WOOD] = {0.55f, 0.38f, 0.25f},
                                      [LEAVES] = {0.2f, 0.58f, 0.34f},
                                      [BRICK] = {1, 0.44f, 0.38f}};
    static const rst_cell normals[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                       {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    size_t count = 0;
    for (int32_t i = 0; i < CHUNK * CHUNK * HEIGHT; i++) {
        const rst_cell cell = {chunk_x * CHUNK + i / HEIGHT % CHUNK, i % HEIGHT,
                               chunk_z * CHUNK + i / HEIGHT / CHUNK};
        const uint8_t block = *block_at(self, cell);
        for (int32_t side = 0; block != AIR && side < LENGTH(normals); side++) {
            if (is_solid(self, step(cell, normals[side], 1))) continue;
            rst_vertex_pc *room = rst_reserve(NULL, self->scratch, &self->scratch_capacity,
                                              count + 6, sizeof *room, error);
            if (!room) return NULL;
            self->scratch = room;

            const float shade = 1 - 0.06f * sample_hash(cell.x + cell.y * SIZE, cell.z);
            make_face(self, cell, normals[side], rst_vec3_multiply_scalar(colors[block], shade),
                      room + count);
            room[count + 4] = room[count + 2];
            room[count + 5] = room[count + 1];
            count += 6;
        }
    }
    return rst_mesh_create(
        &(rst_mesh_desc){&rst_layout_pc, {self->scratch, count * sizeof *self->scratch}}, error);
}

static void set_block(voxels *self, rst_cell cell, uint8_t block)
{
    if (!block_at(self, cell)) return;
    *block_at(self, cell) = block;
    // The neighbours' faces and shading may change too.
    for (int32_t i = 0; i < 9; i++) {
        rst_mesh **mesh = &self->meshes[wrap(cell.x + i % 3 - 1, SIZE) / CHUNK]
                                       [wrap(cell.z + i / 3 - 1, SIZE) / CHUNK];
        rst_mesh_release(*mesh);
        *mesh = NULL;
    }
}

// ---- A frame ----------------------------------------------------------------------------------

static void fly(voxels *self, const sample_host *host, rst_mat4 view)
{
    const rst_vec3 wish = {sample_axis(host, 'a', 'd'), 0, sample_axis(host, 'w', 's')};
    const rst_vec3 velocity = rst_vec3_transform_normal(wish, rst_mat4_transpose(view));
    const double stride = 16 * host->elapsed;
    self->camera[0] += stride * velocity.x;
    self->camera[1] += stride * (velocity.y + sample_axis(host, 'q', 'e'));
    self->camera[2] += stride * velocity.z;
}

// Draws the chunks in view, and counts them.
static bool draw_chunks(const sample_panel *panel, voxels *self, int *drawn)
{
    sample_host *host = panel->host;
    rst_basic_effect effect = panel->effect;
    const rst_frustum frustum =
        rst_frustum_from_matrix(rst_mat4_multiply(effect.view, effect.projection));
    const rst_cell home = {(int32_t)(self->camera[0] / CHUNK), 0,
                           (int32_t)(self->camera[2] / CHUNK)};
    for (int32_t x = home.x - REACH; x <= home.x + REACH; x++)
        for (int32_t z = home.z - REACH; z <= home.z + REACH; z++) {
            if (!rst_frustum_may_intersect_chunk_relative(
                    &frustum, (rst_cell){x, 0, z}, (rst_vec3){CHUNK, HEIGHT, CHUNK}, self->camera))
                continue;
            rst_mesh **mesh = &self->meshes[wrap(x, CHUNKS)][wrap(z, CHUNKS)];
            if (!*mesh) *mesh = make_chunk(self, wrap(x, CHUNKS), wrap(z, CHUNKS), &host->error);
            if (!*mesh) return false;
            // Subtracting in double precision leaves a small offset, which floats hold well.
            effect.world = rst_mat4_translation((rst_vec3){
                (float)((x - wrap(x, CHUNKS)) * CHUNK - self->camera[0]), (float)-self->camera[1],
                (float)((z - wrap(z, CHUNKS)) * CHUNK - self->camera[2])});
            rst_draw_basic(host->context, &effect, &(rst_geometry){.mesh = *mesh}, NULL);
            ++*drawn;
        }
    return true;
}

static void target_block(const sample_panel *panel, voxels *self)
{
    const sample_input *input = &panel->host->input;
    const rst_vec2 pointer = input->has_pointer
                                 ? input->pointer
                                 : rst_vec2_multiply(panel->size, (rst_vec2){0.87f, 0.5f});
    const rst_viewport viewport = {0, 0, panel->image.width, panel->image.height, 0, 1};
    const rst_vec3 eye = {(float)fmod(self->camera[0], SIZE), (float)self->camera[1],
                          (float)fmod(self->camera[2], SIZE)};
    rst_ray ray = rst_camera_ray(viewport, pointer, panel->effect.projection, panel->effect.view);
    ray.position = eye;
    rst_voxel_hit hit;
    if (!rst_ray_cast_voxels(ray, REACH * CHUNK, is_solid, self, &hit)) return;

    rst_vertex_pc face[4];
    make_face(self, hit.cell, hit.face, (rst_vec3){2, 1.5f, 0.3f}, face);
    rst_basic_effect effect = panel->effect;
    effect.world = rst_mat4_translation(rst_vec3_negate(eye));
    rst_draw_basic(
        panel->host->context, &effect,
        &(rst_geometry){.layout = &rst_layout_pc, RST_BYTES(face), .primitive = RST_TRIANGLE_STRIP},
        &(rst_state){.depth_bias = -1e-5f, .slope_depth_bias = -1});

    const rst_mat4 camera = rst_mat4_multiply(effect.view, effect.projection);
    const rst_vec3 corner = {(float)hit.cell.x, (float)hit.cell.y, (float)hit.cell.z};
    rst_debug_box(&(rst_debug){panel->host->context, rst_mat4_multiply(effect.world, camera)},
                  rst_box_expand((rst_box){corner, rst_vec3_add(corner, RST_VEC3_ONE)}, 0.03f),
                  RST_WHITE);

    if (input->left_click) set_block(self, hit.cell, AIR);
    if (input->right_click) set_block(self, step(hit.cell, hit.face, 1), BRICK);
}

static bool draw(sample_host *host, void *state)
{
    voxels *self = state;
    sample_panel panel = sample_panel_at(host, 0, 0, 1, 1);
    const rst_color haze = {204, 226, 246, 255};
    panel.effect.view = rst_mat4_multiply(rst_mat4_rotation_y(-host->orbit.azimuth),
                                          rst_mat4_rotation_x(host->orbit.elevation));
    panel.effect.lighting_enabled = false;
    panel.effect.vertex_color_enabled = true;
    panel.effect.fog = (rst_fog){true, rst_color_to_vec3(haze), 40, REACH * CHUNK};
    fly(self, host, panel.effect.view);

    int drawn = 0;
    rst_begin(host->context, &(rst_pass_desc){.color = panel.image, .clear = haze, .samples = 4});
    const bool meshed = draw_chunks(&panel, self, &drawn);
    target_block(&panel, self);

    char caption[64];
    snprintf(caption, sizeof caption, "%d chunks drawn, %d culled", drawn,
             (2 * REACH + 1) * (2 * REACH + 1) - drawn);
    const int32_t bar = (int32_t)(34 * host->unit);
    sample_fill(host, (rst_rect){0, panel.image.height - bar, panel.image.width, bar},
                rst_color_multiply(SAMPLE_NIGHT, 0.8f));
    return sample_end(&panel, caption) && meshed;
}

static void destroy(void *state)
{
    voxels *self = state;
    for (int32_t i = 0; i < CHUNKS * CHUNKS; i++)
        rst_mesh_release(self->meshes[i / CHUNKS][i % CHUNKS]);
    rst_free(NULL, self->scratch);
}

const sample sample_voxels = {
    .name = "voxels",
    .keys = "WASD, Q, E: fly     Drag: look     Left click: remove     Right click: place",
    .orbit = {.azimuth = 0.8f, .elevation = 0.3f, .distance = 1, .field_of_view = 0.9f},
    .state_size = sizeof(voxels),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
