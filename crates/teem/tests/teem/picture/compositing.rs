//! Transparency, holdouts, encodings and overlays.

use super::*;

const BALL: &str =
    "colliders.ball = { shape = 'sphere', radius = 0.8, position = [-1, 0, 0], color = '#c84' }";
const SMOKE: &str = "particles.smoke = { radius = 0.3, opacity = 0.3, emitter = { shape = 'sphere', radius = 1.2, burst = 12 } }";
const SPARKS: &str = "particles.sparks = { radius = 0.2, glow = 1, brightness = 3, color = '#f62', emitter = { position = [2.5, 0, 0], burst = 1 } }";

fn busy_scene(sky: &str) -> Simulation {
    start(
        &scene(&[
            "camera = { position = [0, -8, 0], target = [0, 0, 0], bloom = 0 }",
            sky,
            BALL,
            SMOKE,
            SPARKS,
        ]),
        cpu(),
    )
}

#[test]
fn a_linear_picture_laid_over_its_sky_is_the_opaque_picture() {
    let mut simulation = busy_scene("sky = { top = '#fff', horizon = '#fff', brightness = 0.25 }");
    let mut renderer = renderer();
    let opaque = Shot::take(&mut renderer, &mut simulation);
    renderer.set_transparent(true);
    let layer = Shot::take(&mut renderer, &mut simulation);

    let spark = layer.at([2.5, 0.0, 0.0]);
    assert!(spark.x > 1.0 && spark.w == 0.0, "light adds and hides nothing: {spark}");
    let sky = Vec3::splat(0.25).extend(1.0);
    assert!(
        layer
            .pixels()
            .zip(opaque.pixels())
            .all(|(over, whole)| (over + sky * (1.0 - over.w)).abs_diff_eq(whole, 0.01))
    );
}

#[test]
fn added_light_in_an_srgb_picture_laid_over_black_is_the_opaque_picture() {
    let view = camera([0.0, -8.0, 0.0], [0.0; 3]);
    let (mut simulation, mut renderer) = (start(&scene(&[&view, BLACK_SKY, SPARKS]), cpu()), renderer());
    let opaque = renderer.capture(&mut simulation, SIZE).wait().unwrap();
    renderer.set_transparent(true);
    let layer = renderer.capture(&mut simulation, SIZE).wait().unwrap();
    assert!(layer.rgba[3] == 0 && opaque.rgba.chunks(4).any(|pixel| pixel[0] > 240));
    for (over, whole) in layer.rgba.chunks(4).zip(opaque.rgba.chunks(4)) {
        for channel in 0..3 {
            assert_near(f64::from(over[channel]) * f64::from(over[3]) / 255.0, whole[channel].into(), 2.0);
        }
    }
}

#[test]
fn smoke_in_an_srgb_picture_has_one_color_at_every_alpha() {
    let smoke = "particles.smoke = { radius = 1, color = '#606060', opacity = 0.5, emitter = { burst = 1 } }";
    let mut simulation = start(&scene(&[&camera([0.0, -4.0, 0.0], [0.0; 3]), smoke]), cpu());
    let mut renderer = renderer();
    renderer.set_transparent(true);
    let linear = Shot::take(&mut renderer, &mut simulation);
    let layer = renderer.capture(&mut simulation, SIZE).wait().unwrap();
    let visible = layer.rgba.chunks(4).zip(linear.pixels()).filter(|(pixel, _)| pixel[3] > 2);
    let check = |(pixel, light): (&[u8], Vec4)| {
        let code = 1.055 * f64::from(light.x / light.w).powf(1.0 / 2.4) - 0.055;
        assert_near(pixel[0].into(), 255.0 * code, 1.0);
        assert_near(pixel[3].into(), 255.0 * f64::from(light.w), 1.0);
    };
    assert!(visible.map(check).count() > 1000);
}

