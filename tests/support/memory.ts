// What a tab holds, asked of Chromium's debugger so that the site needs no hooks for it.

import type { CDPSession, Page } from "playwright-core";

type Send = CDPSession["send"];

async function webAssemblyBytes(send: Send): Promise<number> {
  const { result: prototype } = await send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
  const { objects } = await send("Runtime.queryObjects", { prototypeObjectId: prototype.objectId! });
  const { result } = await send("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration: "function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) }",
  });
  return result.value;
}

/** Playwright opens no session on a worker, so its messages go through the page's. */
async function attach(session: CDPSession, targetId: string): Promise<Send> {
  const { sessionId } = await session.send("Target.attachToTarget", { targetId });
  return (method, params) =>
    new Promise((resolve, reject) => {
      session.on("Target.receivedMessageFromTarget", ({ message }) => {
        const { id, result } = JSON.parse(message);
        if (id) resolve(result);
      });
      const message = JSON.stringify({ id: 1, method, params });
      session.send("Target.sendMessageToTarget", { sessionId, message }).catch(reject);
    });
}

export async function footprint(page: Page) {
  const session = await page.context().newCDPSession(page);
  const pageBytes = await webAssemblyBytes(session.send.bind(session));
  let workerBytes = 0;
  for (const { type, targetId } of (await session.send("Target.getTargets")).targetInfos) {
    if (type === "worker") workerBytes += await webAssemblyBytes(await attach(session, targetId));
  }
  // The first collection runs the finalisers that let the second free their elements.
  for (let pass = 0; pass < 2; pass++) await session.send("HeapProfiler.collectGarbage");
  const { nodes, jsEventListeners: listeners } = await session.send("Memory.getDOMCounters");
  await session.detach();
  return { pageBytes, workerBytes, nodes, listeners };
}
