const registry = "registry.example.com";

export function image(name: string, version: number) {
  return `${registry}/${name}:v${version}`;
}
