import { retry } from "@shared/retry";

export const deadlineMs = retry.attempts * 200;
