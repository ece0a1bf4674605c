fn scalar(column: u32, slot: u32) -> f32 {
    return elements[column * stride() + slot];
}

fn vector(column: u32, slot: u32) -> vec3f {
    return vec3f(scalar(column, slot), scalar(column + 1u, slot), scalar(column + 2u, slot));
}
