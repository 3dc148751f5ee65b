import { params } from "@intentius/chant/params";
import { manifests } from "./manifests";

const deployment = manifests[0];
const service = manifests[1];

function scaleManifests(replicas: number) {
  return [{ ...deployment, spec: { ...deployment.spec, replicas } }, service];
}

function createKustomization(environment: string) {
  return {
    apiVersion: "kustomize.config.k8s.io/v1beta1",
    kind: "Kustomization",
    namespace: `shop-${environment}`,
    resources: ["web.yaml"],
  };
}

function createDeployJob(environment: string) {
  return {
    "runs-on": "ubuntu-latest",
    environment,
    steps: [{ uses: "actions/checkout@v5" }, { run: `kubectl apply --kustomize out/${environment}` }],
  };
}

export const files = {
  "dev/web.yaml": scaleManifests(1),
  "dev/kustomization.yaml": createKustomization("dev"),
  "prod/web.yaml": scaleManifests(params.replicas + 1), // one spare
  "prod/kustomization.yaml": createKustomization("prod"),
  "deploy.yml": {
    name: "Deploy",
    on: { push: { branches: ["main"] } },
    jobs: { dev: createDeployJob("dev"), prod: { needs: "dev", ...createDeployJob("prod") } },
  },
};
