/// All of the math module but <rastrum/lane.h>. Nothing in it allocates or keeps state.
#ifndef RASTRUM_MATH_H
#define RASTRUM_MATH_H

#include <rastrum/batch.h>
#include <rastrum/bounds.h>
#include <rastrum/camera.h>
#include <rastrum/color.h>
#include <rastrum/cpu.h>
#include <rastrum/curve.h>
#include <rastrum/dvec3.h>
#include <rastrum/hash.h>
#include <rastrum/matrix.h>
#include <rastrum/quaternion.h>
#include <rastrum/rect.h>
#include <rastrum/scalar.h>
#include <rastrum/to_string.h>
#include <rastrum/vector.h>
#include <rastrum/voxel.h>

#endif
