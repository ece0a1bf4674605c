// A worker that unpacks the engine, so that the page goes on scrolling meanwhile.

import start, { unpack } from "./unpack.js";

onmessage = async ({ data: packed }) => {
  try {
    // As bytes, since a host need not know the type of a WebAssembly file.
    await start({ module_or_path: await (await fetch("unpack_bg.wasm")).arrayBuffer() });
    const module = unpack(new Uint8Array(packed));
    postMessage({ module }, [module.buffer]);
  } catch (error) {
    postMessage({ failure: error.message });
  }
};
