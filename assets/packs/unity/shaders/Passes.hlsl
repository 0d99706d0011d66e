// Joins URP's passes to the maths that was included before this.

// Which of a scattered object's copies this is. Figure.cs sets it.
UNITY_INSTANCING_BUFFER_START(Copies)
    UNITY_DEFINE_INSTANCED_PROP(float, _CopyNumber)
UNITY_INSTANCING_BUFFER_END(Copies)

// Unity gives a skinned mesh a matrix without the object's scale, so Figure.cs sets the whole one and its inverse.
float4x4 _FigureToWorld;
float4x4 _WorldToFigure;

// Set by URP for a shadow pass.
float3 _LightDirection;

struct Attributes
{
    float3 positionOS : POSITION;
    float3 normalOS : NORMAL;
    float4 tangentOS : TANGENT;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
    float2 secondUv : TEXCOORD1;
    // Unity has skinned the vertex already, so a triplanar mesh keeps its rest position and normal in these.
    float2 restA : TEXCOORD2;
    float2 restB : TEXCOORD3;
    float2 restC : TEXCOORD4;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float3 world : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 uvs : TEXCOORD2;
    float4 color : TEXCOORD3;
    float4 first : TEXCOORD4;
    float4 second : TEXCOORD5;
    float4 third : TEXCOORD6;
    UNITY_VERTEX_OUTPUT_STEREO
};

// The rows of Unity's view matrix are the camera's right, up and backward axes.
Sight CameraSight()
{
    float4x4 view = UNITY_MATRIX_V;
    float3 eye = -mul(float3(view[0].w, view[1].w, view[2].w), (float3x3)view);
    float3x3 axes = float3x3(Mirrored(view[0].xyz), Mirrored(view[1].xyz), Mirrored(view[2].xyz));
    Sight sight = { Mirrored(eye), axes, transpose(UNITY_MATRIX_P), _ScaledScreenParams.y, Mirrored(_WorldSpaceCameraPos) };
    return sight;
}

Sun MainSun()
{
    Sun sun = { Mirrored(_MainLightPosition.xyz), _MainLightColor.rgb };
    return sun;
}

Varyings PlaceVertex(Attributes input)
{
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    float4x4 objectToWorld = GetObjectToWorldMatrix();
    if (_FigureToWorld[3].w == 1.0)
    {
        float4x4 meshToFigure = mul(_WorldToFigure, objectToWorld);
        input.positionOS = mul(meshToFigure, float4(input.positionOS, 1.0)).xyz;
        input.normalOS = mul((float3x3)meshToFigure, input.normalOS);
        input.tangentOS.xyz = mul((float3x3)meshToFigure, input.tangentOS.xyz);
        objectToWorld = _FigureToWorld;
    }

    Vertex posed;
    posed.position = Mirrored(input.positionOS);
    posed.normal = normalize(Mirrored(input.normalOS));
    posed.tangent = Mirrored(input.tangentOS.xyz);
    posed.uvs = float4(FlippedUv(input.uv), FlippedUv(input.secondUv));
    posed.color = input.color;
    posed.rest_position = float3(FlippedUv(input.restA), input.restB.x);
    posed.rest_normal = float3(FlippedUv(input.restB).y, FlippedUv(input.restC));
    posed.copy = UNITY_ACCESS_INSTANCED_PROP(Copies, _CopyNumber);
    Point placed = look_vertex(posed, MirroredModel(objectToWorld), CameraSight(), MainSun());

    output.positionCS = TransformWorldToHClip(Mirrored(placed.world));
    output.world = placed.world;
    output.normal = placed.normal;
    output.uvs = placed.uvs;
    output.color = placed.color;
    output.first = placed.first;
    output.second = placed.second;
    output.third = placed.third;
    return output;
}

Varyings ShadowVertex(Attributes input)
{
    Varyings output = PlaceVertex(input);
    float4 clipped = TransformWorldToHClip(ApplyShadowBias(Mirrored(output.world), Mirrored(output.normal), _LightDirection));
    // What lies before the near plane still casts a shadow.
#if UNITY_REVERSED_Z
    clipped.z = min(clipped.z, UNITY_NEAR_CLIP_VALUE);
#else
    clipped.z = max(clipped.z, UNITY_NEAR_CLIP_VALUE);
#endif
    output.positionCS = clipped;
    return output;
}

// The depth along the view of the solid scene at a pixel.
float DepthBehind(float4 positionCS)
{
#ifdef _SOFT_EDGES
    float depth = SampleSceneDepth(GetNormalizedScreenSpaceUV(positionCS));
    return unity_OrthoParams.w == 0.0 ? LinearEyeDepth(depth, _ZBufferParams) : LinearDepthToEyeDepth(depth);
#else
    return 1e9;
#endif
}

Surface SurfaceAt(Varyings input, bool isFront)
{
    Point placed = { input.world, input.normal, input.uvs, input.color, input.first, input.second, input.third };
    Pixel pixel = { input.positionCS.xy, isFront, DepthBehind(input.positionCS) };
    return look_surface(placed, CameraSight(), pixel);
}

// What URP's additional lights add to a surface.
float3 Lamplight(Surface surface, float4 positionCS)
{
    float3 sum = float3(0.0, 0.0, 0.0);
#ifdef _ADDITIONAL_LIGHTS
    // The loop's macro reads this by its name.
    InputData inputData = (InputData)0;
    inputData.positionWS = Mirrored(surface.world);
    inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(positionCS);
    uint count = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(count)
        Light lamp = GetAdditionalLight(lightIndex, inputData.positionWS);
        sum += look_lamp(surface, CameraSight(), Mirrored(lamp.direction)) * lamp.color * lamp.distanceAttenuation;
    LIGHT_LOOP_END
#endif
    return sum;
}

float4 ColorPixel(Varyings input, bool isFront : SV_IsFrontFace) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    Surface surface = SurfaceAt(input, isFront);
    clip(surface.alpha - 0.002);
    surface.emission += Lamplight(surface, input.positionCS);
    Sun sun = MainSun();
    float3 probe = Mirrored(surface.world + sun.toward * surface.clearance);
    float unshadowed = lerp(MainLightRealtimeShadow(TransformWorldToShadowCoord(probe)), 1.0, GetMainLightShadowFade(probe));
    return float4(look_color(surface, CameraSight(), sun, unshadowed), surface.alpha);
}

float4 DepthPixel(Varyings input, bool isFront : SV_IsFrontFace) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    clip(SurfaceAt(input, isFront).alpha - 0.5);
    return input.positionCS.zzzz;
}

float4 NormalPixel(Varyings input, bool isFront : SV_IsFrontFace) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    Surface surface = SurfaceAt(input, isFront);
    clip(surface.alpha - 0.5);
    return float4(Mirrored(surface.normal), 0.0);
}
