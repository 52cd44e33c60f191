// Solids as fields: roughly the distance to the surface in metres, and negative inside.
#ifndef SN_MANNEQUIN_FIELD_H
#define SN_MANNEQUIN_FIELD_H

#include "mannequin/curve.h"

typedef float field(vec3s p);

/// Both solids, with a fillet about `blend` wide where they meet.
float join(float a, float b, float blend);

/// `a` without `b`, with the new edge rounded over about `blend`.
float carve(float a, float b, float blend);

float ellipsoid(vec3s p, vec3s centre, vec3s radii);

/// Not a solid: 1 at `centre`, fading over about `reach`. Taken from a field, it raises the surface there.
float bump(vec3s p, vec3s centre, vec3s reach);

/// A rod with round ends, whose radius changes evenly from `a` to `b`.
float rod(vec3s p, vec3s a, vec3s b, float radius_a, float radius_b);

/// All that lies on the side of `origin` to which `normal` points.
float beyond(vec3s p, vec3s origin, vec3s normal);

/// An endless tube whose keys give the outline at each `along`: least u, most u, least v, most v.
/// `boxiness` takes the section from an ellipse (0) to a rounded box (1).
float loft(curve outline, float boxiness, float along, float u, float v);

vec3s field_gradient(field *f, vec3s p, float step);

#endif
