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

/** Says what could not be opened, and whether another browser would open it from this address. */
export function showUnsupported(reason, what, link) {
  const isCarried = link?.has("text");
  const card = [...document.querySelectorAll(".card")].find((card) => card.hash === `#scene=${link?.get("scene")}`);
  if (link && !isCarried && !card) {
    const text = `The gallery has no scene ${what}, and this address carries none.`;
    return showProblem(`Teem cannot open ${what}`, text, { isFault: false });
  }
  element("unsupported-title").textContent = `${what} needs WebGPU`;
  element("unsupported-reason").textContent = reason;
  element("unsupported-elsewhere").textContent = !link
    ? "Open your file again there: this page’s address does not carry it."
    : isCarried
      ? "This page’s address carries the scene’s text, though no file that it names."
      : "This page’s address will open the same scene there.";
  element("unsupported-scene").hidden = !card;
  if (card) {
    element("unsupported-scene").querySelector("img").src = card.querySelector("img").src;
    element("unsupported-scene").querySelector("figcaption").textContent = card.querySelector("p").textContent;
  }
  show("unsupported");
}

/** The gallery's switch: "gpu" or "cpu". */
export const backendChoice = {
  get: () => document.querySelector("#backend :checked").value,
  set(backend) {
    for (const input of document.querySelectorAll("#backend input")) input.checked ||= input.value === backend;
  },
};
