override TARGET_ENCODES: bool;

@group(1) @binding(0) var scene_depth: texture_depth_multisampled_2d;

struct Ribbon {
    @builtin(position) pixel: vec4f,
    // Pixels from its middle, along it and across it.
    @location(0) @interpolate(linear) place: vec2f,
    // Half its length and half its width, in pixels.
    @location(1) @interpolate(flat) reach: vec2f,
    @location(2) @interpolate(flat) color: vec4f,
}

// Moves an end that is behind the near plane along the line until it is on it.
fn in_view(end: vec4f, other: vec4f) -> vec4f {
    return select(end, mix(end, other, (end.z - end.w) / (other.w - end.w)), end.w < end.z);
}

@vertex
fn ribbon(
    @builtin(vertex_index) index: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) width: f32,
    @location(3) color: vec4f,
) -> Ribbon {
    let ends = array(to_clip(start), to_clip(end));
    if max(ends[0].w, ends[1].w) < ends[0].z {
        return Ribbon(NOWHERE, vec2f(), vec2f(), color);
    }
    let first = in_view(ends[0], ends[1]);
    let last = in_view(ends[1], ends[0]);
    let span = (last.xy / last.w - first.xy / first.w) * eye.size / 2.0;
    let along = select(vec2f(1.0, 0.0), normalize(span), length(span) > 1e-3);
    let reach = vec2f(length(span), width) / 2.0;
    let corner = quad_corner(index);
    let margin = corner * (reach.y + 1.0);
    let tip = select(first, last, corner.x > 0.0);
    let offset = (along * margin.x + vec2f(-along.y, along.x) * margin.y) * 2.0 / eye.size;
    let pixel = vec4f(tip.xy / tip.w + offset, saturate(tip.z / tip.w), 1.0);
    let shown = select(color.rgb, pow(color.rgb, vec3f(2.2)), TARGET_ENCODES);
    return Ribbon(pixel, margin + vec2f(corner.x * reach.x, 0.0), reach, vec4f(shown, color.a));
}

@fragment
fn shade_line(in: Ribbon) -> @location(0) vec4f {
    let from_line = length(vec2f(max(abs(in.place.x) - in.reach.x, 0.0), in.place.y));
    let is_hidden = textureLoad(scene_depth, vec2i(in.pixel.xy), 0) > 1.02 * in.pixel.z;
    let coverage = saturate(in.reach.y + 0.5 - from_line) * select(1.0, 0.45, is_hidden);
    return vec4f(in.color.rgb, in.color.a * coverage);
}
