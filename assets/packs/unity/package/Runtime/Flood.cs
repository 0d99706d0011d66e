using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Shadelab
{
    /// <summary>Flood outlines. Their passes run just before each camera draws, so the renderer needs no feature added.</summary>
    static class Flood
    {
        /// <summary>One sub-mesh's share of a flood. Those whose lines look alike are flooded together.</summary>
        public class Member
        {
            public Renderer renderer;
            public int subMesh;
            public Material mask, line;
            public bool isOn;
        }

        const int SeedingPass = 1, JumpingPass = 2;
        static readonly List<Member> Members = new List<Member>();
        static readonly List<RenderTexture> Borrowed = new List<RenderTexture>();

        public static Member Add(Renderer renderer, int subMesh, Material mask, Material line)
        {
            if (Members.Count == 0)
            {
                RenderPipelineManager.beginCameraRendering += BeforeCamera;
            }
            Members.Add(new Member { renderer = renderer, subMesh = subMesh, mask = mask, line = line });
            return Members[Members.Count - 1];
        }

        public static void Remove(Member member)
        {
            if (Members.Remove(member) && Members.Count == 0)
            {
                RenderPipelineManager.beginCameraRendering -= BeforeCamera;
                GiveBackPictures();
            }
        }

        static void GiveBackPictures()
        {
            Borrowed.ForEach(RenderTexture.ReleaseTemporary);
            Borrowed.Clear();
        }

        static RenderTexture Picture(Camera camera, int scale, int depthBits)
        {
            Borrowed.Add(RenderTexture.GetTemporary(camera.pixelWidth * scale, camera.pixelHeight * scale, depthBits, RenderTextureFormat.ARGBHalf, RenderTextureReadWrite.Linear));
            return Borrowed[Borrowed.Count - 1];
        }

        static bool Shows(Member member, Camera camera)
        {
            Renderer it = member.renderer;
            return member.isOn && it != null && it.enabled && it.gameObject.activeInHierarchy && (camera.cullingMask >> it.gameObject.layer & 1) != 0;
        }

        static void BeforeCamera(ScriptableRenderContext context, Camera camera)
        {
            GiveBackPictures();
            if (camera.cameraType != CameraType.Game && camera.cameraType != CameraType.SceneView)
            {
                return;
            }
            foreach (IGrouping<int, Member> alike in Members.Where(it => Shows(it, camera)).GroupBy(it => it.line.ComputeCRC()))
            {
                using (var commands = new CommandBuffer { name = "shadelab flood" })
                {
                    MaterialPropertyBlock pictures = Spread(commands, camera, alike.ToArray());
                    Graphics.ExecuteCommandBuffer(commands);
                    Graphics.DrawMesh(Impostor.Quad, Matrix4x4.identity, alike.First().line, alike.First().renderer.gameObject.layer, camera, 0, pictures, false, false);
                }
            }
        }

        static MaterialPropertyBlock Spread(CommandBuffer commands, Camera camera, Member[] members)
        {
            Material line = members[0].line;
            RenderTexture mask = Picture(camera, 2, 24);
            commands.SetRenderTarget(mask);
            commands.ClearRenderTarget(true, true, Color.clear);
            commands.SetViewProjectionMatrices(camera.worldToCameraMatrix, camera.projectionMatrix);
            commands.SetGlobalVector("_ScaledScreenParams", new Vector4(camera.pixelWidth, camera.pixelHeight, 0, 0));
            commands.SetGlobalVector("_WorldSpaceCameraPos", camera.transform.position);
            foreach (Member member in members)
            {
                commands.DrawRenderer(member.renderer, member.mask, member.subMesh, 0);
            }

            var pictures = new MaterialPropertyBlock();
            pictures.SetTexture("mask_map", mask);
            RenderTexture[] seeds = { Picture(camera, 1, 0), Picture(camera, 1, 0) };
            float wobble = line.HasProperty("outline_wobble") ? line.GetFloat("outline_wobble") : 0;
            int firstJump = Mathf.NextPowerOfTwo(Mathf.CeilToInt(line.GetFloat("outline_thickness") + line.GetFloat("outline_glow") + wobble + 2)) / 2;
            for (int step = 0; firstJump * 2 >> step > 0; step++)
            {
                pictures.SetFloat("_Jump", firstJump * 2 >> step);
                commands.SetRenderTarget(seeds[step % 2]);
                commands.DrawMesh(Impostor.Quad, Matrix4x4.identity, line, 0, step == 0 ? SeedingPass : JumpingPass, pictures);
                pictures.SetTexture("seed_map", seeds[step % 2]);
            }
            return pictures;
        }
    }
}
