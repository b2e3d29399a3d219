#include "specification.h"

#include <rastrum/vector.h>

static double square(double x)
{
    return x * x;
}

static double schlick(double head_on, double grazing, double cosine)
{
    return mix(head_on, grazing, pow(1 - fabs(cosine), 5));
}

static triple half_vector(directions d)
{
    return unit(combine(1, d.to_eye, 1, d.to_light));
}

// Appendix B.
static double specular_brdf(double alpha, directions d)
{
    const double a2 = alpha * alpha, nl = dot(d.normal, d.to_light), nv = dot(d.normal, d.to_eye);
    return a2 / (PI * square(square(dot(d.normal, half_vector(d))) * (a2 - 1) + 1)) /
           (nl + sqrt(a2 + (1 - a2) * nl * nl)) / (nv + sqrt(a2 + (1 - a2) * nv * nv));
}

static double anisotropic_brdf(double alpha, rst_anisotropy anisotropy, directions d)
{
    const double turn = anisotropy.rotation, along = mix(alpha, 1, square(anisotropy.strength));
    const triple n = d.normal, h = half_vector(d), v = d.to_eye, l = d.to_light;
    const triple t = combine(cos(turn), d.tangent, sin(turn), cross(n, d.tangent)), b = cross(n, t);
    const double distribution =
        1 / (PI * along * alpha *
             square(square(dot(h, t) / along) + square(dot(h, b) / alpha) + square(dot(h, n))));
    const double of_eye =
        sqrt(square(along * dot(v, t)) + square(alpha * dot(v, b)) + square(dot(v, n)));
    const double of_light =
        sqrt(square(along * dot(l, t)) + square(alpha * dot(l, b)) + square(dot(l, n)));
    return distribution * 0.5 / (dot(l, n) * of_eye + dot(v, n) * of_light);
}

// ---- Iridescence ------------------------------------------------------------------------------

static triple sensitivity(double nanometres, triple shift)
{
    static const struct {
        int channel;
        double value, position, variance;
    } fits[] = {{0, 5.4856e-13, 1.6810e6, 4.3278e9},
                {0, 9.7470e-14, 2.2399e6, 4.5282e9},
                {1, 4.4201e-13, 1.7953e6, 9.3046e9},
                {2, 5.2481e-13, 2.2084e6, 6.6121e9}};
    const double phase = 2 * PI * nanometres * 1e-9;
    triple xyz = {{0}};
    for (int i = 0; i < 4; i++)
        xyz.v[fits[i].channel] += fits[i].value * sqrt(2 * PI * fits[i].variance) *
                                  cos(fits[i].position * phase + shift.v[fits[i].channel]) *
                                  exp(-phase * phase * fits[i].variance) / 1.0685e-7;
    return (triple){{dot(xyz, (triple){{3.2404542, -1.5371385, -0.4985314}}),
                     dot(xyz, (triple){{-0.9692660, 1.8760108, 0.0415560}}),
                     dot(xyz, (triple){{0.0556434, -0.2040259, 1.0572252}})}};
}

static triple film_fresnel(rst_iridescence film, triple base, double cosine)
{
    const double ior = film.ior, inside = sqrt(1 - (1 - square(cosine)) / square(ior));
    const double r12 = schlick(square((ior - 1) / (ior + 1)), 1, cosine), t121 = 1 - r12;
    triple r23, shift, result;
    for (int c = 0; c < 3; c++) {
        const double base_ior = (1 + sqrt(base.v[c])) / (1 - sqrt(base.v[c]));
        r23.v[c] = schlick(square((base_ior - ior) / (base_ior + ior)), 1, inside);
        shift.v[c] = base_ior < ior ? 2 * PI : PI;
    }
    for (int c = 0; c < 3; c++) {
        const double r123 = fmax(r12 * r23.v[c], 1e-5), rs = square(t121) * r23.v[c] / (1 - r123);
        double sum = r12 + rs;
        for (int m = 1; m <= 2; m++)
            sum +=
                (rs - t121) * pow(r123, m / 2.0) * 2 *
                sensitivity(m * 2 * ior * film.thickest * inside, combine(m, shift, 0, shift)).v[c];
        result.v[c] = fmin(fmax(sum, 0), 1);
    }
    return result;
}

// ---- Sheen ------------------------------------------------------------------------------------

