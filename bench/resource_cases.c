// Other targets, and moving pixels and vertices in and out.
#include "workload.h"

#include <rastrum/image_file.h>

static rst_image blank_image(const workload *work, rst_pixel_format format)
{
    return (rst_image){.width = work->image.width, .height = work->image.height, .format = format};
}

static void draw_once(workload *work)
{
    workload_require(work,
                     scene_drawing_frame(&work->drawing, work->context, work->image, &work->error));
}

static void keep_target(workload *work)
{
    draw_once(work);
    work->pass.keep_color = true;
}

static void target_color_texture(workload *work, bool mipmaps)
{
    work->texture = workload_create_texture(
        work, &(rst_texture_desc){.image = blank_image(work, RST_RGBA8), .mipmaps = mipmaps});
    work->pass.color = (rst_image){0};
    work->pass.texture = work->texture;
}

static void target_texture(workload *work)
{
    target_color_texture(work, false);
}

static void target_mipmapped_texture(workload *work)
{
    target_color_texture(work, true);
}

static void target_depth_texture(workload *work)
{
    const rst_texture_desc desc = {blank_image(work, RST_FLOAT32), RST_TEXTURE_DEPTH};
    work->texture = workload_create_texture(work, &desc);
    work->pass = (rst_pass_desc){.depth_texture = work->texture};
}

static void target_depth_and_ids(workload *work)
{
    const size_t pixels = (size_t)work->image.width * (size_t)work->image.height;
    uint32_t *words = workload_allocate(work, 2 * pixels, sizeof *words);
    work->pass.depth = blank_image(work, RST_FLOAT32);
    work->pass.depth.pixels = words;
    work->pass.ids = blank_image(work, RST_UINT32);
    work->pass.ids.pixels = words + pixels;
    for (int i = 0; i < work->scene.material_count; i++)
        work->drawing.materials[i].state.id = (uint32_t)i + 1;
}

static void copy_frame_to_texture(workload *work)
{
    draw_once(work);
    work->texture = workload_create_texture(work, &(rst_texture_desc){work->image});
}

static void update_texture(workload *work)
{
    workload_require(work, rst_texture_update(work->texture, NULL, work->image, &work->error));
}

static void read_texture(workload *work)
{
    workload_require(work, rst_texture_read(work->texture, NULL, work->image, &work->error));
}

static void upload_straight(workload *work)
{
    rst_texture_desc desc = {work->image};
    desc.image.format = RST_RGBA8_STRAIGHT;
    rst_texture_release(workload_create_texture(work, &desc));
}

static void generate_mipmaps(workload *work)
{
    const rst_texture_desc desc = {work->image, RST_TEXTURE_RGBA8, .mipmaps = true};
    rst_texture_release(workload_create_texture(work, &desc));
}

static void generate_srgb_mipmaps(workload *work)
{
    const rst_texture_desc desc = {work->image, RST_TEXTURE_SRGB8, .mipmaps = true};
    rst_texture_release(workload_create_texture(work, &desc));
}

static void upload_scene(workload *work)
{
    scene_drawing copy;
    workload_require(work, scene_drawing_create(&copy, &work->scene, &work->error));
    scene_drawing_destroy(&copy);
}

static void encode_png(workload *work)
{
    const rst_bytes file = rst_png_encode(work->image, &work->error);
    workload_require(work, file.data);
    rst_bytes_free(file);
}

const feature_case resource_cases[] = {
    {"keep_color", "triangle", "Drawing over the present pixels", .prepare = keep_target},
    {"to_texture", "interior", "Render to a texture", .prepare = target_texture},
    {"to_mipmaps", "interior", "Render to a texture with mipmaps",
     .prepare = target_mipmapped_texture},
    {"depth_only", "interior", "Render to a depth texture alone", .prepare = target_depth_texture},
    {"depth_and_ids", "interior", "Depth and id images as well", .prepare = target_depth_and_ids},
    {"texture_update", "blit", "Upload a frame to a texture", .prepare = copy_frame_to_texture,
     .frame = update_texture},
    {"texture_read", "blit", "Read a frame back from a texture", .prepare = copy_frame_to_texture,
     .frame = read_texture},
    {"texture_straight", "blit", "A new texture from straight alpha", .prepare = draw_once,
     .frame = upload_straight},
    {"mipmaps", "blit", "A new texture with mipmaps", .prepare = draw_once,
     .frame = generate_mipmaps},
    {"mipmaps_srgb", "blit", "A new sRGB texture with mipmaps", .prepare = draw_once,
     .frame = generate_srgb_mipmaps},
    {"mesh_upload", "dense", "Create the mesh", .prepare = draw_once, .frame = upload_scene},
    {"png", "interior", "Encode the frame as PNG", .prepare = draw_once, .frame = encode_png},
    {0}};
