// One fragment per ray, drawn into one view's image.

#include "algorithms/raycast/gl/integrate.glsl"

uniform int view;
layout(location = 0) out float integral;

void main() {
  integral = integrate(view, ivec2(gl_FragCoord.xy));
}
