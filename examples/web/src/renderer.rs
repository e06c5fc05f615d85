//! Draws Gaussian splats: one sort culls them and orders them by depth, and one draw follows.
//! Only the GPU knows how many are in view.

use wasm_bindgen::prelude::*;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt, DrawIndirectArgs};
use wgsort::{Algorithm, BoundSort, Buffers, Key, Sort};

use crate::gpu::{Gpu, buffer};
use crate::timer::Timer;

/// `Splat` in project.wgsl, which is one record of a `.splat` file.
const SPLAT_SIZE: usize = 32;
const CULL: &str = concat!(include_str!("../shaders/project.wgsl"), include_str!("../shaders/cull.wgsl"));
const DRAW: &str = concat!(include_str!("../shaders/project.wgsl"), include_str!("../shaders/draw.wgsl"));
/// `instance_count` in the draw's arguments, which the sort writes.
const COUNT: std::ops::Range<u64> = 4..8;

/// `Frame` in project.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Frame {
    view: [f32; 12],
    size: [f32; 2],
    focal: f32,
    sorted: u32,
}

#[wasm_bindgen]
pub struct Renderer {
    gpu: wgsort::Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    draw: wgpu::RenderPipeline,
    frame: wgpu::Buffer,
    draw_args: wgpu::Buffer,
    timer: Option<Timer>,
    scene: Option<Scene>,
}

/// All that depends on the splats.
struct Scene {
    sort: BoundSort,
    draw: wgpu::BindGroup,
    buffers: [wgpu::Buffer; 3],
}

impl Drop for Scene {
    // A browser would leave them to its garbage collector, which does not feel the GPU's memory fill.
    fn drop(&mut self) {
        self.buffers.iter().for_each(wgpu::Buffer::destroy);
    }
}

#[wasm_bindgen]
impl Renderer {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu, canvas: web_sys::HtmlCanvasElement) -> Result<Self, JsError> {
        let device = gpu.wgsort.device();
        let surface = gpu.instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config = config.ok_or_else(|| JsError::new("the GPU cannot draw to a canvas"))?;
        config.alpha_mode = wgpu::CompositeAlphaMode::PreMultiplied;
        surface.configure(device, &config);

        let quad = DrawIndirectArgs { vertex_count: 4, ..Default::default() };
        Ok(Self {
            gpu: gpu.wgsort.clone(),
            draw: draw_pipeline(device, config.format),
            frame: buffer(
                device,
                "frame",
                size_of::<Frame>(),
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            ),
            draw_args: device.create_buffer_init(&BufferInitDescriptor {
                label: Some("draw arguments"),
                contents: quad.as_bytes(),
                usage: BufferUsages::INDIRECT | BufferUsages::STORAGE,
            }),
            timer: Timer::new(device),
            scene: None,
            surface,
            config,
        })
    }

    /// Takes the records of a `.splat` file, and plans and binds their sort.
    pub fn load(&mut self, records: &[u8], algorithm: &str) -> Result<(), JsError> {
        let (device, len) = (self.gpu.device(), records.len() / SPLAT_SIZE);
        let algorithm = match algorithm {
            "radix" => Algorithm::Radix,
            "bitonic" => Algorithm::Bitonic,
            _ => Algorithm::Auto,
        };
        let back_to_front =
            Sort::new(Key::F32, len).descending().key_function(CULL).cull().leave_keys().indices();
        let plan = self.gpu.sorter().plan(back_to_front.algorithm(algorithm))?;

        let splats = buffer(device, "splats", records.len(), BufferUsages::STORAGE | BufferUsages::COPY_DST);
        self.gpu.queue().write_buffer(&splats, 0, records);
        let order = buffer(device, "order", len * size_of::<u32>(), BufferUsages::STORAGE);
        let scratch = buffer(device, "scratch", plan.scratch_size() as usize, BufferUsages::STORAGE);

        let buffers =
            Buffers::keys(splats.slice(..)).uniform(self.frame.slice(..)).scratch(scratch.slice(..));
        let sort = plan.bind(buffers.indices(order.slice(..)).survivors(self.draw_args.slice(COUNT)))?;
        let draw =
            bind_group(device, "draw", &self.draw.get_bind_group_layout(0), &[&self.frame, &splats, &order]);
        self.scene = Some(Scene { sort, draw, buffers: [splats, order, scratch] });
        Ok(())
    }

    /// Submits one frame. `view` holds three rows of four, and `focal` is in pixels.
    pub fn draw(
        &mut self,
        view: &[f32],
        focal: f32,
        width: u32,
        height: u32,
        sorted: bool,
    ) -> Result<(), JsError> {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let Some(scene) = &self.scene else { return Ok(()) };
        if (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(device, &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(target) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas has no texture to draw to"));
        };
        let size = [width as f32, height as f32];
        let frame = Frame { view: view.try_into()?, size, focal, sorted: sorted.into() };
        queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));

        let mut encoder = device.create_command_encoder(&Default::default());
        scene.sort.record_in_pass(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("cull and sort"),
            timestamp_writes: self.timer.as_ref().map(Timer::writes),
        }));
        self.record_draw(&mut encoder, scene, &target.texture.create_view(&Default::default()));
        queue.submit([encoder.finish()]);
        queue.present(target);
        Ok(())
    }

    /// The milliseconds of the last frame's cull and sort, if the GPU can tell. No frame waits for this.
    #[wasm_bindgen(js_name = sortTime, unchecked_return_type = "Promise<number | undefined>")]
    pub fn sort_time(&self) -> js_sys::Promise {
        // An async method would keep the renderer borrowed, and so hold up the next frame.
        let time = self.timer.as_ref().map(|timer| timer.read(&self.gpu));
        wasm_bindgen_futures::future_to_promise(async move {
            let Some(time) = time else { return Ok(JsValue::UNDEFINED) };
            Ok(time.await?.into())
        })
    }
}

impl Renderer {
    fn record_draw(&self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, view: &wgpu::TextureView) {
        // The page's own background is the sky.
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), ..Default::default() };
        let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("draw"),
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&self.draw);
        pass.set_bind_group(0, &scene.draw, &[]);
        pass.draw_indirect(&self.draw_args, 0);
    }
}

fn draw_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(DRAW.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("draw"), source });
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("draw"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn bind_group(
    device: &wgpu::Device,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    buffers: &[&wgpu::Buffer],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}