#[test]
fn an_unlit_model_shows_its_vertex_colors_in_any_light() {
    let model = "models.flag = { model = 'unlit.gltf' }";
    let lines = [&camera([0.0, -8.0, 1.0], [0.0, 0.0, 1.0]), BLACK_SKY, model];
    let scene = scene_with_files(&lines, &[("unlit.gltf", include_bytes!("unlit.gltf"))]);
    let shot = Shot::take(&mut renderer(), &mut start(&scene, cpu()));
    assert!(shot.at([0.0, 0.0, 0.7]).abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 0.01));
}

#[test]
fn a_holdout_hides_what_is_behind_it_and_shows_the_background() {
    let card = "models.card = { model = 'block', size = [1, 0.1, 1], position = [0, -2, 0], holdout = true }";
    let sky = "sky = { top = '#0f0', horizon = '#0f0' }";
    let wall = "colliders.wall = { shape = 'box', size = [9, 0.1, 9], color = '#f00' }";
    let mut simulation = start(&scene(&[&camera([0.0, -8.0, 0.0], [0.0; 3]), sky, wall, card]), cpu());
    let mut renderer = renderer();
    assert_eq!(Shot::take(&mut renderer, &mut simulation).at([0.0; 3]), Vec4::new(0.0, 1.0, 0.0, 1.0));
    renderer.set_transparent(true);
    let layer = Shot::take(&mut renderer, &mut simulation);
    assert_eq!((layer.at([0.0; 3]), layer.at([1.5, 0.0, 0.0]).w), (Vec4::ZERO, 1.0));
}

#[test]
fn a_color_that_is_not_too_bright_comes_out_as_it_was_written() {
    let mut simulation = start(&scene(&["sky = { top = '#3c78b4', horizon = '#3c78b4' }"]), cpu());
    let picture = renderer().capture(&mut simulation, [7, 3]).wait().unwrap();
    assert_eq!(picture.rgba, [0x3C, 0x78, 0xB4, 0xFF].repeat(21));
}

#[test]
fn a_window_shows_what_is_captured_overlays_included() {
    let (mut simulation, mut renderer) = (busy_scene(BLACK_SKY), renderer());
    let size = [128, 96];
    renderer.overrides_mut().overlay.marker(DVec3::new(0.0, -2.0, 0.0), 8.0, [0, 255, 0, 255]);
    // This one begins behind the eye.
    renderer.overrides_mut().overlay.line(
        DVec3::new(0.0, -20.0, -1.0),
        DVec3::new(0.0, -3.0, -1.0),
        4.0,
        [255, 0, 255, 255],
    );
    let captured = renderer.capture(&mut simulation, size).wait().unwrap();
    let pixel = |x: usize, y: usize| &captured.rgba[4 * (128 * y + x)..][..4];
    assert_eq!([pixel(64, 48), pixel(64, 90)], [[0, 255, 0, 255], [255, 0, 255, 255]]);

    let extent = wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 };
    let window = GPU.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    renderer.draw(&mut simulation, &window.create_view(&Default::default()), size).unwrap();
    let shown = GPU.read_back(captured.rgba.len() as u64, |encoder, buffer| {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size[0]), ..Default::default() };
        encoder.copy_texture_to_buffer(
            window.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            extent,
        );
    });
    let shown: Vec<u8> = shown.wait().unwrap().iter().flat_map(|word| word.to_ne_bytes()).collect();
    // An sRGB target blends the overlay's soft edges in linear light, so those few pixels differ.
    let differing = shown
        .chunks(4)
        .zip(captured.rgba.chunks(4))
        .filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 1));
    assert!(differing.count() < 50);
}

#[test]
fn any_size_is_drawn_or_refused() {
    let (mut simulation, mut renderer) = (busy_scene(BLACK_SKY), renderer());
    for size in [[1, 1], [1, 70], [67, 2]] {
        assert_eq!(
            renderer.capture(&mut simulation, size).wait().unwrap().rgba.len() as u32,
            4 * size[0] * size[1]
        );
    }
    for size in [[0, 10], [10, renderer.max_side() + 1]] {
        assert!(renderer.capture(&mut simulation, size).wait().unwrap_err().is_bad_input());
    }
}
