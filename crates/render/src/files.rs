//! Checks the files that a scene's picture needs, without a GPU.

use teem_core::{Assets, Result};

use crate::spec::StageSpec;
use crate::{CameraFile, panorama};

/// Reads every file that `stage` names, and returns warnings about faults that leave them usable.
pub fn check_files(stage: &StageSpec, assets: &dyn Assets) -> Result<Vec<String>> {
    CameraFile::named_by(&stage.camera, assets)?;
    if let Some(sky) = &stage.sky {
        panorama::read(&sky.backdrop, assets).map_err(|error| error.under("sky"))?;
    }
    let mut warnings = Vec::new();
    for (name, model) in stage.models.iter().filter(|(_, model)| model.block().is_none()) {
        warnings
            .extend(model.source.load(assets).map_err(|error| error.under(name).under("models"))?.warnings);
    }
    Ok(warnings)
}
