use std::process::Command;

use crate::support::*;

#[test]
fn glsl_and_hlsl_compile_with_their_names_kept() {
    let lab = Lab::new();
    for (technique, signature) in [
        ("billboard", ["billboard_viewpoint", "to_eye", "camera", "tilt"]),
        ("outline", ["outline_world", "position", "normal", "metres"]),
        ("triplanar", ["triplanar_weights", "normal", "offset", "sharpness"]),
    ] {
        let export = |language: &str| lab.run(&format!("export {technique} --lang {language}"));
        for language in ["wgsl", "glsl", "hlsl", "msl"] {
            let text = export(language);
            let declaration = text.split(&format!(" {}(", signature[0])).nth(1).unwrap().split(')').next().unwrap();
            let words: Vec<&str> = declaration.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
            assert!(signature[1..].iter().all(|name| words.contains(name)), "{declaration}");
            assert!(
                text.contains("right-handed")
                    && !["main(", "@group", "uniform ", "#version"].iter().any(|it| text.contains(it))
            );
        }
        let glsl = lab.write(
            "a.frag",
            format!("#version 330\n{}\nout vec4 color;\nvoid main() {{ color = vec4(1.0); }}\n", export("glsl")),
        );
        let hlsl = lab.write("a.frag.hlsl", export("hlsl") + "\nfloat4 main() : SV_Target { return 1.0; }\n");
        for (flags, file) in [(&[][..], glsl), (&["-D", "-V", "-e", "main", "-o", "/dev/null"], hlsl)] {
            let output = Command::new("glslangValidator")
                .args(flags)
                .arg(file)
                .output()
                .expect("scripts/test installs glslang-tools");
            assert!(output.status.success(), "{technique}: {}", String::from_utf8_lossy(&output.stdout));
        }
    }
}

/// Draws a 64 px square with an exported technique and nothing else of shadelab's.
fn render_with(technique: &str, corner: &str, color: &str) -> Picture {
    let source = Lab::new().run(&format!("export {technique} --lang wgsl"))
        + &format!(
            "@vertex fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
                let point = vec3f(vec2f(vec2u(index & 1u, index >> 1u)) - 0.5, 0.0);
                let unit = mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
                return vec4f(({corner}).xy, 0.5, 1.0);
            }}
            @fragment fn fs() -> @location(0) vec4f {{ return vec4f({color}, 1.0); }}"
        );
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let (format, size) =
        (wgpu::TextureFormat::Rgba8Unorm, wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let (dimension, usage) =
        (wgpu::TextureDimension::D2, wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    });
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 64 * 256,
        usage,
        mapped_at_creation: false,
    });
    let (mut encoder, view) =
        (device.create_command_encoder(&Default::default()), &texture.create_view(&Default::default()));
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store: wgpu::StoreOp::Store };
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.draw(0..4, 0..1);
    drop(pass);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(256), rows_per_image: None };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    Picture(image::RgbaImage::from_raw(64, 64, buffer.get_mapped_range(..).unwrap().to_vec()).unwrap())
}

#[test]
fn exported_wgsl_renders_on_its_own() {
    let turned =
        "billboard_viewpoint(vec3f(0.866, 0.0, 0.5), mat3x3f(unit[0].xyz, unit[1].xyz, unit[2].xyz), 1.0) * point";
    assert_eq!(render_with("billboard", turned, "vec3f(0.0)").extent().to_array(), [16.0, 32.0]);
    let widened = "outline_pixels(point, vec3f(point.x, 0.0, 0.0), 5.0, unit, 64.0)";
    assert_eq!(render_with("outline", widened, "vec3f(0.0)").extent().to_array(), [42.0, 32.0]);
    assert_eq!(
        render_with("triplanar", "point", "triplanar_weights(vec3f(0.6, 0.0, 0.8), 0.0, 2.0)").centre(),
        [92, 0, 163, 255]
    );
}
