// Textures of other formats and shapes, and other ways to read them. Each has a twin.
#include "texture_shaders.h"
#include "workload.h"

#include <rastrum/matrix.h>

/// Replaces each material's texture. Its faces or layers are squares of `side` from the scene's,
/// each 8 texels further along the diagonal. A compressed one takes the scene's bytes for blocks.
static void replace_textures(workload *work, rst_texture_desc desc, int32_t side)
{
    const rst_pixel_format given = desc.image.format;
    desc.image = (rst_image){NULL, side, side};
    desc.keep_straight = true;
    for (int i = 0; i < work->scene.material_count; i++) {
        const int index = work->scene.materials[i].texture;
        rst_image texels = scene_texels(&work->scene.textures[index]);
        texels.format = given;
        rst_texture *texture = workload_create_texture(work, &desc);
        for (int32_t n = 0; n < (desc.cube ? 6 : desc.layers + !desc.layers); n++) {
            const rst_texture_region region = {.face = desc.cube ? (rst_cube_face)n : 0,
                                               .layer = desc.cube ? 0 : n};
            const rst_image part = rst_image_crop(texels, (rst_rect){8 * n, 8 * n, side, side});
            workload_require(work, rst_texture_update(texture, &region, part, &work->error));
        }
        rst_texture_release(work->drawing.textures[index]);
        work->drawing.textures[index] = work->drawing.materials[i].effect.texture = texture;
    }
}

static void use_halves(workload *work)
{
    replace_textures(work, (rst_texture_desc){.format = RST_TEXTURE_RGBA16F}, 512);
}

static void use_floats(workload *work)
{
    replace_textures(work, (rst_texture_desc){.format = RST_TEXTURE_RGBA32F}, 512);
}

static void use_one_float(workload *work)
{
    replace_textures(work, (rst_texture_desc){.format = RST_TEXTURE_R32F}, 512);
}

static void use_one_byte(workload *work)
{
    replace_textures(work, (rst_texture_desc){.format = RST_TEXTURE_R8}, 512);
}

static void use_blocks(workload *work)
{
    replace_textures(work, (rst_texture_desc){.image.format = RST_DXT5}, 512);
}

static void upload_blocks_and_draw(workload *work)
{
    for (int i = 0; i < work->scene.texture_count; i++) {
        rst_image blocks = scene_texels(&work->scene.textures[i]);
        blocks.format = RST_DXT5;
        workload_require(work,
                         rst_texture_update(work->drawing.textures[i], NULL, blocks, &work->error));
    }
    workload_require(work,
                     scene_drawing_frame(&work->drawing, work->context, work->image, &work->error));
}

static void use_array(workload *work)
{
    replace_textures(work, (rst_texture_desc){.layers = 4}, 256);
}

static void use_volume(workload *work)
{
    replace_textures(work, (rst_texture_desc){.layers = 32, .volume = true}, 128);
}

static void use_cube(workload *work)
{
    replace_textures(
        work, (rst_texture_desc){.format = RST_TEXTURE_RGBA16F, .mipmaps = true, .cube = true},
        256);
}

/// Slot 0 has the draw's own texture, and the others those of the next materials.
static void draw_with(workload *work, const scn_draw *draw, const rst_shader *shader, int count)
{
    const drawing_material *materials = work->drawing.materials, *own = &materials[draw->material];
    const rst_mat4 transform = rst_mat4_multiply(
        own->effect.world, rst_mat4_multiply(own->effect.view, own->effect.projection));
    rst_texture_slot slots[MANY_SLOTS];
    for (int i = 0; i < count; i++)
        slots[i] = (rst_texture_slot){
            materials[(draw->material + i) % work->scene.material_count].effect.texture,
            own->effect.sampler};
    rst_draw(work->context, &(rst_draw_desc){shader, RST_BYTES(transform),
                                             scene_drawing_geometry(&work->drawing, draw),
                                             &own->state, slots, (uint32_t)count});
}

static void draw_slice(workload *work, const drawing_material *material, const scn_draw *draw)
{
    (void)material;
    draw_with(work, draw, &slice_shader, 1);
}

static void draw_reflection(workload *work, const drawing_material *material, const scn_draw *draw)
{
    (void)material;
    draw_with(work, draw, &reflection_shader, 1);
}

static void draw_fetched(workload *work, const drawing_material *material, const scn_draw *draw)
{
    (void)material;
    draw_with(work, draw, &fetch_shader, 1);
}

static void draw_first_with_many_slots(workload *work, const drawing_material *material,
                                       const scn_draw *draw)
{
    (void)material;
    if (draw == work->scene.draws) draw_with(work, draw, &slots_shader, MANY_SLOTS);
}

static const rst_sampler bordered = {.address_u = RST_ADDRESS_BORDER,
                                     .address_v = RST_ADDRESS_BORDER,
                                     .border_color = {0.1f, 0, 0.2f, 0.2f}};

const feature_case texture_cases[] = {
    {"sample_half", "fill", "`fill` from RGBA16F", .prepare = use_halves, .has_twin = true},
    {"sample_float", "fill", "`fill` from RGBA32F", .prepare = use_floats, .has_twin = true},
    {"sample_r32f", "fill", "`fill` from R32F", .prepare = use_one_float, .has_twin = true},
    {"sample_r8", "fill", "`fill` from R8", .prepare = use_one_byte, .has_twin = true},
    {"sample_dxt5", "fill", "`fill` from DXT5 that is uploaded in each frame",
     .prepare = use_blocks, .frame = upload_blocks_and_draw, .has_twin = true},
    {"sample_border", "fill", "`fill` with border addressing", NULL, &bordered, .has_twin = true},
    {"sample_array", "fill", "`fill` from arrays", .prepare = use_array, .draw = draw_slice,
     .has_twin = true},
    {"sample_volume", "fill", "`fill` from 3D textures", .prepare = use_volume, .draw = draw_slice,
     .has_twin = true},
    {"sample_cube", "fill", "`fill` from RGBA16F cube maps, between two levels", NULL,
     &(const rst_sampler){0}, .prepare = use_cube, .draw = draw_reflection, .has_twin = true},
    {"fetch", "fill", "`fill` by fetching texels", .draw = draw_fetched, .has_twin = true},
    {"many_slots", "fill", "One layer that reads 24 slots", .draw = draw_first_with_many_slots,
     .has_twin = true},
    {"anisotropic_4", "interior", "`interior` with up to 4 taps", NULL,
     &(const rst_sampler){.anisotropy = 4}, .has_twin = true},
    {"anisotropic_16", "interior", "`interior` with up to 16 taps", NULL,
     &(const rst_sampler){.anisotropy = 16}, .has_twin = true},
    {0}};
