// One triangle over the whole target, and the corners of quads.

struct FullscreenVertex {
    @builtin(position) pixel: vec4f,
    // From 0 at the top left to 1.
    @location(0) uv: vec2f,
}

@vertex
fn fullscreen(@builtin(vertex_index) index: u32) -> FullscreenVertex {
    let uv = vec2f(f32(index & 2u), f32((index & 1u) * 2u));
    return FullscreenVertex(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

// The corners of a square from -1 to 1, as two counterclockwise triangles.
fn quad_corner(index: u32) -> vec2f {
    return vec2f((vec2u(0x16u, 0x34u) >> vec2u(index % 6u)) & vec2u(1u)) * 2.0 - 1.0;
}
