using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Shadelab
{
    /// <summary>Reads a game's own material in the terms of a look's shaders. It knows URP's names and glTFast's.</summary>
    class OwnMaterial
    {
        static readonly string[][] Maps =
        {
            new[] { "base", "_BaseMap", "baseColorTexture", "_MainTex" },
            new[] { "normal", "_BumpMap", "normalTexture" },
            new[] { "finish", "metallicRoughnessTexture" },
            new[] { "occlusion", "_OcclusionMap", "occlusionTexture" },
            new[] { "emission", "_EmissionMap", "emissiveTexture" },
        };
        static readonly string[] Colors = { "_BaseColor", "baseColorFactor", "_Color" };

        readonly Material own;

        public OwnMaterial(Material material)
        {
            own = material;
        }

        /// <summary>A shader with no colour that is known by its name cannot be read.</summary>
        public bool IsReadable => own == null || FirstOf(Colors) != null;

        public bool IsUnlit => own != null && own.shader.name.IndexOf("unlit", StringComparison.OrdinalIgnoreCase) >= 0;

        string FirstOf(params string[] names)
        {
            return own == null ? null : Array.Find(names, own.HasProperty);
        }

        float Number(float absent, params string[] names)
        {
            return FirstOf(names) == null ? absent : own.GetFloat(FirstOf(names));
        }

        Color ColorOf(Color absent, params string[] names)
        {
            return FirstOf(names) == null ? absent : own.GetColor(FirstOf(names));
        }

        Texture Map(string[] names)
        {
            return FirstOf(names) == null ? null : own.GetTexture(FirstOf(names));
        }

        Color Emission => own != null && (own.IsKeywordEnabled("_EMISSION") || own.IsKeywordEnabled("_EMISSIVE"))
            ? ColorOf(Color.black, "_EmissionColor", "emissiveFactor")
            : Color.black;

        /// <summary>URP places all its maps as it does the colour map.</summary>
        Vector4 ScaleAndOffset(string[] names)
        {
            string name = FirstOf("_BaseMap") ?? FirstOf(names);
            Vector2 scale = name == null ? Vector2.one : own.GetTextureScale(name), offset = name == null ? Vector2.zero : own.GetTextureOffset(name);
            return new Vector4(scale.x, scale.y, offset.x, offset.y);
        }

        /// <summary>Each that holds switches on some of a shader's code.</summary>
        public HashSet<string> Facts(Mesh mesh)
        {
            var facts = new HashSet<string>();
            Action<string, bool> note = (fact, holds) => { if (holds) facts.Add("OWN_" + fact); };
            foreach (string[] names in Maps)
            {
                note(names[0].ToUpperInvariant() + "_MAP", Map(names) != null);
                note("UV_TRANSFORM", ScaleAndOffset(names) != new Vector4(1, 1, 0, 0));
            }
            bool isTranslucent = own != null && own.renderQueue > (int)RenderQueue.GeometryLast;
            bool adds = isTranslucent && Number(0, "_DstBlend") == (float)BlendMode.One;
            note("ADD", adds);
            note("BLEND", isTranslucent && !adds);
            note("CUTOUT", !isTranslucent && own != null && own.IsKeywordEnabled("_ALPHATEST_ON"));
            note("TWO_SIDED", Number(2, "_Cull", "_CullMode") == (float)CullMode.Off);
            note("EMISSION", Emission.maxColorComponent > 0);
            // URP's own shaders pass over vertex colours.
            note("VERTEX_COLORS", FirstOf("baseColorFactor") != null && mesh.HasVertexAttribute(VertexAttribute.Color));
            note("MESH_COLORS", mesh.HasVertexAttribute(VertexAttribute.Color));
            note("FACETS", !mesh.HasVertexAttribute(VertexAttribute.Normal));
            return facts;
        }

        /// <summary>Gives a material whatever its look keeps of this one. The look's colour and opacity multiply the game's.</summary>
        public void GiveTo(Material material, MaterialEntry entry)
        {
            Color color = ColorOf(Color.white, Colors);
            Action<string, float> keep = (name, value) => { if (entry.Keeps(name)) material.SetFloat(name, value); };
            if (entry.Keeps("surface_color"))
            {
                material.SetColor("surface_color", (material.GetColor("surface_color").linear * color.linear).gamma);
            }
            if (entry.Keeps("surface_emission"))
            {
                material.SetColor("surface_emission", Emission);
            }
            keep("surface_opacity", entry.Keeps("surface_opacity") ? material.GetFloat("surface_opacity") * color.a : 0);
            keep("surface_cutoff", Number(0.5f, "_Cutoff", "alphaCutoff"));
            keep("surface_metallic", Number(0, "_Metallic", "metallicFactor"));
            // With URP's own map, which is not read, the number is only its multiplier.
            float smoothness = Number(0.2f, "_Smoothness") * (Map(new[] { "_MetallicGlossMap" }) != null ? 0.5f : 1);
            keep("surface_roughness", Number(1 - smoothness, "roughnessFactor"));
            keep("normal_strength", Number(1, "_BumpScale", "normalTexture_scale"));
            keep("occlusion_strength", Number(1, "_OcclusionStrength", "occlusionTexture_strength"));
            foreach (string[] names in Array.FindAll(Maps, it => entry.Keeps(it[0] + "_map")))
            {
                material.SetTexture(names[0] + "_map", Map(names));
                if (entry.Keeps(names[0] + "_transform"))
                {
                    // The shader's v points down.
                    Vector4 placing = ScaleAndOffset(names);
                    material.SetVector(names[0] + "_transform", new Vector4(placing.x, 0, 0, placing.y));
                    material.SetVector(names[0] + "_offset", new Vector4(placing.z, 1 - placing.y - placing.w, 0, 0));
                }
            }
        }
    }
}
