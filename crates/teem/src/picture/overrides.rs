//! How a program's pictures depart from the scene's own.

use std::sync::Arc;

use teem_billiards::tabletop::{self, BallPose, CuePose, Decor, Tabletop};
use teem_core::view::Drawing;
use teem_render::{Camera, Overlay};

use crate::build::Room;

/// What a [`Renderer`](crate::Renderer) changes about the picture. None of it touches the scene or the simulation.
///
/// ```no_run
/// # fn follow(renderer: &mut teem::Renderer, player: [f64; 3]) {
/// use teem::Camera;
/// use teem::glam::DVec3;
///
/// let target = DVec3::from(player);
/// renderer.overrides_mut().camera = Some(Camera::new(target + DVec3::new(0.0, -6.0, 3.0), target, 50.0));
/// # }
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ViewOverrides {
    /// Stands in for the scene's camera.
    pub camera: Option<Camera>,
    /// Whether to leave out all colliders but planes.
    pub hide_obstacles: bool,
    /// The names of systems whose elements are left out. They still move, and act on others.
    pub hidden_systems: Vec<String>,
    /// Whether to draw what `guides.forces` does, even if the scene does not ask for it.
    pub mark_forces: bool,
    /// Whether to draw what `guides.field` does, even if the scene does not ask for it.
    pub show_field: bool,
    /// Stands in for what the scene's pool table shows.
    pub table: Option<TableView>,
    /// Lines to draw over the picture.
    #[doc(hidden)]
    pub overlay: Overlay,
}

/// What a pool table shows, for a game that plays its own shots. The table's shape and cloth stay the scene's.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TableView {
    /// The balls on the cloth, and those that are still dropping.
    pub balls: Vec<BallPose>,
    /// The cue, if anyone is at the table.
    pub cue: Option<CuePose>,
    /// Stands in for the table's `room`.
    pub room: Option<Room>,
    /// Stands in for the table's `party`.
    pub party: Option<bool>,
}

impl TableView {
    /// Changes a drawing that is a pool table's, and leaves any other alone.
    pub(super) fn apply(&self, drawing: &mut Drawing) {
        let Drawing::Custom(custom) = drawing else { return };
        let Some(own) = custom.downcast_ref::<Tabletop>() else { return };
        let room = self.room.map_or(own.decor.room, |room| match room {
            Room::Quiet => tabletop::Room::Quiet,
            Room::Casino => tabletop::Room::Casino,
            Room::None => tabletop::Room::None,
        });
        let decor = Decor { room, party: self.party.unwrap_or(own.decor.party), ..own.decor };
        *custom =
            Arc::new(Tabletop { cut: own.cut.clone(), decor, balls: self.balls.clone(), cue: self.cue });
    }
}
