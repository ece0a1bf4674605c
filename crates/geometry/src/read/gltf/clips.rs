//! Animations.

use gltf_json::animation as json;
use teem_core::Result;

use super::accessor::BufferData;
use super::nodes::NodeTree;
use super::{checked_enum, invalid, item};
use crate::animation::unit_rotation;
use crate::read::printable;
use crate::{Channel, Clip, Interpolation, Node, Property};

pub(super) fn read(tree: &NodeTree, data: &mut BufferData, nodes: &mut [Node]) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for (index, animation) in data.root.animations.iter().enumerate() {
        let channels = animation.channels.iter().map(|it| channel(it, &animation.samplers, tree, data));
        let channels = channels.collect::<Result<Vec<_>>>()?;
        // The format forbids a matrix on a node that moves, but exporters write one.
        for channel in channels.iter().filter(|channel| channel.property != Property::Weights) {
            let node = &mut nodes[channel.node];
            if let Some((scale, rotation, translation)) =
                node.matrix.take().map(|it| it.to_scale_rotation_translation())
            {
                (node.scale, node.rotation, node.translation) =
                    (scale, unit_rotation(&rotation.to_array()), translation);
            }
        }
        let name = animation.name.as_deref().filter(|name| !name.is_empty());
        clips.push(Clip {
            name: name.map_or_else(|| index.to_string(), printable),
            duration: channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max),
            stride: None,
            channels,
        });
    }
    Ok(clips)
}

fn channel(
    channel: &json::Channel,
    samplers: &[json::Sampler],
    tree: &NodeTree,
    data: &mut BufferData,
) -> Result<Channel> {
    let sampler = item(samplers, channel.sampler, "animation sampler")?;
    let (property, width) = match checked_enum(channel.target.path, "an animation's target")? {
        json::Property::Translation => (Property::Translation, 3),
        json::Property::Rotation => (Property::Rotation, 4),
        json::Property::Scale => (Property::Scale, 3),
        json::Property::MorphTargetWeights => (Property::Weights, 1),
    };
    let (interpolation, slots) = match checked_enum(sampler.interpolation, "an animation's interpolation")? {
        json::Interpolation::Step => (Interpolation::Step, 1),
        json::Interpolation::Linear => (Interpolation::Linear, 1),
        json::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let (times, values) = (data.shared_floats(sampler.input, 1)?, data.shared_floats(sampler.output, width)?);
    if times.is_empty() || !times.is_sorted() {
        return Err(invalid(format!(
            "the key times in accessor {} are absent or out of order",
            sampler.input
        )));
    }
    let needed = times.len() * slots * width;
    if values.len() != needed && !(property == Property::Weights && values.len().is_multiple_of(needed)) {
        return Err(invalid(format!(
            "accessor {} does not have a value for each of {} keys",
            sampler.output,
            times.len()
        )));
    }
    Ok(Channel { node: tree.model_index(channel.target.node)?, property, interpolation, times, values })
}
