// Files that the user drops on the page or picks.

import { pickFiles } from "./host.js";
import { element } from "./views.js";

/** Calls `receive` with the `File`s of each drop or pick. */
export function listenForFiles(receive) {
  const hint = (isShown) => document.body.classList.toggle("is-dropping", isShown);
  const listen = (type, handle) => {
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Neither the browser nor the canvas is to open them.
      event.preventDefault();
      event.stopPropagation();
      handle(event);
    };
    addEventListener(type, listener, { capture: true });
  };
  listen("dragover", () => hint(true));
  listen("dragleave", () => hint(false));
  listen("drop", (event) => {
    hint(false);
    if (event.dataTransfer.files.length > 0) receive([...event.dataTransfer.files]);
  });

  const picker = element("picker");
  picker.addEventListener("change", () => {
    if (picker.files.length > 0) receive([...picker.files]);
    // So that the same file can be picked again.
    picker.value = "";
  });
  for (const button of document.querySelectorAll(".pick")) button.addEventListener("click", () => pickFiles(""));
}

/** In bytes. The engine has 4 GB in all, and holds a file more than once while it reads it. */
const LARGEST_DELIVERY = 256 << 20;

/** Hands the files to the engine. What is wrong with them is thrown as a string. */
export async function keepFiles(engine, files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > LARGEST_DELIVERY) {
    throw `a page takes ${LARGEST_DELIVERY >> 20} MiB of files at a time; open larger ones in the desktop program`;
  }
  for (const file of files) {
    const content = await file.arrayBuffer().catch(() => {
      throw `${file.name} cannot be read; if it is a folder, drop the files that are in it`;
    });
    engine.keepFile(file.name, new Uint8Array(content));
  }
}
