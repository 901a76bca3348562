// Finds the highest of a work group's scores, taking the lowest index in a tie.

struct Peak {
  float score;
  float before;
  float after;
  int index;
};

const int kGroupSize = int(gl_WorkGroupSize.x);

float own_score = -8;  // below any score
int own_index = 0;

shared int highest_key;
shared int lowest_index;

// Call in order of rising index, so that a tie keeps the lowest.
void consider(float score, int index) {
  if (score <= own_score) return;
  own_score = score;
  own_index = index;
}

// An integer in the same order as the scores.
int key_of(float score) {
  int bits = floatBitsToInt(score);
  return bits < 0 ? -(bits & 0x7fffffff) : bits;
}

// The whole group must call it, and once only.
int index_of_highest() {
  if (gl_LocalInvocationIndex == 0) {
    highest_key = key_of(own_score);
    lowest_index = 0x7fffffff;
  }
  barrier();
  atomicMax(highest_key, key_of(own_score));
  barrier();
  if (key_of(own_score) == highest_key) atomicMin(lowest_index, own_index);
  barrier();
  return lowest_index;
}
