/// All of rastrum::core, except <rastrum/shader.h> and <rastrum/lane.h>, which shaders include.
#ifndef RASTRUM_RASTRUM_H
#define RASTRUM_RASTRUM_H

#include <rastrum/math.h>

#include <rastrum/context.h>
#include <rastrum/draw.h>
#include <rastrum/error.h>
#include <rastrum/image.h>
#include <rastrum/memory.h>
#include <rastrum/mesh.h>
#include <rastrum/state.h>
#include <rastrum/texture.h>

#include <rastrum/alpha_test.h>
#include <rastrum/basic.h>
#include <rastrum/debug.h>
#include <rastrum/dual_texture.h>
#include <rastrum/environment_map.h>
#include <rastrum/shapes.h>
#include <rastrum/skinned.h>
#include <rastrum/sprite.h>
#include <rastrum/text.h>

#include <rastrum/animation.h>
#include <rastrum/pbr.h>
#include <rastrum/photo.h>
#include <rastrum/renderer.h>
#include <rastrum/scene.h>

#endif
