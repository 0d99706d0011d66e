// A stand-in for the rest of Unity's API that the package uses. It is only ever compiled against.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum HideFlags { DontSave, HideAndDontSave }
    public enum CameraClearFlags { Skybox, SolidColor }
    public enum TransparencySortMode { Default, Orthographic }
    public enum FogMode { ExponentialSquared }
    public enum LightType { Directional, Point }
    public enum LightShadows { None, Soft }
    public class ExecuteAlways : Attribute { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public enum FindObjectsSortMode { None }
    public enum CameraType { Game, SceneView }
    public enum FilterMode { Trilinear }
    public enum RenderTextureFormat { ARGBHalf }
    public enum RenderTextureReadWrite { Linear }
    public enum SkinQuality { Auto }
    public class HideInInspector : Attribute { }
    public class DisallowMultipleComponent : Attribute { }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class AddComponentMenu : Attribute { public AddComponentMenu(string path) { } }

    public struct Quaternion
    {
        public static Quaternion identity;
        public extern Quaternion(float x, float y, float z, float w);
        public static extern Quaternion Euler(float x, float y, float z);
        public static extern Quaternion LookRotation(Vector3 forward);
        public static extern Quaternion operator *(Quaternion a, Quaternion b);
    }

    public struct Matrix4x4
    {
        public static Matrix4x4 identity;
        public extern Matrix4x4(Vector4 x, Vector4 y, Vector4 z, Vector4 w);
        public static extern Matrix4x4 Scale(Vector3 scale);
        public static extern Matrix4x4 Ortho(float left, float right, float bottom, float top, float near, float far);
        public static extern Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b);
        public extern Matrix4x4 inverse { get; }
        public extern Vector3 MultiplyPoint3x4(Vector3 point);
        public extern Vector3 MultiplyVector(Vector3 vector);
        public extern Vector4 GetRow(int row);
    }

    public struct Color
    {
        public float a, maxColorComponent;
        public static Color white, black, clear;
        public extern Color(float r, float g, float b, float a);
        public extern Color gamma { get; }
        public extern Color linear { get; }
        public static extern Color operator *(Color a, Color b);
    }

    public struct Bounds { public Vector3 center, size, extents, min, max; public extern void Encapsulate(Bounds other); public extern Bounds(Vector3 center, Vector3 size); public extern void Expand(float amount); }
    public struct LOD { public Renderer[] renderers; }

    public static class Application { public static bool isPlaying; }
    public static class Debug { public static extern void Log(object message); public static extern void LogWarning(object message, Object about); }
    public static class Time { public static float time, deltaTime; }
    public static class QualitySettings { public static int antiAliasing; }
    public class Shader : Object { public static extern void SetGlobalFloat(string name, float value); }
    public static class JsonUtility { public static extern T FromJson<T>(string json); public static extern string ToJson(object it); }
    public static class RenderSettings
    {
        public static Material skybox;
        public static Light sun;
        public static Rendering.AmbientMode ambientMode;
        public static Color ambientSkyColor, ambientEquatorColor, ambientGroundColor, fogColor;
        public static Rendering.DefaultReflectionMode defaultReflectionMode;
        public static Texture customReflectionTexture;
        public static float reflectionIntensity, fogDensity;
        public static bool fog;
        public static FogMode fogMode;
    }

    public class Object
    {
        public string name;
        public HideFlags hideFlags;
        public static extern T Instantiate<T>(T original, Transform parent) where T : Object;
        public static extern T Instantiate<T>(T original) where T : Object;
        public static extern T[] FindObjectsByType<T>(FindObjectsSortMode order) where T : Object;
        public static extern void Destroy(Object it);
        public static extern void DestroyImmediate(Object it);
    }

    public class ScriptableObject : Object { public static extern T CreateInstance<T>() where T : ScriptableObject; }
    public class Texture : Object { public FilterMode filterMode; }
    public class TextAsset : Object { public string text; }
    public class AnimationClip : Object { public float length; public extern void SampleAnimation(GameObject target, float time); }

    public class RenderTexture : Texture
    {
        public bool useMipMap;
        public RenderTexture(int width, int height, int depthBits, RenderTextureFormat format, RenderTextureReadWrite space) { }
        public static extern RenderTexture GetTemporary(int width, int height, int depthBits, RenderTextureFormat format, RenderTextureReadWrite space);
        public static extern void ReleaseTemporary(RenderTexture it);
    }

    public class Material : Object
    {
        public Shader shader;
        public int renderQueue;
        public Material(Shader shader) { }
        public extern int ComputeCRC();
        public extern bool HasProperty(string name);
        public extern bool IsKeywordEnabled(string keyword);
        public extern void EnableKeyword(string keyword);
        public extern void SetShaderPassEnabled(string lightMode, bool isOn);
        public extern float GetFloat(string name);
        public extern Color GetColor(string name);
        public extern Texture GetTexture(string name);
        public extern Vector2 GetTextureScale(string name);
        public extern Vector2 GetTextureOffset(string name);
        public extern void SetFloat(string name, float value);
        public extern void SetVector(string name, Vector4 value);
        public extern void SetColor(string name, Color value);
        public extern void SetTexture(string name, Texture value);
    }

    public static class Graphics
    {
        public static extern void ExecuteCommandBuffer(Rendering.CommandBuffer commands);
        public static extern void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int layer, Camera camera, int subMesh, MaterialPropertyBlock block, bool castsShadows, bool takesShadows);
    }

    public class GameObject : Object
    {
        public string tag;
        public int layer;
        public bool activeInHierarchy;
        public Transform transform;
        public GameObject(string name) { }
        public extern void SetActive(bool value);
        public extern T GetComponent<T>();
        public extern T AddComponent<T>() where T : Component;
        public extern T[] GetComponentsInChildren<T>(bool includeInactive = false);
    }

    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform;
        public extern T GetComponent<T>();
        public extern T GetComponentInParent<T>();
        public extern T[] GetComponentsInParent<T>(bool includeInactive);
        public extern T[] GetComponentsInChildren<T>(bool includeInactive);
    }

    public class Transform : Component
    {
        public Vector3 position, localPosition, localScale, lossyScale;
        public bool hasChanged;
        public int hierarchyCount;
        public Transform parent;
        public extern Transform GetChild(int place);
        public Quaternion rotation, localRotation;
        public Matrix4x4 localToWorldMatrix, worldToLocalMatrix;
        public extern bool IsChildOf(Transform parent);
        public extern void SetParent(Transform parent, bool worldPositionStays);
        public extern void SetPositionAndRotation(Vector3 position, Quaternion rotation);
    }

    public class MaterialPropertyBlock
    {
        public extern void SetFloat(string name, float value);
        public extern void SetVector(string name, Vector4 value);
        public extern void SetTexture(string name, Texture value);
    }

    public class Renderer : Component
    {
        public bool enabled, forceRenderingOff, isPartOfStaticBatch;
        public uint renderingLayerMask;
        public Bounds bounds, localBounds;
        public Matrix4x4 localToWorldMatrix;
        public Material[] sharedMaterials;
        public Rendering.ShadowCastingMode shadowCastingMode;
        public extern void GetSharedMaterials(List<Material> into);
    }

    public class SkinnedMeshRenderer : Renderer
    {
        public Mesh sharedMesh;
        public Transform[] bones;
        public Transform rootBone;
        public SkinQuality quality;
        public bool updateWhenOffscreen;
        public extern float GetBlendShapeWeight(int shape);
        public extern void SetBlendShapeWeight(int shape, float weight);
    }

    public class MonoBehaviour : Component { public bool enabled; }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public enum AnimatorCullingMode { AlwaysAnimate }
    public class Animator : Component { public AnimatorCullingMode cullingMode; }
    public class MeshRenderer : Renderer { }
    public class LODGroup : Component { public extern LOD[] GetLODs(); public extern void SetLODs(LOD[] levels); }
    public class Light : Component { public LightType type; public Color color; public float intensity, range; public LightShadows shadows; public bool useColorTemperature; }

    public class Camera : Component
    {
        public static Camera main;
        public float fieldOfView, orthographicSize, nearClipPlane, farClipPlane;
        public bool orthographic, allowMSAA;
        public int pixelWidth, pixelHeight, cullingMask;
        public CameraType cameraType;
        public Matrix4x4 worldToCameraMatrix, projectionMatrix;
        public CameraClearFlags clearFlags;
        public Color backgroundColor;
        public TransparencySortMode transparencySortMode;
    }
}

