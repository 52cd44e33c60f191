// Lays a subject's poses out as one picture.
#ifndef SN_FRAMES_SHEET_H
#define SN_FRAMES_SHEET_H

#include "frames/subject.h"

typedef struct sheet_desc {
    const double *times; ///< s.
    int count, columns;
    int width, height; ///< Of one tile, pixels.
    int samples;
    float yaw, pitch; ///< Of the camera, degrees: from +Z toward +X, and above the ground.
    float zoom;
    float ground;       ///< The height at which the ground is drawn.
    const vec3s *look;  ///< What every tile centres on; NULL to fit the subject in.
    const vec3s *strip; ///< If set, all poses share one tile, each this much further along than the last.
    gboolean fixed;     ///< One camera for all tiles. Otherwise it follows the subject, at one scale.
} sheet_desc;

/// The caller frees the pixels.
picture sheet_draw(const subject *s, const sheet_desc *desc);

#endif
