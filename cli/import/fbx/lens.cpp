// Files leave out the properties that have the values of Autodesk's SDK, which are given here.
#include "lens.h"
#include "objects.h"

namespace
{

enum aperture_mode { BOTH_ANGLES, HORIZONTAL_ANGLE, VERTICAL_ANGLE, FOCAL_LENGTH };
enum aspect_mode { FIXED_RATIO = 1, FIXED_RESOLUTION };
enum gate_fit { FIT_HEIGHT = 1, FIT_WIDTH, FILL, OVERSCAN };

constexpr double millimetres_per_inch = 25.4;

} // namespace

camera_lens read_fbx_lens(const fbx_record &camera, double zoom_unit)
{
    const auto get = [&](const char *name, double usual) {
        return fbx_property(camera, name, usual);
    };
    const auto choice = [&](const char *name, int usual) {
        const double number = get(name, usual);
        return number >= 0 && number < 256 ? static_cast<int>(number) : usual;
    };
    const double film_height = get("FilmHeight", 0.612);
    const double film_aspect = get("FilmWidth", 0.816) / film_height;
    const int mode = choice("ApertureMode", VERTICAL_ANGLE);
    const double angle = half_extent_of(get("FieldOfView", 25.115));
    const bool orthographic = choice("CameraProjectionType", 0) == 1;

    double height = angle;
    if (orthographic)
        height = get("OrthoZoom", 1) * zoom_unit / 2 / film_aspect;
    else if (mode == BOTH_ANGLES)
        height = half_extent_of(get("FieldOfViewY", 40));
    else if (mode == HORIZONTAL_ANGLE)
        height = angle / film_aspect;
    else if (mode == FOCAL_LENGTH)
        height = film_height * millimetres_per_inch / 2 / get("FocalLength", 34.893);
    double width = mode == BOTH_ANGLES && !orthographic ? half_extent_of(get("FieldOfViewX", 40))
                                                        : height * film_aspect;

    // The picture may have another shape than the film, and then shares one side with it.
    const int shape = choice("AspectRatioMode", 0), fit = choice("GateFit", 0);
    const double aspect = get("AspectWidth", 320) / get("AspectHeight", 200);
    if ((shape == FIXED_RATIO || shape == FIXED_RESOLUTION) && fit != 0) {
        if (fit == FIT_WIDTH || fit == (aspect > width / height ? FILL : OVERSCAN))
            height = width / aspect;
        else
            width = height * aspect;
    }
    return {orthographic, width, height, get("NearPlane", 10), get("FarPlane", 4000)};
}