namespace UnityEngine.Rendering
{
    public enum ShadowCastingMode { Off, On }
    public enum BlendMode { Zero, One, SrcAlpha, OneMinusSrcAlpha }
    public enum CullMode { Off, Front, Back }
    public enum CompareFunction { LessEqual, Always }
    public enum RenderQueue { Geometry, AlphaTest, GeometryLast, Transparent }
    public enum IndexFormat { UInt32 }
    public struct SubMeshDescriptor { public Bounds bounds; }
    public enum VertexAttribute { Normal, Color }
    public enum AmbientMode { Trilight }
    public enum DefaultReflectionMode { Custom }
    public class VolumeParameter<T> { public extern void Override(T value); }
    public class VolumeComponent : ScriptableObject { }
    public class VolumeProfile : ScriptableObject
    {
        public System.Collections.Generic.List<VolumeComponent> components;
        public extern T Add<T>(bool overrides = false) where T : VolumeComponent;
    }
    public class Volume : MonoBehaviour { public VolumeProfile sharedProfile; public float priority; }
    public struct ScriptableRenderContext { }
    public static class RenderPipelineManager { public static event Action<ScriptableRenderContext, Camera> beginCameraRendering; }

    public class CommandBuffer : IDisposable
    {
        public string name;
        public extern void Dispose();
        public extern void SetRenderTarget(RenderTexture target);
        public extern void ClearRenderTarget(bool depth, bool color, Color background);
        public extern void SetViewProjectionMatrices(Matrix4x4 view, Matrix4x4 projection);
        public extern void SetGlobalVector(string name, Vector4 value);
        public extern void DrawRenderer(Renderer renderer, Material material, int subMesh, int pass);
        public extern void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int subMesh, int pass, MaterialPropertyBlock block);
    }
}

