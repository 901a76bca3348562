layout(binding = 0) uniform writeonly IMAGE image;

// A store beyond the image has no effect.
void main() {
  imageStore(image, ivec3(gl_GlobalInvocationID), vec4(0));
}
