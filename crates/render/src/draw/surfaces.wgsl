// Detail that is made up from noise. `place` is in meters, and `footprint` is a pixel's width there.

// Tilts a normal by the part of a slope that lies along the surface.
fn bumped(normal: vec3f, slope: vec3f) -> vec3f {
    return normalize(normal - slope + normal * dot(slope, normal));
}

fn as_rock(plain: Surface, place: vec3f, footprint: f32, moss: f32) -> Surface {
    let patches = noise(place * vec3f(0.11, 0.11, 0.2), footprint * 0.15);
    let grain = noise(place * vec3f(0.6, 0.6, 1.1), footprint * 0.8);
    var surface = plain;
    surface.normal = bumped(plain.normal, 0.5 * patches.xyz + 0.45 * grain.xyz);
    surface.color *= (1.0 + 0.5 * grain.w) * (1.0 + patches.w * vec3f(0.7, 0.55, 0.35));
    surface.openness *= saturate(0.95 + 0.5 * grain.w);
    let growth = 0.75 * surface.normal.z - 0.7 * patches.w + 0.3 * grain.w;
    let overgrown = smoothstep(0.0, 0.25, growth + 1.8 * moss - 1.2) * saturate(8.0 * moss);
    let green = mix(vec3f(0.025, 0.06, 0.012), vec3f(0.12, 0.18, 0.03), saturate(0.5 + patches.x + 0.8 * grain.w));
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
