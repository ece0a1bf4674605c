//! A game with its own window, loop and wgpu device, and Teem inside it. The arrow keys roll the ball.
//!
//!     cargo run --release --package teem --example game
//!
//! `ground.rs` builds the scene, and `fair.rs` has all that it asks of the simulation. This file is the window.

mod fair;
mod ground;

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use teem::{Gpu, Renderer, wgpu};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use fair::Fair;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// s: after a longer frame the game slows down, and does not try to catch up.
const LONGEST_FRAME: f64 = 0.1;

fn main() -> Result {
    let mut game = Game {
        fair: Fair::open()?,
        screen: None,
        held: HashSet::new(),
        last_frame: Instant::now(),
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut game)?;
    game.outcome
}

struct Game {
    fair: Fair,
    screen: Option<Screen>,
    held: HashSet<PhysicalKey>,
    last_frame: Instant,
    outcome: Result,
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
}

impl Screen {
    fn open(events: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(
            events
                .create_window(Window::default_attributes().with_inner_size(LogicalSize::new(1280, 720)))?,
        );
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(window.clone())?;
        let wishes = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wishes))?;
        let needs =
            wgpu::DeviceDescriptor { required_limits: Gpu::limits_for(&adapter), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&needs))?;
        let configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or("this GPU cannot draw to the window")?;
        surface.configure(&device, &configuration);
        let gpu = Gpu::from_device(device, queue);
        Ok(Self { renderer: Renderer::new(&gpu, configuration.format), window, surface, configuration, gpu })
    }

    fn draw(&mut self, fair: &mut Fair) -> Result {
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        let fits = size == [self.configuration.width, self.configuration.height];
        match fits.then(|| self.surface.get_current_texture()) {
            Some(
                wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame),
            ) => {
                self.renderer.draw(
                    &mut fair.simulation,
                    &frame.texture.create_view(&Default::default()),
                    size,
                )?;
                self.gpu.queue().present(frame);
            }
            _ => {
                [self.configuration.width, self.configuration.height] = size;
                self.surface.configure(self.gpu.device(), &self.configuration);
            }
        }
        self.window.set_title(&format!("The fair: {} visits, {} bounces", fair.visits, fair.bounces));
        self.window.request_redraw();
        Ok(())
    }
}

impl Game {
    fn frame(&mut self) -> Result {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        let held = |key| f64::from(self.held.contains(&PhysicalKey::Code(key)));
        let stick = [
            held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft),
            held(KeyCode::ArrowUp) - held(KeyCode::ArrowDown),
        ];
        self.fair.update(elapsed.min(LONGEST_FRAME), stick)?;
        self.screen.as_mut().map_or(Ok(()), |screen| screen.draw(&mut self.fair))
    }
}

impl ApplicationHandler for Game {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = Screen::open(events).map(|screen| self.screen = Some(screen));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event: KeyEvent { physical_key, state, .. }, .. } => {
                self.held.remove(&physical_key);
                self.held.extend(state.is_pressed().then_some(physical_key));
            }
            WindowEvent::RedrawRequested => self.outcome = self.frame(),
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.outcome.is_err() {
            events.exit();
        }
    }
}
