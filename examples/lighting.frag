// A forward-shading pass, written for clarity: small functions, structs passed by value, and
// settings that are constants. All of that is left for the optimizer to remove.
#version 450

const float kPi = 3.14159265;

struct Light {
  vec3 position;
  float range;
  vec3 color;
};

struct Surface {
  vec3 position;
  vec3 normal;
  vec3 albedo;
  float roughness;
  float metalness;
};

struct Settings {
  bool fog;
  bool showNormals;
  float exposure;
  float gamma;
};

layout(set = 0, binding = 0) uniform Scene {
  vec3 camera;
  int lightCount;
  vec3 fogColor;
  Light lights[16];
} scene;
layout(set = 1, binding = 0) uniform sampler2D albedoMap;
layout(set = 1, binding = 1) uniform sampler2D materialMap;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

Settings settings() { return Settings(false, false, 1.0, 2.2); }

float saturate(float value) { return clamp(value, 0.0, 1.0); }

float square(float value) { return value * value; }

Surface readSurface() {
  Surface surface;
  surface.position = position;
  surface.normal = normalize(normal);
  surface.albedo = pow(texture(albedoMap, uv).rgb, vec3(settings().gamma));
  vec4 material = texture(materialMap, uv);
  surface.roughness = material.g;
  surface.metalness = material.b;
  return surface;
}

float distribution(float cosine, float roughness) {
  float alpha = square(square(roughness));
  return alpha / (kPi * square(square(cosine) * (alpha - 1.0) + 1.0));
}

vec3 fresnel(vec3 base, float cosine) { return mix(base, vec3(1.0), pow(1.0 - cosine, 5.0)); }

vec3 shade(Surface surface, Light light) {
  vec3 offset = light.position - surface.position;
  float falloff = saturate(1.0 - length(offset) / light.range);
  if (falloff == 0.0) return vec3(0.0);

  vec3 toLight = normalize(offset);
  vec3 halfway = normalize(toLight + normalize(scene.camera - surface.position));
  vec3 base = mix(vec3(0.04), surface.albedo, surface.metalness);
  vec3 specular = fresnel(base, saturate(dot(halfway, toLight))) *
                  distribution(saturate(dot(halfway, surface.normal)), surface.roughness);
  vec3 diffuse = surface.albedo * (1.0 - surface.metalness) / kPi;
  return (diffuse + specular) * light.color * square(falloff) *
         saturate(dot(surface.normal, toLight));
}

vec3 finish(vec3 radiance, Surface surface, Settings chosen) {
  if (chosen.showNormals) return surface.normal * 0.5 + 0.5;
  if (chosen.fog) {
    float depth = distance(scene.camera, surface.position);
    radiance = mix(scene.fogColor, radiance, exp(-0.02 * depth));
  }
  radiance *= chosen.exposure;
  return pow(radiance / (radiance + 1.0), vec3(1.0 / chosen.gamma));
}

void main() {
  Surface surface = readSurface();
  vec3 radiance = vec3(0.0);
  for (int i = 0; i < scene.lightCount; ++i) radiance += shade(surface, scene.lights[i]);
  color = vec4(finish(radiance, surface, settings()), 1.0);
}
