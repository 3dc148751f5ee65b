package syntax_test

import (
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

const configuration = `// The checkout service, and how traffic reaches it.
import type { Deployment } from "../types";
import { region, registry, defaults } from "../shared/environment";

const name = "checkout";
const replicas: number = region === "eu-west-1" ? 6 : 2;

export const deployment: Deployment = {
  ...defaults,
  name,
  replicas,
  image: ` + "`${registry}/${name}:2.14.1`" + `,
  labels: { ...defaults.labels, "app.kubernetes.io/name": name, tier: "frontend" },
  ports: [{ name: "http", port: 8080 }, { name: "metrics", port: 9100 }],
  resources: { cpu: "500m", memory: 512 * 1024 * 1024 },
} satisfies Deployment;
`

const library = `/** A cache that forgets the entry that was used longest ago. */
export class Cache<K, V extends object> implements Iterable<[K, V]> {
  readonly #entries = new Map<K, V>();

  constructor(private readonly limit: number, private readonly options: { onEvict?(key: K): void } = {}) {}

  async get(key: K, load: (key: K) => Promise<V>): Promise<V> {
    const value = this.#entries.get(key) ?? (await load(key));
    this.#entries.delete(key);
    for (const [oldest] of this.#entries) {
      if (this.#entries.size < this.limit) break;
      this.#entries.delete(oldest);
      this.options.onEvict?.(oldest);
    }
    this.#entries.set(key, value);
    return value;
  }

  *[Symbol.iterator]() {
    yield* [...this.#entries].filter(([key]) => !/^_\w+$/.test(String(key)));
  }
}
`

func BenchmarkParse(b *testing.B) {
	for _, c := range []struct{ name, source string }{{"configuration", configuration}, {"library", library}} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.source)))
			b.ReportAllocs()
			for b.Loop() {
				mustParse(b, c.source, syntax.TypeScript)
			}
		})
	}
}
