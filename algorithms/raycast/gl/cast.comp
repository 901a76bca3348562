// One invocation per ray. As under CUDA, the work groups run through a band of rows in every view
// before they start the next band, so the rays in flight share a slab of the volume.

#include "algorithms/raycast/gl/integrate.glsl"

layout(binding = 0, r32f) uniform image2DArray images;
uniform int first_row;
uniform int first_image;

void add_to(ivec2 pixel, int view, float integral) {
  ivec3 at = ivec3(pixel, first_image + view);
  imageStore(images, at, vec4(integral + (pass_begin > 0 ? imageLoad(images, at).r : 0)));
}

ivec2 pixel_at(uvec2 in_group) {
  return ivec2(gl_WorkGroupID.xz * gl_WorkGroupSize.xy + in_group) + ivec2(0, first_row);
}

// A texture unit serves four consecutive invocations together, so those take a square of pixels.
uvec2 place_in_quads() {
  uvec2 place = gl_LocalInvocationID.xy;
  if (gl_WorkGroupSize.xy % 2 != uvec2(0)) return place;
  uint index = place.y % 2 * gl_WorkGroupSize.x + place.x;  // within a pair of rows
  return uvec2(index / 4 * 2 + index % 2, place.y / 2 * 2 + index / 2 % 2);
}

#if defined(MIRRORED)

void main() {
  int view = int(gl_WorkGroupID.y);
  ivec2 pixel = pixel_at(place_in_quads());
  if (pixel.x >= columns || pixel.y >= (rows + 1) / 2) return;
  if (fans[view].per_row.z < 0) pixel.y = rows - 1 - pixel.y;

  vec2 both = integrate(view, pixel);
  add_to(pixel, view, both.x);
  if (2 * pixel.y != rows - 1) add_to(ivec2(pixel.x, rows - 1 - pixel.y), view, both.y);
}

#elif defined(OPPOSED)

// The images are the whole scan's, so a view's opposite lies half of them further on.
void main() {
  int view = int(gl_WorkGroupID.y);
  ivec2 pixel = pixel_at(place_in_quads());
  if (pixel.x >= columns || pixel.y >= rows) return;

  vec2 both = integrate(view, pixel);
  add_to(pixel, view, both.x);
  add_to(pixel, view + imageSize(images).z / 2, both.y);
}

#else

void main() {
  int view = int(gl_WorkGroupID.y);
  ivec2 pixel = pixel_at(gl_LocalInvocationID.xy);
  if (pixel.x < columns && pixel.y < rows) add_to(pixel, view, integrate(view, pixel));
}

#endif
