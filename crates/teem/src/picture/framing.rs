//! Aiming the camera of a scene that does not say where it is.
//!
//! It goes by what the scene states and not by where things happen to be, so the camera holds still.

use glam::{Affine3A, DVec3, Vec3};
use teem_core::params::{rotation, unit};
use teem_core::{Assets, Origin, Result, Start};
use teem_particles::{EmitterShape, EmitterSpec, SurfaceSpec};
use teem_render::spec::{CameraSpec, PlacedModel};
use teem_render::{Bounds, Camera, CameraFile};
use teem_world::colliders::{ColliderSpec, ShapeSpec};
use teem_world::forces::Law;

use crate::scene::spec::SceneSpec;
use crate::{Scene, Simulation};

/// From the target toward the eye: in front, a little to the right and above.
const STANDPOINT: DVec3 = DVec3::new(0.3, -0.9, 0.32);
/// The same for a crowd, from high enough to see over walls. It is a little short, since a floor is flat.
const OVERLOOK: DVec3 = DVec3::new(0.14, -0.62, 0.64);
/// The seconds for which a particle is followed, if gravity does not bring it back.
const FLIGHT: f32 = 1.0;
/// The width of the picture that a flat flock is fitted to, over its height.
const ASPECT: f32 = 16.0 / 9.0;

/// Finds a scene's camera, and keeps what it had to read for that.
#[derive(Default)]
pub struct AutoFraming {
    /// As it was before any command, so that dragging things about does not move the camera.
    scene: Option<Scene>,
    subject: Option<Subject>,
    /// Whether the subject outlasts every change of scene, as it does while someone edits.
    is_held: bool,
    /// The camera that was read from a glTF file, with the file's name and the camera's.
    file: Option<([Option<String>; 2], Option<CameraFile>)>,
}

/// What is framed, and from where.
#[derive(Clone, Copy)]
struct Subject {
    origin: Origin,
    bounds: Bounds,
    /// From the target toward the eye, or none for straight above.
    standpoint: Option<DVec3>,
}

impl Subject {
    fn of(spec: &SceneSpec, origin: Origin, assets: &dyn Assets) -> Self {
        let is_flat = spec.systems.flock.values().any(|flock| flock.size.len() == 2);
        let standpoint = if spec.systems.crowd.is_empty() { STANDPOINT } else { OVERLOOK };
        Self { origin, bounds: bounds(spec, origin, assets), standpoint: (!is_flat).then_some(standpoint) }
    }
}

impl AutoFraming {
    /// One that frames the first scene that it is shown, and stays there whatever becomes of it.
    pub fn held() -> Self {
        Self { is_held: true, ..Self::default() }
    }

    /// The camera at the time that is shown.
    pub fn camera(&mut self, simulation: &Simulation) -> Result<Camera> {
        self.camera_at(simulation, simulation.time())
    }

    /// The camera at any time, in seconds.
    pub fn camera_at(&mut self, simulation: &Simulation, time: f64) -> Result<Camera> {
        let (scene, origin) = (simulation.scene(), Origin(simulation.origin().into()));
        let first = &simulation.first_scene;
        if !self.scene.as_ref().is_some_and(|known| std::ptr::eq(known.values(), first.values())) {
            (self.scene, self.file) = (Some(first.clone()), None);
            self.subject = self.subject.filter(|_| self.is_held);
        }
        let (camera, assets) = (&scene.camera_at(time)?, &**scene.assets());
        let names = [camera.file.clone(), camera.name.clone()];
        if self.file.as_ref().is_none_or(|(known, _)| *known != names) {
            self.file = Some((names, camera.read_file(assets)?));
        }
        if let Some((_, Some(file))) = &self.file {
            return Ok(file.at(time));
        }
        if let (Some(eye), Some(target)) = (camera.position, camera.target) {
            return Ok(Camera::new(eye.into(), target.into(), camera.field_of_view));
        }
        Ok(framed(camera, *self.subject.get_or_insert_with(|| Subject::of(scene.spec(), origin, assets))))
    }
}

