// The picture is the mean of several passes. Each moves the pixel grid, the sun and one ray of skylight a little,
// which gives anti-aliasing, soft shadows and contact shade from nothing but depth buffers.
#include "frames/raster.h"

static const vec3s backdrop = {{0.2f, 0.27f, 0.37f}};

// The nearest triangle at each pixel. Nearness grows toward the viewer and is linear across the image.
typedef struct depth_buffer {
    int width, height;
    float *nearness;
    uint32_t *triangles;
} depth_buffer;

// Parallel light: `axes` takes a point to texels, with z toward the light.
typedef struct light {
    vec3s toward, origin;
    mat3s axes;
    float texel;
    depth_buffer depth;
} light;

typedef struct pass {
    const shot *shot;
    vec3s low, high; // The triangles' bounds.
    vec2s centre;    // Where the camera's axis meets the image, pixels.
    depth_buffer depth;
    light sun, sky;
} pass;

static depth_buffer depth_create(int width, int height)
{
    size_t count = (size_t)width * (size_t)height;
    return (depth_buffer){width, height, g_malloc0_n(count, sizeof(float)), g_malloc0_n(count, sizeof(uint32_t))};
}

static void depth_destroy(depth_buffer *d)
{
    g_free(d->nearness);
    g_free(d->triangles);
}

static void depth_clear(depth_buffer *d)
{
    for (int i = 0; i < d->width * d->height; i++)
        d->nearness[i] = -INFINITY;
}

