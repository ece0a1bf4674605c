//! Solving a diffusion equation over cells at a cost that follows their number: conjugate gradients, with a
//! cycle of aggregation multigrid (Braess, 1995) as the preconditioner.
//!
//! Several equations with the same conductances are solved side by side, which costs little more than one.

use std::ops;

/// On real plans, this many iterations leave 99 % of a stream's directions within 3° of where more would take them.
const ITERATIONS: usize = 8;

/// A coarse level's correction is too small, since it is constant over each aggregate.
const OVERCORRECTION: f32 = 1.6;

/// A level with at most this many nodes is only smoothed.
const COARSEST: usize = 8;

/// A neighbor joins a node's aggregate if it has at least this share of that node's greatest conductance.
const STRONG: f32 = 0.25;

/// A number for each of `N` equations.
#[derive(Clone, Copy)]
pub(super) struct Batch<const N: usize>(pub [f32; N]);

impl<const N: usize> Batch<N> {
    pub const ZERO: Self = Self([0.0; N]);
}

macro_rules! operators {
    ($($operator:ident $method:ident $sign:tt),*) => {$(
        impl<const N: usize> ops::$operator for Batch<N> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| self.0[index] $sign other.0[index]))
            }
        }
    )*};
}

operators!(Add add +, Sub sub -, Mul mul *);

impl<const N: usize> ops::Mul<f32> for Batch<N> {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        self * Self([factor; N])
    }
}

/// Nodes that are joined by conductances.
pub(super) struct Network {
    /// For each node, the index of its first entry in `links`.
    starts: Vec<u32>,
    /// Each pair stands once, with the later of its nodes: the earlier one, and the conductance.
    links: Vec<(u32, f32)>,
    /// The sum of each node's conductances.
    totals: Vec<f32>,
    /// Each node's aggregate, and the network of those.
    coarser: Option<(Vec<u32>, Box<Network>)>,
}

impl Network {
    /// Builds the hierarchy of levels. Each pair is listed once or more, in either order.
    pub fn new(nodes: usize, pairs: &[(u32, u32, f32)]) -> Self {
        let mut ends = vec![0u32; nodes + 1];
        pairs.iter().for_each(|(a, b, _)| ends[*a.max(b) as usize + 1] += 1);
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        let (mut listed, mut totals) = (vec![(0, 0.0); pairs.len()], vec![0.0; nodes]);
        for &(a, b, conductance) in pairs {
            listed[ends[a.max(b) as usize] as usize] = (a.min(b), conductance);
            ends[a.max(b) as usize] += 1;
            [a, b].into_iter().for_each(|node| totals[node as usize] += conductance);
        }
        let (mut starts, mut links, mut first) = (vec![0], Vec::<(u32, f32)>::with_capacity(pairs.len()), 0);
        for &end in &ends[..nodes] {
            let row = links.len();
            for &(other, conductance) in &listed[std::mem::replace(&mut first, end) as usize..end as usize] {
                match links[row..].iter_mut().find(|(known, _)| *known == other) {
                    Some((_, sum)) => *sum += conductance,
                    None => links.push((other, conductance)),
                }
            }
            starts.push(links.len() as u32);
        }
        let mut network = Self { starts, links, totals, coarser: None };
        network.coarser = (nodes > COARSEST && !pairs.is_empty()).then(|| network.coarsened());
        network
    }

    /// Solves `leaks x + outflow(x) = sources`. `add_outflow` is symmetric, and about that of this network. Every
    /// leak is above zero.
    pub fn solve<const N: usize>(
        &self,
        leaks: &[Batch<N>],
        sources: Vec<Batch<N>>,
        add_outflow: impl Fn(&[Batch<N>], &mut [Batch<N>]),
    ) -> Vec<Batch<N>> {
        let dot = |a: &[Batch<N>], b: &[Batch<N>]| {
            let products = a.iter().zip(b).map(|(a, b)| *a * *b);
            products.fold([0.0; N], |sums, product| {
                std::array::from_fn(|index| sums[index] + f64::from(product.0[index]))
            })
        };
        // An equation that is solved already has nothing to divide by.
        let ratio = |a: [f64; N], b: [f64; N]| {
            Batch(std::array::from_fn(
                |index| if b[index] > 0.0 { (a[index] / b[index]) as f32 } else { 0.0 },
            ))
        };
        let resistances = self.resistances(leaks);
        let [mut solution, mut direction, mut scratch] = [(); 3].map(|()| vec![Batch::ZERO; leaks.len()]);
        let (mut residual, mut last_energy) = (sources, [0.0; N]);
        for _ in 0..ITERATIONS {
            self.cycle(&resistances, &residual, &mut scratch);
            let energy = dot(&residual, &scratch);
            let kept = ratio(energy, std::mem::replace(&mut last_energy, energy));
            for ((direction, scratch), leak) in direction.iter_mut().zip(&mut scratch).zip(leaks) {
                *direction = *scratch + kept * *direction;
                *scratch = *leak * *direction;
            }
            add_outflow(&direction, &mut scratch);
            let step = ratio(energy, dot(&direction, &scratch));
            solution.iter_mut().zip(&direction).for_each(|(value, change)| *value = *value + step * *change);
            residual.iter_mut().zip(&scratch).for_each(|(value, change)| *value = *value - step * *change);
        }
        solution
    }