/// Fills in what `spec` leaves out so that the subject is in view.
fn framed(spec: &CameraSpec, Subject { origin, bounds, standpoint }: Subject) -> Camera {
    let center = DVec3::from(origin.world(bounds.center().into()));
    let target = spec.target.map_or(center, DVec3::from);
    let half_angle = f64::from(spec.field_of_view).to_radians() / 2.0;
    let offset = match standpoint {
        Some(standpoint) => {
            standpoint * (0.85 * f64::from(bounds.radius()) + target.distance(center)) / half_angle.sin()
        }
        None => DVec3::Z * f64::from(bounds.size().y.max(bounds.size().x / ASPECT)) / 2.0 / half_angle.tan(),
    };
    Camera::new(spec.position.map_or(target + offset, DVec3::from), target, spec.field_of_view)
}

/// Around the colliders, the models, the flocks' boxes, the crowds' floors, and where particles start and first fly.
fn bounds(spec: &SceneSpec, origin: Origin, assets: &dyn Assets) -> Bounds {
    let pulls = spec.forces.values().filter_map(|force| match &force.law {
        Law::Uniform(uniform) if force.enabled => Some(Vec3::from(uniform.acceleration)),
        _ => None,
    });
    let gravity: Vec3 = pulls.sum();
    // With nothing to land on, they fall past where they began.
    let least_flight = if spec.colliders.is_empty() { FLIGHT } else { 0.0 };
    let mut parts = Vec::new();
    parts.extend(spec.colliders.values().map(|collider| around_collider(collider, origin, assets)));
    parts.extend(spec.stage.models.values().map(|model| around_model(model, origin, assets)));
    for particles in spec.systems.particles.values() {
        parts.push(
            particles
                .emitter
                .as_ref()
                .map(|emitter| around_flight(emitter, gravity, least_flight, origin, assets)),
        );
        let target = particles.target.as_ref();
        parts.push(
            target.and_then(|target| around_surface(&target.surface, origin.local(target.position), assets)),
        );
        let start = Start::read_if_named(assets, particles.initial.as_deref()).unwrap_or_default();
        parts.push(Bounds::around(start.positions.into_iter().map(|position| origin.local(position))));
    }
    for flock in spec.systems.flock.values() {
        let size = [0, 1, 2].map(|axis| flock.size.get(axis).copied().unwrap_or(0.0));
        parts.push(Some(around_box(origin.local(flock.position), size, [0.0; 3])));
    }
    let sites = spec.systems.crowd.values().filter_map(|crowd| teem_crowd::Site::load(crowd, assets).ok());
    parts.extend(sites.map(|site| Some(super::crowds::bounds(&site, origin))));
    for table in spec.systems.billiards.values() {
        let [width, length] = table.preset.size();
        parts.push(Bounds::around([[0.0; 3], [width, length, 0.0]].map(|corner| origin.local(corner))));
    }
    for cloth in spec.systems.cloth.values() {
        let [width, height] = cloth.sides().map(|side| side as f32);
        let own = cloth
            .mesh
            .as_ref()
            .map_or(Some(around_box(Vec3::ZERO, [width, height, 0.0], [0.0; 3])), |mesh| {
                Bounds::around(mesh.load(assets).ok()?.pose(0.0).positions)
            });
        let place = Affine3A::from_mat3_translation(rotation(cloth.rotation), origin.local(cloth.position));
        // It may come to hang down by as much as it is wide.
        let hung = |laid: Bounds| Bounds { low: laid.low - Vec3::Z * laid.size().y, ..laid };
        parts.push(own.map(|own| hung(own.transformed(place))));
    }
    let Some(mut bounds) = parts.into_iter().flatten().reduce(Bounds::union) else {
        return Bounds::centered(Vec3::ZERO, Vec3::splat(2.0));
    };
    // A floor or a wall comes in where it is nearest.
    for collider in spec.colliders.values() {
        if let ShapeSpec::Plane(plane) = &collider.shape {
            let normal = plane.normal;
            let height = (bounds.center() - origin.local(collider.position)).dot(unit(normal));
            bounds = bounds.union(Bounds::centered(bounds.center() - height * unit(normal), Vec3::ZERO));
        }
    }
    if bounds.radius() < 1e-4 { Bounds::centered(bounds.center(), Vec3::ONE) } else { bounds }
}

