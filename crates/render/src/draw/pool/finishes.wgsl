// What things in a pool room are made of. `pixel` is the width of one on the surface, in meters.

const IVORY = vec3f(0.9, 0.86, 0.74);

fn plain(color: vec3f, blur: f32, reflectance: f32) -> RoomMaterial {
    return RoomMaterial(color, blur, vec3f(reflectance), vec3f(0.0));
}

fn luminous(glow: vec3f) -> RoomMaterial {
    return RoomMaterial(vec3f(0.0), 1.0, vec3f(0.0), glow * room.dimming);
}

// From 1 to 0 as a distance passes zero, over one pixel.
fn within(distance: f32, pixel: f32) -> f32 {
    return saturate(0.5 - distance / pixel);
}

fn chance(cell: vec2f) -> f32 {
    let mixed = fract(cell.xyx * vec3f(0.1031, 0.1173, 0.0973));
    let stirred = mixed + dot(mixed, mixed.yzx + 31.7);
    return fract((stirred.x + stirred.y) * stirred.z);
}

// Its grain runs along x.
fn timber(color: vec3f, place: vec3f, pixel: f32) -> vec3f {
    let figure = noise(place * vec3f(0.35, 4.0, 4.0), 4.0 * pixel).w;
    let fibers = noise(place * vec3f(0.5, 22.0, 22.0) + 0.4 * figure, 22.0 * pixel).w;
    return color * max(1.0 + 0.55 * figure + 0.6 * fibers, 0.25);
}

fn felt(position: vec3f, pixel: f32) -> vec3f {
    // The cloth cuts through the noise at a slant, so that it does not repeat.
    let slanted = position * mat3x3f(0.79, 0.53, 0.31, -0.59, 0.77, 0.23, -0.12, -0.36, 0.92);
    let nap = noise(slanted * 60.0, 60.0 * pixel).w;
    return room.cloth.rgb * (1.0 + 0.18 * nap + 0.05 * noise(position * 1.3, pixel).w);
}

// A ball's colors, where `normal` is its normal in the world and `pixel` is a share of its radius.
fn enamel(ball: Ball, normal: vec3f, pixel: f32) -> vec3f {
    const DISC = 0.47;
    let own = normal + 2.0 * cross(ball.inverse_rotation.xyz, cross(ball.inverse_rotation.xyz, normal) + ball.inverse_rotation.w * normal);
    if ball.id == 0u {
        let nearest = max(abs(own.x), max(abs(own.y), abs(own.z)));
        return mix(ball.color, vec3f(0.6, 0.012, 0.012), within(sqrt(saturate(1.0 - nearest * nearest)) - 0.15, pixel));
    }
    if ball.id > 15u {
        return ball.color;
    }
    let ground = mix(IVORY, ball.color, select(1.0, within(abs(own.y) - 0.58, pixel), ball.id > 8u));
    let square = clamp(vec2f(own.x * sign(own.z), own.y) / DISC, vec2f(-0.97), vec2f(0.97)) * 0.5 + 0.5;
    let from_pen = 0.5 * textureSampleLevel(numerals, clamped, vec2f(square.x, (square.y + f32(ball.id)) / 16.0), 0.0).r;
    let ink = within(from_pen - 0.095, min(pixel / DISC, 0.6));
    return mix(ground, mix(IVORY, vec3f(0.006), ink), within(length(own.xy) - DISC, pixel));
}

fn planks(color: vec3f, point: vec2f, pixel: f32) -> RoomMaterial {
    let row = floor(point.x / 0.13);
    let along = point.y / 1.4 + 7.0 * chance(vec2f(row, 3.0));
    let plank = chance(vec2f(row, floor(along)) + 40.0);
    let seam = min(0.13 * (0.5 - abs(fract(point.x / 0.13) - 0.5)), 1.4 * (0.5 - abs(fract(along) - 0.5)));
    let shade = (0.65 + 0.6 * plank) * (1.0 - 0.7 * within(seam - 0.001, pixel) * saturate(0.006 / pixel));
    return plain(timber(color * shade, vec3f(point.y, point.x, plank), pixel), 0.12, 0.03);
}

// Noise that is mirrored about both axes looks woven on purpose.
fn rug(point: vec2f, pixel: f32) -> vec3f {
    let inset = -outside(point, vec2f(1.75, 2.45));
    let folded = abs(fract(point / 0.7 + 0.5) - 0.5);
    let figure = noise(vec3f(max(folded.x, folded.y), min(folded.x, folded.y), 0.3) * 1.5, 2.0 * pixel).w;
    let is_border = within(inset - 0.42, pixel);
    let red = vec3f(0.2, 0.014, 0.012);
    let navy = vec3f(0.012, 0.02, 0.055);
    let cream = vec3f(0.36, 0.24, 0.11);
    var color = mix(mix(red, navy, is_border), mix(navy, red, is_border), smoothstep(0.08, 0.14, figure));
    color = mix(color, cream, 0.7 * smoothstep(-0.17, -0.24, figure));
    let stripes = min(abs(abs(inset - 0.25) - 0.17), abs(abs(inset - 0.25) - 0.225));
    return mix(color, cream, 0.8 * within(stripes - 0.009, pixel));
}

