// What a pass draws into. An attachment is one of its images: depth, stencil, ids or a colour
// target. A tile holds each in planes of one word a sample: one plane, or one for each channel of
// a colour that is held as floats.
#ifndef RASTER_ATTACHMENT_H
#define RASTER_ATTACHMENT_H

#include "texture_target.h"

#include <rastrum/draw.h>

enum { RSTI_MAX_SAMPLES = 4 };

// Attachments by number. Planes are handed out in this order, so the first three are also the
// numbers of their planes.
enum {
    RSTI_DEPTH,
    RSTI_STENCIL,
    RSTI_IDS,
    RSTI_FIRST_COLOR,
    RSTI_MAX_ATTACHMENTS = RSTI_FIRST_COLOR + RST_MAX_COLOR_TARGETS,
};

// How a tile's words stand for an attachment's pixels.
typedef enum rsti_holding {
    RSTI_AS_STORED,
    RSTI_RED_AND_BLUE_EXCHANGED,
    RSTI_AS_DEPTH,         // Clamped when stored.
    RSTI_AS_NEGATED_DEPTH, // Likewise. With reverse Z, so that less is always nearer.
    RSTI_AS_STENCIL,
    RSTI_AS_ONE_FLOAT,
    RSTI_AS_FOUR_FLOATS, // In linear light.
} rsti_holding;

typedef struct rsti_attachment {
    rst_image image; // Without pixels, if they are a texture's or are not handed out.
    rst_texture *texture;
    rst_texture_region region;
    rsti_texture_target opened; // While the last draws are drawn.
    bool stored;                // It has an image or a texture.
    bool keep;                  // The pass starts from those pixels, not from `clear`.
    int32_t plane, plane_count; // No planes: the pass lacks it.
    rsti_holding holding;
    bool clamps;       // Colours stay within 0 to 1.
    uint32_t clear[4]; // By plane.
} rsti_attachment;

typedef struct rsti_attachments {
    rst_pass_info pass;
    rsti_attachment items[RSTI_MAX_ATTACHMENTS];
    int32_t count, plane_count;
    const rst_store_shader *store_shader;
    const void *store_uniforms;
} rsti_attachments;

static inline bool rsti_holds_floats(const rsti_attachment *attachment)
{
    return attachment->holding >= RSTI_AS_ONE_FLOAT;
}

// Fills all zeros from the description, which it checks, and retains the textures. Runs in the
// default floating-point mode. Release them even after a failure.
bool rsti_attachments_init(rsti_attachments *all, const rst_pass_desc *desc, rst_error *error);
void rsti_attachments_release(rsti_attachments *all);

// What a shader would write for a target of this format to store these bytes. Likewise
// in the default mode.
rst_vec4 rsti_value_of_bytes(rst_color bytes, rst_pixel_format format);

#endif
