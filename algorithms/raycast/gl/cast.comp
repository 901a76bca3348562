// One invocation per ray. As under CUDA, the work groups run through a band of rows in every view
// before they start the next band, so the rays in flight share a slab of the volume.

#include "algorithms/raycast/gl/integrate.glsl"

layout(binding = 0, r32f) uniform image2DArray images;
uniform int first_row;

void main() {
  int view = int(gl_WorkGroupID.y);
  uint row = first_row + gl_WorkGroupID.z * gl_WorkGroupSize.y + gl_LocalInvocationID.y;
  ivec2 pixel = ivec2(gl_GlobalInvocationID.x, row);
  if (pixel.x >= columns || pixel.y >= rows) return;

  float integral = integrate(view, pixel);
  if (pass_begin > 0) integral += imageLoad(images, ivec3(pixel, view)).r;
  imageStore(images, ivec3(pixel, view), vec4(integral));
}
