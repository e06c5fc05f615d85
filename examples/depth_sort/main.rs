//! Draws translucent sprites back to front. Each frame the GPU culls, sorts as many as are left, and
//! draws them indirectly. The CPU reads back only to check.
//!
//! The last frame goes to the PNG file named as the argument, or else to one in the temporary folder.

#[path = "../common/mod.rs"]
mod common;

use std::env;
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

/// x, y, depth and hue.
type Sprite = [f32; 4];

fn main() -> common::Result {
    let path =
        env::args_os().nth(1).map_or_else(|| env::temp_dir().join("wgsort-depth-sort.png"), PathBuf::from);
    let (device, queue) = &pollster::block_on(common::open_device())?;
    let storage = BufferUsages::STORAGE;
    let angle = common::buffer(device, "angle", BufferUsages::UNIFORM, &[0.0_f32; 4]);
    let sprites = common::buffer(device, "sprites", storage, &vec![Sprite::default(); CAPACITY]);
    let depths = common::buffer(device, "depths", storage, &vec![0.0_f32; CAPACITY]);
    let order = common::buffer(device, "order", storage, &vec![0_u32; CAPACITY]);
    let draw_args =
        common::buffer(device, "draw arguments", storage | BufferUsages::INDIRECT, &[4_u32, 0, 0, 0]);

    let plan = Sorter::new(device).plan(Sort::new(Key::F32, CAPACITY).descending().indices().gpu_count())?;
    let sort =
        plan.bind(Buffers::keys(depths.slice(..)).indices(order.slice(..)).count(draw_args.slice(COUNT)))?;

    let cull = common::compute_pipeline(device, include_str!("cull.wgsl"));
    let cull_group =
        common::bind_group(device, &cull.get_bind_group_layout(0), &[&angle, &sprites, &depths, &draw_args]);
    let draw = draw_pipeline(device);
    let draw_group = common::bind_group(device, &draw.get_bind_group_layout(0), &[&sprites, &order]);
    let picture = picture(device);
    let view = &picture.create_view(&Default::default());

    for radians in [0.9_f32, 0.5, 0.1] {
        queue.write_buffer(&angle, 0, bytemuck::bytes_of(&radians));
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&draw_args, COUNT.start, Some(COUNT.end - COUNT.start));

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&cull);
        pass.set_bind_group(0, &cull_group, &[]);
        pass.dispatch_workgroups(CAPACITY.div_ceil(64) as u32, 1, 1);
        sort.record_in_pass(&mut pass);
        drop(pass);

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
        assert!(in_view > 0, "the cull left nothing to sort");
        let sprites = common::read::<Sprite>(device, queue, &sprites)?;
        let mut expected: Vec<u32> = (0..in_view).collect();
        expected.sort_by(|&a, &b| sprites[b as usize][2].total_cmp(&sprites[a as usize][2]));
        assert!(common::read(device, queue, &order)?.starts_with(&expected), "the GPU and the CPU disagree");
        println!("Drew {in_view} of {CAPACITY} sprites back to front");
    }
    save(device, queue, &picture, &path)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("The last frame is in {}", path.display());
    Ok(())
}

fn draw_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &common::module(device, include_str!("draw.wgsl"));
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
