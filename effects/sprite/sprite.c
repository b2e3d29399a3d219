#include "effects/sort.h"
#include "instance.h"

#include <rastrum/matrix.h>
#include <rastrum/sprite.h>

#include <string.h>

enum { SPRITES_PER_DRAW = 2048, LONG_RUN = 16, MAX_WAITING = 1 << 28 };

struct rst_sprite_batch {
    rst_context *context;
    rst_allocator allocator;
    rst_mesh *square;

    bool open;
    rst_sprite_sort sort;
    rst_state state;
    rst_sampler sampler;
    rst_mat4 transform;

    // A user's shader, if it has code. Its textures follow the first of `slots`, and are retained.
    rst_shader shader;
    uint8_t *uniforms;
    size_t uniform_size, uniform_capacity;
    uint32_t user_texture_count;

    // The sprites that wait. Each run of one texture holds one reference to it.
    rsti_sprite_instance *sprites;
    rst_texture **textures;
    rsti_sort_entry *entries;
    size_t count, runs, sprite_capacity, texture_capacity, entry_capacity;

    // The next draw.
    rst_texture_slot slots[RST_MAX_TEXTURES];
    uint8_t slot_count;
    size_t gathered_count;
    rsti_sprite_instance *in_order; // Where its sprites are among those that wait, or NULL.
    rsti_sprite_instance gathered[SPRITES_PER_DRAW];
};

static const rst_vertex_layout corner_layout = {sizeof(rst_vec2), {[RST_POSITION] = {RST_FLOAT2}}};

static const rst_vertex_layout instance_layout = {
    sizeof(rsti_sprite_instance),
    {[RST_CUSTOM0] = {RST_FLOAT4, offsetof(rsti_sprite_instance, position)},
     [RST_CUSTOM1] = {RST_FLOAT4, offsetof(rsti_sprite_instance, size)},
     [RST_CUSTOM2] = {RST_SINT32X4, offsetof(rsti_sprite_instance, source)},
     [RST_CUSTOM3] = {RST_FLOAT2, offsetof(rsti_sprite_instance, rotation)},
     [RST_CUSTOM4] = {RST_UINT8X4, offsetof(rsti_sprite_instance, stretched)},
     [RST_COLOR] = {RST_UNORM8X4, offsetof(rsti_sprite_instance, tint)}}};

// Each field is written once, in place: to copy a struct that was just filled in would stall.
static inline rst_sprite whole_texture(rst_texture *texture, rst_vec2 position, rst_vec2 size,
                                       bool stretched)
{
    const rst_texture_info info = rst_texture_describe(texture);
    return (rst_sprite){.texture = texture,
                        .source = {0, 0, info.width, info.height},
                        .position = position,
                        .size = size,
                        .scale = {1, 1},
                        .tint = {255, 255, 255, 255},
                        .stretched = stretched};
}

rst_sprite rst_sprite_at(rst_texture *texture, rst_vec2 position)
{
    return whole_texture(texture, position, (rst_vec2){0, 0}, false);
}

rst_sprite rst_sprite_in(rst_texture *texture, rst_rect destination)
{
    return whole_texture(texture, (rst_vec2){(float)destination.x, (float)destination.y},
                         (rst_vec2){(float)destination.width, (float)destination.height}, true);
}

