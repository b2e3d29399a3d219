/// What the stock effects share: lights and fog.
///
/// An effect is a plain struct. Start from its `_default()`, change fields, and pass it to its
/// `rst_draw_` function, which copies it. A NULL state selects the defaults, and rst_end reports a
/// bad draw. Colours run from 0 to 1 with no gamma curve, and the output is premultiplied.
///
/// Geometry with RST_TRANSFORM0, 1 and 2 is moved by that matrix before the effect's `world`.
#ifndef RASTRUM_EFFECT_H
#define RASTRUM_EFFECT_H

#include <rastrum/draw.h>

RST_BEGIN_DECLS

/// Linear in the distance along the view direction. Default: off, black, from 0 to 1.
typedef struct rst_fog {
    bool enabled;
    rst_vec3 color;
    float start, end; ///< If they are equal, everything is fogged.
} rst_fog;

typedef struct rst_directional_light {
    bool enabled;
    rst_vec3 direction; ///< The way the light travels. Used as given, so normalise it.
    rst_vec3 diffuse_color;
    rst_vec3 specular_color;
} rst_directional_light;

enum { RST_DIRECTIONAL_LIGHTS = 3 };

/// Default: no ambient light. Each light is white, shines straight down and has no specular
/// colour; only the first is enabled.
typedef struct rst_lighting {
    rst_vec3 ambient_color;
    rst_directional_light lights[RST_DIRECTIONAL_LIGHTS];
} rst_lighting;

/// XNA's EnableDefaultLighting: key, fill and back lights over a bluish ambient.
RST_API rst_lighting rst_lighting_three_point(void);

RST_END_DECLS

#endif
