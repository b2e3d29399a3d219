// Collects the images that materials ask for, then decodes them on all threads.
#ifndef MODEL_TEXTURES_H
#define MODEL_TEXTURES_H

#include "loose_maps.h"
#include "source.h"

/// An encoded image, which must last until rsti_textures_load. All zeros is none.
typedef struct rsti_picture {
    const char *name; ///< For messages.
    const char *path; ///< From rsti_textures_find, or NULL for `bytes`.
    rst_bytes bytes;
    rsti_channel channel; ///< For a picture of opacity, roughness or metal.
} rsti_picture;

typedef struct rsti_texture_request {
    int32_t material;
    rst_map_kind map;
    rsti_picture picture;
    bool may_be_heights;    ///< The picture is left out unless it looks like a normal map.
    bool may_have_cut_outs; ///< Its alpha sets the alpha mode, if that outlines shapes.
    /// Gives the picture its alpha, and sets the alpha mode.
    rsti_picture opacity;
    /// In place of `picture`, for RST_MAP_METALLIC_ROUGHNESS. Each that is read replaces the
    /// material's factor.
    rsti_picture roughness, metal;
} rsti_texture_request;

/// It starts as all zeros.
typedef struct rsti_textures {
    rsti_array requests;
    /// The reader calls rsti_textures_finish, and its pictures last until then. It does not look
    /// at the textures.
    bool may_postpone;
} rsti_textures;

/// Finds an image file in `folder` (may be NULL) or the model's. One that is absent or out of
/// reach is a warning, and leaves `picture` empty.
bool rsti_textures_find(rsti_loader *loader, const char *folder, const char *name,
                        rsti_picture *picture);

/// Whether a picture's header is sound, and of a kind that this build decodes.
bool rsti_picture_is_readable(const rst_allocator *allocator, const rsti_picture *picture);

/// Ask even for a picture that was not found, so that the material is adjusted to its absence.
bool rsti_textures_request(rsti_loader *loader, rsti_textures *textures,
                           const rsti_texture_request *request);

/// Sets the maps of `materials`, and adds those to the scene. Each distinct picture is decoded
/// once. One that is damaged is a warning.
bool rsti_textures_load(rsti_loader *loader, rsti_textures *textures, rst_material *materials,
                        size_t material_count);

/// Once the scene is complete: decodes those that waited to learn which of their levels are needed.
bool rsti_textures_finish(rsti_loader *loader);

/// picture_levels.c: whether the options' pictures may do without level 0 of such an image.
bool rsti_may_leave_out_levels(const rsti_loader *loader, rst_image size);

/// The finest level of each of the scene's maps that they sample.
void rsti_find_picture_levels(const rsti_loader *loader, uint8_t (*levels)[RST_MAP_COUNT]);

void rsti_textures_free(rsti_loader *loader, rsti_textures *textures);

#endif
