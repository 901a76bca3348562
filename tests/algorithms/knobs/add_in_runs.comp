layout(std430, binding = 0) buffer Pixels { float pixels[]; };
uniform int count;

void main() {
  int first = int(gl_GlobalInvocationID.x) * RUN_LENGTH;
  for (int i = first; i < min(first + RUN_LENGTH, count); ++i) pixels[i] += 1;
}
