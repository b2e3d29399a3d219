#include <rastrum/curve.h>

#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

static size_t count_keys_up_to(const rst_curve *curve, double position)
{
    size_t low = 0, high = curve->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (curve->keys[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool rst_curve_add(rst_curve *curve, rst_curve_key key)
{
    if (curve->count >= curve->capacity || !isfinite(key.position)) return false;
    const size_t index = count_keys_up_to(curve, key.position);
    memmove(curve->keys + index + 1, curve->keys + index, (curve->count - index) * sizeof key);
    curve->keys[index] = key;
    curve->count++;
    return true;
}

bool rst_curve_remove(rst_curve *curve, size_t index)
{
    if (index >= curve->count) return false;
    curve->count--;
    memmove(curve->keys + index, curve->keys + index + 1,
            (curve->count - index) * sizeof *curve->keys);
    return true;
}

// The tangent of the side from `from` to `to`, one of which is the key between `before` and
// `after`.
static float tangent(rst_curve_tangent kind, const rst_curve_key *from, const rst_curve_key *to,
                     const rst_curve_key *before, const rst_curve_key *after)
{
    if (kind == RST_CURVE_TANGENT_LINEAR) return to->value - from->value;
    const double span = (double)after->position - before->position;
    if (kind == RST_CURVE_TANGENT_FLAT || span == 0) return 0;
    // This is within 0..1 however close the keys are, so no threshold is needed.
    const double share = ((double)to->position - from->position) / span;
    return (float)(((double)after->value - before->value) * share);
}

bool rst_curve_compute_tangent(rst_curve *curve, size_t index, rst_curve_tangent in,
                               rst_curve_tangent out)
{
    if (index >= curve->count) return false;
    rst_curve_key *key = &curve->keys[index];
    const rst_curve_key *before = index > 0 ? key - 1 : key;
    const rst_curve_key *after = index + 1 < curve->count ? key + 1 : key;
    key->tangent_in = tangent(in, before, key, before, after);
    key->tangent_out = tangent(out, key, after, before, after);
    return true;
}

void rst_curve_compute_tangents(rst_curve *curve, rst_curve_tangent in, rst_curve_tangent out)
{
    for (size_t i = 0; i < curve->count; i++)
        rst_curve_compute_tangent(curve, i, in, out);
}

static float interpolate(const rst_curve *curve, double position)
{
    if (isnan(position)) return NAN;
    const size_t passed = count_keys_up_to(curve, position);
    if (passed == 0) return curve->keys[0].value;
    const rst_curve_key *from = &curve->keys[passed - 1], *to = from + 1;
    if (passed == curve->count || from->continuity == RST_CURVE_STEP) return from->value;
    const double amount = (position - from->position) / ((double)to->position - from->position);
    return rst_hermite(from->value, from->tangent_out, to->value, to->tangent_in, (float)amount);
}

float rst_curve_evaluate(const rst_curve *curve, float position)
{
    if (rst_curve_is_constant(curve)) return curve->count ? curve->keys[0].value : 0;
    const rst_curve_key *first = curve->keys, *last = first + curve->count - 1;
    const bool before = position < first->position;
    if (!before && !(position > last->position)) return interpolate(curve, position);

    const rst_curve_loop loop = before ? curve->pre_loop : curve->post_loop;
    const rst_curve_key *end = before ? first : last;
    if (loop == RST_LOOP_LINEAR)
        return end->value +
               (before ? end->tangent_in : end->tangent_out) * (position - end->position);
    const double span = (double)last->position - first->position;
    if (loop == RST_LOOP_CONSTANT || span == 0) return end->value;

    const double elapsed = (double)position - first->position, cycles = floor(elapsed / span);
    const double within = elapsed - cycles * span;
    const bool backward = loop == RST_LOOP_OSCILLATE && fmod(cycles, 2) != 0;
    const float value =
        interpolate(curve, backward ? last->position - within : first->position + within);
    if (loop != RST_LOOP_CYCLE_OFFSET) return value;
    return (float)(value + cycles * ((double)last->value - first->value));
}

bool rst_curve_is_constant(const rst_curve *curve)
{
    return curve->count < 2;
}

bool rst_curve_key_equals(rst_curve_key a, rst_curve_key b)
{
    return a.position == b.position && a.value == b.value && a.tangent_in == b.tangent_in &&
           a.tangent_out == b.tangent_out && a.continuity == b.continuity;
}
