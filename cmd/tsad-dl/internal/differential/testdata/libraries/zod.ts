import { z } from "zod";
const schema = z.object({
  name: z.string().min(3).regex(/^[a-z/]+$/), port: z.coerce.number().int().default(80), url: z.url(), mail: z.email().optional(),
  tier: z.enum(["dev", "prod"]), since: z.iso.datetime().optional(), icon: z.emoji().optional(), key: z.base64().optional(), tags: z.record(z.string(), z.string()).default({}),
});
export const result = [
  schema.parse({ name: "api", port: "8080", url: "https://example.com/a", tier: "dev", icon: "😀", key: "YQ==" }),
  schema.safeParse({ name: "A", url: "nope", mail: "x", tier: 1, since: "today", key: "Y" }).error?.issues, z.toJSONSchema(schema),
  (() => { try { z.string().parse(1); } catch (error: any) { return error.message; } })(),
];
