import { image } from "@shared/naming";
import type { Service } from "@shared/types";

export const cart: Service = { image: image("cart", 4), replicas: 1 };