    /// The links to earlier nodes.
    fn links(&self, node: usize) -> impl Iterator<Item = (usize, f32)> {
        let links = &self.links[self.starts[node] as usize..self.starts[node + 1] as usize];
        links.iter().map(|(other, conductance)| (*other as usize, *conductance))
    }

    /// For this level and each coarser one: one over the sum of each node's leak and conductances.
    fn resistances<const N: usize>(&self, leaks: &[Batch<N>]) -> Vec<Vec<Batch<N>>> {
        let own = leaks
            .iter()
            .zip(&self.totals)
            .map(|(leak, total)| Batch(leak.0.map(|leak| 1.0 / (leak + total))));
        let mut levels = vec![own.collect()];
        if let Some((aggregates, coarse)) = &self.coarser {
            let mut sums = vec![Batch::ZERO; coarse.totals.len()];
            aggregates
                .iter()
                .zip(leaks)
                .for_each(|(aggregate, leak)| sums[*aggregate as usize] = sums[*aggregate as usize] + *leak);
            levels.extend(coarse.resistances(&sums));
        }
        levels
    }

    /// One V-cycle from zero, with Gauss and Seidel's smoothing: forward, and then back.
    fn cycle<const N: usize>(
        &self,
        resistances: &[Vec<Batch<N>>],
        sources: &[Batch<N>],
        values: &mut [Batch<N>],
    ) {
        let with_earlier = |node: usize, sum: Batch<N>, values: &[Batch<N>]| {
            self.links(node).fold(sum, |sum, (other, conductance)| sum + values[other] * conductance)
        };
        let pass_back = |node: usize, value: Batch<N>, inflows: &mut [Batch<N>]| {
            self.links(node)
                .for_each(|(other, conductance)| inflows[other] = inflows[other] + value * conductance);
        };
        // What flows in from later nodes is all that the forward sweep leaves of each equation.
        let mut inflows = vec![Batch::ZERO; values.len()];
        for node in 0..values.len() {
            values[node] = with_earlier(node, sources[node], values) * resistances[0][node];
            pass_back(node, values[node], &mut inflows);
        }
        if let Some((aggregates, coarse)) = &self.coarser {
            let [mut residuals, mut corrections] = [(); 2].map(|()| vec![Batch::ZERO; coarse.totals.len()]);
            for (aggregate, inflow) in aggregates.iter().zip(&inflows) {
                residuals[*aggregate as usize] = residuals[*aggregate as usize] + *inflow;
            }
            coarse.cycle(&resistances[1..], &residuals, &mut corrections);
            values
                .iter_mut()
                .zip(aggregates)
                .for_each(|(value, aggregate)| *value = *value + corrections[*aggregate as usize]);
        }
        inflows.copy_from_slice(sources);
        for node in (0..values.len()).rev() {
            values[node] = with_earlier(node, inflows[node], values) * resistances[0][node];
            pass_back(node, values[node], &mut inflows);
        }
    }

    /// Each node that has no aggregate yet founds one with its strong neighbors, or else joins a neighbor's.
    fn coarsened(&self) -> (Vec<u32>, Box<Self>) {
        let nodes = self.totals.len();
        // For each node: its strongest neighbor, and the conductance to that.
        let mut strongest: Vec<(usize, f32)> = (0..nodes).map(|node| (node, 0.0)).collect();
        for (node, (other, conductance)) in
            (0..nodes).flat_map(|node| self.links(node).map(move |link| (node, link)))
        {
            for (from, to) in [(node, other), (other, node)] {
                strongest[from] =
                    if conductance > strongest[from].1 { (to, conductance) } else { strongest[from] };
            }
        }
        let (mut aggregates, mut count) = (vec![None; nodes], 0);
        for node in (0..nodes).rev() {
            if aggregates[node].is_some() {
                continue;
            }
            let strong =
                || self.links(node).filter(|link| link.1 >= STRONG * strongest[node].1).map(|link| link.0);
            let is_last = strong().all(|other| aggregates[other].is_some());
            let joined = aggregates[strongest[node].0].filter(|_| is_last);
            for member in strong().chain([node]) {
                aggregates[member].get_or_insert(joined.unwrap_or(count));
            }
            count += u32::from(joined.is_none());
        }
        let (aggregates, mut pairs) = (Vec::from_iter(aggregates.into_iter().flatten()), Vec::new());
        for (node, &own) in aggregates.iter().enumerate() {
            let links = self
                .links(node)
                .map(|(other, conductance)| (own, aggregates[other], conductance / OVERCORRECTION));
            pairs.extend(links.filter(|(own, other, _)| own != other));
        }
        (aggregates, Box::new(Self::new(count as usize, &pairs)))
    }
}