namespace UnityEngine.Rendering.Universal
{
    public class Bloom : VolumeComponent { public VolumeParameter<float> threshold, intensity; }
    public enum TonemappingMode { None }
    public class Tonemapping : VolumeComponent { public VolumeParameter<TonemappingMode> mode; }
    public class ColorAdjustments : VolumeComponent { public VolumeParameter<float> postExposure; }
    public class ColorLookup : VolumeComponent { public VolumeParameter<Texture> texture; public VolumeParameter<float> contribution; }
    public class UniversalAdditionalCameraData : MonoBehaviour { public bool renderPostProcessing; }
    public static class CameraExtensions { public static extern UniversalAdditionalCameraData GetUniversalAdditionalCameraData(this Camera camera); }
}

namespace UnityEditor
{
    public class MenuItem : Attribute { public MenuItem(string path) { } }
    public class MenuCommand { public UnityEngine.Object context; }
    public class AssetImporter { public static extern AssetImporter GetAtPath(string path); public extern void SaveAndReimport(); }
    public class ModelImporter : AssetImporter { public bool isReadable; }
    public static class Selection { public static UnityEngine.Object activeObject; }
    public static class EditorApplication { public static Action delayCall; }
    public static class AssemblyReloadEvents { public static Action beforeAssemblyReload; }
    public class SceneView { public static SceneView lastActiveSceneView; public UnityEngine.Camera camera; }

    public static class Undo
    {
        public static extern void RegisterCreatedObjectUndo(UnityEngine.Object it, string name);
        public static extern void RecordObjects(UnityEngine.Object[] all, string name);
    }

    public static class PrefabUtility { public static extern UnityEngine.Object InstantiatePrefab(UnityEngine.Object it, UnityEngine.Transform parent); }

    public static class AssetDatabase
    {
        public static extern T LoadAssetAtPath<T>(string path) where T : UnityEngine.Object;
        public static extern UnityEngine.Object[] LoadAllAssetsAtPath(string path);
        public static extern string[] FindAssets(string filter);
        public static extern string GUIDToAssetPath(string guid);
        public static extern string GetAssetPath(UnityEngine.Object asset);
        public static extern string GenerateUniqueAssetPath(string path);
        public static extern void CreateAsset(UnityEngine.Object asset, string path);
        public static extern void AddObjectToAsset(UnityEngine.Object added, UnityEngine.Object asset);
        public static extern void SaveAssets();
    }
}
