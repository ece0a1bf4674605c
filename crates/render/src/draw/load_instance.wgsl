// Works out one instance's transform, phase and tint from its element's slot in a page.

struct Instance {
    transform: mat4x4f,
    phase: f32,
    tint: vec3f,
    // How much of its animation's swing it shows, from 0 to 1.
    swing: f32,
}

fn stride() -> u32 {
    return object.page_stride;
}

fn load_instance(slot: u32) -> Instance {
    var position = vector(POSITION, slot);
    let velocity = vector(VELOCITY, slot);
    var forward = normalize(velocity + vec3f(1e-3, 0.0, 0.0));
    var up = normalize(vec3f(1e-6, 0.0, 1.0) - forward * forward.z);
    var phase = scalar(AGE, slot) * object.loops_a_second;
    let scale = select(1.0, scalar(RADIUS, slot), object.is_sized != 0u);
    if object.is_oriented != 0u {
        forward = vector(FORWARD, slot);
        up = vector(UP, slot);
        phase = scalar(PHASE, slot);
    }
    if object.tumbles != 0u {
        // About an axis of its own, from an angle of its own.
        let chance = random3(word(ID, slot));
        forward = normalize(random3(~word(ID, slot)) - 0.4999);
        let across = normalize(cross(forward, vec3f(1e-6, 0.0, 1.0)));
        let spun = 6.2831853 * chance.x + mix(object.spin.x, object.spin.y, chance.y) * scalar(TURNING, slot);
        let angle = spun + scalar(ROTATION, slot);
        up = across * cos(angle) + cross(forward, across) * sin(angle);
    }
    if object.is_copies != 0u {
        let traveled = velocity.xy * object.time;
        let area = max(object.area, vec2f(1e-6));
        let laps = trunc((position.xy + traveled) / area + 0.499999 * sign(traveled));
        position += vec3f(traveled - area * laps, 0.0);
        // One loop for each stride keeps feet from sliding.
        let is_paced = object.loops_a_meter > 0.0 && any(velocity != vec3f(0.0));
        phase += select(object.phase, length(traveled) * object.loops_a_meter / scale, is_paced);
    }
    var build = vec3f(scale);
    var swing = 1.0;
    if object.is_people != 0u {
        // Nobody is stretched along their way, which would make their feet slide.
        let girth = clamp(scalar(RADIUS, slot) / 0.19, 0.6, 1.4);
        build = vec3f(1.0, girth, sqrt(min(girth, 1.1)) * (0.93 + 0.13 * random3(word(ID, slot)).x));
        swing = smoothstep(0.0, 0.5, length(velocity));
    }
    // Models face +x.
    let own = mat4x4f(
        vec4f(forward * build.x, 0.0),
        vec4f(cross(up, forward) * build.y, 0.0),
        vec4f(up * build.z, 0.0),
        vec4f(object.anchor + position, 1.0),
    );
    return Instance(own * object.transform, phase, object.color * vector(COLOR, slot), swing);
}
