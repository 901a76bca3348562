// This comment makes the volume a texture, which filters it:
// triptych: textures = ["volume"]
#version 450
layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y) in;
layout(binding = 0) uniform sampler3D volume;
layout(std430, binding = 1) readonly buffer Views { float views[]; };
layout(std430, binding = 2) writeonly buffer Projections { float projections[]; };

vec3 vector_of(int view, int which) {
  int first = 12 * view + 3 * which;
  return vec3(views[first], views[first + 1], views[first + 2]);
}

float integrate(int view, vec2 pixel) {
  const vec3 box_mm = vec3(SIZE_X, SIZE_Y, SIZE_Z) * vec3(VOXEL_X, VOXEL_Y, VOXEL_Z);
  vec2 offset = pixel - 0.5 * vec2(DETECTOR_X - 1, DETECTOR_Y - 1);
  vec3 ray_mm = vector_of(view, 1) - vector_of(view, 0) + offset.x * vector_of(view, 2) +
                offset.y * vector_of(view, 3);
  vec3 source = vector_of(view, 0) / box_mm + 0.5;  // The volume spans 0 to 1.
  vec3 ray = ray_mm / box_mm;
  ray = mix(ray, vec3(1e-12), equal(ray, vec3(0)));  // GLSL need not divide by 0 as C does.

  vec3 near_faces = min(-source / ray, (1 - source) / ray);  // as shares of the ray
  vec3 far_faces = max(-source / ray, (1 - source) / ray);
  float enter = max(max(near_faces.x, near_faces.y), max(near_faces.z, 0));
  float leave = min(min(far_faces.x, far_faces.y), min(far_faces.z, 1));

  float stride = STEP * min(VOXEL_X, min(VOXEL_Y, VOXEL_Z)) / length(ray_mm);
  float sum = 0;
  for (int i = 0; i * stride < leave - enter; ++i) {
    float part = min(stride, leave - enter - i * stride);
    sum += part * textureLod(volume, source + (enter + (i * stride + part / 2)) * ray, 0).r;
  }
  return sum * length(ray_mm);
}

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  if (at.x >= DETECTOR_X || at.y >= DETECTOR_Y) return;
  projections[(at.z * DETECTOR_Y + at.y) * DETECTOR_X + at.x] = integrate(at.z, at.xy);
}
