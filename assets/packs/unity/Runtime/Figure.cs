using System;
using System.Collections.Generic;
using UnityEngine;

namespace Shadelab
{
    /// <summary>Plays a model's clip, its path and its scattered copies, by the clock of the Look above it.</summary>
    [ExecuteAlways]
    public class Figure : MonoBehaviour
    {
        public GameObject model;

        [Tooltip("How far the shaders may move a vertex beyond its mesh's bounds, in metres.")]
        public float reach;

        [Tooltip("The clip that follows the clock. Empty it to drive the model yourself.")]
        public AnimationClip clip;

        [Tooltip("How far ahead of the clock the clip runs, in seconds.")]
        public float clipOffset;

        [Tooltip("The reach of a looping path around the middle, which takes the transform's place. +Z points along it.")]
        public Vector3 path;
        public Vector3 pathMiddle;
        public Quaternion turnOnPath = Quaternion.identity;

        [Tooltip("The time that one lap takes, in seconds.")]
        public float period = 8;

        [Tooltip("The offset of each scattered copy, along the world's axes.")]
        public Vector3[] copies = new Vector3[0];

        [Tooltip("Copies farther off than this are left to an impostor. 0 sets no limit.")]
        public float copiesRange;

        readonly List<GameObject> shown = new List<GameObject>();
        readonly List<Renderer[]> renderers = new List<Renderer[]>();
        MaterialPropertyBlock block;
        Look look;
        bool isRigged;

        void OnEnable()
        {
            look = GetComponentInParent<Look>();
            block = new MaterialPropertyBlock();
        }

        void OnDisable()
        {
            // Unity lets nothing be destroyed while its parent is being switched off, so that waits.
            foreach (GameObject copy in shown.FindAll(it => it != model))
            {
                if (Application.isPlaying)
                {
                    Destroy(copy);
                    continue;
                }
#if UNITY_EDITOR
                UnityEditor.EditorApplication.delayCall += () => DestroyImmediate(copy);
#endif
            }
            shown.Clear();
            renderers.Clear();
        }

        void LateUpdate()
        {
            double clock = look != null ? look.clock : 0;
            if (path != Vector3.zero)
            {
                FollowPath(clock);
            }
            if (model != null && shown.Count == 0)
            {
                Populate();
            }
            Camera viewer = Camera.main;
#if UNITY_EDITOR
            if (!Application.isPlaying && UnityEditor.SceneView.lastActiveSceneView != null)
            {
                viewer = UnityEditor.SceneView.lastActiveSceneView.camera;
            }
#endif
            if (copies.Length > 0)
            {
                ArrangeCopies(viewer);
            }
            for (int number = 0; isRigged && number < shown.Count; number++)
            {
                Pose(number, clock);
            }
        }

        // An ellipse on the level that rises and falls twice a lap. Its x is negated, as the whole world's is.
        void FollowPath(double clock)
        {
            float angle = (float)(clock / period % 1) * 2 * Mathf.PI;
            var place = new Vector3(-Mathf.Sin(angle), Mathf.Sin(2 * angle), Mathf.Cos(angle));
            var ahead = new Vector3(-Mathf.Cos(angle), 2 * Mathf.Cos(2 * angle), -Mathf.Sin(angle));
            transform.localPosition = pathMiddle + Vector3.Scale(path, place);
            transform.localRotation = Quaternion.LookRotation(Vector3.Scale(path, ahead)) * turnOnPath;
        }

        // Copies are made afresh each time, and are not saved with the scene.
        void Populate()
        {
            for (int number = 0; number < Math.Max(copies.Length, 1); number++)
            {
                GameObject copy = copies.Length == 0 ? model : Instantiate(model, transform);
                if (copy != model)
                {
                    copy.hideFlags = HideFlags.HideAndDontSave;
                    copy.SetActive(true);
                }
                shown.Add(copy);
                renderers.Add(copy.GetComponentsInChildren<Renderer>(true));
                foreach (Renderer each in renderers[number])
                {
                    Prepare(each, number);
                }
            }
            isRigged = clip != null || Array.Exists(renderers[0], it => it is SkinnedMeshRenderer);
            transform.hasChanged = true;
            if (copies.Length > 0)
            {
                model.SetActive(false);
            }
        }

        void Prepare(Renderer each, int number)
        {
            block.Clear();
            block.SetFloat("_CopyNumber", number);
            each.SetPropertyBlock(block);
            var skinned = each as SkinnedMeshRenderer;
            Bounds bounds = (skinned != null ? skinned.sharedMesh : each.GetComponent<MeshFilter>().sharedMesh).bounds;
            Vector3 scale = transform.lossyScale;
            float least = Mathf.Max(Mathf.Min(Mathf.Abs(scale.x), Mathf.Abs(scale.y), Mathf.Abs(scale.z)), 1e-6f);
            // A clip may swing a skinned mesh by about its own size.
            bounds.Expand(2 * reach / least + (skinned != null ? bounds.size.magnitude : 0));
            each.localBounds = bounds;
        }

        // Copies keep their offsets along the world's axes, however the figure turns.
        void ArrangeCopies(Camera viewer)
        {
            Vector3 centre = transform.position;
            for (int number = 0; transform.hasChanged && number < shown.Count; number++)
            {
                shown[number].transform.position = centre + copies[number];
            }
            transform.hasChanged = false;
            if (copiesRange <= 0 || viewer == null)
            {
                return;
            }
            Vector3 eye = viewer.transform.position;
            for (int number = 0; number < shown.Count; number++)
            {
                shown[number].SetActive(Vector3.Distance(eye, centre + copies[number]) < copiesRange);
            }
        }

        void Pose(int number, double clock)
        {
            GameObject copy = shown[number];
            if (clip != null)
            {
                clip.SampleAnimation(copy, Mathf.Repeat((float)(clock + clipOffset), Mathf.Max(clip.length, 1e-6f)));
            }
            foreach (Renderer each in renderers[number])
            {
                if (each is SkinnedMeshRenderer)
                {
                    each.GetPropertyBlock(block);
                    block.SetMatrix("_FigureToWorld", copy.transform.localToWorldMatrix);
                    block.SetMatrix("_WorldToFigure", copy.transform.worldToLocalMatrix);
                    each.SetPropertyBlock(block);
                }
            }
        }
    }
}
