export * from "./workers";
export { Tuned } from "./tuned";