static float edge(vec3s a, vec3s b, float x, float y)
{
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

// Corners are (column, row, nearness), and pixels are sampled at whole coordinates.
static void depth_draw(depth_buffer *d, const vec3s p[3], size_t id)
{
    float area = edge(p[0], p[1], p[2].x, p[2].y);
    if (!isnormal(area))
        return;
    vec3s low = glms_vec3_minv(p[0], glms_vec3_minv(p[1], p[2]));
    vec3s high = glms_vec3_maxv(p[0], glms_vec3_maxv(p[1], p[2]));
    int left = (int)ceilf(glm_clamp(low.x, 0, (float)d->width)),
        top = (int)ceilf(glm_clamp(low.y, 0, (float)d->height));
    float right = glm_min(high.x, (float)d->width - 1), bottom = glm_min(high.y, (float)d->height - 1),
          per_area = 1 / area;
    for (int y = top; (float)y <= bottom; y++)
        for (int x = left; (float)x <= right; x++) {
            float a = per_area * edge(p[1], p[2], (float)x, (float)y),
                  b = per_area * edge(p[2], p[0], (float)x, (float)y);
            float c = per_area * edge(p[0], p[1], (float)x, (float)y);
            float nearness = a * p[0].z + b * p[1].z + c * p[2].z;
            if (a >= 0 && b >= 0 && c >= 0 && nearness > d->nearness[y * d->width + x]) {
                d->nearness[y * d->width + x] = nearness;
                d->triangles[y * d->width + x] = (uint32_t)id;
            }
        }
}

static vec3s light_project(const light *l, vec3s point)
{
    return glms_mat3_mulv(l->axes, glms_vec3_sub(point, l->origin));
}

static void light_cast(light *l, const pass *p, vec3s toward)
{
    l->toward = glms_vec3_normalize(toward);
    vec3s across = perpendicular(l->toward), along = glms_vec3_cross(l->toward, across);
    float span = glms_vec3_distance(p->low, p->high) + p->shot->square;
    l->texel = span / (float)l->depth.width;
    l->axes = glms_mat3_scale(glms_mat3_transpose((mat3s){.col = {across, along, l->toward}}), 1 / l->texel);
    l->origin = glms_vec3_muladds(glms_vec3_add(across, along), -span / 2, glms_vec3_center(p->low, p->high));
    depth_clear(&l->depth);
    for (size_t i = 0; i < p->shot->count; i++) {
        const vec3s *v = p->shot->triangles[i].positions;
        depth_draw(&l->depth, (vec3s[]){light_project(l, v[0]), light_project(l, v[1]), light_project(l, v[2])}, i);
    }
}

// How far toward the light the outermost blocker is, or 0 where there is none.
static float light_blocker(const light *l, vec3s point, vec3s normal)
{
    vec3s q = light_project(l, glms_vec3_muladds(normal, 1.5f * l->texel, point));
    if (!(q.x >= 0 && q.y >= 0 && q.x < (float)l->depth.width - 1 && q.y < (float)l->depth.height - 1))
        return 0;
    float nearness = l->depth.nearness[(int)(q.y + 0.5f) * l->depth.width + (int)(q.x + 0.5f)];
    return glm_max(nearness - q.z - 1, 0) * l->texel;
}

static vec3s shade(const pass *p, vec3s point, vec3s normal, vec3s ray, vec3s colour, float gloss)
{
    float sun = glm_max(glms_vec3_dot(normal, p->sun.toward), 0);
    if (sun > 0 && light_blocker(&p->sun, point, normal) > 0)
        sun = 0;
    float sky = 0.36f + 0.17f * normal.y, blocker = light_blocker(&p->sky, point, normal);
    if (blocker > 0)
        sky *= 1 - 1.3f * glm_max(glms_vec3_dot(normal, p->sky.toward), 0) / (1 + glm_pow2(blocker / p->shot->square));
    vec3s lighting = glms_vec3_muladds(v3(0.74f, 0.69f, 0.62f), sun, glms_vec3_scale(v3(0.93f, 0.98f, 1.08f), sky));
    vec3s diffuse = glms_vec3_mul(colour, lighting);
    if (gloss == 0)
        return diffuse;
    float highlight = glm_max(glms_vec3_dot(normal, glms_vec3_normalize(glms_vec3_sub(p->sun.toward, ray))), 0);
    float grazing = glm_pow2(glm_pow2(1 - fabsf(glms_vec3_dot(normal, ray))));
    return glms_vec3_adds(diffuse, gloss * (sun * powf(highlight, 48) + 0.4f * grazing * sky));
}

static vec3s shade_triangle(const pass *p, const triangle *t, vec3s point, vec3s ray)
{
    vec3s a = glms_vec3_sub(t->positions[0], point), b = glms_vec3_sub(t->positions[1], point);
    vec3s c = glms_vec3_sub(t->positions[2], point);
    vec3s normal = glms_vec3_scale(t->normals[0], glms_vec3_norm(glms_vec3_cross(b, c)));
    normal = glms_vec3_muladds(t->normals[1], glms_vec3_norm(glms_vec3_cross(c, a)), normal);
    normal = glms_vec3_muladds(t->normals[2], glms_vec3_norm(glms_vec3_cross(a, b)), normal);
    normal = glms_vec3_normalize(normal);
    if (glms_vec3_dot(normal, ray) > 0.4f) // Smooth normals lean a little past the silhouette; these are back faces.
        normal = glms_vec3_negate(normal);
    return shade(p, point, normal, ray, t->colour, 0.25f);
}

static vec3s shade_ground(const pass *p, vec3s point, vec3s ray)
{
    float square = p->shot->square;
    bool dark = fmodf(floorf(point.x / square) + floorf(point.z / square), 2) != 0;
    vec3s lit = shade(p, point, v3(0, 1, 0), ray, dark ? v3(0.2f, 0.26f, 0.35f) : v3(0.24f, 0.305f, 0.4f), 0);
    vec3s nearest = glms_vec3_minv(glms_vec3_maxv(point, p->low), p->high);
    return glms_vec3_lerp(lit, backdrop, glm_smoothstep(2 * square, 14 * square, glms_vec3_distance(point, nearest)));
}

static vec3s shade_pixel(const pass *p, int x, int y)
{
    const camera *view = &p->shot->view;
    vec3s ray = glms_vec3_muladds(view->right, ((float)x - p->centre.x) / view->focal, view->ahead);
    ray = glms_vec3_muladds(view->up, (p->centre.y - (float)y) / view->focal, ray);
    float nearness = p->depth.nearness[y * p->depth.width + x];
    float ground_nearness = view->eye.y > 0 ? glm_max(-ray.y / view->eye.y, 0) : 0;
    if (nearness > ground_nearness)
        return shade_triangle(p, &p->shot->triangles[p->depth.triangles[y * p->depth.width + x]],
                              glms_vec3_muladds(ray, 1 / nearness, view->eye), glms_vec3_normalize(ray));
    return ground_nearness > 0 ? shade_ground(p, glms_vec3_muladds(ray, 1 / ground_nearness, view->eye), ray)
                               : backdrop;
}

static void draw_view(pass *p)
{
    const camera *view = &p->shot->view;
    depth_clear(&p->depth);
    for (size_t i = 0; i < p->shot->count; i++) {
        vec3s corners[3];
        for (int k = 0; k < 3; k++) {
            vec3s from_eye = glms_vec3_sub(p->shot->triangles[i].positions[k], view->eye);
            float nearness = 1 / glms_vec3_dot(from_eye, view->ahead), scale = view->focal * nearness;
            corners[k] = v3(p->centre.x + scale * glms_vec3_dot(from_eye, view->right),
                            p->centre.y - scale * glms_vec3_dot(from_eye, view->up), nearness);
        }
        if (corners[0].z > 0 && corners[1].z > 0 && corners[2].z > 0)
            depth_draw(&p->depth, corners, i);
    }
}

// Points of a Fibonacci lattice, which covers the square evenly for any count.
static void prepare_pass(pass *p, int index)
{
    float u = ((float)index + 0.5f) / (float)p->shot->samples, v = fmodf(0.5f + 0.618034f * (float)index, 1);
    p->centre = (vec2s){{(float)p->depth.width / 2 - u, (float)p->depth.height / 2 - v}};
    draw_view(p);

    // The sun stands above the camera's left shoulder.
    vec3s right = p->shot->view.right, back = glms_vec3_cross(right, v3(0, 1, 0));
    vec3s sun = glms_vec3_muladds(right, -0.7f, glms_vec3_muladds(back, 0.7f, v3(0, 1.15f, 0)));
    vec3s disc = v3(sqrtf(u) * cosf(2 * GLM_PIf * v), 0, sqrtf(u) * sinf(2 * GLM_PIf * v));
    light_cast(&p->sun, p, glms_vec3_muladds(disc, 0.06f, sun));
    light_cast(&p->sky, p, v3(disc.x, 1 - u, disc.z));
}

static uint8_t to_srgb(float linear)
{
    float x = linear > 0 ? glm_min(linear, 1) : 0;
    return (uint8_t)lroundf(255 * (x < 0.0031308f ? 12.92f * x : 1.055f * powf(x, 1 / 2.4f) - 0.055f));
}

void render(const shot *s, picture out)
{
    int texels = (int)glm_clamp(1.5f * (float)(out.width > out.height ? out.width : out.height), 256, 3072);
    pass p = {.shot = s,
              .low = glms_vec3_broadcast(FLT_MAX),
              .high = glms_vec3_broadcast(-FLT_MAX),
              .depth = depth_create(out.width, out.height),
              .sun.depth = depth_create(texels, texels),
              .sky.depth = depth_create(texels / 2, texels / 2)};
    for (size_t i = 0; i < 3 * s->count; i++) {
        p.low = glms_vec3_minv(p.low, s->triangles[i / 3].positions[i % 3]);
        p.high = glms_vec3_maxv(p.high, s->triangles[i / 3].positions[i % 3]);
    }

    vec3s *sums = g_malloc0_n((size_t)out.width * (size_t)out.height, sizeof *sums);
    for (int index = 0; index < s->samples; index++) {
        prepare_pass(&p, index);
        for (int y = 0; y < out.height; y++)
            for (int x = 0; x < out.width; x++)
                sums[y * out.width + x] = glms_vec3_add(sums[y * out.width + x], shade_pixel(&p, x, y));
    }
    for (int y = 0; y < out.height; y++)
        for (int i = 0; i < 3 * out.width; i++)
            out.pixels[(size_t)y * out.stride + (size_t)i] =
                to_srgb(sums[y * out.width + i / 3].raw[i % 3] / (float)s->samples);

    g_free(sums);
    depth_destroy(&p.depth);
    depth_destroy(&p.sun.depth);
    depth_destroy(&p.sky.depth);
}
