//! Counting by brute force where triangles pass through one another.

use glam::DVec3;

/// A mesh's points and triangles.
pub type Surface<'a> = (&'a [DVec3], &'a [[usize; 3]]);

fn crosses([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let volume = |p: DVec3, q: DVec3, r: DVec3, s: DVec3| (q - p).cross(r - p).dot(s - p) > 0.0;
    let turn = volume(from, to, a, b);
    volume(a, b, c, from) != volume(a, b, c, to)
        && turn == volume(from, to, b, c)
        && turn == volume(from, to, c, a)
}

/// The pairs of a triangle from each surface that cross. Those that share a point do not count.
pub fn crossings(one: Surface, other: Surface) -> usize {
    let mut all = Vec::new();
    for (side, (points, triangles)) in [one, other].into_iter().enumerate() {
        for corners @ [a, b, c] in triangles.iter().map(|triangle| triangle.map(|id| points[id])) {
            all.push((a.min(b).min(c), a.max(b).max(c), side, corners));
        }
    }
    // Only triangles whose boxes overlap can cross, and a sweep along z finds those.
    all.sort_by(|one, other| one.0.z.total_cmp(&other.0.z));
    let (mut open, mut count) = ([Vec::<(DVec3, DVec3, [DVec3; 3])>::new(), Vec::new()], 0);
    let pierces =
        |own: [DVec3; 3], other| (0..3).any(|side| crosses([own[side], own[(side + 1) % 3]], other));
    for (low, high, side, own) in all {
        open[1 - side].retain(|(other_low, other_high, other)| {
            let overlaps = low.x <= other_high.x
                && other_low.x <= high.x
                && low.y <= other_high.y
                && other_low.y <= high.y;
            count += usize::from(
                overlaps
                    && own.iter().all(|point| !other.contains(point))
                    && (pierces(own, *other) || pierces(*other, own)),
            );
            other_high.z >= low.z
        });
        open[side].push((low, high, own));
    }
    count
}

/// A model's points and triangles when its clip has played for `time` seconds.
pub fn posed(model: &teem_geometry::Loaded, time: f64) -> (Vec<DVec3>, Vec<[usize; 3]>) {
    let triangles = model.model.topology().triangles.iter().map(|it| it.map(|id| id as usize)).collect();
    (model.pose(time).positions.iter().map(|point| point.as_dvec3()).collect(), triangles)
}

/// A cloth's points, in the order of their ids, and its triangles.
pub fn cloth_surface(simulation: &mut teem::Simulation, name: &str) -> (Vec<DVec3>, Vec<[usize; 3]>) {
    let elements = simulation.elements(name).wait().unwrap();
    let teem_core::view::Drawing::Mesh(mesh) = elements.drawing() else { panic!("{name} is no cloth") };
    let surface = mesh.surface.downcast_ref::<teem_geometry::ClothSurface>().unwrap();
    let triangles =
        surface.topology.triangles.iter().map(|it| it.map(|id| surface.slots[id as usize] as usize));
    (elements.iter().map(|element| element.position.into()).collect(), triangles.collect())
}
