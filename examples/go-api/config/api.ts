import { port } from "./defaults";

export const api = { ports: [0, 1].map((i) => port + i), replicas: 1 };
