/// Draws scenes: culls, lights, casts shadows, and puts what is transparent in order.
#ifndef RASTRUM_RENDERER_H
#define RASTRUM_RENDERER_H

#include <rastrum/scene.h>

RST_BEGIN_DECLS

typedef struct rst_renderer rst_renderer;

typedef enum rst_quality {
    RST_QUALITY_DRAFT,  ///< Nothing hides the surroundings from a surface.
    RST_QUALITY_NORMAL, ///< What the camera sees nearby does, which darkens creases and contacts.
    RST_QUALITY_BEST,   ///< The surroundings cast true shadows, and light bounces.
} rst_quality;

typedef struct rst_render_settings {
    rst_mat4 view; ///< From the world to the camera, without scale.
    rst_lens lens;

    /// The strength of the built-in lighting, a key light and an environment that follow the
    /// camera.
    float studio;
    rst_vec3 ambient;  ///< Linear light from all around.
    bool scene_lights; ///< Use the scene's lights too.
    /// Dim the scene's lights, all alike, if they would wash the picture out, as those of files in
    /// real photometric units do.
    bool limit_scene_lights;
    float exposure; ///< Stops.
    rst_tone_curve tone_curve;

    rst_color default_color; ///< sRGB, premultiplied, for parts with no material or vertex colours.
    float point_size;        ///< Pixels.
    bool wireframe;          ///< Edges only, hidden ones included.
    /// The key light casts shadows; with `studio` at 0, the scene's first directional light does.
    /// So does the sun, if the environment has one.
    bool shadows;
    bool floor; ///< With `shadows`: they, and a soft one of contact, darken an unseen floor.
    /// Where that floor lies along the scene's `up`. NULL: at the lowest vertex of the present
    /// pose.
    const float *floor_height;
    /// Optional: a box in the world around what matters. While it is in view, fitted planes and
    /// shadows take no account of what lies beyond it, such as a stray point far away.
    const rst_box *subject;

    /// Optional: it replaces the studio and its key light, and is fixed to the world, with its top
    /// along the scene's `up`. It must outlive the picture's passes.
    const rst_environment *environment;
    float environment_rotation; ///< Radians, counter-clockwise seen from above.
    float environment_exposure; ///< Stops, for it alone.
    bool show_environment;      ///< It, or else the studio, is the background.

    rst_quality quality;
    bool edges; ///< Dark lines along creases and outlines, as in a technical drawing.
} rst_render_settings;

/// An identity view through a 30 degree lens; the studio, and the scene's lights, limited; light
/// grey; points of 2 pixels; no shadows, but a floor once they are turned on.
RST_API rst_render_settings rst_render_settings_default(void);

/// Give at least one image, all of one size. Zero fields select the defaults.
typedef struct rst_render_target {
    /// RST_RGBA8 or RST_BGRA8 for the finished picture. RST_RGBA16F or RST_RGBA32F for linear
    /// light: premultiplied and exposed, but not through the tone curve.
    rst_image color;
    /// RST_FLOAT32: distance along the view axis in the scene's units, or 0 where empty. It and
    /// `ids` are taken at pixel centres, and see through blended surfaces of alpha below 0.5.
    rst_image depth;
    rst_image ids;        ///< RST_UINT32: the node's index plus 1, or 0 where empty.
    rst_color background; ///< Premultiplied. Default: transparent.
    int32_t samples;      ///< Of `color`: 4 (default) or 1. The best quality takes 16 for 4.
    /// In a format of `color`: the normal in view space, with its map, as (n + 1) / 2 and an alpha
    /// of 1; zeros where empty. It is taken as `depth` is.
    rst_image normals;
} rst_render_target;

/// The renderer draws with `context`, which must outlive it, and uses its allocator.
RST_API rst_renderer *rst_renderer_create(rst_context *context, rst_error *error);

/// `renderer` may be NULL.
RST_API void rst_renderer_destroy(rst_renderer *renderer);

/// Makes a whole picture of an updated scene. The context must have no open pass.
RST_API bool rst_renderer_render(rst_renderer *renderer, const rst_scene *scene,
                                 const rst_render_settings *settings,
                                 const rst_render_target *target, rst_error *error);

/// Turns `count` pixels of RST_RGBA32F normals, in place, into as many rst_vec3: unit vectors, or
/// zeros where empty.
RST_API void rst_normals_unpack(void *pixels, size_t count);

// ---- Drawing into a pass of your own ----------------------------------------------------------

/// Before rst_begin: runs the passes that go before a picture of that size, such as those for
/// shadows and glass. The scene must stay as it is until the last rst_renderer_draw.
RST_API bool rst_renderer_prepare(rst_renderer *renderer, const rst_scene *scene,
                                  const rst_render_settings *settings, int32_t width,
                                  int32_t height, rst_error *error);

/// Records what was prepared into the open pass, with each node's index plus 1 as the id.
RST_API void rst_renderer_draw(rst_renderer *renderer);

/// The projection of what was prepared, for drawing more into a pass with that `reverse_z`.
RST_API rst_mat4 rst_renderer_projection(const rst_renderer *renderer, bool reverse_z);

/// Figures for what was prepared. Each instance of each part counts.
typedef struct rst_render_statistics {
    uint64_t drawn, culled;
} rst_render_statistics;

RST_API rst_render_statistics rst_renderer_statistics(const rst_renderer *renderer);

// ---- Textures that are larger than a picture needs --------------------------------------------

/// Below the best quality, a map is sampled from the coarsest level that still has about a texel
/// for each pixel, wherever its material shows. But that level's longer side is at least this many
/// times the picture's, or it is level 0.
enum { RST_KEPT_SIDES = 2 };

/// Lowers `levels[material][map]` to the finest level that a picture of that size samples, for each
/// of the scene's materials. Start them at UINT8_MAX. Of the textures only the sizes count; with
/// that `first_level` they give the same picture. It draws nothing, and leaves nothing prepared.
RST_API bool rst_renderer_finest_levels(rst_renderer *renderer, const rst_scene *scene,
                                        const rst_render_settings *settings, int32_t width,
                                        int32_t height, uint8_t (*levels)[RST_MAP_COUNT],
                                        rst_error *error);

RST_END_DECLS

#endif
