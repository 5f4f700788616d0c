// From a box's own axes to the world's. `turn` holds the cosines, then the sines, of its heading
// and pitch.
vec3 turned(vec3 own, vec4 turn) {
  vec2 pitched = mat2(turn.y, turn.w, -turn.w, turn.y) * own.xz;
  return vec3(mat2(turn.x, turn.z, -turn.z, turn.x) * vec2(pitched.x, own.y), pitched.y);
}
