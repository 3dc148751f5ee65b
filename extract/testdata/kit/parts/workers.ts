import { Module, Queue } from "@kit/core";
import { suffix } from "./names";

export const Worker = Module((props: { name: string }) => ({ jobs: new Queue({ name: props.name }) }));
export const Named = Module((props: { name: string }) => ({ jobs: new Queue({ name: suffix(props.name) }) }));
export const Looping = Module((props: { names: string[] }) => ({ all: props.names.map((name) => new Queue({ name })) }));
