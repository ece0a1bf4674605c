//! Where crowds walk, and the walkers that stand for their people.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use teem_core::Result;
use teem_geometry::{Mesh, ModelSpec};
use teem_world::colliders::Look;

use super::Stage;
use super::eye::Eye;
use super::pages::Run;
use super::props::{Herd, Members, Prop, Props, Recipe};
use crate::Bounds;

/// m: the side of a floor's tiles, which give the eye a scale.
const TILE: f32 = 1.0;

/// One crowd's surroundings. Positions are from the stage's origin.
#[derive(Clone)]
pub struct Venue {
    /// The crowd's name.
    pub system: String,
    /// What is walked on.
    pub floors: Built,
    /// Walls, stairs and obstacles.
    pub walls: Built,
    /// Exits, doors and goals, in brighter paint.
    pub marks: Built,
    /// The height and the linear color of endless ground, if the scene has none of its own.
    pub ground: Option<(f32, Vec3)>,
    /// Around everyone, unless the ground is open.
    pub bounds: Option<Bounds>,
    /// m: the side of the neighbor grid's cells, if they are to be shown.
    pub grid_cell: Option<f32>,
    /// m: people whose feet are higher are left out.
    pub ceiling: Option<f32>,
}

/// A mesh that is the same as another only if it is that very one, so that comparing costs nothing.
#[derive(Clone)]
pub struct Built(pub Arc<Mesh>);

impl PartialEq for Built {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What a crowd changes about the way that a prop is drawn.
#[derive(Clone, Copy, Default)]
pub struct Dressing {
    /// m: the side of the tiles on its level faces, or zero for none.
    pub tile: f32,
    /// Whether those are dark and light by turns.
    pub is_checkered: bool,
    /// Whether its members are people: each has their own build, and comes to rest as they slow down.
    pub is_people: bool,
    /// m: members above this are left out.
    pub ceiling: Option<f32>,
}

impl Props {
    /// Adds a venue to the props of the scene itself.
    pub(super) fn venue(
        &mut self,
        venue: &Venue,
        stage: &Stage,
        eye: &Eye,
        runs: &[Run],
        props: &mut Vec<Prop>,
    ) -> Result<()> {
        let paving = Dressing {
            tile: venue.grid_cell.unwrap_or(TILE),
            is_checkered: venue.grid_cell.is_some(),
            ..Dressing::default()
        };
        let walls = (!stage.hide_obstacles).then_some((&venue.walls, Dressing::default(), 1.0));
        for (mesh, dressing, brightness) in
            [(&venue.floors, paving, 1.0), (&venue.marks, Dressing::default(), 1.25)].into_iter().chain(walls)
        {
            let prop = self.plain(Recipe::Built(mesh.clone()), false, stage)?;
            props.extend(prop.map(|prop| Prop {
                bounds: Some(prop.figure.bounds),
                color: Vec3::splat(brightness),
                dressing,
                ..prop
            }));
        }
        if let Some((height, color)) = venue.ground {
            let (below, size) = (eye.position.with_z(height), (eye.position.z - height).abs().max(0.1));
            let transform = Affine3A::from_translation(below) * Affine3A::from_scale(Vec3::splat(size));
            props.extend(self.plain(Recipe::Ground, false, stage)?.map(|prop| Prop {
                transform,
                color,
                ..prop
            }));
        }
        if venue.bounds.is_none() {
            let is_ground =
                |prop: &&mut Prop| prop.bounds.is_none() && (venue.ground.is_some() || paving.is_checkered);
            props.iter_mut().filter(is_ground).for_each(|prop| prop.dressing = paving);
        }
        self.people(venue, stage, runs, props)
    }

    /// Draws a crowd as walkers, unless the scene gives it a model.
    fn people(&mut self, venue: &Venue, stage: &Stage, runs: &[Run], props: &mut Vec<Prop>) -> Result<()> {
        let has_own_model =
            stage.spec.models.values().any(|model| model.system.as_ref() == Some(&venue.system));
        for run in runs.iter().filter(|run| run.system == venue.system) {
            if !has_own_model {
                let recipe = Recipe::Model { source: ModelSpec::named("person"), is_repainted: true };
                let herd = Herd {
                    page: run.page.clone(),
                    len: run.len,
                    members: Members::Oriented,
                    is_sized: false,
                    spin: None,
                };
                let prop = self.plain(recipe, true, stage)?;
                props.extend(prop.map(|prop| Prop {
                    herd: Some(herd),
                    bounds: Some(stage.surroundings()),
                    ..prop
                }));
            }
            for prop in props
                .iter_mut()
                .filter(|prop| prop.herd.as_ref().is_some_and(|herd| herd.page.buffer == run.page.buffer))
            {
                prop.dressing =
                    Dressing { is_people: !has_own_model, ceiling: venue.ceiling, ..Dressing::default() };
                // One sharp shadow map can hold a building.
                let reach = prop.figure.bounds.radius() * 2.0;
                prop.bounds = venue
                    .bounds
                    .map(|bounds| Bounds::centered(bounds.center(), bounds.size() / 2.0 + reach))
                    .or(prop.bounds);
            }
        }
        Ok(())
    }

    /// A figure in its own colors, where it was made.
    fn plain(&mut self, recipe: Recipe, is_many: bool, stage: &Stage) -> Result<Option<Prop>> {
        Ok(self.figure(recipe, is_many, stage)?.map(|figure| Prop {
            figure,
            transform: Affine3A::IDENTITY,
            anchor: Vec3::ZERO,
            color: Vec3::ONE,
            look: Look::default(),
            bounds: None,
            herd: None,
            dressing: Dressing::default(),
        }))
    }
}
