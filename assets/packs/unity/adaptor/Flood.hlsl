{{material}}

// In pixels. Flood.cs sets it.
float _Jump;

float4 PlaceVertex(float3 corner : POSITION) : SV_POSITION {
    return float4(corner.xy, 0.5, 1.0);
}

// The maths counts rows from the top. The mask has twice the picture's size.
int2 FloodPixel(float2 fromBottom) {
    return FlippedTexel(int2(fromBottom), mask_map_TexelSize.w / 2.0, 0);
}

float4 SeedPixel(float4 positionCS : SV_POSITION) : SV_Target {
    return flood_seed(FloodPixel(positionCS.xy));
}

float4 JumpPixel(float4 positionCS : SV_POSITION) : SV_Target {
    return flood_jump(FloodPixel(positionCS.xy), (int)_Jump);
}

float4 ColorPixel(float4 positionCS : SV_POSITION, out float depth : SV_Depth) : SV_Target {
    float2 fromBottom = GetNormalizedScreenSpaceUV(positionCS);
    PixelRay ray = (PixelRay)0;
    ray.place = (fromBottom * 2.0 - 1.0) * float2(1.0, sign(UNITY_MATRIX_P[1][1]));
    ray.clip_from_view = transpose(UNITY_MATRIX_P);
    float3x3 axes = (float3x3)UNITY_MATRIX_V;
    ray.world_from_view = float4x4(float4(axes[0], 0.0), float4(axes[1], 0.0), float4(axes[2], 0.0), float4(_WorldSpaceCameraPos, 1.0));
    FloodLine found = flood_line(FloodPixel(fromBottom * mask_map_TexelSize.zw / 2.0), ray);
    clip(found.opacity - 0.002);
    float4 clipped = mul(UNITY_MATRIX_P, float4(0.0, 0.0, -found.depth, 1.0));
#if UNITY_REVERSED_Z
    depth = clipped.z / clipped.w;
#else
    depth = clipped.z / clipped.w * 0.5 + 0.5;
#endif
    float4 color = float4(found.color, found.opacity);
    if (TAKES_FOG) {
        color.rgb = MixFog(color.rgb, ComputeFogFactorZ0ToFar(max(found.depth - _ProjectionParams.y, 0.0)));
    }
    return color;
}
