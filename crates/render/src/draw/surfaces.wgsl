// Detail that is made up from noise. `place` is in meters, and `footprint` is a pixel's width there.

// Tilts a normal by the part of a slope that lies along the surface.
fn bumped(normal: vec3f, slope: vec3f) -> vec3f {
    return normalize(normal - slope + normal * dot(slope, normal));
}

// `facet` is the normal of the triangle itself, a share of which gives broken stone its edges.
fn as_rock(plain: Surface, facet: vec3f, place: vec3f, footprint: f32, moss: f32) -> Surface {
    let patches = noise(place * vec3f(0.1, 0.1, 0.07), footprint * 0.1);
    let chips = noise(place * vec3f(0.3, 0.3, 0.45) + 0.04 * patches.xyz, footprint * 0.3);
    let grain = noise(place * 1.7, footprint * 1.2);
    var surface = plain;
    // Folding the noise where it crosses zero makes creases, and dirt gathers in them.
    let creases = 0.3 * sign(patches.w) * patches.xyz + 0.4 * sign(chips.w) * chips.xyz;
    surface.normal = bumped(normalize(plain.normal + 0.6 * facet), creases + 0.3 * grain.xyz);
    let clean = mix(0.55, 1.0, saturate(abs(patches.w) / 0.035)) * mix(0.7, 1.0, saturate(abs(chips.w) / 0.1));
    surface.color *= clean * (1.15 + 0.7 * grain.w) * (1.0 + patches.w * vec3f(0.7, 0.55, 0.3));
    // Overhangs see little of the sky.
    surface.openness *= clean * saturate(0.7 + 0.5 * plain.normal.z);

    let growth = 0.8 * plain.normal.z - 0.5 * patches.w + 0.3 * chips.w + 0.35 * grain.w;
    let overgrown = smoothstep(0.0, 0.18, growth + 1.8 * moss - 1.2) * saturate(8.0 * moss);
    let freshness = saturate(0.5 + 0.7 * chips.w + grain.w);
    let green = mix(vec3f(0.012, 0.032, 0.006), vec3f(0.085, 0.125, 0.018), freshness);
    surface.color = mix(surface.color, green, overgrown);
    surface.roughness = mix(surface.roughness, 1.0, overgrown);
    return surface;
}

fn as_water(plain: Surface, place: vec3f, footprint: f32) -> Surface {
    let drift = lighting.time * vec3f(0.004, 0.012, 0.04);
    let swell = noise(place * vec3f(0.07, 0.12, 0.1) + drift, footprint * 0.1);
    let ripples = noise(place * vec3f(0.3, 0.5, 0.4) + 2.5 * drift.yxz, footprint * 0.4);
    var surface = plain;
    surface.normal = bumped(plain.normal, 0.07 * swell.xyz + 0.06 * ripples.xyz);
    return surface;
}

// How light a floor is at `place`, in tiles: a checkerboard, or faint joints. Both are averaged over the pixel.
fn paving(place: vec2f, is_checkered: bool) -> f32 {
    let width = max(fwidth(place), vec2f(1e-5));
    let before = abs(fract((place - width / 2.0) / 2.0) - 0.5);
    let after = abs(fract((place + width / 2.0) / 2.0) - 0.5);
    let wave = 2.0 * (before - after) / width;
    let blur = max(width, vec2f(0.012));
    let joints = saturate(1.0 - abs(fract(place + 0.5) - 0.5) / blur) * 0.012 / blur * saturate(2.0 - 4.0 * width);
    return select(1.0 - 0.3 * max(joints.x, joints.y), 0.75 + 0.25 * wave.x * wave.y, is_checkered);
}
