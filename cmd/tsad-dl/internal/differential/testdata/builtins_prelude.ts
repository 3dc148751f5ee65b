import assert from "node:assert";
import crypto from "node:crypto";
import path from "node:path";
import util from "node:util";

// encode keeps the distinctions that JSON loses.
function encode(value: any): unknown {
  if (typeof value === "string") return JSON.stringify(value);
  if (Object(value) !== value) return Object.is(value, -0) ? "-0" : `${typeof value} ${String(value)}`;
  if (typeof value === "function") return "function";
  if (value instanceof Date) return ["Date", encode(value.getTime())];
  if (value instanceof RegExp) return String(value);
  if (value instanceof Map || value instanceof Set) return [value.constructor.name, encode([...value])];
  return [Array.isArray(value) ? value.length : "object", ...Object.entries(value).map(([key, item]) => [encode(key), encode(item)])];
}

function message(operation: () => unknown) {
  try {
    return operation();
  } catch (error: any) {
    return [error.name, error.message, error.code];
  }
}

// trace returns the order in which the jobs that start schedules have run.
async function trace(start: (log: unknown[]) => void) {
  const log: unknown[] = [];
  start(log);
  await new Promise((resolve) => setTimeout(resolve, 2));
  await new Promise((resolve) => setImmediate(resolve));
  return log;
}

async function evaluate(operation: () => Promise<unknown>) {
  try {
    return encode(await operation());
  } catch (error: any) {
    return `throws ${error.name}`;
  }
}
