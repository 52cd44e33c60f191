#include "mannequin/field.h"

// A cubic smooth minimum: curvature stays continuous, so highlights run over the fillet unbroken.
float join(float a, float b, float blend)
{
    float h = fmaxf(blend - fabsf(a - b), 0) / blend;
    return fminf(a, b) - h * h * h * blend / 6;
}

float carve(float a, float b, float blend)
{
    return -join(-a, b, blend);
}

float ellipsoid(vec3s p, vec3s centre, vec3s radii)
{
    vec3s q = glms_vec3_div(glms_vec3_sub(p, centre), radii);
    float level = glms_vec3_norm(q), steepness = glms_vec3_norm(glms_vec3_div(q, radii));
    return level > 0 ? level * (level - 1) / steepness : -glms_vec3_min(radii);
}

float bump(vec3s p, vec3s centre, vec3s reach)
{
    return expf(-glms_vec3_norm2(glms_vec3_div(glms_vec3_sub(p, centre), reach)));
}

float rod(vec3s p, vec3s a, vec3s b, float radius_a, float radius_b)
{
    vec3s axis = glms_vec3_sub(b, a);
    float t = glm_clamp_zo(glms_vec3_dot(glms_vec3_sub(p, a), axis) / glms_vec3_norm2(axis));
    return glms_vec3_distance(p, glms_vec3_lerp(a, b, t)) - glm_lerp(radius_a, radius_b, t);
}

float beyond(vec3s p, vec3s origin, vec3s normal)
{
    return glms_vec3_dot(glms_vec3_sub(origin, p), glms_vec3_normalize(normal));
}

float loft(curve outline, float boxiness, float along, float u, float v)
{
    float edge[CURVE_WIDTH];
    curve_sample(outline, along, edge);
    float radius_u = (edge[1] - edge[0]) / 2, radius_v = (edge[3] - edge[2]) / 2;
    float a = glm_pow2((u - edge[0]) / radius_u - 1), b = glm_pow2((v - edge[2]) / radius_v - 1);
    float level = sqrtf(glm_lerp(a + b, sqrtf(a * a + b * b), boxiness));
    return (level - 1) * fminf(radius_u, radius_v);
}

vec3s field_gradient(field *f, vec3s p, float step)
{
    vec3s gradient;
    for (int axis = 0; axis < 3; axis++) {
        vec3s ahead = p, behind = p;
        ahead.raw[axis] += step;
        behind.raw[axis] -= step;
        gradient.raw[axis] = (f(ahead) - f(behind)) / (2 * step);
    }
    return gradient;
}
