import { retry } from "@shared/retry";

retry.attempts = 1;
export const tuned = true;
