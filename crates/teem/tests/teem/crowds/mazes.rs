//! Random plans with narrow places, for the tests and for the validation page.

/// A linear congruential generator, with Knuth's constants.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut dice = Self(seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        dice.between(0.0, 1.0);
        dice
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 40) as f64 / f64::from(1 << 24)
    }
}

/// Two rooms with obstacles between them from x = 0 to 8, whose people change sides: a scene, and how many it has.
/// The plan is turned at random. Every gap on the way is at least 4 cm wider than the widest body.
pub fn two_way(seed: u64) -> (String, u32) {
    let mut dice = Dice::new(seed);
    let (radius, least) = if dice.between(0.0, 1.0) < 0.3 { ("[0.15, 0.23]", 0.5) } else { ("0.18", 0.4) };
    let solids = match seed % 4 {
        0 => blocks(&mut dice, least),
        1 => gates(&mut dice, least),
        2 => rows(&mut dice, least),
        _ => crooked_passage(&mut dice, least),
    };
    let (sine, cosine) = dice.between(0.0, 6.3).sin_cos();
    let corners = |corners: &[[f64; 2]]| {
        let turned =
            corners.iter().map(|[x, y]| format!("{} {}", x * cosine - y * sine, x * sine + y * cosine));
        turned.collect::<Vec<_>>().join(", ")
    };
    let area = |[west, south, east, north]: [f64; 4]| {
        format!(
            "'POLYGON (({}))'",
            corners(&[[west, south], [east, south], [east, north], [west, north], [west, south]])
        )
    };
    let mut lines =
        vec!["version = 1\n[crowd.people]".to_owned(), format!("plan = {}", area([-5.0, 0.0, 13.0, 6.0]))];
    lines.extend(
        solids.into_iter().enumerate().map(|(index, solid)| format!("walls.w{index} = {}", area(solid))),
    );
    let counts = [dice.between(1.0, 36.0) as u32, dice.between(1.0, 36.0) as u32];
    for ((name, wall, start), count) in [("east", 13.0, -5.0), ("west", -5.0, 8.0)].into_iter().zip(counts) {
        let (south, width) = (dice.between(0.0, 4.0), dice.between(0.7, 2.0));
        lines.push(format!(
            "exits.{name} = 'LINESTRING ({})'",
            corners(&[[wall, south], [wall, south + width]])
        ));
        let (start, delay) =
            (area([start, 0.0, start + 5.0, 6.0]), if seed.is_multiple_of(5) { 20 } else { 0 });
        lines.push(format!(
            "groups.{name} = {{ count = {count}, area = {start}, exits = ['{name}'], radius = {radius}, reaction_time = [0, {delay}] }}"
        ));
    }
    (lines.join("\n"), counts[0] + counts[1])
}

/// Twelve blocks with gaps of random widths.
fn blocks(dice: &mut Dice, least: f64) -> Vec<[f64; 4]> {
    let block = |index: u8| {
        let (x, y) = (2.0 * f64::from(index % 4), 2.0 * f64::from(index / 4));
        let [west, south, east, north] = [(); 4].map(|()| dice.between(least / 2.0, 0.65));
        [x + west, y + south, x + 2.0 - east, y + 2.0 - north]
    };
    (0..12).map(block).collect()
}

/// Three walls in a row, each with one opening or two.
fn gates(dice: &mut Dice, least: f64) -> Vec<[f64; 4]> {
    let wall = |west: f64| {
        let (east, first) = (west + dice.between(0.02, 1.5), dice.between(0.0, 1.8));
        let second = if dice.between(0.0, 1.0) < 0.5 { dice.between(3.2, 4.8) } else { 7.0 };
        let [one, other] = [(); 2].map(|()| dice.between(least, 1.1));
        [[west, -1.0, east, first], [west, first + one, east, second], [west, second + other, east, 9.0]]
    };
    [0.0, 3.0, 6.0].into_iter().flat_map(wall).collect()
}

/// Up to three rows between seats, from one room to the other.
fn rows(dice: &mut Dice, least: f64) -> Vec<[f64; 4]> {
    let (mut seats, mut south, mut north) = (Vec::new(), -1.0, dice.between(0.0, 2.0));
    for _ in 0..dice.between(1.0, 4.0) as u8 {
        seats.push([0.0, south, 8.0, north]);
        south = north + dice.between(least, 1.0);
        north = south + 0.5;
    }
    [seats, vec![[0.0, south, 8.0, 7.0]]].concat()
}

/// One passage with two right angles, whose three legs differ in width.
fn crooked_passage(dice: &mut Dice, least: f64) -> Vec<[f64; 4]> {
    let ([first, middle, last], x) = ([(); 3].map(|()| dice.between(least, 1.3)), dice.between(1.0, 5.0));
    vec![
        [0.0, -1.0, 8.0, 1.0],
        [0.0, 1.0 + first, x, 7.0],
        [x + middle, 1.0, 8.0, 4.0],
        [x, 4.0 + last, 8.0, 7.0],
    ]
}
