// Where a fragment falls in an image that fills the viewport, with its first row on top.

uniform vec3 corner;  // the viewport's upper left
uniform vec3 extent;

ivec2 texel_of(ivec2 image_size) {
  vec2 from_corner = vec2(gl_FragCoord.x - corner.x, corner.y - gl_FragCoord.y);
  return ivec2(from_corner * image_size / extent.xy);
}
