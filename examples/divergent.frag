// Only some invocations of a quad take the derivative, which `spur lint` warns of.
#version 450

layout(location = 0) in float height;
layout(location = 0) out float slope;

void main() {
  slope = 0.0;
  if (height > 0.0) slope = dFdx(height);
}
