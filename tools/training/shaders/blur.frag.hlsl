Texture2D<float4> source : register(t0);
Texture2D<float> depth : register(t1);
SamplerState linear_clamp : register(s2);
cbuffer Settings : register(b3) { float2 texel; float sharpness; int mode; };
static const float2 kOffsets[4] = {float2(-1, 0), float2(1, 0), float2(0, -1), float2(0, 1)};

struct Pixel { float4 place : SV_Position; float2 uv : TEXCOORD0; };
struct Sum { float3 colour; float weight; };

void add_tap(inout Sum sum, float2 uv, float centre, float scale) {
  float4 tap = source.SampleLevel(linear_clamp, uv, 0);
  float weight = saturate(1 - abs(depth.Sample(linear_clamp, uv) - centre) * sharpness) * scale;
  sum.colour.xy += tap.xy * weight;
  sum.colour.z += tap.z * weight;
  sum.weight += weight;
}

float4 main(Pixel pixel) : SV_Target {
  float centre = depth.Load(int3(pixel.place.xy, 0));
  if (centre >= 1) discard;
  Sum sum = (Sum)0;
  [unroll] for (int i = 0; i < 4; ++i)
    add_tap(sum, pixel.uv + kOffsets[i] * texel * (i / 2 + 1), centre, exp2(-0.5 * i));
  float4 result = 0;
  result.rgb = sum.colour / max(sum.weight, 1e-4);
  if (mode == 1) result.rgb = result.bgr;
  else if (mode == 2) result.gb = result.rr;
  result.a = mode != 0 && sum.weight > 0.5 ? 1 : sum.weight;
  return result;
}
