/// Passes and draws. The picture always equals drawing one primitive after another.
#ifndef RASTRUM_DRAW_H
#define RASTRUM_DRAW_H

#include <rastrum/context.h>
#include <rastrum/mesh.h>
#include <rastrum/state.h>

RST_BEGIN_DECLS

/// One colour target of a pass: an image, or a part of a texture.
///
/// RST_RGBA8 and RST_BGRA8 are blended in 16 bits, which is the fastest. The pass holds RST_SRGB8,
/// RST_R8, RST_RGBA16F, RST_RGBA32F and RST_R32F as linear floats and rounds them once, at its end.
/// The last three are not clamped.
typedef struct rst_color_target {
    rst_image image;
    rst_texture *texture;
    rst_cube_face face;
    int32_t level, layer;
    rst_vec4 clear; ///< As a shader would write it: premultiplied, and linear for RST_SRGB8.
    bool keep;      ///< Draw over the present pixels.
    /// It lives only in the tiles, for the store shader to read. Give just `image.format`.
    bool transient;
} rst_color_target;

/// One for each instruction set, made by RST_STORE_SHADER in <rastrum/shader.h>.
typedef struct rst_store_code {
    void (*run)(const void *uniforms, void *store_batch);
} rst_store_code;

/// Maps each sample of the colour targets to the value that the first one stores, before samples
/// are averaged. A tone curve here gives linear blending without a float image.
typedef struct rst_store_shader {
    const rst_store_code *code[RST_ISA_COUNT];
} rst_store_shader;

/// One pass. Zero fields select the defaults. Give at least one image or texture, all of one size.
/// Images are borrowed until rst_end returns. Every pass has depth and 8-bit stencil, whether or
/// not it hands them out.
typedef struct rst_pass_desc {
    rst_image color; ///< In any format of rst_color_target.
    /// RST_FLOAT32: receives depth. With 4 samples, that of each pixel's first sample.
    rst_image depth;
    /// RST_UINT32: receives each pixel's rst_state.id, or 0; likewise of the first sample.
    rst_image ids;
    /// A target in place of `color`. It changes, with its smaller levels, at rst_end, so the pass
    /// may sample what it held before.
    rst_texture *texture;
    rst_texture *depth_texture; ///< Likewise in place of `depth`.
    rst_cube_face face;         ///< Of those textures, if they are cube maps.
    rst_color clear;            ///< Premultiplied, as it is stored. Default: transparent black.
    bool keep_color;            ///< Draw over the present pixels.
    bool keep_depth;            ///< Start from the present depth (0 to 1) and ids.
    bool reverse_z;             ///< Clear depth to 0; greater is nearer.
    int32_t samples;            ///< 1 (default) or 4, resolved at the end.

    int32_t level, layer; ///< Of `texture` and `depth_texture`.
    rst_image stencil;    ///< RST_R8: receives the stencil; likewise of the first sample.
    bool keep_stencil;    ///< Start from the present `stencil` rather than from 0.
    /// The colour targets in full, from the first on, in place of `color` or `texture`. `clear` and
    /// `keep_color` still apply to the first, if it leaves its own at zero.
    rst_color_target targets[RST_MAX_COLOR_TARGETS];
    /// Optional. With it the first target is held as floats, whatever its format, and is not kept.
    const rst_store_shader *store_shader;
    const void *store_uniforms; ///< Borrowed until rst_end.
} rst_pass_desc;

typedef enum rst_primitive {
    RST_TRIANGLES,
    RST_TRIANGLE_STRIP,
    RST_LINES,
    RST_LINE_STRIP,
    RST_POINTS,
} rst_primitive;

/// What to draw: a mesh, or loose vertices and indices, which the draw copies. A `count` alone
/// gives that many vertices without attributes, for a shader that goes by rst_vertex_index.
typedef struct rst_geometry {
    rst_mesh *mesh;
    const rst_vertex_layout *layout; ///< Of loose vertices.
    rst_bytes vertices;
    rst_bytes indices;   ///< Optional: uint32_t.
    rst_bytes indices16; ///< Optional: uint16_t, in place of `indices`.

    rst_primitive primitive;
    /// The range of indices or, without any, of vertices. A count of zero means all from `first`
    /// on. Leftovers that make no whole primitive are ignored.
    uint32_t first, count;
    int32_t base_vertex; ///< Added to each index.

    /// Optional attributes with one value per instance. They replace the vertices' own.
    const rst_vertex_layout *instance_layout;
    rst_bytes instances;
    uint32_t instance_count; ///< Default: as many as `instances` holds, or 1 without a layout.

    /// Attributes in arrays of their own, which the draw copies. They stand alone, or add to and
    /// replace those of `mesh` or `vertices`, and then have one value for each of those vertices.
    const rst_attribute_array *arrays;
    uint32_t array_count;
} rst_geometry;

