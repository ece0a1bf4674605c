//! All that a button or a key can ask of the game, and carrying it out.

use eframe::egui::{self, Event, Key};
use glam::DVec2;
use teem::Result;
use teem::internal::core::tabletop::Room;
use teem_billiards::Rack;
use teem_ten_ball::{Call, Skill};

use super::camera::Angle;
use super::{Mode, PoolHall, aim};
use crate::action::Action;
use crate::session::Timeline;

const SLOW_MOTION: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// What the rest of the window does.
    Window(Action),
    Begin(Mode),
    Reset,
    Menu,
    Rack(Rack),
    ToggleBall(usize),
    /// Degrees counterclockwise.
    Turn(f64),
    Power(f64),
    /// To the left and up.
    MoveTip([f64; 2]),
    CenterTip,
    Raise(f64),
    Call(Option<Call>),
    /// Whether to take the shot.
    Choose(bool),
    /// Or skip to the end of the shot.
    Shoot,
    Hint,
    Undo,
    Replay,
    SlowMotion,
    Camera(Angle),
    FollowNext,
    AimLine,
    Preview,
    Markers,
    Room,
    Party,
}

/// Those that are done again while their key is held, and whose step Shift makes fine.
fn adjustment(key: Key, is_fine: bool) -> Option<Order> {
    let step = |coarse: f64, fine: f64| if is_fine { fine } else { coarse };
    let (turn, power, tip, raise) = (step(0.5, 0.02), step(0.025, 0.005), step(0.1, 0.02), step(5.0, 1.0));
    Some(match key {
        Key::ArrowLeft => Order::Turn(turn),
        Key::ArrowRight => Order::Turn(-turn),
        Key::ArrowUp => Order::Power(power),
        Key::ArrowDown => Order::Power(-power),
        Key::W => Order::MoveTip([0.0, tip]),
        Key::A => Order::MoveTip([tip, 0.0]),
        Key::S => Order::MoveTip([0.0, -tip]),
        Key::D => Order::MoveTip([-tip, 0.0]),
        Key::E => Order::Raise(raise),
        Key::Q => Order::Raise(-raise),
        _ => return None,
    })
}

const KEYS: [(Key, Order); 19] = [
    (Key::Enter, Order::Shoot),
    (Key::X, Order::CenterTip),
    (Key::T, Order::Hint),
    (Key::U, Order::Undo),
    (Key::R, Order::Replay),
    (Key::N, Order::Reset),
    (Key::Z, Order::SlowMotion),
    (Key::Num1, Order::Camera(Angle::BehindCue)),
    (Key::Num2, Order::Camera(Angle::Overhead)),
    (Key::Num3, Order::Camera(Angle::Free)),
    (Key::Num4, Order::FollowNext),
    (Key::L, Order::AimLine),
    (Key::P, Order::Preview),
    (Key::K, Order::Markers),
    (Key::B, Order::Room),
    (Key::Y, Order::Party),
    (Key::Escape, Order::Menu),
    (Key::Space, Order::Window(Action::PlayPause)),
    (Key::M, Order::Window(Action::Mute)),
];

impl Order {
    pub fn key(self) -> Option<Key> {
        KEYS.iter().find(|(_, order)| *order == self).map(|(key, _)| *key)
    }

    /// Those whose keys were pressed this frame, in that order.
    pub fn pressed(context: &egui::Context) -> Vec<Self> {
        let order_of = |event: &Event| match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } if !modifiers.command => {
                let once = KEYS.iter().find(|(known, _)| *known == key && !repeat).map(|(_, order)| *order);
                once.or(adjustment(key, modifiers.shift))
            }
            _ => None,
        };
        context.input(|input| input.events.iter().filter_map(order_of).collect())
    }
}

impl PoolHall {
    pub(super) fn carry_out(&mut self, order: Order, timeline: &mut Timeline) -> Result<()> {
        let play = &mut self.play;
        match order {
            Order::Window(action) => self.for_window.push(action),
            Order::Begin(mode) => {
                (self.mode, self.shows_menu, timeline.is_playing) = (Some(mode), false, true);
                self.play = self.setup.begin(mode, &self.settings);
            }
            Order::Menu => self.shows_menu = !self.shows_menu || self.mode.is_none(),
            Order::Room if self.decor.room == Room::Casino => self.decor.room = Room::Quiet,
            Order::Room => self.decor.room = Room::Casino,
            Order::Party => self.decor.party ^= true,
            _ if self.shows_menu => {}

            Order::Reset => {
                return self.mode.map_or(Ok(()), |mode| self.carry_out(Order::Begin(mode), timeline));
            }
            Order::Undo => play.undo(),
            Order::Replay if play.watched().is_none() => {
                play.watch(true);
                timeline.is_playing = true;
            }
            Order::Shoot if play.watched().is_some() => play.finish_watching(),
            Order::SlowMotion => timeline.speed = if timeline.speed == 1.0 { SLOW_MOTION } else { 1.0 },
            Order::Camera(angle) => self.operator.angle = angle,
            Order::FollowNext => self.operator.follow_next(&play.now.game),
            Order::AimLine => self.aids.aim_line ^= true,
            Order::Preview => self.aids.preview ^= true,
            Order::Markers => self.aids.markers ^= true,
            Order::Choose(takes_shot) => play.now.game.choose(takes_shot),
            _ if !play.is_aiming() => {}

            Order::Shoot => {
                play.shoot();
                timeline.is_playing = true;
            }
            Order::Hint => play.think_as(Skill::EXPERT)?,
            Order::Call(call) => play.call = call,
            Order::ToggleBall(ball) => play.toggle_ball(ball),
            Order::Rack(rack) => {
                play.remember();
                (play.now.game, play.last) = (self.setup.free_rack(rack), None);
                play.now.strike.direction = 90.0;
            }
            Order::Turn(degrees) => play.now.strike.direction += degrees,
            Order::Power(more) => {
                let power = aim::power(&play.now.strike) + more;
                aim::set_power(&mut play.now.strike, power);
            }
            Order::MoveTip(shift) => {
                let tip = DVec2::new(play.now.strike.side, play.now.strike.vertical) + DVec2::from(shift);
                aim::set_tip(&mut play.now.strike, tip);
            }
            Order::CenterTip => play.now.strike = play.now.strike.with_tip(0.0, 0.0).with_elevation(0.0),
            Order::Raise(degrees) => {
                let elevation = play.now.strike.elevation + degrees;
                aim::set_elevation(&mut play.now.strike, elevation);
            }
            Order::Replay => {}
        }
        Ok(())
    }
}
