// What a sample is, and what the harness lends it. Samples need nothing but rastrum::core.
#ifndef SAMPLES_SAMPLE_H
#define SAMPLES_SAMPLE_H

#include <rastrum/rastrum.h>

#define LENGTH(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/// What the user did since the last frame. All zeros in a still.
typedef struct sample_input {
    bool has_pointer;
    rst_vec2 pointer;             ///< In pixels.
    rst_vec2 drag;                ///< With the left button held, in heights of the picture.
    float wheel;                  ///< Notches.
    bool left_click, right_click; ///< A button went down and up in one place.
    bool held[128], pressed[128]; ///< By lower-case character.
} sample_input;

typedef struct sample_host {
    rst_context *context;
    rst_error error; ///< Filled by whatever fails.

    rst_image target;
    float time;    ///< Seconds. They stop while the sample is paused.
    float elapsed; ///< Real seconds since the last frame; 0 in a still.
    bool live;     ///< In a window. Otherwise only the size and time may decide the picture.
    sample_input input;
    rst_orbit orbit; ///< Follows drags and the wheel.

    float unit; ///< Pixels per unit of an 800x450 layout.
    rst_sprite_batch *sprites;
    rst_font *font;                        ///< Sized to the picture.
    rst_mesh *shapes[RST_SHAPE_PLANE + 1]; ///< Of the default sizes.
    rst_texture *white, *checker;
} sample_host;

typedef struct sample {
    const char *name;
    const char *keys; ///< Shown in the window.
    rst_point size;   ///< Of the still. Default: 800x450.
    float time;       ///< Of the still.
    rst_orbit orbit;  ///< Where the camera starts.

    /// Each function gets this many bytes, which start as zeros. Only `draw` is required, and
    /// `destroy` runs even if `create` failed.
    size_t state_size;
    bool (*create)(sample_host *host, void *state);
    bool (*draw)(sample_host *host, void *state);
    void (*destroy)(void *state);
} sample;

// ---- Panels -----------------------------------------------------------------------------------

#define SAMPLE_CORAL ((rst_color){255, 112, 96, 255})
#define SAMPLE_AMBER ((rst_color){255, 196, 80, 255})
#define SAMPLE_TEAL ((rst_color){56, 204, 184, 255})
#define SAMPLE_SKY ((rst_color){88, 160, 255, 255})
#define SAMPLE_VIOLET ((rst_color){172, 132, 255, 255})
#define SAMPLE_CHALK ((rst_color){236, 240, 248, 255})
#define SAMPLE_SLATE ((rst_color){92, 106, 140, 255})
#define SAMPLE_NIGHT ((rst_color){20, 25, 40, 255})

/// The first five colours above, over and over.
rst_color sample_palette(int32_t index);
/// Glides through them as `amount` goes from 0 to 1.
rst_color sample_rainbow(float amount);

/// A part of the picture, drawn in a pass of its own.
typedef struct sample_panel {
    sample_host *host;
    rst_image image;
    rst_vec2 size;
    float aspect_ratio;
    rst_basic_effect effect; ///< Lit, and seen from the host's orbit.
    rst_state state;
    bool reverse_z;
} sample_panel;

/// The arguments are fractions of the picture.
sample_panel sample_panel_at(sample_host *host, float x, float y, float width, float height);

/// Begins an antialiased pass with a backdrop.
void sample_begin(const sample_panel *panel);
/// Writes `caption` (may be NULL) along the bottom, and ends the pass.
bool sample_end(const sample_panel *panel, const char *caption);

/// Fills the panel, from one colour at the top to another at the bottom.
void sample_draw_gradient(const sample_panel *panel, rst_color top, rst_color bottom);
/// `anchor` is the point of the text that lands on `position`: (0.5, 0.5) is its middle.
void sample_draw_text(sample_host *host, const char *text, rst_vec2 position, rst_vec2 anchor,
                      rst_color color);
void sample_fill(sample_host *host, rst_rect rect, rst_color color);

// ---- Props ------------------------------------------------------------------------------------

/// Scales, then moves.
rst_mat4 sample_place(rst_vec3 size, rst_vec3 position);

/// These use the panel's effect and state, and follow `world` with the effect's own.
void sample_draw_shape(const sample_panel *panel, rst_shape shape, rst_mat4 world, rst_color color);
void sample_draw_ball(const sample_panel *panel, rst_vec3 center, float diameter, rst_color color);
void sample_draw_rod(const sample_panel *panel, rst_vec3 from, rst_vec3 to, float diameter,
                     rst_color color);
/// A chequered square, `side` across.
void sample_draw_ground(const sample_panel *panel, rst_vec3 center, float side);
/// Two units across, flying along -Z, with a red light on its left wing and a green on its right.
void sample_draw_aeroplane(const sample_panel *panel, rst_mat4 world);

/// A square texture with mipmaps. `paint` gives the straight colour at a point from (0, 0) to
/// (1, 1).
rst_texture *sample_paint(sample_host *host, int32_t size, rst_vec4 (*paint)(rst_vec2 uv));

/// -1, 0 or 1, as either key is held.
float sample_axis(const sample_host *host, char negative, char positive);

/// From 0 up to 1, and always the same for the same arguments.
float sample_hash(int32_t a, int32_t b);

#endif
