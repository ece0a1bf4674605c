//! What a scene will need, found out without running it.

use teem_core::{Plan, Result, memory};
use teem_world::colliders::Meshes;

use super::Scene;
use crate::simulation::couplings;
use crate::systems::{Starter, SystemEntry};

/// What [`Scene::check`] finds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The steps of a whole run, where that is known beforehand.
    pub steps: Option<u64>,
    /// The names of the forces.
    pub forces: Vec<String>,
    /// The names of the colliders.
    pub colliders: Vec<String>,
    /// The systems.
    pub systems: Vec<SystemOutline>,
    /// What is amiss in the files that it names, but does not stop it.
    pub warnings: Vec<String>,
}

/// One system of an [`Outline`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SystemOutline {
    /// Its name in the scene.
    pub name: String,
    /// The table that it is in, such as `particles`.
    pub kind: &'static str,
    /// The most elements that it can hold.
    pub capacity: u64,
    /// The memory that its state takes when it is full.
    pub bytes: u64,
}

impl Scene {
    /// Reads the files that the scene names and sees that it fits in memory, as starting it would.
    pub fn check(&self) -> Result<Outline> {
        let meshes = self.load_meshes()?;
        let entries = self.spec().systems.entries();
        let plans = self.plan(&entries)?;
        let systems = entries.iter().zip(plans).map(|(entry, (plan, _))| SystemOutline {
            name: entry.name().to_owned(),
            kind: entry.kind(),
            capacity: plan.capacity,
            bytes: plan.capacity * plan.bytes_each,
        });
        Ok(Outline {
            steps: self.steps(),
            warnings: [meshes.warnings(), &self.check_picture()?].concat(),
            forces: self.spec().forces.keys().cloned().collect(),
            colliders: self.spec().colliders.keys().cloned().collect(),
            systems: systems.collect(),
        })
    }

    pub(crate) fn load_meshes(&self) -> Result<Meshes> {
        Meshes::load(&self.spec().colliders, &*self.assets).map_err(|error| self.locate(error))
    }

    /// Reads the files of the picture and the sound, and gives their warnings.
    pub(crate) fn check_picture(&self) -> Result<Vec<String>> {
        for (name, spec) in &self.spec().systems.particles {
            let Some(texture) = &spec.look.sprites.texture else { continue };
            teem_render::read_sheet(texture, &*self.assets)
                .map_err(|error| self.locate(error.under("texture").under(name).under("particles")))?;
        }
        let mut warnings = teem_render::check_files(&self.spec().stage, &*self.assets)
            .map_err(|error| self.locate(error))?;
        warnings.extend(self.sound()?.and_then(|sound| sound.recording.warning.clone()));
        Ok(warnings)
    }

    /// The same after an edit, unless that has left alone all the keys that name such files.
    pub(crate) fn check_picture_unless_like(&self, checked: &Self) -> Result<()> {
        let [new, old] = [self, checked].map(|scene| {
            let (spec, stage) = (scene.spec(), &scene.spec().stage);
            let textures = spec.systems.particles.values().map(|system| &system.look.sprites.texture);
            let models = stage.models.values().map(|model| &model.source);
            let (camera, sky) = (&stage.camera, stage.sky.as_ref().map(|sky| &sky.backdrop));
            (Vec::from_iter(textures), Vec::from_iter(models), &camera.file, &camera.name, sky, &spec.sound)
        });
        if new == old { Ok(()) } else { self.check_picture().map(drop) }
    }

    pub(crate) fn plan<'a>(
        &self,
        entries: &'a [Box<dyn SystemEntry + '_>],
    ) -> Result<Vec<(Plan, Starter<'a>)>> {
        let mut bytes = 0;
        let plans = entries.iter().map(|entry| self.plan_system(&**entry, &mut bytes));
        let plans: Vec<_> = plans.collect::<Result<_>>()?;
        let (names, capacities): (Vec<_>, Vec<_>) =
            entries.iter().zip(&plans).map(|(entry, (plan, _))| (entry.name(), plan.capacity)).unzip();
        couplings::check(self.spec(), &names, &capacities).map_err(|error| self.locate(error))?;
        Ok(plans)
    }

    /// Adds its memory to `bytes`, and refuses it if the machine has less than that.
    pub(crate) fn plan_system<'a>(
        &self,
        entry: &'a dyn SystemEntry,
        bytes: &mut u64,
    ) -> Result<(Plan, Starter<'a>)> {
        let (plan, starter) = entry.plan(&*self.assets).map_err(|error| self.locate(error))?;
        *bytes += plan.capacity * plan.bytes_each;
        let locate = |error: teem_core::Error| {
            self.locate(error.under(plan.capacity_key).under(entry.name()).under(entry.kind()))
        };
        memory::check(*bytes).map_err(locate)?;
        Ok((plan, starter))
    }
}
