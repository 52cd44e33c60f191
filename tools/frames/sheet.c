#include "frames/sheet.h"

#include <string.h>

typedef struct box {
    vec3s low, high;
} box;

static const box empty_box = {{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}};

static box grow(box b, vec3s point)
{
    return (box){glms_vec3_minv(b.low, point), glms_vec3_maxv(b.high, point)};
}

static vec3s corner(const GArray *triangles, guint index)
{
    return g_array_index(triangles, triangle, index / 3).positions[index % 3];
}

static void add_pose(const subject *s, double time, vec3s offset, GArray *triangles)
{
    guint first = triangles->len;
    s->draw(s->state, time, triangles);
    if (triangles->len == first)
        stop(EXIT_BAD_INPUT, "there are no triangles to draw");
    for (guint i = 3 * first; i < 3 * triangles->len; i++) {
        vec3s *point = &g_array_index(triangles, triangle, i / 3).positions[i % 3];
        *point = glms_vec3_add(*point, offset);
        if (!isfinite(glms_vec3_norm2(*point)))
            stop(EXIT_BAD_INPUT, "the pose at %g s is not finite", time);
    }
}

static void gather_tile(const subject *s, const sheet_desc *desc, int tile, GArray *triangles)
{
    vec3s lift = v3(0, -desc->ground, 0);
    g_array_set_size(triangles, 0);
    if (!desc->strip)
        add_pose(s, desc->times[tile], lift, triangles);
    else
        for (int i = 0; i < desc->count; i++)
            add_pose(s, desc->times[i], glms_vec3_muladds(*desc->strip, (float)i, lift), triangles);
}

// Columns: right, up and toward the camera.
static mat3s camera_axes(const sheet_desc *desc)
{
    float yaw = glm_rad(desc->yaw), pitch = glm_rad(desc->pitch);
    vec3s right = v3(cosf(yaw), 0, -sinf(yaw)),
          back = v3(sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch));
    return (mat3s){.col = {right, glms_vec3_cross(back, right), back}};
}

// What each tile has to show, along the camera's axes, with the ground below it if that is near. Also gives the
// subject's size.
static float measure(const subject *s, const sheet_desc *desc, int tiles, box *seen, GArray *triangles)
{
    mat3s to_camera = glms_mat3_transpose(camera_axes(desc));
    float size = FLT_MIN;
    for (int tile = 0; tile < tiles; tile++) {
        gather_tile(s, desc, tile, triangles);
        box world = empty_box;
        seen[tile] = empty_box;
        for (guint i = 0; i < 3 * triangles->len; i++) {
            world = grow(world, corner(triangles, i));
            seen[tile] = grow(seen[tile], glms_mat3_mulv(to_camera, corner(triangles, i)));
        }
        vec3s extent = glms_vec3_sub(world.high, world.low), middle = glms_vec3_center(world.low, world.high);
        size = fmaxf(size, desc->strip ? extent.y : glms_vec3_max(extent));
        if (fabsf(world.low.y) < 2 * size)
            seen[tile] = grow(seen[tile], glms_mat3_mulv(to_camera, v3(middle.x, 0, middle.z)));
    }
    return size;
}

// Tiles share a scale, and put the ground at one height, so that a rise or a sag shows from one to the next.
static camera aim(const sheet_desc *desc, const box *seen, int tiles, int tile)
{
    mat3s axes = camera_axes(desc);
    box all = empty_box;
    vec3s extent = glms_vec3_broadcast(FLT_MIN);
    for (int i = 0; i < tiles; i++) {
        all = grow(grow(all, seen[i].low), seen[i].high);
        box counted = desc->fixed ? all : seen[i];
        extent = glms_vec3_maxv(extent, glms_vec3_sub(counted.high, counted.low));
    }
    box shown = desc->fixed ? all : seen[tile];
    vec3s middle = glms_vec3_center(shown.low, shown.high);
    middle.y = shown.low.y + extent.y / 2;
    vec3s target = desc->look ? glms_vec3_sub(*desc->look, v3(0, desc->ground, 0)) : glms_mat3_mulv(axes, middle);

    float distance = 3 * glms_vec3_max(extent);
    float margin = 1.08f + extent.z / (2 * distance); // What is nearer than the middle looks larger.
    float scale = fminf((float)desc->width / extent.x, (float)desc->height / extent.y) * desc->zoom / margin;
    return (camera){glms_vec3_muladds(axes.col[2], distance, target), axes.col[0], axes.col[1],
                    glms_vec3_negate(axes.col[2]), scale * distance};
}

// Each octal digit of a glyph is a row of three dots.
static void label(picture tile, double time)
{
    static const unsigned digits[] = {075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717};
    enum { DOT = 2, INSET = 5, POINT = 000002 };
    char text[16];
    snprintf(text, sizeof text, "%.2f", time);
    for (int y = 0; y < 5 * DOT && INSET + y < tile.height; y++)
        for (int x = 0; x < 4 * DOT * (int)strlen(text) && INSET + x < tile.width; x++) {
            char c = text[x / DOT / 4];
            unsigned row = (g_ascii_isdigit(c) ? digits[c - '0'] : POINT) >> 3 * (4 - y / DOT) & 7;
            if (row << 1 >> (3 - x / DOT % 4) & 1)
                memset(tile.pixels + (size_t)(INSET + y) * tile.stride + 3 * (size_t)(INSET + x), 255, 3);
        }
}

// The largest of ..., 0.1, 0.2, 0.5, 1, ... that is at most `limit`.
static float round_length(float limit)
{
    float power = powf(10, floorf(log10f(limit)));
    return limit >= 5 * power ? 5 * power : limit >= 2 * power ? 2 * power : power;
}

picture sheet_draw(const subject *s, const sheet_desc *desc)
{
    enum { GUTTER = 2 };
    int tiles = desc->strip ? 1 : desc->count, columns = MIN(desc->columns, tiles), rows = (tiles - 1) / columns + 1;
    picture sheet = {.width = columns * (desc->width + GUTTER) - GUTTER,
                     .height = rows * (desc->height + GUTTER) - GUTTER};
    sheet.stride = 3 * (size_t)sheet.width;
    sheet.pixels = g_malloc_n((size_t)sheet.height, sheet.stride);
    memset(sheet.pixels, 255, (size_t)sheet.height * sheet.stride);

    GArray *triangles = g_array_new(FALSE, FALSE, sizeof(triangle));
    box *seen = g_new(box, (size_t)tiles);
    float square = round_length(measure(s, desc, tiles, seen, triangles) / 3);
    for (int i = 0; i < tiles; i++) {
        size_t x = (size_t)(i % columns) * (size_t)(desc->width + GUTTER),
               y = (size_t)(i / columns) * (size_t)(desc->height + GUTTER);
        picture tile = {sheet.pixels + y * sheet.stride + 3 * x, desc->width, desc->height, sheet.stride};
        gather_tile(s, desc, i, triangles);
        render(&(shot){(const void *)triangles->data, triangles->len, aim(desc, seen, tiles, i), square, desc->samples},
               tile);
        if (!desc->strip)
            label(tile, desc->times[i]);
    }
    g_free(seen);
    g_array_unref(triangles);
    return sheet;
}
