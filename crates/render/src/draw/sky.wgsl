const GRADIENT = 0u;
const PROCEDURAL = 1u;
const PANORAMA = 2u;
const SMOKE = 3u;

@group(1) @binding(0) var<uniform> sky: SkyParams;
@group(1) @binding(1) var panorama_map: texture_2d<f32>;

fn gradient(direction: vec3f) -> vec3f {
    let pole = select(sky.bottom, sky.top, direction.z > 0.0);
    let toward_pole = 1.0 - pow(saturate(1.0 - abs(direction.z)) + 1e-6, 4.0);
    // Blending square roots is close to blending as the eye sees it.
    let blend = mix(sqrt(sky.horizon), sqrt(pole), toward_pole);
    return blend * blend;
}

// A color of the sky by the height of the sun.
fn by_hour(night: vec3f, dusk: vec3f, day: vec3f) -> vec3f {
    let height = lighting.toward_sun.z;
    return mix(mix(night, dusk, smoothstep(-0.25, 0.0, height)), day, smoothstep(0.03, 0.4, height));
}

// Painted rather than computed: three bands of color, the glow of haze around the sun, and a layer of
// cloud that is brighter where it thins toward the sun. `footprint` is a pixel's width in radians.
fn procedural(direction: vec3f, footprint: f32) -> vec3f {
    let height = max(direction.z, 0.0);
    let facing = dot(direction, lighting.toward_sun);
    let sunward = exp(2.2 * (facing - 1.0));
    let zenith = by_hour(vec3f(0.002, 0.004, 0.012), vec3f(0.045, 0.085, 0.22), vec3f(0.09, 0.24, 0.62));
    let middle_at_dusk = mix(vec3f(0.2, 0.2, 0.36), vec3f(0.62, 0.4, 0.42), sunward);
    let middle = by_hour(vec3f(0.005, 0.008, 0.02), middle_at_dusk, vec3f(0.28, 0.5, 0.85));
    let horizon_at_dusk = mix(vec3f(0.42, 0.27, 0.32), vec3f(1.25, 0.48, 0.13), sunward);
    let horizon = by_hour(vec3f(0.012, 0.016, 0.03), horizon_at_dusk, vec3f(0.7, 0.8, 0.9));
    let glow = by_hour(vec3f(0.0), vec3f(1.0, 0.5, 0.16), vec3f(0.6, 0.55, 0.45));
    var color = mix(mix(zenith, middle, exp(-3.2 * height)), horizon, exp(-9.0 * height));
    color += glow * (0.3 * exp(14.0 * (facing - 1.0)) + 0.9 * exp(260.0 * (facing - 1.0)));
    if direction.z <= 0.0 {
        return color * mix(0.25, 1.0, exp(6.0 * direction.z));
    }
    color += 12.0 * glow * smoothstep(0.99988, 0.99992, facing);
    if sky.clouds == 0.0 {
        return color;
    }

    let reach = 0.11 / (height + 0.1);
    let place = vec3f(direction.xy * reach + vec2f(0.0008 * lighting.time, 0.0), 0.37);
    let blur = footprint * reach / (height + 0.1);
    let billow = noise(place, 0.0) + 0.3 * noise(place * 4.7, blur * 4.7)
        + 0.07 * noise(place * 19.0, blur * 19.0);
    let thickness = billow.w + 1.1 * (sky.clouds - 0.5);
    let lit = saturate(0.85 - 1.1 * thickness - 0.5 * dot(billow.xy, lighting.toward_sun.xy));
    let shade = by_hour(vec3f(0.004, 0.005, 0.01), vec3f(0.15, 0.12, 0.2), vec3f(0.48, 0.55, 0.68));
    let shine_at_dusk = mix(vec3f(0.55, 0.3, 0.36), vec3f(1.35, 0.58, 0.3), sunward);
    let shine = by_hour(vec3f(0.015, 0.018, 0.03), shine_at_dusk, vec3f(1.05, 1.02, 0.98));
    let density = 0.92 * smoothstep(0.0, 0.35, thickness) * smoothstep(0.01, 0.14, height);
    return mix(color, mix(shade, shine, lit), density);
}

fn panorama(direction: vec3f, footprint: f32) -> vec3f {
    let texels = footprint * f32(textureDimensions(panorama_map).x) / (2.0 * PI);
    return sample_panorama(panorama_map, direction, sky.turn, log2(max(texels, 1.0)));
}

fn radiance(direction: vec3f, footprint: f32) -> vec4f {
    var color: vec3f;
    switch sky.kind {
        case PROCEDURAL: { color = procedural(direction, footprint); }
        case PANORAMA: { color = panorama(direction, footprint); }
        case SMOKE: { color = smoke(direction, footprint); }
        case GRADIENT, default: { color = gradient(direction); }
    }
    return vec4f(min(color * sky.brightness, vec3f(BRIGHTEST)), 1.0);
}

@fragment
fn background(in: FullscreenVertex) -> @location(0) vec4f {
    return radiance(normalize(ray_through(in.pixel.xy)), 1.0 / eye.focal_length);
}

// The direction that `sample_panorama` finds at a place.
fn panorama_direction(uv: vec2f) -> vec3f {
    let bearing = (uv.x - 0.5) * 2.0 * PI;
    return vec3f(vec2f(sin(bearing), cos(bearing)) * sin(uv.y * PI), cos(uv.y * PI));
}

@fragment
fn unwrap(in: FullscreenVertex) -> @location(0) vec4f {
    return radiance(panorama_direction(in.uv), dpdx(in.uv.x) * 2.0 * PI);
}

// Averages the level above over a cone, along a golden spiral. Each level's cone is about twice as wide,
// and together they spread as far as a cosine lobe does.
@fragment
fn blur(in: FullscreenVertex) -> @location(0) vec4f {
    const TAPS = 96;
    let axis = panorama_direction(in.uv);
    let across = normalize(cross(axis, vec3f(0.0, 0.0, 1.0)));
    let along = cross(axis, across);
    let widest = 18.0 / f32(textureDimensions(environment_map).y);
    var sum = vec3f(0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        let angle = widest * sqrt((f32(tap) + 0.5) / f32(TAPS));
        let turn = 2.399963 * f32(tap);
        sum += environment(axis * cos(angle) + (across * cos(turn) + along * sin(turn)) * sin(angle), 0.0);
    }
    return vec4f(sum / f32(TAPS), 1.0);
}
