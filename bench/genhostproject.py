#!/usr/bin/env python3
"""Generate a deterministic TypeScript project that uses a small host, for benchmarks.

OUTDIR/project holds the files. OUTDIR/described.json describes the host, and
OUTDIR/loaded.json gives it its code, OUTDIR/host/cloud.js. Both give the same verdicts.

Each service constructs entities, uses a tag, an intrinsic, a helper and the host's data,
calls a composite of the host's and one of the project's, and refers to its group's network.
One group in ten holds a file that cannot fold.
"""
import argparse
import json
import random
from pathlib import Path

GROUP = 20
WORDS = "billing search ledger gateway media audit queue profile export metrics".split()
TIERS = {"small": {"cpu": 1, "memory": 512}, "large": {"cpu": 4, "memory": 4096}}
ACTIONS = {"read": ["store:Get", "store:List"], "write": ["store:Put", "store:Delete"]}

HOST = f"""const mark = (object, key) => Object.defineProperty(object, Symbol.for(key), {{ value: true }});

class Attribute {{
  constructor(type, name) {{ this.attribute = `${{type}}.${{name}}`; }}
}}

const resource = (type) => class {{
  constructor(props) {{
    this.entityType = type;
    this.props = props;
    mark(this, "cloud.entity");
  }}
  get id() {{ return new Attribute(type, "id"); }}
}};

export const Network = resource("Network"), Store = resource("Store"), Role = resource("Role");
export const Service = resource("Service"), Alarm = resource("Alarm"), Queue = resource("Queue");

export const sub = (strings, ...values) => ({{ sub: [...strings], values }});
export const ref = (target) => ({{ ref: target }});
export const secret = (name) => ({{ secret: name }});

export const Composite = (factory) => (props) => mark({{ ...factory(props) }}, "cloud.composite");
export const Worker = Composite(({{ name }}) => ({{ jobs: new Queue({{ name }}), failed: new Queue({{ name: `${{name}}-failed` }}) }}));

export const TIERS = {json.dumps(TIERS)};
export const ACTIONS = {json.dumps(ACTIONS)};
"""

COMPOSITE = """import { Alarm, Composite } from "@bench/cloud";

export const Monitored = Composite((props: { name: string; target: unknown; threshold?: number }) => ({
  errors: new Alarm({ name: `${props.name}-errors`, target: props.target, threshold: props.threshold ?? 5 }),
}), "Monitored");
"""


def description(**package: object) -> dict[str, object]:
    return {
        "version": 1,
        "name": "cloud",
        "packages": {"@bench/cloud": {
            "intrinsics": [{"name": "sub", "isTag": True}, {"name": "ref", "isTag": False, "foldsAsCall": True}],
            "helpers": ["secret"],
            "composite": "Composite",
            **package,
        }},
        "markers": {"entity": ["cloud.entity"], "composite": ["cloud.composite"]},
    }


def network_file(group: int) -> str:
    return f"""import {{ Network }} from "@bench/cloud";

export const ZONE = "zone-{group}";
export const network = new Network({{ name: `${{ZONE}}-main`, range: "10.{group % 256}.0.0/16" }});
"""


def service_file(i: int, rng: random.Random) -> str:
    word = rng.choice(WORDS)
    return f"""// Storage, access and monitoring for the {word} service, instance {i}.
import {{ ACTIONS, Role, Service, Store, TIERS, Worker, ref, secret, sub }} from "@bench/cloud";
import {{ Monitored }} from "../lib/monitored";
import {{ ZONE, network }} from "./network";

const name = "{word}-{i}";
const labels = {{ team: "{rng.choice(WORDS)}", zone: ZONE }} as const;

export const store = new Store({{
  name: sub`${{name}}-data-${{network.id}}`,
  versioned: {rng.choice(["true", "false"])},
  retentionDays: {rng.randrange(7, 400)},
  labels,
}});

export const role = new Role({{
  name: `${{name}}-runtime`,
  statements: [{{ effect: "allow", actions: [...ACTIONS.read, "log:Write"], resource: store.id }}],
}});

export const service = new Service({{
  name,
  image: `registry.example/{word}:{rng.randrange(1, 9)}.{rng.randrange(30)}`,
  size: TIERS.{rng.choice(list(TIERS))},
  replicas: {rng.randrange(1, 6)},
  network: ref(network),
  role: role.id,
  env: {{ LOG_LEVEL: "info", API_KEY: secret(`${{name}}/api-key`) }},
  labels,
}});

export const worker = Worker({{ name: `${{name}}-jobs` }});
export const {{ errors }} = Monitored({{ name, target: service }});
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--files", type=int, default=5000, help="the number of TypeScript files")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)

    files = {
        "host/cloud.js": HOST,
        "described.json": json.dumps(description(data={"TIERS": TIERS, "ACTIONS": ACTIONS}), indent=2) + "\n",
        "loaded.json": json.dumps(description(module="./host/cloud.js"), indent=2) + "\n",
        "project/package.json": '{ "type": "module" }\n',
        "project/lib/monitored.ts": COMPOSITE,
    }
    for i in range(args.files - 1):
        group, index = divmod(i, GROUP)
        if index == 0:
            files[f"project/group{group:04}/network.ts"] = network_file(group)
            continue
        text = service_file(i, rng)
        if index == 1 and group % 10 == 9:
            text += "export const manifest = JSON.stringify(labels);\n"
        files[f"project/group{group:04}/svc{i:05}.ts"] = text
    for name, text in files.items():
        path = args.outdir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


if __name__ == "__main__":
    main()
