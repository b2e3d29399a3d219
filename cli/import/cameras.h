// Cameras, which are read from FBX and COLLADA files directly: assimp drops orthographic ones, and
// its versions disagree on the angles of the rest.
#ifndef CLI_IMPORT_CAMERAS_H
#define CLI_IMPORT_CAMERAS_H

#include <cmath>
#include <map>
#include <string>

struct camera_lens {
    bool orthographic;
    /// Of the view; for a perspective one, at a distance of 1. A width of 0 is not known.
    double half_width, half_height;
    double near_plane, far_plane;
};

/// By the name of a node that looks along -Z. The camera is called after that node's parent.
using camera_table = std::map<std::string, camera_lens>;

constexpr double radians_per_degree = 3.14159265358979323846 / 180;

inline double half_extent_of(double degrees)
{
    return std::tan(degrees * radians_per_degree / 2);
}

#endif
