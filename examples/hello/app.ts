import { labels } from "./labels";
export const app = { labels, tag: process.env.TAG ?? "stable" };
