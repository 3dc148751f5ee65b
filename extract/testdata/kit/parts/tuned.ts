import { Module, Queue } from "@kit/core";

const defaults = { size: 1 };
defaults.size = 2;

export const Tuned = Module(() => ({ jobs: new Queue({ size: defaults.size }) }));