static double sheen_l(double x, double alpha)
{
    const double t = square(1 - alpha);
    return mix(21.5473, 25.3245, t) /
               (1 + mix(3.82987, 3.32435, t) * pow(x, mix(0.19823, 0.16801, t))) +
           mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

static double sheen_lambda(double cosine, double alpha)
{
    return exp(cosine < 0.5 ? sheen_l(cosine, alpha)
                            : 2 * sheen_l(0.5, alpha) - sheen_l(1 - cosine, alpha));
}

static double sheen_brdf(double alpha, double nv, double nl, double nh)
{
    return (2 + 1 / alpha) * pow(1 - nh * nh, 0.5 / alpha) / (2 * PI) /
           ((1 + sheen_lambda(nv, alpha) + sheen_lambda(nl, alpha)) * 4 * nv * nl);
}

static double sheen_albedo(double alpha, double nv)
{
    enum { STEPS = 24 };
    const triple v = {{sqrt(1 - nv * nv), 0, nv}};
    double sum = 0;
    for (int i = 0; i < STEPS; i++)
        for (int j = 0; j < STEPS; j++) {
            const double nl = (i + 0.5) / STEPS, turn = PI * (j + 0.5) / STEPS,
                         ring = sqrt(1 - nl * nl);
            const triple l = {{ring * cos(turn), ring * sin(turn), nl}};
            sum += sheen_brdf(alpha, nv, nl, unit(combine(1, v, 1, l)).v[2]) * nl;
        }
    return sum * 2 * PI / (STEPS * STEPS);
}

static triple under_sheen(rst_sheen sheen, directions d, triple base)
{
    const double alpha = square(sheen.roughness);
    const double nv = dot(d.normal, d.to_eye), nl = dot(d.normal, d.to_light);
    const triple color = widen(sheen.color);
    const double scaling =
        1 - greatest(color) * fmax(sheen_albedo(alpha, nv), sheen_albedo(alpha, fabs(nl)));
    const double lobe = nl > 0 ? sheen_brdf(alpha, nv, nl, dot(d.normal, half_vector(d))) * nl : 0;
    return combine(scaling, base, lobe, color);
}

// ---- The whole --------------------------------------------------------------------------------

static double transmittance(rst_volume volume, int channel)
{
    if (volume.attenuation_distance == 0) return 1;
    return pow(widen(volume.attenuation_color).v[channel],
               volume.thickness / volume.attenuation_distance);
}

static triple base_response(const rst_material *m, directions d)
{
    const bool glossy = m->specular_glossiness.enabled, behind = dot(d.normal, d.to_light) < 0;
    if (behind) d.to_light = combine(1, d.to_light, -2 * dot(d.normal, d.to_light), d.normal);
    const double alpha = square(glossy ? 1 - m->specular_glossiness.glossiness : m->roughness);
    const double vh = dot(d.to_eye, half_vector(d)),
                 weight = m->specular.enabled ? m->specular.strength : 1;
    const triple color = widen(rst_vec4_xyz(m->base_color));

    triple f0, dielectric, metal;
    for (int c = 0; c < 3; c++) {
        const double tint = m->specular.enabled ? widen(m->specular.color).v[c] : 1;
        f0.v[c] = glossy ? widen(m->specular_glossiness.specular).v[c]
                         : fmin(square((m->ior - 1.0) / (m->ior + 1.0)) * tint, 1) * weight;
        dielectric.v[c] = schlick(f0.v[c], weight, vh);
        metal.v[c] = schlick(color.v[c], 1, vh);
    }
    const double film = m->iridescence.strength;
    if (film > 0) {
        dielectric = combine(1 - film, dielectric, film, film_fresnel(m->iridescence, f0, vh));
        metal = combine(1 - film, metal, film, film_fresnel(m->iridescence, color, vh));
    }

    const double specular = behind                       ? 0
                            : m->anisotropy.strength > 0 ? anisotropic_brdf(alpha, m->anisotropy, d)
                                                         : specular_brdf(alpha, d);
    const double through = behind ? specular_brdf(alpha * fmin(2 * m->ior - 2, 1), d) : 0;
    triple result;
    for (int c = 0; c < 3; c++) {
        const double left = transmittance(m->volume, c);
        const double diffuse =
            mix(behind ? 0 : color.v[c] / PI,
                behind ? widen(m->diffuse_transmission.color).v[c] * left / PI : 0,
                m->diffuse_transmission.strength);
        const double body = mix(diffuse, color.v[c] * left * through, m->transmission);
        result.v[c] = dot(d.normal, d.to_light) *
                      mix((1 - greatest(dielectric)) * body + dielectric.v[c] * specular,
                          metal.v[c] * specular, glossy ? 0 : m->metallic);
    }
    return result;
}

double specified_coat_transmittance(const rst_material *material, directions d)
{
    return 1 - material->clearcoat.strength * schlick(0.04, 1, dot(d.normal, d.to_eye));
}

triple specified_response(const rst_material *material, directions d)
{
    triple result = base_response(material, d);
    if (greatest(widen(material->sheen.color)) > 0)
        result = under_sheen(material->sheen, d, result);
    const double nl = dot(d.normal, d.to_light), below = specified_coat_transmittance(material, d);
    if (below == 1) return result;
    const double coat = nl > 0 ? specular_brdf(square(material->clearcoat.roughness), d) * nl : 0;
    return combine(below, result, (1 - below) * coat, (triple){{1, 1, 1}});
}
