Texture2D scene : register(t0);
SamplerState linear_clamp : register(s1);
cbuffer Settings : register(b2) { float exposure; float2 texel; int taps; };
struct Input { float4 position : SV_Position; float2 uv : TEXCOORD0; };
static float gain = 1.5;

float3 curve(float3 x) { return x / (x + 1.0); }

float4 main(Input input) : SV_Target {
  float3 sum = 0;
  for (int i = -taps; i <= taps; i++)
    sum += scene.Sample(linear_clamp, input.uv + texel * i).rgb;
  return float4(saturate(curve(sum * exposure * gain)), 1);
}
