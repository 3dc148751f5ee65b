import { Queue } from "@example/broker";

export const shards = [0, 1].map((index) => new Queue({ name: `shard-${index}` }));
