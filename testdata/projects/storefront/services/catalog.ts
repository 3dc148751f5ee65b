import { labels } from "@shared/labels";

export const shards = ["eu", "us"].map((region) => ({ region, labels, replicas: 2 }));