// Gold rings that overlap, with a jewel in each.
fn carpet(point: vec2f, pixel: f32) -> vec3f {
    const TILE = 0.62;
    let folded = abs(fract(point / TILE) - 0.5) * TILE;
    let rings = min(abs(length(folded) - 0.3), abs(length(folded - TILE / 2.0) - 0.3));
    let petals = length(folded) - 0.075 - 0.03 * cos(8.0 * atan2(folded.y, folded.x + 1e-6));
    var color = mix(vec3f(0.15, 0.006, 0.016), vec3f(0.03, 0.005, 0.04), within(0.3 - length(folded), pixel));
    color = mix(color, vec3f(0.01, 0.12, 0.14), within(length(folded - TILE / 2.0) - 0.06, pixel));
    color = mix(color, vec3f(0.45, 0.24, 0.04), within(min(rings - 0.007, petals), pixel));
    return color * (1.0 + 0.5 * noise(vec3f(point * 12.0, 0.0), 12.0 * pixel).w);
}

// Hills under a warm sky. `along` is the distance along the wall.
fn landscape(along: f32, height: f32) -> vec3f {
    let rise = height - 1.72;
    let clouds = noise(vec3f(0.4 * along, height, 0.2), 0.01).w;
    var color = mix(vec3f(0.85, 0.5, 0.16), vec3f(0.14, 0.24, 0.3), saturate(2.2 * rise + 0.6 * clouds));
    for (var ridge = 0.0; ridge < 3.0; ridge += 1.0) {
        let crest = 0.16 * noise(vec3f(0.25 * along, 0.3 * ridge, 0.7), 0.01).w - 0.1 * ridge;
        color = mix(color, vec3f(0.13, 0.13, 0.06) / (1.0 + 1.5 * ridge * ridge), within(rise - crest, 0.01));
    }
    return color;
}

// A town under the last of the light.
fn dusk(along: f32, height: f32) -> vec3f {
    let sky = mix(vec3f(0.5, 0.22, 0.14), vec3f(0.02, 0.05, 0.2), smoothstep(1.0, 2.3, height));
    let roofs = 1.1 + 0.4 * chance(vec2f(floor(along * 7.0), 5.0));
    let cell = vec2f(along * 35.0, height * 24.0);
    let is_lit = chance(floor(cell)) > 0.84 && all(fract(cell) > vec2f(0.45));
    return mix(sky, select(vec3f(0.008, 0.01, 0.025), vec3f(0.9, 0.55, 0.2), is_lit), within(height - roofs, 0.008));
}

fn flames(along: f32, height: f32) -> vec3f {
    let flicker = noise(vec3f(1.3 * along, 0.55 * height - 0.35 * lighting.time, 0.1 * lighting.time), 0.01).w;
    let heat = saturate(1.15 - 1.7 * height - 6.0 * along * along + 0.9 * flicker);
    return vec3f(0.02, 0.005, 0.002) + vec3f(4.0, 1.3 * heat, 0.25 * heat * heat) * heat * heat;
}

fn simple_material(finish: u32, color: vec3f) -> RoomMaterial {
    switch finish {
        case SATIN, LINING: { return plain(color, 0.3, 0.035); }
        case LACQUER: { return plain(color, 0.03, 0.045); }
        case METAL: { return RoomMaterial(0.3 * color, 0.22, 0.7 * color, vec3f(0.0)); }
        case GLOW: { return luminous(color); }
        default: { return plain(color, 1.0, 0.0); }
    }
}

fn rail(color: vec3f, position: vec3f, pixel: f32) -> RoomMaterial {
    let beyond = abs(position.xy) - room.half;
    return plain(timber(color, select(position, position.yxz, beyond.x > beyond.y), pixel), 0.05, 0.04);
}

fn material_of(finish: u32, color: vec3f, position: vec3f, pixel: f32) -> RoomMaterial {
    let along = select(position.x, position.y, abs(position.x) > abs(position.y));
    let height = position.z - FLOOR;
    switch FAMILY {
        case RAIL: { return rail(color, position, pixel); }
        case WOOD: { return plain(timber(color, 0.6 * position.zxy, 0.6 * pixel), 0.14, 0.03); }
        case PLANKS: { return planks(color, position.xy, pixel); }
        case RUG: { return plain(rug(position.xy, pixel), 1.0, 0.0); }
        case CARPET: { return plain(carpet(position.xy, pixel), 1.0, 0.0); }
        case PAINTING: { return plain(landscape(along, height), 1.0, 0.0); }
        case WINDOW: { return luminous(dusk(along, height)); }
        case FIRE: { return luminous(flames(along, height)); }
        case MARQUEE: { return luminous(3.0 * rainbow(0.35 * along + 0.2 * lighting.time)); }
        case WALLPAPER: {
            let lattice = abs(fract(vec2f(along / 0.2, height / 0.3)) - 0.5);
            return plain(color * (1.0 + 0.5 * within(abs(lattice.x + lattice.y - 0.5) - 0.04, 8.0 * pixel)), 1.0, 0.0);
        }
        case CUSHION: {
            if !IS_PARTY {
                return plain(0.9 * felt(position, pixel), 1.0, 0.0);
            }
            let strip = within(abs(position.z - 0.024) - 0.004, pixel);
            return RoomMaterial(vec3f(0.02, 0.018, 0.035), 0.3, vec3f(0.03), strip_light(position.xy) * (0.03 + 3.5 * strip));
        }
        default: { return simple_material(finish, color); }
    }
}
