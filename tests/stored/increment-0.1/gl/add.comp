layout(binding = 0, r32f) uniform readonly image2DArray image;
layout(binding = 1, r32f) uniform writeonly image2DArray result;

void main() {  // OpenGL drops stores beyond the edge.
  ivec3 pixel = ivec3(gl_GlobalInvocationID);
  imageStore(result, pixel, imageLoad(image, pixel) + 1);
}
