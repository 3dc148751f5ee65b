import { labels } from "../shared/labels.js";

export const checkout = { labels, replicas: 3 };
