//! Draws translucent sprites back to front. Each frame one sort culls them, orders those that are left, and
//! counts them for an indirect draw. The CPU reads back only to check.
//!
//! The last frame goes to the PNG file named as the argument, or else to one in the temporary folder.

#[path = "../common/mod.rs"]
mod common;

use std::env;
use std::f32::consts::TAU;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use wgsort::wgpu::{self, BufferUsages};
use wgsort::{Buffers, Key, Sort, Sorter};

const CAPACITY: usize = 20_000;
/// The picture's width and height. A multiple of 64, so that its rows need no padding to be copied.
const SIDE: u32 = 512;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// The bytes of `instance_count` in the draw's arguments.
const COUNT: Range<u64> = 4..8;

const CULL: &str = concat!(include_str!("camera.wgsl"), include_str!("cull.wgsl"));
const DRAW: &str = concat!(include_str!("camera.wgsl"), include_str!("draw.wgsl"));

/// x, y, z and hue.
type Sprite = [f32; 4];

fn main() -> common::Result {
    let path =
        env::args_os().nth(1).map_or_else(|| env::temp_dir().join("wgsort-depth-sort.png"), PathBuf::from);
    let (device, queue) = &pollster::block_on(common::open_device())?;
    let storage = BufferUsages::STORAGE;
    let angle = common::buffer(device, "angle", BufferUsages::UNIFORM, &[0.0_f32; 4]);
    let knot: Vec<Sprite> = (0..CAPACITY).map(on_knot).collect();
    let sprites = common::buffer(device, "sprites", storage, &knot);
    let order = common::buffer(device, "order", storage, &vec![0_u32; CAPACITY]);
    let draw_args =
        common::buffer(device, "draw arguments", storage | BufferUsages::INDIRECT, &[4_u32, 0, 0, 0]);

    let back_to_front =
        Sort::new(Key::F32, CAPACITY).descending().key_function(CULL).cull().leave_keys().indices();
    let buffers = Buffers::keys(sprites.slice(..)).uniform(angle.slice(..)).indices(order.slice(..));
    let sort = Sorter::new(device).plan(back_to_front)?.bind(buffers.survivors(draw_args.slice(COUNT)))?;

    let draw = draw_pipeline(device);
    let draw_group = common::bind_group(device, &draw.get_bind_group_layout(0), &[&angle, &sprites, &order]);
    let picture = picture(device);
    let view = &picture.create_view(&Default::default());

    for radians in [0.9_f32, 0.5, 0.1] {
        queue.write_buffer(&angle, 0, bytemuck::bytes_of(&radians));
        let mut encoder = device.create_command_encoder(&Default::default());
        sort.record(&mut encoder);

        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), ..Default::default() };
        let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&draw);
        pass.set_bind_group(0, &draw_group, &[]);
        pass.draw_indirect(&draw_args, 0);
        drop(pass);
        queue.submit([encoder.finish()]);

        let in_view = common::read::<u32>(device, queue, &draw_args)?[1];
        check(&knot, radians, &common::read(device, queue, &order)?[..in_view as usize]);
        println!("Drew {in_view} of {CAPACITY} sprites back to front");
    }
    save(device, queue, &picture, &path)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("The last frame is in {}", path.display());
    Ok(())
}

/// A point on a knotted tube.
fn on_knot(nth: usize) -> Sprite {
    let along = nth as f32 / CAPACITY as f32;
    let t = TAU * along;
    let centre = [t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos(), (3.0 * t).sin()];
    let away = [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|step: f32| (nth as f32 * step).fract() - 0.5);
    let length = away.iter().map(|part| part * part).sum::<f32>().sqrt();
    let [x, y, z] = [0, 1, 2].map(|axis| centre[axis] + 0.45 * away[axis] / length);
    [x, y, z, along]
}

/// Holds the GPU's order to the CPU's own projection. Their sines differ a little, so close calls may go either way.
fn check(sprites: &[Sprite], angle: f32, order: &[u32]) {
    const SLACK: f32 = 0.01;
    let (sin, cos) = angle.sin_cos();
    let depth = |[x, _, z, _]: Sprite| 8.0 + sin * x + cos * z;
    let mut times_drawn = vec![0; sprites.len()];
    order.iter().for_each(|&nth| times_drawn[nth as usize] += 1);
    for (&sprite @ [x, y, z, _], times) in sprites.iter().zip(times_drawn) {
        let from_centre =
            (2.0 + 3.0 * angle) * (cos * x - sin * z).abs().max((y + 0.4).abs()) / depth(sprite);
        let allowed = u32::from(from_centre < 1.04 - SLACK)..=u32::from(from_centre < 1.04 + SLACK);
        assert!(allowed.contains(&times), "the GPU and the CPU disagree on what is in view");
    }
    let mut nearest = f32::INFINITY;
    for depth in order.iter().map(|&nth| depth(sprites[nth as usize])) {
        assert!(depth <= nearest + SLACK, "a sprite is drawn over a nearer one");
        nearest = nearest.min(depth);
    }
}

fn draw_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &common::module(device, DRAW);
    let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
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
            targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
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

fn picture(device: &wgpu::Device) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn save(device: &wgpu::Device, queue: &wgpu::Queue, picture: &wgpu::Texture, path: &Path) -> common::Result {
    let buffer =
        &common::buffer(device, "pixels", BufferUsages::empty(), &vec![0_u32; (SIDE * SIDE) as usize]);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        picture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        picture.size(),
    );
    queue.submit([encoder.finish()]);

    let mut png = png::Encoder::new(File::create(path)?, SIDE, SIDE);
    png.set_color(png::ColorType::Rgba);
    let mut png = png.write_header()?;
    png.write_image_data(&common::read(device, queue, buffer)?)?;
    Ok(png.finish()?)
}
