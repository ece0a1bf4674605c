//! One polygon from several, for programs that take no more.

use geo::{
    Closest, ClosestPoint, CoordsIter, Distance, Euclidean, Line, LineString, MultiPolygon, Point, Polygon,
};
use rstar::RTree;

use super::{areas, linework};

/// Joins the parts of an area by strips that are too narrow to walk on, each at the nearest place.
pub fn connected(area: MultiPolygon) -> MultiPolygon {
    let mut apart = area.0.clone();
    let Some(first) = apart.pop().filter(|_| !apart.is_empty()) else { return area };
    let edges = |part: &Polygon| -> Vec<Line> {
        [part.exterior()].into_iter().chain(part.interiors()).flat_map(LineString::lines).collect()
    };
    let (mut joined, mut strips) = (RTree::bulk_load(edges(&first)), Vec::new());
    let to_joined =
        |corner: Point, joined: &RTree<Line>| match joined.nearest_neighbor(corner)?.closest_point(&corner) {
            Closest::SinglePoint(nearest) | Closest::Intersection(nearest) => {
                Some((Euclidean.distance(corner, nearest), [corner, nearest]))
            }
            Closest::Indeterminate => None,
        };
    while !apart.is_empty() {
        let corners = apart
            .iter()
            .enumerate()
            .flat_map(|(index, part)| part.coords_iter().map(move |corner| (index, Point(corner))));
        let ways = corners.filter_map(|(index, corner)| Some((index, to_joined(corner, &joined)?)));
        let Some((index, (_, ends))) = ways.min_by(|a, b| a.1.0.total_cmp(&b.1.0)) else { break };
        let corners = ends
            .iter()
            .flat_map(|end| linework::square(end.0, linework::HALF_STROKE).coords_iter().collect::<Vec<_>>());
        strips.push(LineString::from_iter(corners));
        edges(&apart.swap_remove(index)).into_iter().for_each(|edge| joined.insert(edge));
    }
    areas::union([&area, &areas::hulls(&strips)])
}
