import { Queue, days } from "@example/broker";
import { params } from "@example/broker/params";

export const orders = new Queue({ name: `orders-${params.stage}`, retentionSeconds: days(4) });
