struct Input {
  float3 position : POSITION;
  float3 normal : NORMAL;
  uint4 joints : BLENDINDICES;
  float4 weights : BLENDWEIGHT;
};
struct Output {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float fog : FOG;
};
cbuffer Camera : register(b0) { float4x4 view_projection; float3 eye; float density; };
StructuredBuffer<float4x4> bones : register(t1);

float4 skinned(Input input, float4 value) {
  float4 sum = 0;
  [unroll] for (int i = 0; i < 2; ++i) sum += mul(bones[input.joints[i]], value) * input.weights[i];
  return sum;
}

Output main(Input input) {
  Output output;
  float4 world = skinned(input, float4(input.position, 1));
  output.position = mul(view_projection, world);
  output.normal = normalize(skinned(input, float4(input.normal, 0)).xyz);
  output.fog = saturate(exp2(-density * distance(eye, world.xyz)));
  return output;
}
