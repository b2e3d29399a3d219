// One number of an FBX animation, as it changes with time.
#ifndef CLI_IMPORT_FBX_CURVE_H
#define CLI_IMPORT_FBX_CURVE_H

#include "records.h"

class fbx_curve
{
  public:
    /// It is `constant` unless `record`, an AnimationCurve or an empty one, has keys.
    fbx_curve(const fbx_record &record, double constant, double ticks_per_second);

    double at(double seconds) const;

    /// Appends the times at which the curve bends or jumps.
    void add_times(std::vector<double> &times) const;

  private:
    struct key {
        double time, value;
        // Of the stretch up to the next key. The slopes are those at its ends, per second.
        uint32_t flags;
        double first_slope, last_slope;
    };
    std::vector<key> keys;
};

#endif
