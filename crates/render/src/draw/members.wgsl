// One member of a herd, from its slot in a page.

struct Member {
    transform: mat4x4f,
    phase: f32,
    tint: vec3f,
}

fn stride() -> u32 {
    return object.page_stride;
}

fn member(slot: u32) -> Member {
    var position = vector(POSITION, slot);
    let velocity = vector(VELOCITY, slot);
    var forward = normalize(velocity + vec3f(1e-3, 0.0, 0.0));
    var up = normalize(vec3f(1e-6, 0.0, 1.0) - forward * forward.z);
    var phase = scalar(AGE, slot) * object.loops_a_second;
    var scale = 1.0;
    if object.is_oriented != 0u {
        forward = vector(FORWARD, slot);
        up = vector(UP, slot);
        phase = scalar(PHASE, slot);
    }
    if object.is_copies != 0u {
        scale = scalar(RADIUS, slot);
        let traveled = velocity.xy * object.time;
        let area = max(object.area, vec2f(1e-6));
        let laps = trunc((position.xy + traveled) / area + 0.499999 * sign(traveled));
        position += vec3f(traveled - area * laps, 0.0);
        // One loop for each stride keeps feet from sliding.
        let is_paced = object.loops_a_meter > 0.0 && any(velocity != vec3f(0.0));
        phase += select(object.phase, length(traveled) * object.loops_a_meter / scale, is_paced);
    }
    // Models face +x.
    let own = mat4x4f(
        vec4f(forward * scale, 0.0),
        vec4f(cross(up, forward) * scale, 0.0),
        vec4f(up * scale, 0.0),
        vec4f(object.anchor + position, 1.0),
    );
    return Member(own * object.transform, phase, object.color * vector(COLOR, slot));
}
