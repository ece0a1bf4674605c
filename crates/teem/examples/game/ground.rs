//! The game's scene: a fairground by night.

use teem::build::*;
use teem::{Result, Scene};

pub const STALLS: [(&str, [f64; 2]); 4] =
    [("north", [0.0, 22.0]), ("east", [22.0, 0.0]), ("south", [0.0, -22.0]), ("west", [-22.0, 0.0])];

/// m
pub const BALL_RADIUS: f64 = 2.0;

/// The scene, and the handle of the player's ball.
pub fn fairground() -> Result<(Scene, Handle<SphereCollider>)> {
    let camera =
        Camera::new().position([0.0, -64.0, 33.0]).target([0.0, -9.0, 0.0]).field_of_view(38.0).bloom(0.5);
    let sky = GradientSky::new().top(Color::hex(0x0A_1030)).horizon(Color::hex(0x39_406E)).fill(0.12);
    let sun = Sun::new().azimuth(220.0).elevation(40.0).color(Color::hex(0xFF_D9AE)).brightness(1.1);
    let mut scene = Scene::new(Settings::new().dt(0.025).camera(camera).sky(sky).sun(sun))?;

    scene.add("gravity", UniformForce::new([0.0, 0.0, -9.81]))?;
    scene.add("ground", PlaneCollider::new().color(Color::hex(0x2A_3568)).restitution(0.3))?;
    let ball = SphereCollider::new(BALL_RADIUS).position([0.0, 0.0, BALL_RADIUS]).mobile(true);
    let ball = scene.add("ball", ball.color(Color::hex(0xF2_C14E)).metallic(0.6).roughness(0.3))?;
    scene.add("guests", guests())?;
    scene.add("sparks", sparks())?;
    Ok((scene, ball))
}

fn guests() -> Crowd {
    let square = "POLYGON ((-24 -24, 24 -24, 24 24, -24 24, -24 -24))";
    let early = Group::new().count(2000).area(square).speed([1.1, 1.8]).color(Color::hex(0x58_B7D6));
    let late = Group::new().count(0).speed([1.4, 1.8]).color(Color::hex(0xEF_6F8E));
    let crowd =
        Crowd::new().model(CrowdModel::Pedestrian).spare(200).groups("early", early).groups("late", late);
    STALLS
        .into_iter()
        .fold(crowd, |crowd, (name, place)| crowd.goals(name, CrowdGoal::new(place).radius(8.0)))
}

fn sparks() -> Particles {
    Particles::new()
        .capacity(20_000)
        .lifetime([1.2, 2.0])
        .radius(0.035)
        .color(Color::hex(0xFF_9433))
        .brightness(3.0)
        .glow(1.0)
        .stretch(0.05)
        .fade([0.0, 0.6])
        .emitter(PointEmitter::new().direction([0.0, 0.0, 1.0]).angle(10.0).speed([5.0, 8.0]))
}