/// For effects: bits `1u << semantic` of the attributes that any part of a geometry supplies.
RST_API uint32_t rst_geometry_attributes(const rst_geometry *geometry);

/// The format in which a draw would fetch an attribute, or RST_ABSENT.
RST_API rst_attribute_format rst_geometry_format(const rst_geometry *geometry,
                                                 rst_semantic semantic);

enum {
    RST_MAX_VARYINGS = 64,
    RST_MAX_TEXTURES = 32,
    RST_MAX_UNIFORM_SIZE = 65536,
};

/// A shader's functions, built for one instruction set by RST_SHADER in <rastrum/shader.h>.
typedef struct rst_shader_code {
    void (*vertex)(const void *uniforms, void *vertex_batch);
    void (*pixel)(const void *uniforms, void *pixel_batch);
} rst_shader_code;

/// What a shader promises about the position that its vertex stage returns.
typedef enum rst_position_rule {
    RST_POSITION_ANY,
    /// `rst_lane4_transform_lane3(rst_attribute3(in, RST_POSITION), matrix)`.
    RST_POSITION_BY_MATRIX,
    /// The same, after the columns RST_TRANSFORM0 to RST_TRANSFORM2 have moved the attribute.
    RST_POSITION_BY_INSTANCE_AND_MATRIX,
} rst_position_rule;

/// Bits of `plain_pixels`: all that a pixel stage does for an RST_RGBA8 or RST_BGRA8 target. Each
/// takes the next varyings, from the first on.
enum {
    RST_PLAIN_TEXTURE = 1, ///< rst_sample of slot 0, at two varyings.
    RST_PLAIN_COLOR = 2,   ///< rst_tint by four, or without a texture rst_interpolate_color.
    RST_PLAIN_SLOT = 4,    ///< One more, which is flat, holds the texture's slot in place of 0.
};

/// Plain data, read when a draw is recorded. An effect with switches may copy one and adjust it.
typedef struct rst_shader {
    const char *name;
    const rst_shader_code *code[RST_ISA_COUNT];
    size_t uniform_size; ///< Of the struct that the stages read.

    uint32_t varying_count; ///< Floats that pass from the vertex stage to the pixel stage.
    uint64_t flat_varyings; ///< Bit i: varying i keeps its value at the primitive's first vertex.
    /// Bits `1u << semantic`: the attributes that the draw must have; no others are fetched.
    /// Zero fetches all, and those that are absent read as (0, 0, 0, 1).
    uint32_t attributes;
    uint32_t textures; ///< Bit i: slot i must hold a texture. Empty slots sample as zeros.
    bool discards;
    bool writes_depth;
    /// The pixel stage reads no uniforms (it gets NULL), so that small draws can share its batches.
    bool pixel_ignores_uniforms;

    /// Optional: makes the uniforms from the `parameter_size` bytes that the draw supplies. It runs
    /// on any thread, perhaps repeatedly, which takes the work off the thread that records.
    void (*prepare)(const void *parameters, void *uniforms);
    size_t parameter_size;

    /// The size of a draw's `shared_uniforms`. Without `prepare_shared` they are the last bytes of
    /// the struct that the stages read, and the draw's own `uniforms` are the rest.
    size_t shared_size;
    /// Optional: fills part of that struct once for a run of draws, which then supply
    /// `parameter_size` bytes each. Those go through `prepare`, which may read this part but not
    /// change it, or else to the struct's start. The struct may point into `shared`.
    void (*prepare_shared)(const void *shared, void *uniforms);
    /// The pixel stage reads only the shared part, so that small draws can share its batches.
    bool pixel_reads_only_shared;

    /// Optional. With a rule, parts of a mesh that are out of view, turned away or hidden are not
    /// shaded. No pixel changes, as long as the vertex stage keeps to it.
    rst_position_rule position_rule;
    uint32_t matrix_offset; ///< Of the rule's rst_mat4, in the struct that the stages read.
    /// Optional. With it, upright rectangles and small points may be drawn without the pixel stage.
    /// No pixel changes, as long as that stage keeps to it.
    uint32_t plain_pixels;

    bool flat_from_last;    ///< Flat varyings come from the last vertex instead, as in OpenGL.
    bool writes_point_size; ///< rst_write_point_size replaces the state's `point_size`.
    /// Optional: what SpriteBatch draws with when it is given this shader.
    const struct rst_shader *for_sprites;
} rst_shader;

