// What the engine asks of the page. `crates/viewer/src/platform/browser/page.rs` declares these.

import { backendChoice, element, showProblem } from "./views.js";

export { Speaker } from "./speaker.js";

/** ms: a browser must have begun a download before its data is let go. */
const DOWNLOAD_PATIENCE = 60_000;

/** Opens the browser's picker for files with these extensions, which are separated by spaces, or for any. */
export function pickFiles(extensions) {
  element("picker").accept = extensions.split(" ").filter(Boolean).map((extension) => `.${extension}`).join();
  element("picker").click();
}

export function downloadText(name, text) {
  download(name, new Blob([text], { type: "application/toml" }));
}

/** As PNG. `rgba` is a view of the engine's memory, and is copied at once. */
export function downloadPicture(name, width, height, rgba) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.putImageData(new ImageData(new Uint8ClampedArray(rgba), width, height), 0, 0);
  canvas.toBlob((blob) => download(name, blob), "image/png");
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE);
}

/** The address that the running scene was opened by, or last wrote. */
let ownAddress = null;

/** Lets the next scene write over the present address. */
export function claimAddress() {
  ownAddress = location.href;
}

/** Makes the address lead to what is running, unless the user has just gone elsewhere. */
export function setAddress(scene, backend, text, title) {
  if (location.href !== ownAddress) return;
  const link = new URLSearchParams({ scene });
  if (backend === "cpu") link.set("backend", backend);
  if (text !== undefined) link.set("text", text);
  // Another scene is a step that Back undoes, and an edit is not.
  const last = new URLSearchParams(location.hash.slice(1)).get("scene");
  history[last === null || last === scene ? "replaceState" : "pushState"](null, "", `#${link}`);
  claimAddress();
  backendChoice.set(backend);
  document.title = `${title} – Teem`;
}

export function address() {
  return location.href;
}

/** Whether fingers are all that the user has. */
export function isHandheld() {
  return matchMedia("(pointer: coarse)").matches;
}

export function showGallery() {
  location.hash = "";
}

/** The GPU has compiled the scene's shaders and drawn it. */
export function reportFirstFrame() {
  dispatchEvent(new Event("firstframe"));
}

/** Whether the engine has stopped for good, so that only loading the page again helps. */
export let hasFailed = false;

export function reportFailure(message) {
  hasFailed = true;
  showProblem("The scene has stopped", `${message}\n\nThis page’s address has your edits.`, { isFault: true });
}
