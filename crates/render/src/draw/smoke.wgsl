// Drifting smoke: fractal Perlin noise, read at places that more of the same has pushed aside.

// The radius of the ball under the pointer, as a share of half the picture's height.
const BALL = 0.16;

// A metaball's field, which is one at the ball's edge and falls with the square of the distance.
fn pointer_field(direction: vec3f) -> f32 {
    if lighting.pointer_strength == 0.0 {
        return 0.0;
    }
    let offset = (direction - normalize(lighting.pointer - eye.position)) / (BALL * length(eye.up));
    return 1.0 / max(dot(offset, offset), 1e-3);
}

fn smoke(direction: vec3f, footprint: f32) -> vec3f {
    let field = pointer_field(direction);
    let drift = lighting.time * sky.speed * vec3f(0.004, 0.003, -0.009);
    let place = 0.55 * direction / sky.scale;
    let blur = 0.55 * footprint / sky.scale;
    let swirl = noise(0.5 * place - 0.7 * drift.yzx + 0.21, blur);
    let curled = place + drift + 0.065 * cross(swirl.xyz, direction);
    let billow = noise(curled, blur);
    let torn = curled + 0.028 * cross(billow.xyz, direction);
    let wisp = noise(2.9 * torn.yzx + drift, 2.9 * blur);
    let grain = noise(7.3 * torn.zxy + 0.05 * wisp.xyz, 7.3 * blur);
    let thickness = 0.5 + 0.35 * swirl.w + 0.55 * billow.w + 0.33 * wisp.w + 0.17 * grain.w;
    let density = smoothstep(0.0, 1.25, thickness + 0.4 * min(field, 1.0));
    let color = mix(sky.bottom, sky.top, density * density);

    // The smoke's thickness is added to the ball's field, so that the two run together like drops.
    let joined = field * (0.3 + 1.3 * saturate(thickness));
    let glow = select(vec3f(1.0, 0.3, 0.08), vec3f(0.12, 0.55, 1.0), lighting.pointer_strength > 0.0);
    let rim = smoothstep(0.6, 1.1, joined) * (0.3 + 0.7 / max(joined * joined, 1.0));
    return color + glow * (0.4 * rim + 0.12 * density * min(joined, 1.0));
}
