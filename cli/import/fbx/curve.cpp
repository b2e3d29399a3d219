#include "curve.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace
{

enum : uint32_t { STEP = 0x2, CUBIC = 0x8, STEPS_AT_ONCE = 0x100 };

// A step becomes a ramp of this many seconds.
constexpr double instant = 1e-4;

uint32_t to_bits(double whole)
{
    return std::abs(whole) <= UINT32_MAX ? static_cast<uint32_t>(static_cast<int64_t>(whole)) : 0;
}

// A text file gives these floats by their bits, as whole numbers. Those of a normal float are 2^23
// or more.
std::vector<double> read_key_data(const fbx_value &stored)
{
    std::vector<double> data = stored.numbers();
    for (double &number : data) {
        if (stored.type || std::abs(number) < 1 << 23) continue;
        const uint32_t bits = to_bits(number);
        float real;
        std::memcpy(&real, &bits, sizeof real);
        number = real;
    }
    return data;
}

} // namespace

// Runs of keys share their flags and four numbers, of which the first two are slopes.
fbx_curve::fbx_curve(const fbx_record &record, double constant, double ticks_per_second)
{
    const auto array = [&](const char *name) { return record.child(name).value(0); };
    const std::vector<double> ticks = array("KeyTime").numbers();
    const std::vector<double> values = array("KeyValueFloat").numbers();
    const std::vector<double> flags = array("KeyAttrFlags").numbers();
    const std::vector<double> data = read_key_data(array("KeyAttrDataFloat"));
    std::vector<double> run_lengths = array("KeyAttrRefCount").numbers();
    run_lengths.resize(std::min({run_lengths.size(), flags.size(), data.size() / 4}));
    for (size_t i = 0, run = 0; i < std::min(ticks.size(), values.size()); i++) {
        key next = {ticks[i] / ticks_per_second, values[i]};
        if (run < run_lengths.size()) {
            next = {next.time, next.value, to_bits(flags[run]), data[4 * run], data[4 * run + 1]};
            if (--run_lengths[run] <= 0) run++;
        }
        if (std::isfinite(next.time) && (keys.empty() || next.time > keys.back().time))
            keys.push_back(next);
    }
    if (keys.empty()) keys.push_back({0, constant});
}

double fbx_curve::at(double seconds) const
{
    const auto to = std::upper_bound(keys.begin(), keys.end(), seconds,
                                     [](double time, const key &k) { return time < k.time; });
    if (to == keys.begin()) return to->value;
    const key &from = to[-1];
    if (to == keys.end() || seconds == from.time) return from.value;
    if (from.flags & STEP) return from.flags & STEPS_AT_ONCE ? to->value : from.value;
    const double span = to->time - from.time, t = (seconds - from.time) / span;
    const double rise = to->value - from.value, line = from.value + t * rise;
    if (!(from.flags & CUBIC)) return line;
    // Hermite's cubic, as the straight line plus what the slopes depart from it.
    return line +
           t * (1 - t) *
               ((1 - t) * (from.first_slope * span - rise) - t * (from.last_slope * span - rise));
}

void fbx_curve::add_times(std::vector<double> &times) const
{
    if (keys.size() > 1) times.insert(times.end(), {keys.front().time, keys.back().time});
    for (size_t i = 0; i + 1 < keys.size(); i++) {
        const key &from = keys[i], &to = keys[i + 1];
        if (from.value == to.value && !(from.flags & CUBIC)) continue;
        times.insert(times.end(), {from.time, to.time});
        if (from.flags & STEP)
            times.push_back(from.flags & STEPS_AT_ONCE ? from.time + instant : to.time - instant);
    }
}
