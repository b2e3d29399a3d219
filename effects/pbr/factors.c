#include "factors.h"

#include <rastrum/scalar.h>

// Far beyond any real factor, and far from overflow when a few are multiplied.
#define HUGE_FACTOR 1e9f

// NaN gives `low`.
static float within(float value, float low, float high)
{
    return value > low ? value < high ? value : high : low;
}

static float share(float value)
{
    return within(value, 0, 1);
}

static float any_number(float value)
{
    return value == value ? within(value, -HUGE_FACTOR, HUGE_FACTOR) : 0;
}

static rst_vec3 color_up_to(rst_vec3 color, float high)
{
    return (rst_vec3){within(color.x, 0, high), within(color.y, 0, high), within(color.z, 0, high)};
}

static float index_of_refraction(float given, float usual)
{
    return given == 0 ? usual : within(given, 1, HUGE_FACTOR);
}

void rsti_fold_base(rsti_pbr_factors *factors, const rst_material *material)
{
    const bool glossy = material->specular_glossiness.enabled;
    const float ior = index_of_refraction(glossy ? 0 : material->ior, 1.5f);
    const float amplitude = (ior - 1) / (ior + 1);
    *factors =
        (rsti_pbr_factors){.base_color = material->base_color,
                           .emissive = color_up_to(material->emissive, HUGE_FACTOR),
                           .metallic = glossy ? 0 : share(material->metallic),
                           .roughness = share(glossy ? 1 - material->specular_glossiness.glossiness
                                                     : material->roughness),
                           .normal_scale = any_number(material->normal_scale),
                           .occlusion_strength = share(material->occlusion_strength),
                           .alpha_cutoff = material->alpha_cutoff,
                           .ior = ior,
                           .reflectance = amplitude * amplitude};
}

static uint32_t fold_specular(rsti_pbr_factors *f, const rst_material *m)
{
    if (m->specular_glossiness.enabled) {
        f->specular_color = color_up_to(m->specular_glossiness.specular, 1);
        return RSTI_SPECULAR_GLOSSINESS;
    }
    if (!m->specular.enabled) return 0;
    f->specular = share(m->specular.strength);
    f->specular_color = color_up_to(m->specular.color, HUGE_FACTOR);
    return RSTI_SPECULAR;
}

static float absorption(float color, double distance)
{
    return within((float)(-rst_log2(within(color, 1e-30f, 1)) / distance), 0, 1e30f);
}

static uint32_t fold_volume(rsti_pbr_factors *f, const rst_material *m, double unit)
{
    if (!(m->volume.thickness > 0)) return 0;
    f->thickness = within(m->volume.thickness, 0, 1e30f);
    f->dispersion = within(m->dispersion, 0, HUGE_FACTOR);
    const double distance = m->volume.attenuation_distance / unit;
    const rst_vec3 color = m->volume.attenuation_color;
    if (distance > 0)
        f->absorption = (rst_vec3){absorption(color.x, distance), absorption(color.y, distance),
                                   absorption(color.z, distance)};
    return RSTI_VOLUME;
}

static uint32_t fold_transmission(rsti_pbr_factors *f, const rst_material *m, double unit)
{
    uint32_t layers = 0;
    if (m->transmission > 0) {
        f->transmission = share(m->transmission);
        layers |= RSTI_TRANSMISSION;
    }
    if (m->diffuse_transmission.strength > 0) {
        f->diffuse_transmission = (rst_diffuse_transmission){
            share(m->diffuse_transmission.strength), color_up_to(m->diffuse_transmission.color, 1)};
        layers |= RSTI_DIFFUSE_TRANSMISSION;
    }
    return layers ? layers | fold_volume(f, m, unit) : 0;
}

uint32_t rsti_fold_layers(rsti_pbr_factors *factors, const rst_material *material, double unit)
{
    uint32_t layers = fold_specular(factors, material) | fold_transmission(factors, material, unit);
    const rst_clearcoat *coat = &material->clearcoat;
    if (coat->strength > 0) {
        factors->clearcoat = (rst_clearcoat){share(coat->strength), share(coat->roughness),
                                             any_number(coat->normal_scale)};
        layers |= RSTI_CLEARCOAT;
    }
    const rst_sheen *sheen = &material->sheen;
    if (sheen->color.x > 0 || sheen->color.y > 0 || sheen->color.z > 0) {
        factors->sheen = (rst_sheen){color_up_to(sheen->color, 1), share(sheen->roughness)};
        layers |= RSTI_SHEEN;
    }
    const rst_iridescence *film = &material->iridescence;
    if (film->strength > 0) {
        factors->iridescence = (rst_iridescence){
            share(film->strength), index_of_refraction(film->ior, 1.3f),
            within(film->thinnest, 0, HUGE_FACTOR), within(film->thickest, 0, HUGE_FACTOR)};
        layers |= RSTI_IRIDESCENCE;
    }
    if (material->anisotropy.strength > 0) {
        const float rotation = any_number(material->anisotropy.rotation);
        factors->anisotropy = share(material->anisotropy.strength);
        factors->anisotropy_turn = (rst_vec2){rst_cos(rotation), rst_sin(rotation)};
        layers |= RSTI_ANISOTROPY;
    }
    return layers;
}
