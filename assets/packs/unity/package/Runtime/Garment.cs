using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Shadelab
{
    /// <summary>A look on one of the game's renderers. Twins draw it, so nothing of the renderer that is saved changes.</summary>
    class Garment
    {
        /// <summary>An impostor's distance, for a mesh that has none.</summary>
        const float Never = 1e9f;
        static readonly string[] AlphaFacts = { "OWN_CUTOUT", "OWN_BLEND", "OWN_ADD" };
        static readonly List<Material> Scratch = new List<Material>();

        readonly WearsLook wearer;
        readonly Renderer source;
        readonly Mesh mesh;
        readonly Material[] own;
        readonly Style[] styles;
        readonly Material[] sourceMaterials;
        readonly ShadowCastingMode shadows;
        /// <summary>Each gives one material its values again.</summary>
        readonly List<Action> fillers = new List<Action>();
        readonly List<Material> materials = new List<Material>();
        readonly Dictionary<Material, Transform> pivots = new Dictionary<Material, Transform>();
        readonly HashSet<Material> faces = new HashSet<Material>();
        readonly List<Flood.Member> floods = new List<Flood.Member>();
        readonly Twin surface, hull, impostor;
        float impostorDistance = Never;
        int checksum;

        public Garment(WearsLook wearsLook, Renderer renderer)
        {
            wearer = wearsLook;
            source = renderer;
            mesh = MeshOf(renderer);
            sourceMaterials = source.sharedMaterials;
            shadows = source.shadowCastingMode;
            own = mesh == null || source.isPartOfStaticBatch ? new Material[0] : source.sharedMaterials.Take(mesh.subMeshCount).ToArray();
            styles = own.Select(it => Placing.StyleFor(wearer.look, wearer.transform, source, it)).ToArray();
            if (source.isPartOfStaticBatch || (mesh != null && !CanRead && styles.Any(it => it.Material("line") != null)))
            {
                Debug.LogWarning(source.name + (source.isPartOfStaticBatch ? " is batched as static, so it cannot wear a look." : " has no line. Turn on Read/Write for its mesh."), source);
            }
            if (own.Length == 0)
            {
                return;
            }
            impostor = AddImpostor();
            surface = AddSurface();
            hull = AddHull();
            AddFloods();
            source.forceRenderingOff = true;
            checksum = Checksum();
        }

        bool IsDeformed => source is SkinnedMeshRenderer;

        bool CanRead => mesh.isReadable;

        IEnumerable<Twin> Twins => new[] { surface, hull, impostor }.Where(it => it != null);

        IEnumerable<int> SubMeshes => Enumerable.Range(0, own.Length);

        static Mesh MeshOf(Renderer renderer)
        {
            var skin = renderer as SkinnedMeshRenderer;
            MeshFilter filter = renderer.GetComponent<MeshFilter>();
            return skin != null ? skin.sharedMesh : filter != null ? filter.sharedMesh : null;
        }

        public bool StillFits()
        {
            if (source == null || MeshOf(source) != mesh || source.shadowCastingMode != shadows)
            {
                return false;
            }
            source.GetSharedMaterials(Scratch);
            return Scratch.SequenceEqual(sourceMaterials);
        }

        public void Follow()
        {
            if (checksum != Checksum())
            {
                checksum = Checksum();
                fillers.ForEach(fill => fill());
            }
            Camera viewer = Application.isPlaying ? Camera.main : null;
            bool isNear = viewer == null || Vector3.Distance(viewer.transform.position, source.transform.position) < impostorDistance;
            foreach (Twin twin in Twins)
            {
                twin.Follow(twin == impostor || (isNear && (twin == surface || wearer.showsLine)));
            }
            foreach (KeyValuePair<Material, Transform> turning in pivots)
            {
                Placing.SetRows(turning.Key, "object", turning.Value.worldToLocalMatrix * surface.Drawn.localToWorldMatrix);
            }
            foreach (Material face in faces)
            {
                Placing.SetRows(face, "head", wearer.RestOf(source, mesh) * Placing.MeshFromHead(source, mesh) * surface.Drawn.localToWorldMatrix);
            }
            floods.ForEach(it => it.isOn = wearer.showsLine);
        }

        public void TakeOverrides()
        {
            materials.ForEach(wearer.overrides.GiveTo);
        }

        public void TakeOff()
        {
            Twins.ToList().ForEach(it => it.TakeOff());
            floods.ForEach(Flood.Remove);
            materials.ForEach(Cache.Discard);
            if (source != null && own.Length > 0)
            {
                source.forceRenderingOff = false;
            }
        }

        /// <summary>It changes when the game animates one of its materials.</summary>
        int Checksum()
        {
            return own.Aggregate(0, (sum, it) => unchecked(sum * 31 + (it == null ? 0 : it.ComputeCRC())));
        }

        Transform PivotOf(Style style)
        {
            Transform named = style.pivot == "" ? null : Placing.AncestorNamed(wearer.transform, source.transform, style.pivot);
            return named != null ? named : wearer.transform;
        }

        /// <summary>It is null where the sub-mesh's style lacks the role.</summary>
        Material MaterialFor(int subMesh, string role)
        {
            Style style = styles[subMesh];
            MaterialEntry entry = style.Material(role);
            if (entry == null)
            {
                return null;
            }
            var material = new Material(entry.shader) { hideFlags = HideFlags.DontSave };
            var game = new OwnMaterial(own[subMesh]);
            Action fill = () =>
            {
                wearer.look.parameters.GiveTo(material);
                entry.parameters.GiveTo(material);
                game.GiveTo(material, entry);
                SetFacts(material, entry, game.Facts(mesh), style);
                SetPlacing(material, entry, style);
                wearer.overrides.GiveTo(material);
            };
            fill();
            fillers.Add(fill);
            materials.Add(material);
            return material;
        }

        void SetFacts(Material material, MaterialEntry entry, HashSet<string> facts, Style style)
        {
            facts.UnionWith(Hull.IsCard(mesh) ? new[] { "OWN_CARD" } : new string[0]);
            facts.UnionWith(IsDeformed || PivotOf(style) != source.transform ? new[] { "OWN_SPACE" } : new string[0]);
            Array.ForEach(entry.facts, fact => material.SetFloat("_" + fact, facts.Contains(fact) ? 1 : 0));
            if (entry.facts.Intersect(AlphaFacts).Any(facts.Contains))
            {
                material.EnableKeyword("_OWN_ALPHA");
            }
            DrawState.Of(entry, facts).GiveTo(material);
        }

        void SetPlacing(Material material, MaterialEntry entry, Style style)
        {
            Action<string, float> keep = (name, value) => { if (entry.Keeps(name)) material.SetFloat(name, value); };
            keep("toon_span", source.bounds.size.magnitude);
            keep("billboard_radius", RadiusAbout(PivotOf(style)) / Mathf.Max(Mathf.Abs(PivotOf(style).lossyScale.y), 1e-6f));
            keep("mask_number", wearer.Number % 24);
            material.SetFloat("_IsDeformed", IsDeformed && CanRead ? 1 : 0);
            material.SetFloat("msaa_samples", Mathf.Max(QualitySettings.antiAliasing, 1));
            if (entry.Keeps("rest_x"))
            {
                Placing.SetRows(material, "rest", wearer.RestOf(source, mesh));
            }
            if (entry.Keeps("object_x"))
            {
                pivots[material] = PivotOf(style);
            }
            if (entry.Keeps("head_x"))
            {
                faces.Add(material);
            }
            if (entry.Keeps("face_low"))
            {
                Placing.SetFaceBox(material, FaceBounds(), wearer.RestOf(source, mesh));
            }
            if (style.Material("impostor") != null && !HasImpostor)
            {
                material.SetFloat("impostor_distance", Never);
            }
        }

        /// <summary>Around all the sub-meshes that are a face.</summary>
        Bounds FaceBounds()
        {
            IEnumerable<Bounds> each = SubMeshes.Where(it => styles[it].materials.Any(entry => entry.Keeps("face_low"))).Select(it => mesh.GetSubMesh(it).bounds);
            return each.Aggregate((all, one) => { all.Encapsulate(one); return all; });
        }

        float RadiusAbout(Transform pivot)
        {
            return Vector3.Distance(source.bounds.center, pivot.position) + source.bounds.extents.magnitude;
        }

        Twin AddTwin(Mesh drawn, IEnumerable<Material> worn)
        {
            return Twin.Of(source, drawn, worn.ToArray(), styles.Max(it => it.reach + (it.turns ? 2 * RadiusAbout(PivotOf(it)) : 0)));
        }

        Material SurfaceMaterial(int subMesh)
        {
            var game = new OwnMaterial(own[subMesh]);
            string role = game.IsUnlit && styles[subMesh].Material("unlit") != null ? "unlit" : "surface";
            MaterialEntry entry = styles[subMesh].Material(role);
            // A look that has a colour of its own, such as a projection's, needs nothing from the material.
            bool keepsOwn = entry == null || (!game.IsReadable && entry.Keeps("surface_color"));
            return styles[subMesh].materials.Length == 0 ? Nothing() : keepsOwn ? own[subMesh] : MaterialFor(subMesh, role);
        }

        // Unity would draw a missing material in pink.
        Material Nothing()
        {
            var material = new Material(wearer.look.styles.SelectMany(it => it.materials).First().shader) { hideFlags = HideFlags.DontSave };
            Array.ForEach(new[] { "UniversalForwardOnly", "ShadowCaster", "DepthOnly", "DepthNormalsOnly" }, pass => material.SetShaderPassEnabled(pass, false));
            materials.Add(material);
            return material;
        }

        Twin AddSurface()
        {
            bool needsRestPose = IsDeformed && CanRead && styles.SelectMany(it => it.materials).Any(it => it.Keeps("rest_x"));
            Twin twin = AddTwin(needsRestPose ? Cache.Of(mesh, "rest pose", WithRestPose) : mesh, SubMeshes.Select(SurfaceMaterial));
            twin.Drawn.shadowCastingMode = source.shadowCastingMode;
            return twin;
        }

        // Unity skins a vertex before any shader sees it.
        Mesh WithRestPose()
        {
            Mesh copy = Object.Instantiate(mesh);
            copy.hideFlags = HideFlags.DontSave;
            copy.SetUVs(2, mesh.vertices);
            copy.SetUVs(3, mesh.normals);
            return copy;
        }

        Twin AddHull()
        {
            HullSettings[] wanted = Enumerable.Range(0, mesh.subMeshCount).Select(it => it < own.Length && styles[it].Material("line") != null ? styles[it].hull : null).ToArray();
            if (!CanRead || wanted.All(it => it == null))
            {
                return null;
            }
            Mesh built = Cache.Of(mesh, string.Join(" ", wanted.Select(it => it == null ? "" : JsonUtility.ToJson(it))), () => Hull.Build(mesh, wanted));
            return AddTwin(built, SubMeshes.Select(it => wanted[it] != null ? MaterialFor(it, "line") : Nothing()));
        }

        void AddFloods()
        {
            foreach (int subMesh in SubMeshes.Where(it => styles[it].Material("flood") != null))
            {
                floods.Add(Flood.Add(surface.Drawn, subMesh, MaterialFor(subMesh, "mask"), MaterialFor(subMesh, "flood")));
            }
        }

        /// <summary>A mesh that bends stays a mesh.</summary>
        bool HasImpostor => !IsDeformed && styles.All(it => it.Material("impostor") != null);

        Twin AddImpostor()
        {
            if (!HasImpostor)
            {
                return null;
            }
            Material[] baking = SubMeshes.Select(it => MaterialFor(it, "bake")).ToArray();
            Material card = MaterialFor(0, "impostor");
            Impostor.Dress(card, mesh, baking, styles[0].bake_resolution);
            impostorDistance = card.GetFloat("impostor_distance");
            Twin twin = Twin.Of(source, Impostor.Quad, new[] { card }, source.bounds.extents.magnitude);
            twin.Drawn.shadowCastingMode = source.shadowCastingMode;
            return twin;
        }
    }
}
