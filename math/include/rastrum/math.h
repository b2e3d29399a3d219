/// All of the math module but <rastrum/lane.h>. Nothing in it allocates or keeps state.
#ifndef RASTRUM_MATH_H
#define RASTRUM_MATH_H

#include <rastrum/color.h>
#include <rastrum/cpu.h>
#include <rastrum/matrix.h>
#include <rastrum/quaternion.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#endif
