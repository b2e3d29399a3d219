/// Photographs of a scene: poses it, frames it and draws it, exactly as `rastrum render` does.
///
///     rst_photograph(context, scene, NULL, image, &error);
#ifndef RASTRUM_PHOTO_H
#define RASTRUM_PHOTO_H

#include <rastrum/dvec3.h>
#include <rastrum/renderer.h>

RST_BEGIN_DECLS

typedef enum rst_convention {
    /// The camera looks along its -Z, with +Y up. The picture's top left corner is (0, 0).
    RST_CONVENTION_OPENGL,
    /// It looks along its +Z, with +Y down. The centre of the top left pixel is (0, 0).
    RST_CONVENTION_OPENCV,
} rst_convention;

/// A camera as computer vision gives it.
typedef struct rst_calibration {
    /// From the camera to the file's coordinates, for column vectors: the position is the last
    /// column. It only turns and moves.
    double pose[4][4];
    rst_intrinsics intrinsics;
    rst_convention convention;
    bool orthographic; ///< `fx` and `fy` are then pixels for each of the scene's units.
} rst_calibration;

/// Whether a shot can use it. The message starts with the field at fault.
RST_API bool rst_calibration_check(const rst_calibration *camera, rst_error *error);

/// The same camera in that convention.
RST_API rst_calibration rst_calibration_convert(const rst_calibration *camera,
                                                rst_convention convention);

/// The ray through a pixel, in the file's coordinates. Whole numbers are the centres of pixels in
/// either convention. The direction advances 1 along the view axis, so distances are depths.
RST_API void rst_calibration_ray(const rst_calibration *camera, double column, double row,
                                 rst_dvec3 *origin, rst_dvec3 *direction);

typedef enum rst_viewpoint {
    /// Aims at the centre of the scene from `azimuth` and `elevation`, and stands where the scene
    /// fills nine tenths of the picture's tighter side.
    RST_VIEWPOINT_FITTED,
    RST_VIEWPOINT_PLACED,     ///< Stands at `position`, and aims at `focal_point`.
    RST_VIEWPOINT_CAMERA,     ///< The scene's `camera`, with its own lens.
    RST_VIEWPOINT_CALIBRATED, ///< The shot's `calibration`, which is its lens too.
} rst_viewpoint;

/// What decides a picture, but for its size and background. Angles are in degrees, in which the
/// usual views are exact.
typedef struct rst_shot {
    rst_viewpoint viewpoint;
    double azimuth;   ///< From the scene's `front` toward the right of its picture.
    double elevation; ///< Toward the scene's `up`.
    double position[3], focal_point[3]; ///< In the file's coordinates: see the scene's `origin`.
    int32_t camera;

    double field_of_view; ///< Vertical.
    /// No perspective. A placed camera keeps the scale that it had at its focal point.
    bool orthographic;
    double zoom; ///< Magnifies the picture without moving the camera.
    /// Unless `fx` is zero, these replace `field_of_view`, `orthographic`, and all of a scene's
    /// lens but its planes.
    rst_intrinsics intrinsics;

    /// RST_NONE leaves the scene as it is or, after a shot with a clip, returns it to rest.
    int32_t clip;
    double time; ///< Seconds, clamped to the clip.

    /// Lights and the rest. Its view, lens, floor's height and subject are worked out for you.
    rst_render_settings render;

    rst_calibration calibration;
} rst_shot;

#define RST_MIN_ZOOM 0.001
#define RST_MAX_ZOOM 10000.0

/// That of `rastrum render`: fitted, from 35 degrees to the right and 25 above, through a lens of
/// 30 degrees, at RST_QUALITY_NORMAL.
RST_API rst_shot rst_shot_default(void);

/// One picture of an updated scene, over a transparent background. A NULL `shot` is the default.
RST_API bool rst_photograph(rst_context *context, rst_scene *scene, const rst_shot *shot,
                            rst_image image, rst_error *error);

// ---- Many pictures of one scene ---------------------------------------------------------------

/// Keeps a scene's framing, and a renderer's memory, from one picture to the next.
typedef struct rst_photographer rst_photographer;

/// `context` and `scene` must outlive it.
RST_API rst_photographer *rst_photographer_create(rst_context *context, rst_scene *scene,
                                                  rst_error *error);

/// `photographer` may be NULL.
RST_API void rst_photographer_destroy(rst_photographer *photographer);

/// Pictures that share one framing. All zeros is a single one.
typedef struct rst_series {
    int32_t frames; ///< Even steps through the shot's clip.
    int32_t turns;  ///< Even steps around the scene. With `frames`, the same number.
} rst_series;

/// The shot of a series' picture number `index`.
RST_API rst_shot rst_series_shot(rst_series series, const rst_scene *scene, const rst_shot *shot,
                                 int32_t index);

/// Fits the camera and the floor to every picture of a series, at that size. It leaves out what
/// draws nothing: triangles without area, nodes of scale zero and invisible materials. It also
/// leaves out outliers: what has under a twentieth of the surface, or of the points, and lies so
/// far off that the rest would be under a sixth of the picture.
/// Call it again to follow a change to the scene, the size, the bearing or the lens.
RST_API bool rst_photographer_frame(rst_photographer *photographer, const rst_shot *shot,
                                    rst_series series, int32_t width, int32_t height,
                                    rst_error *error);

typedef struct rst_framing {
    rst_box bounds;    ///< Around what was framed, in all of its poses.
    uint64_t outliers; ///< Triangles, lines and points left out as such; the most in any pose.
    bool scattered;    ///< In every pose, it is a few parts so far apart that each is a speck.
} rst_framing;

RST_API rst_framing rst_photographer_framing(const rst_photographer *photographer);

/// Poses the scene and draws it. Without an earlier framing, it frames this one picture first.
RST_API bool rst_photographer_take(rst_photographer *photographer, const rst_shot *shot,
                                   const rst_render_target *target, rst_error *error);

/// Only poses the scene, at the shot's clip and time: to pick or measure what its picture shows.
RST_API bool rst_photographer_pose(rst_photographer *photographer, const rst_shot *shot,
                                   rst_error *error);

// These need a framing, and go by its size.

/// Poses the scene, and gives the settings that draw the shot: for rst_renderer_prepare, or to know
/// the camera. They point into the photographer.
RST_API bool rst_photographer_prepare(rst_photographer *photographer, const rst_shot *shot,
                                      rst_render_settings *settings, rst_error *error);

/// Poses the scene, and gives the shot's camera in OpenGL's convention: a label for its picture.
RST_API bool rst_photographer_calibration(rst_photographer *photographer, const rst_shot *shot,
                                          rst_calibration *calibration, rst_error *error);

/// Whether the shot's picture shows any of the scene. If not, it fails with RST_ERROR_BLANK and the
/// likely cause, such as faces that are all turned away. It draws up to several times.
RST_API bool rst_photographer_sees(rst_photographer *photographer, const rst_shot *shot,
                                   rst_error *error);

/// Makes the shot's camera a placed one that shows the same, and turns it about its focal point.
RST_API void rst_photographer_orbit(const rst_photographer *photographer, rst_shot *shot,
                                    double azimuth, double elevation);

/// Likewise, and slides the scene right and up the picture, by fractions of its height.
RST_API void rst_photographer_pan(const rst_photographer *photographer, rst_shot *shot,
                                  double right, double up);

RST_END_DECLS

#endif
