// Which of the page's views is showing. Whatever is said in them is set as text, never as markup.

export const element = (id) => document.getElementById(id);

export const currentView = () => document.body.dataset.view;

/** px: how far the gallery was scrolled when it was left. */
let galleryScroll = 0;

/** `view` is "gallery", "loading", "scene", "problem" or "unsupported". */
export function show(view) {
  if (currentView() === "gallery") galleryScroll = scrollY;
  document.body.dataset.view = view;
  if (view === "gallery") {
    document.title = "Teem";
    scrollTo(0, galleryScroll);
  }
}

export function showLoading(what) {
  element("loading-title").textContent = `Loading ${what}`;
  show("loading");
}

/** In bytes. */
export function showProgress(loaded, total) {
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  element("progress").value = loaded / total;
  element("loading-note").textContent = loaded < total ? `${megabytes(loaded)} of ${megabytes(total)} MB` : "Starting";
}

/** Where Teem itself has failed, and not the user's input, it offers to try again. */
export function showProblem(title, text, { isFault }) {
  element("problem-title").textContent = title;
  element("problem-text").textContent = text;
  element("reload").hidden = !isFault;
  element("pick-other").hidden = isFault;
  element("use-cpu").hidden = backendChoice.get() === "cpu" || !text.includes("GPU");
  show("problem");
}

export function showUnsupported(reason) {
  element("unsupported-reason").textContent = reason;
  show("unsupported");
}

/** The gallery's switch: "gpu" or "cpu". */
export const backendChoice = {
  get: () => document.querySelector("#backend :checked").value,
  set(backend) {
    for (const input of document.querySelectorAll("#backend input")) input.checked ||= input.value === backend;
  },
};
