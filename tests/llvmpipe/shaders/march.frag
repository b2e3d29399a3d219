#version 300 es
// A ray-marcher: blended shapes on a chequered floor, with soft shadows and fog.
precision highp float;
uniform float time;
in vec2 uv;
out vec4 color;

float blend(float a, float b, float width)
{
    float h = clamp(0.5 + 0.5 * (b - a) / width, 0.0, 1.0);
    return mix(b, a, h) - width * h * (1.0 - h);
}

float scene(vec3 p)
{
    float ball = length(p - vec3(0.7 * sin(time), 1.0, 0.0)) - 0.7;
    float ring = length(vec2(length(p.xz) - 1.4, p.y - 0.5)) - 0.25;
    vec3 corner = abs(p - vec3(-2.4, 0.6, 0.5)) - 0.5;
    float box = length(max(corner, 0.0)) - 0.1;
    return min(p.y, min(box, blend(ball, ring, 0.5)));
}

vec3 normal_at(vec3 p)
{
    vec2 e = vec2(0.01, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float sunlight(vec3 p, vec3 sun)
{
    float light = 1.0;
    for (float t = 0.05; t < 6.0 && light > 0.01;) {
        float room = scene(p + t * sun);
        light = min(light, 10.0 * room / t);
        t += clamp(room, 0.05, 0.5);
    }
    return max(light, 0.0);
}

void main()
{
    vec3 eye = vec3(0.3, 2.2, 5.0), sun = normalize(vec3(0.6, 0.7, 0.4));
    vec3 ray = normalize(vec3((uv - 0.5) * vec2(1.78, 1.0) - vec2(0.0, 0.3), -1.0));
    float t = 0.0;
    for (int i = 0; i < 80; i++) {
        float room = scene(eye + t * ray);
        if (room < 0.001 || t > 30.0) break;
        t += room;
    }
    vec3 sky = vec3(0.5, 0.7, 0.9) - 0.5 * ray.y, light = sky;
    if (t < 30.0) {
        vec3 p = eye + t * ray, n = normal_at(p);
        vec3 paint = p.y < 0.01 ? vec3(0.3 + 0.3 * mod(floor(p.x) + floor(p.z), 2.0))
                                : vec3(0.8, 0.3, 0.2);
        float gloss = pow(max(dot(reflect(ray, n), sun), 0.0), 30.0);
        light = paint * 0.2 + (paint * max(dot(n, sun), 0.0) + gloss) * sunlight(p, sun);
        light = mix(sky, light, exp(-0.004 * t * t));
    }
    color = vec4(pow(light, vec3(1.0 / 2.2)), 1.0);
}
