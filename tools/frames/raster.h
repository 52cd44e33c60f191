// A software renderer of plain triangles above a checked ground at y = 0.
#ifndef SN_FRAMES_RASTER_H
#define SN_FRAMES_RASTER_H

#include "common/tool.h"

#include <stdint.h>

typedef struct triangle {
    vec3s positions[3];
    vec3s normals[3]; ///< Of any length. Both faces are drawn.
    vec3s colour;     ///< Linear.
} triangle;

typedef struct camera {
    vec3s eye;
    vec3s right, up, ahead; ///< Unit vectors.
    float focal;            ///< The focal length, in pixels.
} camera;

typedef struct shot {
    const triangle *triangles;
    size_t count;
    camera view;
    float square; ///< The side of one of the ground's squares, which also sets the reach of contact shade.
    int samples;  ///< For each pixel. More give smoother edges and shadows.
} shot;

/// A rectangle of 8-bit sRGB pixels, perhaps within a larger image.
typedef struct picture {
    uint8_t *pixels;
    int width, height;
    size_t stride; ///< Bytes from one row to the next.
} picture;

void render(const shot *s, picture out);

#endif
