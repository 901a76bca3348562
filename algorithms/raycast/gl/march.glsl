// From a detector pixel to the samples along its ray: march.hpp, which explains it, in GLSL.

struct RayFan {
  vec3 anchor;
  float source_t;
  vec3 direction;
  float detector_t;
  vec3 per_column;
  vec3 per_row;
};

struct Chord {
  vec3 entry;
  vec3 direction;
  float span;
};

struct March {
  vec3 first;
  vec3 stride;
  vec3 last;
  float first_weight;
  float last_weight;
  float stride_mm;
  int last_index;
};

uniform vec3 half_size;
uniform vec3 voxel_mm;
uniform float step_mm;  // 0 for one sample per voxel plane
uniform float dominance_margin;
uniform int columns;
uniform int rows;

// A ray that misses has no positive span.
Chord clip(RayFan fan, ivec2 pixel) {
  vec2 from_centre = vec2(2 * pixel - (ivec2(columns, rows) - 1)) / 2;
  vec3 offset = from_centre.x * fan.per_column + from_centre.y * fan.per_row;
  vec3 anchor = fan.anchor - fan.source_t * offset;
  vec3 direction = fan.direction + offset;

  float enter = fan.source_t;
  float leave = fan.detector_t;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) {
      if (abs(anchor[axis]) > half_size[axis]) leave = fan.source_t;
      continue;
    }
    float low = (-half_size[axis] - anchor[axis]) / direction[axis];
    float high = (half_size[axis] - anchor[axis]) / direction[axis];
    enter = max(enter, min(low, high));
    leave = min(leave, max(low, high));
  }
  return Chord(anchor + enter * direction + half_size, direction, leave - enter);
}

March march_in_steps(Chord chord) {
  float step_t = step_mm / length(chord.direction * voxel_mm);
  float steps = chord.span / step_t;
  float whole_steps = floor(steps);

  March march;
  march.stride = step_t * chord.direction;
  march.stride_mm = step_mm;
  march.first = chord.entry + 0.5 * march.stride;
  march.first_weight = whole_steps > 0 ? 1 : 0;
  march.last = chord.entry + (whole_steps + steps) / 2 * march.stride;
  march.last_weight = steps - whole_steps;
  march.last_index = int(whole_steps);
  return march;
}

// `lane` must be 0 or below last_index.
March share_of(March march, int lane, int lanes) {
  if (lane > 0) {
    march.first += lane * march.stride;
    march.first_weight = 1;
    march.last_weight = 0;
  }
  march.last_index = (march.last_index - lane + lanes - 1) / lanes;
  march.stride *= lanes;
  return march;
}

int dominant_axis(vec3 direction) {
  vec3 pace = abs(direction);
  int axis = pace.y > dominance_margin * pace.x ? 1 : 0;
  return pace.z > dominance_margin * pace[axis] ? 2 : axis;
}

March march_in_slices(Chord chord) {
  int axis = dominant_axis(chord.direction);
  float entry = chord.entry[axis];
  float leave = entry + chord.span * chord.direction[axis];
  float low = min(entry, leave);
  float high = max(entry, leave);
  float first_plane = floor(low);
  float last_plane = floor(high);

  March march;
  march.stride = chord.direction / chord.direction[axis];
  march.stride_mm = length(march.stride * voxel_mm);
  march.first = chord.entry + (first_plane + 0.5 - entry) * march.stride;
  march.first_weight = min(first_plane + 1, high) - low;
  march.last = march.first + (last_plane - first_plane) * march.stride;
  march.last_weight = last_plane > first_plane ? high - last_plane : 0;
  march.last_index = int(last_plane - first_plane);
  return march;
}
