layout(std430, binding = 0) buffer Values { float values[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < values.length() && gl_GlobalInvocationID.y == 0) values[i] = -values[i];
}