fn around_collider(collider: &ColliderSpec, origin: Origin, assets: &dyn Assets) -> Option<Bounds> {
    let center = origin.local(collider.position);
    match &collider.shape {
        ShapeSpec::Mesh(mesh) => {
            let own = Bounds::around(mesh.model.load(assets).ok()?.pose(0.0).positions)?;
            Some(own.transformed(Affine3A::from_mat3_translation(rotation(mesh.rotation), center)))
        }
        shape => shape.bounding_box().map(|bounds| around_box(center, bounds.size, bounds.rotation)),
    }
}

fn around_model(model: &PlacedModel, origin: Origin, assets: &dyn Assets) -> Option<Bounds> {
    let own = match model.block() {
        _ if model.system.is_some() => return None,
        Some(size) => Bounds::centered(Vec3::ZERO, size / 2.0),
        None => Bounds::around(model.source.load(assets).ok()?.pose(0.0).positions)?,
    };
    let one = own
        .transformed(Affine3A::from_mat3_translation(rotation(model.rotation), origin.local(model.position)));
    let [x, y] = model.copies.as_ref().map_or([0.0; 2], |copies| copies.area);
    Some(Bounds::centered(one.center(), (one.size() + Vec3::new(x, y, 0.0)) / 2.0))
}

fn around_box(center: Vec3, size: [f32; 3], degrees: [f32; 3]) -> Bounds {
    Bounds::centered(Vec3::ZERO, Vec3::from(size) / 2.0)
        .transformed(Affine3A::from_mat3_translation(rotation(degrees), center))
}

fn around_surface(surface: &SurfaceSpec, center: Vec3, assets: &dyn Assets) -> Option<Bounds> {
    Bounds::around(surface.corners(assets).ok()?.map(|corner| center + corner))
}

fn around_flight(
    emitter: &EmitterSpec,
    gravity: Vec3,
    least_flight: f32,
    origin: Origin,
    assets: &dyn Assets,
) -> Bounds {
    let center = origin.local(emitter.position);
    let source = match emitter.shape {
        EmitterShape::Point => Bounds::centered(center, Vec3::ZERO),
        EmitterShape::Mesh { ref surface, .. } => {
            around_surface(surface, center, assets).unwrap_or(Bounds::centered(center, Vec3::ZERO))
        }
        EmitterShape::Box { size, rotation } => around_box(center, size, rotation),
        EmitterShape::Sphere { radius }
        | EmitterShape::Disc { radius, .. }
        | EmitterShape::Cone { length: radius } => Bounds::centered(center, Vec3::splat(radius)),
    };
    let speed = emitter.speed.0[0].max(emitter.speed.0[1]);
    let is_aimed = emitter.direction.is_some() || matches!(emitter.shape, EmitterShape::Cone { .. });
    let aim = if is_aimed { unit(emitter.direction.unwrap_or_default()) * speed } else { Vec3::ZERO };
    let spread = Vec3::from(emitter.velocity_spread) + speed * if is_aimed { 0.3 } else { 1.0 };
    let launches = Bounds::centered(Vec3::from(emitter.velocity) + aim, spread).corners();
    // Each is followed until gravity has brought it back to where it began.
    let path = |velocity: Vec3| {
        let back = -2.0 * velocity.dot(gravity) / gravity.length_squared();
        let flight = if back.is_finite() { back.clamp(least_flight, 4.0 * FLIGHT) } else { FLIGHT };
        [flight / 2.0, flight].map(|time| center + (velocity + gravity * time / 2.0) * time)
    };
    Bounds::around(launches.into_iter().flat_map(path)).map_or(source, |flight| flight.union(source))
}
