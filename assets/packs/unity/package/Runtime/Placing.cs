using System;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;

namespace Shadelab
{
    /// <summary>Where a renderer lies in the thing that wears a look, and which of the look's parts it is.</summary>
    static class Placing
    {
        static readonly Matrix4x4 Mirror = Matrix4x4.Scale(new Vector3(-1, 1, 1));

        public static Style StyleFor(Look look, Transform wearer, Renderer renderer, Material own)
        {
            string material = own == null ? "" : own.name.Replace(" (Instance)", "");
            int[] applying = Enumerable.Range(0, look.parts.Length)
                .Where(it => look.parts[it].material == "" || Fits(look.parts[it].material, material))
                .Where(it => look.parts[it].node == "" || AncestorNamed(wearer, renderer.transform, look.parts[it].node) != null)
                .ToArray();
            return look.styles.FirstOrDefault(it => it.parts.SequenceEqual(applying)) ?? look.styles[0];
        }

        /// <summary>The transform itself counts.</summary>
        public static Transform AncestorNamed(Transform wearer, Transform step, string pattern)
        {
            while (step != wearer.parent && !Fits(pattern, step.name))
            {
                step = step.parent;
            }
            return step == wearer.parent ? null : step;
        }

        /// <summary>From a mesh at rest to its wearer, in metres.</summary>
        public static Matrix4x4 RestMatrix(Transform wearer, Renderer renderer, Mesh mesh)
        {
            var skin = renderer as SkinnedMeshRenderer;
            bool hasJoint = skin != null && skin.bones.Length > 0 && skin.bones[0] != null && mesh.bindposes.Length > 0;
            Matrix4x4 rest = hasJoint
                ? SquaredUp(wearer.worldToLocalMatrix * skin.bones[0].localToWorldMatrix * mesh.bindposes[0])
                : wearer.worldToLocalMatrix * renderer.transform.localToWorldMatrix;
            Vector3 size = wearer.lossyScale;
            return Matrix4x4.Scale(new Vector3(Mathf.Abs(size.x), Mathf.Abs(size.y), Mathf.Abs(size.z))) * rest;
        }

        /// <summary>From the world to a mesh at rest, as its head has moved it.</summary>
        public static Matrix4x4 MeshFromHead(Renderer renderer, Mesh mesh)
        {
            var skin = renderer as SkinnedMeshRenderer;
            if (skin == null || skin.bones.Length == 0 || skin.bones.Length > mesh.bindposes.Length || skin.bones.Contains(null))
            {
                return renderer.transform.worldToLocalMatrix;
            }
            int head = Math.Max(Array.FindIndex(skin.bones, it => it.name.ToLowerInvariant().Contains("head")), 0);
            return (skin.bones[head].localToWorldMatrix * mesh.bindposes[head]).inverse;
        }

        /// <summary>Gives a face the box around some bounds, in shadelab's axes.</summary>
        public static void SetFaceBox(Material material, Bounds bounds, Matrix4x4 rest)
        {
            Vector3 first = (Mirror * rest).MultiplyPoint3x4(bounds.min), second = (Mirror * rest).MultiplyPoint3x4(bounds.max);
            material.SetVector("face_low", Vector3.Min(first, second));
            material.SetVector("face_high", Vector3.Max(first, second));
        }

        /// <summary>The shaders take a matrix as three rows, in shadelab's axes.</summary>
        public static void SetRows(Material material, string prefix, Matrix4x4 matrix)
        {
            for (int row = 0; row < 3; row++)
            {
                material.SetVector(prefix + "_" + "xyz"[row], (Mirror * matrix * Mirror).GetRow(row));
            }
        }

        // In a pattern * stands for any text, and \* for a star.
        static bool Fits(string pattern, string name)
        {
            string[] words = Regex.Split(pattern, @"(?<!\\)\*").Select(it => Regex.Escape(it.Replace(@"\*", "*"))).ToArray();
            return Regex.IsMatch(name, "^" + string.Join(".*", words) + "$");
        }

        // A skin's first joint says how large its rest pose is and which way is up. This takes out whatever a clip has added.
        static Matrix4x4 SquaredUp(Matrix4x4 matrix)
        {
            Vector3 x = matrix.MultiplyVector(Vector3.right), y = matrix.MultiplyVector(Vector3.up), z = matrix.MultiplyVector(Vector3.forward);
            Vector3 up = NearestAxis(y), right = NearestAxis(x - up * Vector3.Dot(x, up));
            return new Matrix4x4(right * x.magnitude, up * y.magnitude, Vector3.Cross(right, up) * z.magnitude, new Vector4(0, 0, 0, 1));
        }

        static Vector3 NearestAxis(Vector3 direction)
        {
            Vector3 axis = new[] { Vector3.right, Vector3.up, Vector3.forward }.OrderBy(it => Mathf.Abs(Vector3.Dot(it, direction))).Last();
            return axis * Mathf.Sign(Vector3.Dot(axis, direction));
        }
    }
}
