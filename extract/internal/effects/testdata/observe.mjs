// Reads a JSON array of modules, loads each in a worker of its own, and prints what each did:
// "throws" if it fails or does not finish, "writes" if it changes the observed object, else "harmless".
import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const cpuLimitMs = 1500;

function load(code) {
  const worker = new Worker(new URL(import.meta.url), { workerData: code, stdout: true, stderr: true });
  worker.stdout.resume();
  worker.stderr.resume();
  const start = process.cpuUsage();
  const watchdog = setInterval(() => process.cpuUsage(start).user / 1000 > cpuLimitMs && worker.terminate(), 100);
  let outcome = "throws";
  worker.on("message", (message) => (outcome = message)).on("error", () => {});
  return new Promise((resolve) => worker.on("exit", (status) => {
    clearInterval(watchdog);
    resolve(status === 0 ? outcome : "throws");
  }));
}

if (isMainThread) {
  const outcomes = [];
  for (const code of JSON.parse(await text(process.stdin))) outcomes.push(await load(code));
  console.log(JSON.stringify(outcomes));
} else {
  const describe = (value) => inspect(value, { depth: null, showHidden: true });
  globalThis.observe = (object) => {
    const before = describe(object);
    process.once("beforeExit", () => parentPort.postMessage(describe(object) === before ? "harmless" : "writes"));
  };
  // A worker receives no signals, so its own process object stands in for the operating system.
  process.kill = () => process.exit(1);
  await import(`data:text/javascript,${encodeURIComponent(workerData.replaceAll("import.meta.url", '"file:///a.ts"'))}`);
  process.emit("SIGINT");
}
