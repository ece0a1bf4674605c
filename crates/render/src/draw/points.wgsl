// Pixels. A smaller particle is drawn this large and that much fainter, so that it gives the same light
// wherever it falls between the pixels' centers.
const LEAST_RADIUS = 1.6;
// The profile (1 - r²)² holds a third of a solid disc's light, so it is drawn this much wider.
const SOFT_EDGE = 1.732;

@group(1) @binding(0) var<uniform> page: PageParams;
@group(1) @binding(1) var<storage, read> elements: array<u32>;
@group(1) @binding(2) var scene_depth: texture_depth_multisampled_2d;

fn stride() -> u32 {
    return page.stride;
}

struct Splat {
    @builtin(position) pixel: vec4f,
    // Along the streak and across it. The particle fills the unit circle.
    @location(0) @interpolate(linear) place: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    // Its depth along the eye's axis, and one over the distance in which it fades into a solid.
    @location(2) @interpolate(flat) depth: vec2f,
}

@vertex
fn billboard(@builtin(vertex_index) index: u32) -> Splat {
    let slot = index / 3u * page.thinning;
    let radius = scalar(RADIUS, slot) * SOFT_EDGE * sqrt(f32(page.thinning));
    let position = vector(POSITION, slot);
    let head = to_clip(position);
    var out: Splat;
    out.pixel = NOWHERE;
    if !(radius > 0.0 && head.w > 0.0 && head.z <= head.w) {
        return out;
    }

    // The streak trails behind the particle, but not back past its birth or the eye.
    var tail = to_clip(position - vector(VELOCITY, slot) * min(page.stretch, scalar(AGE, slot)));
    tail = mix(head, tail, min(1.0, 0.5 * head.w / max(head.w - tail.w, 1e-9)));
    let half_size = eye.size / 2.0;
    let streak = (head.xy / head.w - tail.xy / tail.w) * half_size;
    let streak_length = length(streak);
    let along = select(vec2f(1.0, 0.0), streak / streak_length, streak_length > 1e-3);

    let true_radius = radius * eye.focal_length / head.w;
    let true_axes = vec2f(true_radius + 0.5 * streak_length, true_radius);
    let axes = max(true_axes, vec2f(LEAST_RADIUS));
    // One triangle around the unit circle costs half the vertices of a quad.
    let corner = array(vec2f(2.0, 0.0), vec2f(-1.0, 1.733), vec2f(-1.0, -1.733))[index % 3u];
    let offset = mat2x2f(along, vec2f(-along.y, along.x)) * (corner * axes) - 0.5 * streak;
    let coverage = true_axes / axes;
    // One that the eye is about to pass through fades away.
    let opacity = scalar(OPACITY, slot) * coverage.x * coverage.y * saturate(head.w / radius - 1.0);

    out.pixel = vec4f(head.xy / head.w + offset / half_size, 0.5, 1.0);
    out.place = corner;
    // Each catches the light a little differently, which gives a dense cloud its grain.
    let glint = f32((word(ID, slot) * 0x9e3779b9u) >> 8u) / 16777216.0;
    let color = vector(COLOR, slot) * (0.7 + 0.6 * glint);
    out.color = vec4f(color, 1.0 - page.glow) * opacity * clarity(position);
    out.depth = vec2f(head.w - 0.3 * radius, 1.0 / radius);
    return out;
}

// How much of a particle shows in front of one sample of the scene.
fn in_front(in: Splat, sample: i32) -> f32 {
    let base = (eye.to_clip * vec4f(ray_through(in.pixel.xy), 0.0)).z;
    let solid = eye.depth_scale / max(textureLoad(scene_depth, vec2i(in.pixel.xy), sample) - base, 1e-20);
    return saturate((solid - in.depth.x) * in.depth.y);
}

@fragment
fn splat(in: Splat) -> @location(0) vec4f {
    let profile = saturate(1.0 - dot(in.place, in.place));
    return in.color * (profile * profile * 0.5 * (in_front(in, 0) + in_front(in, 3)));
}
