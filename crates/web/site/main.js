// Follows the address: with no scene in it the gallery shows, and else that scene runs.

import { findObstacle, loadEngine } from "./engine.js";
import { keepFiles, listenForFiles } from "./files.js";
import { claimAddress, hasFailed } from "./host.js";
import { backendChoice, currentView, element, show, showLoading, showProblem, showUnsupported } from "./views.js";

const canvas = element("canvas");
const obstacle = findObstacle();

/** Once it has been loaded. */
let engine = null;

/** What could not be opened, and why, in case the user now brings a file that it lacked. */
let refusal = null;

/** One scene opens at a time, and only the latest that was asked for. */
let turns = Promise.resolve();
let latestTurn = 0;

const currentLink = () => new URLSearchParams(location.hash.slice(1));

function stopScene() {
  if (!hasFailed) engine?.stop();
}

/** Opens a scene with `start`, in place of whatever is showing. `link` is the address's, unless files are opened. */
function open(what, start, link = null) {
  const turn = ++latestTurn;
  stopScene();
  showLoading(what);
  turns = turns.then(async () => {
    const reason = await obstacle;
    try {
      if (!reason) engine = await loadEngine();
      if (turn !== latestTurn) return;
      if (reason) return showUnsupported(reason, what, link);
      claimAddress();
      await start();
      if (turn !== latestTurn) return stopScene();
      const uncover = () => {
        if (turn !== latestTurn || hasFailed) return;
        show("scene");
        canvas.focus();
      };
      addEventListener("firstframe", uncover, { once: true });
    } catch (error) {
      if (turn !== latestTurn || hasFailed) return;
      refusal = { what, start, message: String(error) };
      // The engine refuses bad input with a string.
      showProblem(`Teem cannot open ${what}`, refusal.message, { isFault: typeof error !== "string" });
    }
  });
}

function followAddress() {
  if (hasFailed) return location.reload();
  const link = currentLink();
  const scene = link.get("scene");
  if (scene === null) {
    latestTurn++;
    stopScene();
    show("gallery");
    if (link.has("install")) element("install").scrollIntoView();
    return;
  }
  const backend = link.get("backend") ?? backendChoice.get();
  backendChoice.set(backend);
  open(`“${scene.slice(0, 60)}”`, () => engine.openLink(canvas, scene, link.get("text"), backend), link);
}

async function receive(files) {
  if (hasFailed) return;
  const names = files.map((file) => file.name);
  const keepThen = (start) => () => keepFiles(engine, files).then(start);
  const deliver = keepThen(() => engine.openFiles(canvas, names, backendChoice.get()));
  const wasLacking = (name) => refusal?.message.includes(`does not have the file ${name};`);
  if (currentView() === "scene") {
    deliver().catch((error) => hasFailed || engine.showError(String(error)));
  } else if (currentView() === "problem" && names.some(wasLacking)) {
    open(refusal.what, keepThen(refusal.start));
  } else {
    history.pushState(null, "", "#file");
    open(`“${names.join(", ").slice(0, 60)}”`, deliver);
  }
}

// eframe hears of a finger both as a touch and as a pointer. The window goes by the touches.
for (const type of ["pointerdown", "pointerup"]) {
  const hideTouch = (event) => event.pointerType === "touch" && event.target === canvas && event.stopPropagation();
  addEventListener(type, hideTouch, { capture: true });
}

element("reload").addEventListener("click", () => location.reload());
element("use-cpu").addEventListener("click", () => {
  const link = currentLink();
  backendChoice.set("cpu");
  if (!link.has("scene")) return open(refusal.what, refusal.start);
  link.set("backend", "cpu");
  location.hash = `#${link}`;
});
addEventListener("hashchange", followAddress);
listenForFiles(receive);
followAddress();

obstacle.then((reason) => {
  element("no-webgpu").hidden = !reason;
  element("backend").hidden = Boolean(reason);
  // The engine arrives while the user looks at the pictures. If it does not, opening a scene tries again.
  if (!reason && !navigator.connection?.saveData) loadEngine().catch(() => {});
});
