// This comment makes the views a texture, which filters them:
// triptych: textures = ["views"]
#version 450
layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y) in;
layout(binding = 0) uniform sampler2DArray views;
layout(std430, binding = 1) readonly buffer Matrices { vec4 rows[]; };
layout(std430, binding = 2) writeonly buffer Volume { float volume[]; };

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  if (at.x >= SIZE_X || at.y >= SIZE_Y) return;

  const vec2 detector = vec2(DETECTOR_X, DETECTOR_Y);
  vec4 voxel = vec4(at, 1);
  float sum = 0;
  for (int view = 0; view < PROJECTIONS; ++view) {
    float t = dot(rows[3 * view + 2], voxel);
    vec2 spot = vec2(dot(rows[3 * view], voxel), dot(rows[3 * view + 1], voxel)) / t;
    if (t <= 0 || any(lessThan(spot, vec2(0))) || any(greaterThan(spot, detector))) continue;
    sum += textureLod(views, vec3(spot / detector, view), 0).r / (t * t);
  }
  volume[(at.z * SIZE_Y + at.y) * SIZE_X + at.x] = sum;
}
