fn word(column: u32, slot: u32) -> u32 {
    return elements[column * stride() + slot];
}

fn scalar(column: u32, slot: u32) -> f32 {
    return bitcast<f32>(word(column, slot));
}

fn vector(column: u32, slot: u32) -> vec3f {
    return vec3f(scalar(column, slot), scalar(column + 1u, slot), scalar(column + 2u, slot));
}
