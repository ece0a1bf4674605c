// Finding out whether the engine can run here, and fetching it.

import { showProgress } from "./views.js";

/** Why this browser cannot run a scene, or null if it can. */
export async function findObstacle() {
  if (!isSecureContext) return "Browsers give WebGPU only to pages that come over HTTPS or from localhost, and this one did not.";
  if (!navigator.gpu) return "Teem draws with WebGPU, which this browser does not have or has turned off.";
  const adapter = await navigator.gpu.requestAdapter().catch(() => null);
  return adapter ? null : "This browser has WebGPU, but found no graphics device that it may use.";
}

let loading = null;

/** The functions of `crates/web/src/lib.rs`. They are fetched once, or again after a failure. */
export function loadEngine() {
  loading ??= download().catch((error) => {
    loading = null;
    throw error;
  });
  return loading;
}

async function download() {
  const [engine, response] = await Promise.all([import("./teem.js"), fetch(new URL("teem.bin", import.meta.url))]);
  if (!response.ok) throw new Error(`teem.bin could not be fetched: the host answered ${response.status}`);
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      showProgress((loaded += chunk.length), Number(document.body.dataset.engineBytes));
      controller.enqueue(chunk);
    },
  });
  const packed = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
  await engine.default({ module_or_path: await unpack(packed) });
  return engine;
}

function unpack(packed) {
  const worker = new Worker(new URL("unpacker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    const fail = (cause) => reject(new Error(`teem.bin could not be unpacked: ${cause}`));
    worker.onmessage = ({ data: { module, failure } }) => (module ? resolve(module) : fail(failure));
    worker.onerror = () => fail("the worker did not start");
    worker.postMessage(packed, [packed]);
  }).finally(() => worker.terminate());
}
