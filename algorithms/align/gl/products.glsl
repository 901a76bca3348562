// From the sums over rings to a correlation's spectrum, as ../correlation.hpp describes it.

uniform float handicap;

// conj(reference) · particle + i · conj(reference) · conj(particle), from the products of the
// particle's and the reference's parts: re · re, re · im, im · re and im · im.
vec2 combined(vec4 products) {
  vec2 straight = vec2(products.x + products.w, products.z - products.y);
  vec2 mirrored = vec2(products.x - products.w, -products.z - products.y);
  return vec2(straight.x - mirrored.y, straight.y + mirrored.x);
}

vec2 at_frequency(vec4 products, int frequency) {
  return combined(products) - vec2(0, frequency == 0 ? handicap : 0);
}

vec2 at_minus_frequency(vec4 products) {
  return combined(products * vec4(1, -1, -1, 1));
}
