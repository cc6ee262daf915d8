// A soft spot that faces the eye, drawn out into a streak if it is stretched.
struct Sprite {
  vec3 position;
  float radius;
  vec3 stretch;
  float glow;
  vec4 colour;
};
