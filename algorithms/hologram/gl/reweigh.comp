// Reweighing of light.hpp, in one work group.

#define COMBINE max
#include "algorithms/hologram/gl/kernel_args.glsl"
#include "backends/gl/reduce.glsl"

layout(std430, binding = 4) readonly buffer Fields {
  vec2 fields[];
};

uniform bool damped;
uniform bool keeps_phases;

vec2 reweighed(int trap) {
  float factor = waves[trap].amplitude / (length(fields[trap]) + 1e-10);
  vec2 turned = keeps_phases ? drives[trap] : length(drives[trap]) * direction(fields[trap]);
  return (damped ? sqrt(sqrt(factor)) : factor) * turned;
}

void main() {
  int first = int(gl_LocalInvocationIndex);
  float strongest = 0;
  for (int trap = first; trap < count; trap += kInvocations) {
    strongest = max(strongest, length(reweighed(trap)));
  }
  strongest = reduce_group(vec2(strongest)).x;
  for (int trap = first; trap < count; trap += kInvocations) {
    drives[trap] = reweighed(trap) / strongest;
  }
}