// clang-format off
#ifdef __cplusplus
#define RST_DECLARE_SHADER(name) extern "C" const rst_shader name
#define RST_DECLARE_STORE_SHADER(name) extern "C" const rst_store_shader name
#else
/// Declares a shader that RST_SHADER defines.
#define RST_DECLARE_SHADER(name) extern const rst_shader name
/// Declares one that RST_STORE_SHADER defines.
#define RST_DECLARE_STORE_SHADER(name) extern const rst_store_shader name
#endif
// clang-format on

typedef struct rst_texture_slot {
    rst_texture *texture;
    rst_sampler sampler;
} rst_texture_slot;

typedef struct rst_draw_desc {
    const rst_shader *shader;
    rst_bytes uniforms; ///< Copied. What they point to is borrowed until rst_end.
    rst_geometry geometry;
    const rst_state *state;           ///< NULL: the defaults.
    const rst_texture_slot *textures; ///< Slots 0 to `texture_count - 1`.
    uint32_t texture_count;
    /// For skinning: the first `bones_per_vertex` components of each RST_BONE_INDICES attribute
    /// must be at least 0 and below `bone_count`.
    uint32_t bones_per_vertex, bone_count;
    /// What many draws have in common, such as the camera and the lights. It is copied and prepared
    /// once for a run of draws that give the same bytes, padding included.
    rst_bytes shared_uniforms;
} rst_draw_desc;

/// Zero fields select the defaults, which clear everything as rst_begin does.
typedef struct rst_clear_desc {
    const rst_rect *rect; ///< NULL: the whole target.
    rst_color color;      ///< For every colour target, as it is stored.
    const float *depth;   ///< NULL: the far plane.
    uint8_t stencil;
    uint32_t keep_channels; ///< RST_CHANNEL_ bits that are not written.
    bool keep_depth;        ///< Keeps the ids too.
    bool keep_stencil;
    const rst_vec4 *value; ///< In place of `color`, as a shader would write it.
} rst_clear_desc;

/// Starts recording draws. A bad description is reported by rst_end.
RST_API void rst_begin(rst_context *context, const rst_pass_desc *desc);

/// Records a draw. It copies or retains all that it needs, so the caller may change or free its
/// arguments at once. A primitive with a non-finite position draws nothing.
RST_API void rst_draw(rst_context *context, const rst_draw_desc *desc);

/// Clears part of the target, in order with the draws. It counts as a draw in messages.
RST_API void rst_clear(rst_context *context, const rst_clear_desc *desc);

/// For effects: counts a bad draw, which rst_end reports as "draw N: " and this message.
RST_API void rst_reject_draw(rst_context *context, rst_error_code code, const char *format, ...)
    RST_PRINTF(3);

/// What an effect may need to know of the open pass; all zeros outside a valid one.
typedef struct rst_pass_info {
    int32_t width, height, samples;
    bool reverse_z;
    int32_t color_targets;
    rst_pixel_format format; ///< Of the first colour target.
    bool has_store_shader;
} rst_pass_info;

RST_API rst_pass_info rst_pass_describe(const rst_context *context);

/// Finishes the pass; the pixels are complete on return. Bad draws are skipped, the first is
/// described in `error` (may be NULL; draws count from 0), and the result is false.
/// After RST_ERROR_MEMORY or RST_ERROR_CANCELLED the picture may lack anything. The context stays
/// usable.
RST_API bool rst_end(rst_context *context, rst_error *error);

RST_END_DECLS

#endif
