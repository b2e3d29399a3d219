/// XNA's Curve: one value along a position, such as time, through keys that the caller stores.
#ifndef RASTRUM_CURVE_H
#define RASTRUM_CURVE_H

#include <rastrum/base.h>

RST_BEGIN_DECLS

typedef enum rst_curve_continuity {
    RST_CURVE_SMOOTH,
    RST_CURVE_STEP, ///< The value holds up to, but not at, the next key.
} rst_curve_continuity;

/// What the curve does before its first key or after its last.
typedef enum rst_curve_loop {
    RST_LOOP_CONSTANT,
    RST_LOOP_CYCLE,
    RST_LOOP_CYCLE_OFFSET, ///< Each cycle starts from the value where the one before ended.
    RST_LOOP_OSCILLATE,
    RST_LOOP_LINEAR, ///< The end key's outer tangent is the slope per unit of position.
} rst_curve_loop;

typedef enum rst_curve_tangent {
    RST_CURVE_TANGENT_FLAT,
    RST_CURVE_TANGENT_LINEAR,
    RST_CURVE_TANGENT_SMOOTH, ///< Zero, on both sides, if both neighbours share the key's position.
} rst_curve_tangent;

/// Tangents are changes of value over the whole span to the neighbouring key.
typedef struct rst_curve_key {
    float position, value, tangent_in, tangent_out;
    rst_curve_continuity continuity;
} rst_curve_key;

typedef struct rst_curve {
    rst_curve_key *keys; ///< In ascending position.
    size_t count;
    size_t capacity; ///< The room in `keys`. Only rst_curve_add reads it.
    rst_curve_loop pre_loop, post_loop;
} rst_curve;

/// Inserts in order, after any keys at the same position. False, with nothing changed, if the
/// curve is full or the position is not finite.
RST_API bool rst_curve_add(rst_curve *curve, rst_curve_key key);
/// These two give false for an index past the keys.
RST_API bool rst_curve_remove(rst_curve *curve, size_t index);
RST_API bool rst_curve_compute_tangent(rst_curve *curve, size_t index, rst_curve_tangent in,
                                       rst_curve_tangent out);
RST_API void rst_curve_compute_tangents(rst_curve *curve, rst_curve_tangent in,
                                        rst_curve_tangent out);

/// No keys give 0, and one gives its value. Where keys share a position, the last one holds there.
/// Otherwise NaN gives NaN, as does infinity on a side that repeats.
RST_API float rst_curve_evaluate(const rst_curve *curve, float position);
/// Whether there are fewer than two keys.
RST_API bool rst_curve_is_constant(const rst_curve *curve);
RST_API bool rst_curve_key_equals(rst_curve_key a, rst_curve_key b);

RST_END_DECLS

#endif