rst_sprite_batch *rst_sprite_batch_create(rst_context *context, rst_error *error)
{
    if (!context) {
        rst_fail(error, RST_ERROR_ARGUMENT, "SpriteBatch: context is NULL");
        return NULL;
    }
    static const rst_vec2 corners[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    static const uint16_t indices[] = {0, 1, 2, 1, 3, 2};
    const rst_allocator allocator = rst_context_describe(context)->allocator;
    rst_mesh *square = rst_mesh_create(&(rst_mesh_desc){.layout = &corner_layout,
                                                        .vertices = RST_BYTES(corners),
                                                        .indices16 = RST_BYTES(indices),
                                                        .allocator = allocator},
                                       error);
    rst_sprite_batch *batch = square ? rst_allocate(&allocator, 1, sizeof(*batch), error) : NULL;
    if (!batch) {
        rst_mesh_release(square);
        return NULL;
    }
    memset(batch, 0, offsetof(rst_sprite_batch, gathered));
    batch->context = context;
    batch->allocator = allocator;
    batch->square = square;
    return batch;
}

static void drop_waiting(rst_sprite_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (i + 1 == batch->count || batch->textures[i + 1] != batch->textures[i])
            rst_texture_release(batch->textures[i]);
    batch->count = batch->runs = 0;
}

// Drops what waits, and what `begin` was given.
static void close_batch(rst_sprite_batch *batch)
{
    drop_waiting(batch);
    for (; batch->user_texture_count > 0; batch->user_texture_count--)
        rst_texture_release(batch->slots[batch->user_texture_count].texture);
    batch->shader.code[0] = NULL;
    batch->open = false;
}

void rst_sprite_batch_destroy(rst_sprite_batch *batch)
{
    if (!batch) return;
    const rst_allocator allocator = batch->allocator;
    close_batch(batch);
    rst_mesh_release(batch->square);
    rst_free(&allocator, batch->uniforms);
    rst_free(&allocator, batch->sprites);
    rst_free(&allocator, batch->textures);
    rst_free(&allocator, batch->entries);
    rst_free(&allocator, batch);
}

rst_context *rst_sprite_batch_context(const rst_sprite_batch *batch)
{
    return batch->context;
}

static bool reject(const rst_sprite_batch *batch, rst_error_code code, const char *fault)
{
    rst_reject_draw(batch->context, code, "SpriteBatch: %s", fault);
    return false;
}

static bool is_zero(const rst_mat4 *matrix)
{
    return rst_mat4_equals(*matrix, (rst_mat4){0});
}

static rst_state settled(rst_state state)
{
    if (state.blend == RST_BLEND_AUTO) state.blend = RST_BLEND_ALPHA;
    if (state.depth == RST_DEPTH_AUTO && state.depth_compare == RST_COMPARE_DEFAULT)
        state.depth = RST_DEPTH_NONE;
    if (state.cull == RST_CULL_AUTO) state.cull = RST_CULL_NONE;
    return state;
}

// NULL if there is none.
static const char *shader_fault(const rst_sprite_batch_desc *desc)
{
    const rst_shader *shader = desc->shader;
    if (!shader)
        return desc->uniforms.size || desc->texture_count ? "uniforms and textures need a shader"
                                                          : NULL;
    if (!shader->code[0] || shader->attributes != RST_SPRITE_ATTRIBUTES ||
        shader->shared_size != RST_SPRITE_PLACEMENT_SIZE || shader->prepare_shared ||
        shader->pixel_reads_only_shared)
        return "shader must be defined by RST_SPRITE_SHADER, without shared uniforms";
    if (desc->uniforms.size > RST_MAX_UNIFORM_SIZE) return "uniforms exceed RST_MAX_UNIFORM_SIZE";
    if (desc->uniforms.size && !desc->uniforms.data) return "uniforms is NULL but has a size";
    if (desc->texture_count >= RST_MAX_TEXTURES) return "texture_count leaves no slot for sprites";
    if (desc->texture_count && !desc->textures) return "textures is NULL but has a count";
    return NULL;
}

static bool take_shader(rst_sprite_batch *batch, const rst_sprite_batch_desc *desc)
{
    const char *fault = shader_fault(desc);
    if (fault) return reject(batch, RST_ERROR_ARGUMENT, fault);
    if (!desc->shader) return true;
    batch->uniform_size = desc->uniforms.size;
    if (desc->uniforms.size) {
        uint8_t *copy = rst_reserve(&batch->allocator, batch->uniforms, &batch->uniform_capacity,
                                    desc->uniforms.size, 1, NULL);
        if (!copy) return reject(batch, RST_ERROR_MEMORY, "out of memory");
        batch->uniforms = memcpy(copy, desc->uniforms.data, desc->uniforms.size);
    }
    memcpy(&batch->shader, desc->shader, sizeof batch->shader);
    batch->user_texture_count = desc->texture_count;
    for (uint32_t i = 0; i < desc->texture_count; i++) {
        batch->slots[1 + i] = desc->textures[i];
        rst_texture_retain(desc->textures[i].texture);
    }
    return true;
}

void rst_sprite_batch_begin(rst_sprite_batch *batch, const rst_sprite_batch_desc *desc)
{
    rst_sprite_batch_desc given = desc ? *desc : (rst_sprite_batch_desc){0};
    if (batch->open) reject(batch, RST_ERROR_ARGUMENT, "begin was called again before end");
    close_batch(batch);
    if ((unsigned)given.sort > RST_SORT_FRONT_TO_BACK) {
        rst_reject_draw(batch->context, RST_ERROR_ARGUMENT, "SpriteBatch: sort %d is unknown",
                        (int)given.sort);
        return;
    }
    if (given.transform && is_zero(given.transform)) {
        reject(batch, RST_ERROR_ARGUMENT, "transform is all zeros");
        return;
    }
    if (given.shader && given.shader->for_sprites) given.shader = given.shader->for_sprites;
    if (!take_shader(batch, &given)) return;
    batch->open = true;
    batch->sort = given.sort;
    batch->state = settled(given.state ? *given.state : (rst_state){0});
    batch->sampler = given.sampler ? *given.sampler : RST_LINEAR_CLAMP;
    batch->transform = given.transform ? *given.transform : RST_MAT4_IDENTITY;
}

static void record_gathered(rst_sprite_batch *batch)
{
    if (batch->gathered_count == 0) return;
    const rst_pass_info pass = rst_pass_describe(batch->context);
    const rst_viewport *viewport = &batch->state.viewport;
    const bool whole = viewport->width == 0 && viewport->height == 0;
    rsti_sprite_uniforms uniforms = {.transform = batch->transform,
                                     .viewport_width = whole ? pass.width : viewport->width,
                                     .viewport_height = whole ? pass.height : viewport->height,
                                     .reverse_z = pass.reverse_z,
                                     .slot_count = batch->slot_count};
    for (uint8_t i = 0; i < batch->slot_count; i++) {
        const rst_texture_info info = rst_texture_describe(batch->slots[i].texture);
        uniforms.texture_sizes[i] = (rst_vec4){(float)info.width, (float)info.height};
    }
    const rst_bytes sprites = {batch->in_order ? batch->in_order : batch->gathered,
                               batch->gathered_count * sizeof(*batch->gathered)};
    rst_draw_desc draw = {.shader = batch->slot_count > 1 ? &rsti_mixed_sprite_shader
                                                          : &rsti_sprite_shader,
                          .uniforms = RST_BYTES(uniforms),
                          .geometry = {.mesh = batch->square,
                                       .instance_layout = &instance_layout,
                                       .instances = sprites},
                          .state = &batch->state,
                          .textures = batch->slots,
                          .texture_count = batch->slot_count + batch->user_texture_count};
    if (batch->shader.code[0]) {
        draw.shader = &batch->shader;
        draw.uniforms = (rst_bytes){batch->uniforms, batch->uniform_size};
        draw.shared_uniforms = (rst_bytes){&uniforms, RST_SPRITE_PLACEMENT_SIZE};
    }
    rst_draw(batch->context, &draw);
    if (batch->in_order) batch->in_order += batch->gathered_count;
    batch->gathered_count = batch->slot_count = 0;
}

// Adds a sprite to the next draw. A long run of one texture gets a draw, and the quicker shader, to
// itself.
static inline void gather(rst_sprite_batch *batch, rst_texture *texture,
                          rsti_sprite_instance *sprite)
{
    uint8_t slot = 0;
    while (slot < batch->slot_count && batch->slots[slot].texture != texture)
        slot++;
    const bool ends_long_run =
        slot == 1 && batch->slot_count == 1 && batch->gathered_count >= LONG_RUN;
    const uint8_t most_slots = batch->shader.code[0] ? 1 : RSTI_MIXED_SLOTS;
    if (slot == most_slots || batch->gathered_count == SPRITES_PER_DRAW || ends_long_run) {
        record_gathered(batch);
        slot = 0;
    }
    if (slot == batch->slot_count)
        batch->slots[batch->slot_count++] = (rst_texture_slot){texture, batch->sampler};
    if (!batch->in_order)
        sprite = memcpy(&batch->gathered[batch->gathered_count], sprite, sizeof *sprite);
    sprite->slot = slot;
    batch->gathered_count++;
}

static bool make_room(rst_sprite_batch *batch)
{
    if (batch->count < batch->sprite_capacity && batch->count < batch->texture_capacity)
        return true;
    if (batch->count >= MAX_WAITING) return reject(batch, RST_ERROR_LIMIT, "too many sprites wait");
    rsti_sprite_instance *sprites =
        rst_reserve(&batch->allocator, batch->sprites, &batch->sprite_capacity, batch->count + 1,
                    sizeof(*sprites), NULL);
    if (sprites) batch->sprites = sprites;
    rst_texture **textures =
        rst_reserve(&batch->allocator, batch->textures, &batch->texture_capacity, batch->count + 1,
                    sizeof(rst_texture *), NULL);
    if (textures) batch->textures = textures;
    return (sprites && textures) || reject(batch, RST_ERROR_MEMORY, "out of memory");
}

static void copy_instance(rsti_sprite_instance *instance, const rst_sprite *sprite)
{
    memcpy(instance, (const uint8_t *)sprite + offsetof(rst_sprite, source), sizeof *instance);
}

void rst_sprite_batch_draw(rst_sprite_batch *batch, rst_sprite sprite)
{
    if (!batch->open || !sprite.texture) {
        reject(batch, RST_ERROR_ARGUMENT,
               batch->open ? "texture is NULL" : "draw was called without begin");
        return;
    }
    if (sprite.source.width == 0 || sprite.source.height == 0) return;
    const bool starts_run =
        batch->count == 0 || batch->textures[batch->count - 1] != sprite.texture;
    if (starts_run && rst_texture_describe(sprite.texture).cube) {
        reject(batch, RST_ERROR_ARGUMENT, "texture must not be a cube map");
        return;
    }
    if (batch->sort == RST_SORT_IMMEDIATE) {
        rsti_sprite_instance instance;
        copy_instance(&instance, &sprite);
        gather(batch, sprite.texture, &instance);
        record_gathered(batch);
        return;
    }
    if (!make_room(batch)) return;
    if (starts_run) {
        rst_texture_retain(sprite.texture);
        batch->runs++;
    }
    batch->textures[batch->count] = sprite.texture;
    copy_instance(&batch->sprites[batch->count++], &sprite);
}

// NULL if memory ran out.
static const rsti_sort_entry *sorted_entries(rst_sprite_batch *batch)
{
    rsti_sort_entry *entries =
        rst_reserve(&batch->allocator, batch->entries, &batch->entry_capacity, 2 * batch->count,
                    sizeof(*entries), NULL);
    if (!entries) return NULL;
    batch->entries = entries;
    const uint32_t reverse = batch->sort == RST_SORT_BACK_TO_FRONT ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < batch->count; i++)
        entries[i] = (rsti_sort_entry){rsti_depth_key(batch->sprites[i].layer_depth) ^ reverse, i};
    if (batch->sort == RST_SORT_TEXTURE &&
        !rsti_key_by_texture(entries, batch->textures, batch->count, batch->runs, &batch->allocator,
                             NULL))
        return NULL;
    return rsti_sort_by_key(entries, entries + batch->count, batch->count);
}

static void record_waiting(rst_sprite_batch *batch)
{
    if (!batch->sprites) return;
    const bool sorts = batch->sort != RST_SORT_DEFERRED && batch->count > 1;
    const rsti_sort_entry *order = sorts ? sorted_entries(batch) : NULL;
    if (sorts && !order) {
        reject(batch, RST_ERROR_MEMORY, "out of memory");
        return;
    }
    batch->in_order = order ? NULL : batch->sprites;
    for (size_t i = 0; i < batch->count; i++) {
        const size_t index = order ? order[i].index : i;
        gather(batch, batch->textures[index], &batch->sprites[index]);
    }
    record_gathered(batch);
    batch->in_order = NULL;
}

void rst_sprite_batch_end(rst_sprite_batch *batch)
{
    if (!batch->open) reject(batch, RST_ERROR_ARGUMENT, "end was called without begin");
    record_waiting(batch);
    close_batch(batch);
}
