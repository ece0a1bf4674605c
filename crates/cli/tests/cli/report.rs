//! `teem report`, on walks whose figures are known beforehand.

use serde_json::json;

use crate::desk::Desk;

/// One person enters every two seconds, and walks 20 m at a meter a second.
const PARADE: &str = r#"version = 1
seed = 7
description = "</p><script>alert(1)</script>"
[crowd.people]
plan = "hall.wkt"
exits."<img src=x>" = "LINESTRING (21 0, 21 2)"
lines."a & \"b\"" = "LINESTRING (11 0, 11 2)"
groups."</svg><script>" = { count = 20, rate = 0.5, speed = 1, area = "POLYGON ((0.99 0.99, 1.01 0.99, 1.01 1.01, 0.99 1.01))" }
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("parade.toml", PARADE);
    desk.write("hall.wkt", "POLYGON ((0 0, 22 0, 22 2, 0 2, 0 0))");
    desk
}

/// The numbers in the rest of the table row that follows the last `text` among the findings.
fn cells_after(page: &str, text: &str) -> Vec<f64> {
    let findings = page.split("<h2>Inputs").next().unwrap();
    let cells = findings.rsplit_once(text).unwrap().1.split("</tr>").next().unwrap();
    cells.split("<td>").skip(1).map(|cell| cell.split('<').next().unwrap().parse().unwrap()).collect()
}

fn row(page: &str, name: &str) -> Vec<f64> {
    cells_after(page, &format!("{name}</td>"))
}

#[test]
fn the_figures_are_those_of_the_walk_and_names_stay_text() {
    let desk = desk();
    let runs =
        desk.json("report parade.toml --backend cpu --runs 2 --out a.html")["systems"]["people"]["runs"]
            .take();
    assert_eq!(
        json!([runs[0]["seed"], runs[1]["seed"], runs[1]["arrived"], runs[1]["stuck"]]),
        json!([7, 8, 20, 0])
    );
    let alone = desk.json("run parade.toml --backend cpu --seed 8");
    assert_eq!(runs[1]["last_arrival"].as_f64(), alone["systems"]["people"]["last_arrival"].as_f64());

    let page = desk.read("a.html");
    for (name, first) in [("a &amp; &quot;b&quot;", 10.0), ("&lt;img src=x&gt;", 20.0)] {
        let [people, from, to, flow] = row(&page, name)[..] else { panic!() };
        assert!(
            people == 20.0 && flow == 0.5 && (from - first).abs() < 0.5 && (to - from - 38.0).abs() < 0.3,
            "{from} {to}"
        );
    }
    // One person in each square of 4 m². The exit halves the last of ten squares, and the parade's two ends
    // spread its ten spans of time over eleven.
    let [density, speed, _] = cells_after(&page, "<th>Weidmann (m/s)</th></tr>")[..] else { panic!() };
    assert!((density - 0.25 * 0.95 * 10.0 / 11.0).abs() < 0.015 && speed == 1.0, "{density} {speed}");
    assert!(page.contains("hall.wkt</td><td>37</td>") && page.contains("not a certified life-safety tool"));
    assert!(
        !page.contains("<script") && !page.contains("<img") && page.contains("&lt;/svg&gt;&lt;script&gt;")
    );
    assert_eq!(page.matches("href=").count(), page.matches("href=\"data:").count());
}

#[test]
fn a_standing_crowds_density_is_mapped() {
    let desk = desk();
    desk.write("still.toml", "version = 1\nduration = 8\n[crowd.people]\nplan = 'POLYGON ((0 0, 10 0, 10 10, 0 10))'\ngroups.all = { initial = 'rows.csv' }");
    let rows = (0..400).map(|index| {
        format!("{},{}\n", 0.26 + 0.499 * f64::from(index % 20), 0.26 + 0.499 * f64::from(index / 20))
    });
    desk.write("rows.csv", format!("x,y\n{}", rows.collect::<String>()));
    desk.run("report still.toml --backend cpu --runs 1 --out a.html");
    let page = desk.read("a.html");
    let peak: f64 = page.split_once("Highest density<b>").unwrap().1[..3].parse().unwrap();
    assert!((3.9..4.6).contains(&peak), "{peak}");
}

#[test]
fn those_who_are_left_behind_are_not_hidden() {
    let desk = desk();
    desk.write(
        "shut.toml",
        format!("{PARADE}patience = 5\ndoors.fire = {{ line = 'LINESTRING (15 0, 15 2)', closes = 47 }}"),
    );
    let run = desk.json("report shut.toml --backend cpu --runs 1 --out a.html")["systems"]["people"]["runs"]
        [0]
    .take();
    assert_eq!(json!([run["arrived"], run["stuck"]]), json!([17, 3]));
    let page = desk.read("a.html");
    let [_, seed, x, ..] = row(&page, "&lt;/svg&gt;&lt;script&gt;")[..] else { panic!() };
    assert!(page.contains("Incomplete") && seed == 7.0 && x < 15.0);

    desk.run("report parade.toml --backend cpu --runs 1 --duration 30 --out a.html");
    assert!(desk.read("a.html").contains("Incomplete"));
}

#[test]
fn what_cannot_be_reported_is_refused_before_any_run() {
    let desk = desk();
    assert!(desk.refusal("report coast.toml --out a.html").contains("no crowd"));
    assert!(desk.refusal("report parade.toml --out a.pdf").contains(".html"));
    assert!(desk.refusal("report parade.toml --out nowhere/a.html").contains("folder"));
    assert!(desk.refusal("report parade.toml --out a.html --runs 0").contains("--runs"));
    desk.write("scene.html", PARADE);
    assert!(desk.refusal("report scene.html --out scene.html").contains("overwrite"));
}
