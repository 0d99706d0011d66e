// A stand-in for the parts of Unity's API that building a hull uses. What has a body is run.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public static Vector2 zero, one = new Vector2(1, 1);
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public static Vector3 zero, one = new Vector3(1, 1, 1), right = new Vector3(1, 0, 0), up = new Vector3(0, 1, 0), forward = new Vector3(0, 0, 1);
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public float sqrMagnitude => Dot(this, this);
        public float magnitude => Mathf.Sqrt(sqrMagnitude);
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Cross(Vector3 a, Vector3 b) => new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float b) => new Vector3(a.x * b, a.y * b, a.z * b);
        public static Vector3 operator /(Vector3 a, float b) => new Vector3(a.x / b, a.y / b, a.z / b);
        public static extern Vector3 Scale(Vector3 a, Vector3 b);
        public static extern Vector3 Min(Vector3 a, Vector3 b);
        public static extern Vector3 Max(Vector3 a, Vector3 b);
        public static extern float Distance(Vector3 a, Vector3 b);
        public static extern bool operator ==(Vector3 a, Vector3 b);
        public static extern bool operator !=(Vector3 a, Vector3 b);
    }

    public struct Vector3Int
    {
        int x, y, z;
        public static Vector3Int RoundToInt(Vector3 it) => new Vector3Int { x = (int)Math.Round(it.x), y = (int)Math.Round(it.y), z = (int)Math.Round(it.z) };
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        public static extern implicit operator Vector4(Vector3 it);
        public static extern bool operator ==(Vector4 a, Vector4 b);
        public static extern bool operator !=(Vector4 a, Vector4 b);
    }

    public static class Mathf
    {
        public const float PI = 3.1415927f, Deg2Rad = PI / 180, Rad2Deg = 180 / PI;
        public static float Cos(float angle) => (float)Math.Cos(angle);
        public static float Acos(float cosine) => (float)Math.Acos(cosine);
        public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);
        public static float Sqrt(float value) => (float)Math.Sqrt(value);
        public static float Abs(float value) => Math.Abs(value);
        public static float Min(params float[] values) => values.Min();
        public static float Max(params float[] values) => values.Max();
        public static int Min(int a, int b) => Math.Min(a, b);
        public static int Max(int a, int b) => Math.Max(a, b);
        public static float Clamp(float value, float least, float most) => Min(Max(value, least), most);
        public static float Repeat(float time, float length) => time - (float)Math.Floor(time / length) * length;
        public static extern float Sin(float angle);
        public static extern float Sign(float value);
        public static extern int CeilToInt(float value);
        public static extern int NextPowerOfTwo(int value);
    }

    public enum MeshTopology { Triangles }
    public struct BoneWeight { }

    /// <summary>It has one sub-mesh.</summary>
    public class Mesh : Object
    {
        public Vector3[] vertices, normals = { };
        public Vector4[] tangents;
        public Vector2[] uv = { }, uv2;
        public Color[] colors = { };
        public BoneWeight[] boneWeights = { };
        public Matrix4x4[] bindposes = { };
        public int[] triangles;
        public int subMeshCount = 1, blendShapeCount;
        public bool isReadable;
        public Bounds bounds;
        public Rendering.IndexFormat indexFormat;
        public int vertexCount => vertices.Length;
        public MeshTopology GetTopology(int subMesh) => MeshTopology.Triangles;
        public int[] GetTriangles(int subMesh) => triangles;
        public void SetTriangles(List<int> indices, int subMesh) => triangles = indices.ToArray();
        public extern bool HasVertexAttribute(Rendering.VertexAttribute attribute);
        public extern Rendering.SubMeshDescriptor GetSubMesh(int subMesh);
        public extern void SetUVs(int channel, Vector3[] uvs);
        public extern int GetBlendShapeIndex(string name);
        public extern string GetBlendShapeName(int shape);
        public extern int GetBlendShapeFrameCount(int shape);
        public extern float GetBlendShapeFrameWeight(int shape, int frame);
        public extern void GetBlendShapeFrameVertices(int shape, int frame, Vector3[] positions, Vector3[] normals, Vector3[] tangents);
        public extern void AddBlendShapeFrame(string name, float weight, Vector3[] positions, Vector3[] normals, Vector3[] tangents);
    }
}
