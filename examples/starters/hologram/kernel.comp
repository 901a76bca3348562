#version 450
layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y) in;
layout(std430, binding = 0) readonly buffer Waves { float waves[]; };
layout(std430, binding = 1) readonly buffer Drives { float drives[]; };
layout(std430, binding = 2) writeonly buffer Phase { float phase[]; };

void main() {
  int x = int(gl_GlobalInvocationID.x);
  int y = int(gl_GlobalInvocationID.y);
  if (x >= SLM_X || y >= SLM_Y) return;

  float u = x - 0.5 * (SLM_X - 1);
  float v = y - 0.5 * (SLM_Y - 1);
  float re = 0;
  float im = 0;
  for (int trap = 0; trap < TRAP_COUNT; ++trap) {
    float turns = waves[3 * trap] * u + waves[3 * trap + 1] * v +
                  waves[3 * trap + 2] * (u * u + v * v);
    float angle = 6.2831853 * (turns - floor(turns));
    float cosine = cos(angle);
    float sine = sin(angle);
    re += drives[2 * trap] * cosine - drives[2 * trap + 1] * sine;
    im += drives[2 * trap] * sine + drives[2 * trap + 1] * cosine;
  }
  phase[y * SLM_X + x] = atan(im, re);
}
