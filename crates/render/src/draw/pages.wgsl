fn word(column: u32, slot: u32) -> u32 {
    return elements[column * stride() + slot];
}

fn scalar(column: u32, slot: u32) -> f32 {
    return bitcast<f32>(word(column, slot));
}

fn vector(column: u32, slot: u32) -> vec3f {
    return vec3f(scalar(column, slot), scalar(column + 1u, slot), scalar(column + 2u, slot));
}

// Three numbers from 0 to 1 that stay with an id, by Jarzynski and Olano's pcg3d.
fn random3(id: u32) -> vec3f {
    var bits = vec3u(id, 1u, 2u) * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        bits.x += bits.y * bits.z;
        bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y;
        bits ^= bits >> vec3u(16u);
    }
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}
